"""Asking a model about blocks and pages, and believing only what the page confirms."""
