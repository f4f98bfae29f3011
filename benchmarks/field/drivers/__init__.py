"""A program per tool. Each runs in that tool's environment, and imports only the tool and `task`."""
