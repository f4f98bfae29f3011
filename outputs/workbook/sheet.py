"""A table with a frozen header and a filter, which stays within Excel's limits."""

from collections.abc import Mapping, Sequence
from math import ceil
from types import MappingProxyType
from typing import Any, NamedTuple

from outputs.values import as_text
from outputs.workbook.book import Book
from outputs.workbook.grid import MOMENT_FORMATS, TEXT, Grid, fixed_height
from outputs.workbook.links import Link
from outputs.workbook.looks import LOOKS
from outputs.workbook.markup import lines_needed, text_width

MOST_ROWS = 1_048_576
MARGIN = 2  # of a column's width, which text cannot use

_NARROWEST, _WIDEST, _WIDEST_HEADER = 9, 46, 28
_FILTER_BUTTON = 3
_MOST_LINES, _LINE_HEIGHT = 10, 16
_PAGE_WIDTH = 220  # the columns that still print legibly across a page
# Not every program fits rows to their text on opening, so each has a height. Excel may fit it anew.
_HEIGHTS = [f'ht="{lines * _LINE_HEIGHT + 2}"' for lines in range(_MOST_LINES + 1)]
_TALLEST = fixed_height(_MOST_LINES * _LINE_HEIGHT)


def row_height(lines: int) -> str:
    return _HEIGHTS[lines] if lines <= _MOST_LINES else _TALLEST


class Column(NamedTuple):
    header: str
    look: str = "body"
    number: str = TEXT
    widest: int = _WIDEST
    narrowest: int = _NARROWEST


class Sheet:
    """Rows beyond Excel's last continue on a further worksheet, such as "Evidence 2"."""

    def __init__(
        self, book: Book, name: str, rank: int, columns: Sequence[Column], reserved_links: int = 0
    ) -> None:
        self.book, self.columns = book, list(columns)
        self.grids: list[Grid] = []
        self.printed_columns = len(columns)
        self._name, self._rank, self._reserved_links = name, rank, reserved_links
        # The room for text in each column, which grows with what is added.
        self._rooms = [
            max(min(text_width(each.header), _WIDEST_HEADER) + _FILTER_BUTTON, each.narrowest - MARGIN)
            for each in columns
        ]
        self.grid = self._begin()

    def add(self, values: Sequence[Any], marks: Mapping[int, str] = MappingProxyType({})) -> None:
        self.make_room(1)
        cell, rooms, cells, lines = self.grid.cell, self._rooms, [], 1
        for place, (value, (_, look, number, _, _)) in enumerate(zip(values, self.columns, strict=False)):
            cells.append(cell(place, value, look, number, marks.get(place, "") if marks else ""))
            text = value if type(value) is str else _as_shown(value, number)
            if len(text) * (1 if text.isascii() else 2) > rooms[place] or "\n" in text:
                lines = max(lines, self._widen(place, text))
        self.grid.add("".join(cells), row_height(lines))

    def make_room(self, rows: int) -> None:
        """So that these rows stay together, if any worksheet can hold them."""
        if self.grid.rows + rows > MOST_ROWS and self.grid.rows > 1:
            self.book.beyond_limits["rows"] += 1
            self.grid = self._begin()

    def close(self) -> None:
        widths = [room + MARGIN for room in self._rooms]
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
        worksheet.repeat_rows(0)
        if width > _PAGE_WIDTH:
            worksheet.repeat_columns(0)
        if self.printed_columns < len(self.columns):
            worksheet.print_area(0, 0, grid.rows - 1, self.printed_columns - 1)

    def _begin(self) -> Grid:
        name, part = self._name, 1
        while self.book.has_sheet(name):
            part += 1
            name = f"{self._name} {part}"
        grid = Grid(self.book, name, self._rank, self.book.table_styles, self._reserved_links)
        lines = max(lines_needed(column.header, _WIDEST_HEADER) for column in self.columns)
        cells = (
            grid.cell(place, column.header, "figure header" if column.look == "figure" else "header")
            for place, column in enumerate(self.columns)
        )
        grid.add("".join(cells), fixed_height(min(lines, _MOST_LINES) * _LINE_HEIGHT + 8))
        self.grids.append(grid)
        return grid

    def _widen(self, place: int, text: str) -> int:
        """The lines that the text takes, once its column is as wide as it may be."""
        column = self.columns[place]
        longest = max(map(text_width, text.split("\n"))) if "\n" in text else text_width(text)
        room = max(self._rooms[place], min(longest, column.widest - MARGIN))
        self._rooms[place] = room
        return lines_needed(text, room) if "text_wrap" in LOOKS[column.look] else 1


def _as_shown(value: Any, number: str) -> str:
    """Near enough for measuring. A number or a date cannot wrap: in too narrow a column it shows as ###."""
    kind = type(value)
    if kind is Link:
        return str(value.text)
    if kind in (int, float):
        return f"{value:,}{number.partition('.')[2]}  "
    return f"{MOMENT_FORMATS[kind]} " if kind in MOMENT_FORMATS else as_text(value)
