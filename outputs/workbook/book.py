"""The XlsxWriter workbook behind the sheets."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from traceback import clear_frames
from typing import Any, BinaryIO

from harvest.job import Language
from outputs.workbook.looks import FONTS, INK, LOOKS

Style = tuple[str, ...]  # a number format, then names of looks, of which the later win


class Book:
    """Rows go to files in `scratch` as they come, so memory stays flat."""

    def __init__(self, file: BinaryIO, scratch: Path, language: Language) -> None:
        import xlsxwriter

        options = {"constant_memory": True, "tmpdir": str(scratch), "use_zip64": True}
        self.workbook = xlsxwriter.Workbook(file, options)
        self.language: Language = language
        self.table_styles, self.page_styles = Styles(self, "lined"), Styles(self, "centred")
        self.beyond_limits: Counter[str] = Counter()  # what the Summary sheet must own up to
        self._ranks: dict[str, int] = {}

    def add_worksheet(self, name: str, rank: int) -> Any:
        """Tabs are ordered by rank, so that "Records 2" stands beside "Records"."""
        self._ranks[name] = rank
        return self.workbook.add_worksheet(name)

    def has_sheet(self, name: str) -> bool:
        return name.casefold() in map(str.casefold, self._ranks)

    def format(self, style: Style) -> Any:
        properties = {"font_color": INK, "valign": "top", "num_format": style[0] or "General"}
        properties |= FONTS[self.language]
        for name in filter(None, style[1:]):
            properties |= LOOKS[name]
        return self.workbook.add_format(properties)

    def close(self) -> None:
        from xlsxwriter.exceptions import FileCreateError

        self.workbook.worksheets().sort(key=lambda worksheet: self._ranks[worksheet.name])
        for index, worksheet in enumerate(self.workbook.worksheets()):
            worksheet.index = index
        try:
            with _quick_compression():
                self.workbook.close()
        except FileCreateError as error:
            # This frees its half-written ZIP archive now, which would complain once the file is closed.
            clear_frames(error.args[0].__traceback__)
            raise error.args[0] from None  # the OSError that it wraps

    def abandon(self) -> None:
        """Lets go of the scratch files, without building the workbook."""
        for worksheet in self.workbook.worksheets():
            with suppress(OSError):
                worksheet.row_data_fh.close()


@contextmanager
def _quick_compression() -> Iterator[None]:
    """XlsxWriter has no option for it. The usual effort takes three times as long, to save a seventh."""
    from xlsxwriter import workbook

    usual = workbook.ZipFile
    workbook.ZipFile = partial(usual, compresslevel=3)
    try:
        yield
    finally:
        workbook.ZipFile = usual


class Styles(dict[Style, int]):
    """The number by which a cell names its style."""

    def __init__(self, book: Book, base: str) -> None:
        self._book, self._base = book, base

    def __missing__(self, style: Style) -> int:
        number: int = self._book.format((style[0], self._base, *style[1:]))._get_xf_index()
        self[style] = number
        return number
