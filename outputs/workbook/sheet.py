"""A table with a frozen header and a filter, which stays within Excel's limits."""

from collections.abc import Mapping, Sequence
from math import ceil
from types import MappingProxyType
from typing import Any, NamedTuple

from outputs.values import as_text
from outputs.workbook.book import Book
from outputs.workbook.grid import MOMENT_FORMATS, TEXT, Grid
from outputs.workbook.links import Link
from outputs.workbook.markup import lines_needed, text_width

MOST_ROWS = 1_048_576
ROWS_MEASURED = 200
LONG_TEXT = 200  # characters, beyond which a row may need holding down

_NARROWEST, _WIDEST = 9, 50
_FILTER_BUTTON = 4
_MOST_LINES, _LINE_HEIGHT = 10, 16
_PAGE_WIDTH = 210  # the columns that still print legibly across a page


class Column(NamedTuple):
    header: str
    look: str = "body"
    number: str = TEXT
    widest: int = _WIDEST


class Sheet:
    """Rows beyond Excel's last continue on a further worksheet, such as "Evidence 2"."""

    def __init__(
        self, book: Book, name: str, rank: int, columns: Sequence[Column], reserved_links: int = 0
    ) -> None:
        self.book, self.columns = book, list(columns)
        self.grids: list[Grid] = []
        self.printed_columns = len(columns)
        self._name, self._rank, self._reserved_links = name, rank, reserved_links
        self._widths = [min(text_width(each.header), _WIDEST // 2) + _FILTER_BUTTON for each in columns]
        self.grid = self._begin()

    def add(self, values: Sequence[Any], marks: Mapping[int, str] = MappingProxyType({})) -> None:
        self.make_room(1)
        grid, cells, height = self.grid, [], 0
        is_measured = grid.rows < ROWS_MEASURED
        for place, value in enumerate(values):
            column = self.columns[place]
            cells.append(grid.cell(place, value, column.look, column.number, marks.get(place, "")))
            if is_measured:
                self.measure(place, value)
            if type(value) is str and len(value) > LONG_TEXT and self._is_too_tall(place, value):
                height = _MOST_LINES * _LINE_HEIGHT
        grid.add("".join(cells), height)

    def make_room(self, rows: int) -> None:
        """So that these rows stay together, if any worksheet can hold them."""
        if self.grid.rows + rows > MOST_ROWS and self.grid.rows > 1:
            self.book.beyond_limits["rows"] += 1
            self.grid = self._begin()

    def measure(self, place: int, value: Any) -> None:
        if type(value) in MOMENT_FORMATS:
            width = len(MOMENT_FORMATS[type(value)]) + 2
        elif type(value) in (int, float):
            width = len(f"{value:,}") + len(self.columns[place].number.partition(".")[2]) + 2
        else:
            width = text_width((value.text if type(value) is Link else as_text(value))[:_WIDEST])
        self._widths[place] = max(self._widths[place], width)

    def close(self) -> None:
        widths = [
            min(max(width + 2, _NARROWEST), column.widest)
            for width, column in zip(self._widths, self.columns, strict=True)
        ]
        for grid in self.grids:
            worksheet = grid.worksheet
            for place, width in enumerate(widths):
                worksheet.set_column(place, place, width)
            is_wide = sum(widths) > _PAGE_WIDTH / 2
            worksheet.freeze_panes(1, 1 if is_wide else 0)
            worksheet.autofilter(0, 0, grid.rows - 1, len(widths) - 1)
            self._lay_out_pages(grid, sum(widths[: self.printed_columns]))
            grid.close(len(widths))

    def _lay_out_pages(self, grid: Grid, width: int) -> None:
        worksheet = grid.worksheet
        worksheet.set_landscape()
        worksheet.fit_to_pages(ceil(width / _PAGE_WIDTH), 0)
        worksheet.hide_gridlines(0)  # 0 shows them, on paper too
        worksheet.repeat_rows(0)
        if width > _PAGE_WIDTH:
            worksheet.repeat_columns(0)
        if self.printed_columns < len(self.columns):
            worksheet.print_area(0, 0, MOST_ROWS - 1, self.printed_columns - 1)

    def _begin(self) -> Grid:
        name, part = self._name, 1
        while self.book.has_sheet(name):
            part += 1
            name = f"{self._name} {part}"
        grid = Grid(self.book, name, self._rank, self._reserved_links)
        lines = max(lines_needed(column.header, _WIDEST // 2 + _FILTER_BUTTON) for column in self.columns)
        cells = (
            grid.cell(place, column.header, "figure header" if column.look == "figure" else "header")
            for place, column in enumerate(self.columns)
        )
        grid.add("".join(cells), min(lines, _MOST_LINES) * _LINE_HEIGHT + 8)
        self.grids.append(grid)
        return grid

    def _is_too_tall(self, place: int, text: str) -> bool:
        self._widths[place] = _WIDEST
        return lines_needed(text[: _WIDEST * _MOST_LINES], _WIDEST) > _MOST_LINES
