"""`review.html`: the table, the source of each cell and a way to correct it, in one file."""

from outputs.review.page import ReviewPage

__all__ = ["ReviewPage"]
