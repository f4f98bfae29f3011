"""A sheet that is read like a page: headings, sentences and small tables."""

from collections.abc import Sequence
from typing import Any

from outputs.workbook.book import Book
from outputs.workbook.grid import Grid, fixed_height
from outputs.workbook.links import Link
from outputs.workbook.looks import LOOKS
from outputs.workbook.markup import lines_needed
from outputs.workbook.wording import SHEET_NAMES, Tab

_ROW_HEIGHT = 19  # in points, for one line
_LINE_HEIGHT, _TALLEST, _ORDINARY_SIZE = 15, 409, 11
_LETTER_WIDTH = 0.92  # of a digit, on average


class Page:
    """Merged cells do not grow with their text, so heights are worked out here."""

    def __init__(self, book: Book, tab: Tab, widths: Sequence[int]) -> None:
        self.grid = Grid(book, SHEET_NAMES[tab](book.language), tab, book.page_styles)
        self._widths = widths

    def heading(self, text: str) -> None:
        self.space()
        self.line(text, "heading")
        self.space(4)

    def line(self, text: str, look: str = "body", padding: int = 0) -> None:
        self.row([text], [look], spreads=True, padding=padding)

    def pair(self, label: str, value: Any, look: str = "quiet", mark: str = "") -> None:
        self.row([label, value], [look, "value"], spreads=True, mark=mark)

    def row(
        self,
        values: Sequence[Any],
        looks: Sequence[str],
        numbers: Sequence[str] = (),
        spreads: bool = False,
        mark: str = "",
        padding: int = 0,
    ) -> None:
        """With `spreads`, the last value takes the rest of the row. The mark is the first value's."""
        grid, last = self.grid, len(values) - 1
        cells, height = [], 0.0
        for place, (value, look) in enumerate(zip(values, looks, strict=True)):
            number = numbers[place] if numbers else "#,##0"
            cells.append(grid.cell(place, value, look, number, "" if place else mark))
            width = sum(self._widths[place:]) if spreads and place == last else self._widths[place]
            text = value.text if isinstance(value, Link) else value if isinstance(value, str) else ""
            size = LOOKS[look].get("font_size", _ORDINARY_SIZE) / _ORDINARY_SIZE
            lines = lines_needed(text, width / size / (_LETTER_WIDTH if text.isascii() else 1))
            height = max(height, lines * _LINE_HEIGHT * size)
        if spreads:
            cells += [grid.cell(place, None, looks[last]) for place in range(last + 1, len(self._widths))]
            grid.worksheet.merge.append([grid.rows, last, grid.rows, len(self._widths) - 1])
        grid.add(
            "".join(cells), fixed_height(min(round(height) + _ROW_HEIGHT - _LINE_HEIGHT + padding, _TALLEST))
        )

    def space(self, height: int = 12) -> None:
        self.grid.add("", fixed_height(height))

    def close(self) -> None:
        worksheet = self.grid.worksheet
        for place, width in enumerate(self._widths):
            worksheet.set_column(place, place, width)
        worksheet.hide_gridlines(2)
        worksheet.fit_to_pages(1, 0)
        self.grid.close(len(self._widths))
