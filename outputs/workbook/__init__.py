"""`records.xlsx`: the table, a summary in plain words, and what they rest on."""

from outputs.workbook.book import Book
from outputs.workbook.workbooks import FullWorkbook, TableWorkbook

__all__ = ["Book", "FullWorkbook", "TableWorkbook"]
