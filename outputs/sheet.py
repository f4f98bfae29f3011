"""A worksheet that takes any value, a row at a time, and stays within Excel's limits."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from pathlib import Path
from traceback import clear_frames
from typing import Any, BinaryIO
from unicodedata import east_asian_width

from outputs.text_rows import write_text_row
from outputs.values import as_text, utf8

MOST_ROWS = 1_048_576
MOST_LINKS = 65_530
_LONGEST_LINK = 2_079
_LONGEST_CELL = 32_767  # in UTF-16 units
_LARGEST_EXACT = 10**15
_CUT_MARK = " … [cut at Excel's limit; the JSON files hold the whole text]"
_ROWS_MEASURED = 200
_NARROWEST, _WIDEST = 8, 60
_REVIEW_TINT = "#FFF2CC"
_NUMBER_FORMATS = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss", int: "0"}
_PLAIN_URL = re.compile(r"https?://[!-~]+")


class Url(str):
    """Text to be made clickable."""


class Book:
    """Rows go to files in `scratch` as they come, so memory stays flat."""

    def __init__(self, file: BinaryIO, scratch: Path) -> None:
        import xlsxwriter

        options = {"constant_memory": True, "tmpdir": str(scratch), "use_zip64": True}
        self.workbook = xlsxwriter.Workbook(file, options)
        self.bold = self.workbook.add_format({"bold": True})
        looks: dict[type, dict[str, Any]] = {
            kind: {"num_format": _NUMBER_FORMATS[kind]} for kind in _NUMBER_FORMATS
        }
        looks |= {Url: {"font_color": "#0563C1", "underline": 1}, object: {}}
        self._plain = {kind: self.workbook.add_format(look) for kind, look in looks.items() if look}
        self._tinted = {
            kind: self.workbook.add_format(look | {"bg_color": _REVIEW_TINT}) for kind, look in looks.items()
        }

    def style(self, kind: type, tinted: bool) -> Any:
        return self._tinted.get(kind, self._tinted[object]) if tinted else self._plain.get(kind)

    def close(self) -> None:
        from xlsxwriter.exceptions import FileCreateError

        try:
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


class Sheet:
    """Rows beyond Excel's last continue on a further sheet, such as "Evidence 2"."""

    def __init__(self, book: Book, name: str, header: Sequence[str] = ()) -> None:
        self._book, self._name, self._header = book, name, header
        self._widths = {column: _width(title) + 2 for column, title in enumerate(header)}
        self._parts = 0
        self._begin()

    def add(self, values: Sequence[Any], tinted: Collection[int] = ()) -> None:
        row = self._next_row(values)
        if not tinted and write_text_row(self._sheet, row, values):
            return
        for column, value in enumerate(values):
            if value is not None and value != "":
                self._write(row, column, value, column in tinted)

    def add_heading(self, titles: Sequence[str]) -> None:
        row = self._next_row(titles)
        for column, title in enumerate(titles):
            self._write_text(row, column, title, self._book.bold)

    def close(self) -> None:
        for column, width in self._widths.items():
            self._sheet.set_column(column, column, min(max(width + 2, _NARROWEST), _WIDEST))
        if self._header:
            self._sheet.freeze_panes(1, 0)
            self._sheet.autofilter(0, 0, self._rows - 1, len(self._header) - 1)

    def _begin(self) -> None:
        self._parts += 1
        name = self._name if self._parts == 1 else f"{self._name} {self._parts}"
        self._sheet = self._book.workbook.add_worksheet(name)
        self._sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        self._rows = self._links = 0
        if self._header:
            self.add_heading(self._header)

    def _next_row(self, values: Sequence[Any]) -> int:
        if self._rows == MOST_ROWS:
            self.close()
            self._begin()
        if self._rows < _ROWS_MEASURED:
            for column, value in enumerate(values):
                self._widths[column] = max(self._widths.get(column, 0), _width(str(value)))
        self._rows += 1
        return self._rows - 1

    def _write(self, row: int, column: int, value: Any, tinted: bool) -> None:
        style = self._book.style(type(value), tinted)
        if type(value) is str:
            self._write_text(row, column, value, style)
        elif isinstance(value, bool):
            self._sheet.write_boolean(row, column, value, style)
        elif isinstance(value, int | float) and abs(value) < _LARGEST_EXACT:
            self._sheet.write_number(row, column, value, style)
        elif isinstance(value, date | time):
            self._sheet.write_datetime(row, column, value, style)
        elif isinstance(value, Url) and self._can_link(value):
            self._links += 1
            self._sheet.write_url(row, column, str(value), style, str(value))
        else:
            self._write_text(row, column, as_text(value), self._book.style(str, tinted))

    def _can_link(self, url: str) -> bool:
        # The limit counts characters after escaping, which may triple them.
        length = len(url) + 2 * sum(map(url.count, '"<>[]^`{}%'))
        return self._links < MOST_LINKS and length <= _LONGEST_LINK and bool(_PLAIN_URL.fullmatch(url))

    def _write_text(self, row: int, column: int, text: str, style: Any) -> None:
        self._sheet.write_string(row, column, _fitted(utf8(text).decode()), style)


def _fitted(text: str) -> str:
    if len(text) * 2 <= _LONGEST_CELL or len(units := text.encode("utf-16-le")) <= _LONGEST_CELL * 2:
        return text
    return units[: (_LONGEST_CELL - len(_CUT_MARK)) * 2].decode("utf-16-le", "ignore") + _CUT_MARK


def _width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text[:_WIDEST])
