"""The items, and the item pipelines that turn them into records."""
