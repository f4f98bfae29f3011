"""PDF, Word, Excel, CSV, ZIP and scanned files as located text."""

from extraction.documents.files.file import File, Unreadable
from extraction.documents.files.reader import FileReader
from extraction.documents.files.reading import read_file

__all__ = ["File", "FileReader", "Unreadable", "read_file"]
