"""Sheets with a column for each of some fields."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from harvest.fields import Field
from outputs.values import utf8
from outputs.words.jobs import headers_of
from outputs.workbook.book import Book
from outputs.workbook.looks import FONTS
from outputs.workbook.markup import lines_needed
from outputs.workbook.sheet import Column, Sheet
from outputs.workbook.typed import column_of, number_format, typed

MOST_NOTES = 300  # for each kind of mark; Excel slows down with many
_ROWS_SAMPLED = 200
_LONGEST_NOTE = 600
_NOTE_WIDTH = 46
_UNPRINTABLE = dict.fromkeys([*range(10), *range(11, 32), 0xFFFE, 0xFFFF], " ")


class Marking(NamedTuple):
    mark: str
    note: str = ""


class Table:
    """The first rows wait, so that each column of numbers gets a format that suits it."""

    def __init__(
        self,
        book: Book,
        name: str,
        rank: int,
        fields: Sequence[Field],
        after: Sequence[Column],
        before: Sequence[Column] = (),
        reserved_links: int = 0,
    ) -> None:
        headers = headers_of(fields)
        columns = [*before, *(column_of(field, headers[field.path]) for field in fields), *after]
        self.sheet = Sheet(book, name, rank, columns, reserved_links)
        self._fields = {
            place: field
            for place, field in enumerate(fields, len(before))
            if field.kind not in ("text", "list")
        }
        self._numeric = [place for place, column in enumerate(columns) if column.look == "figure"]
        self._waiting: list[tuple[list[Any], Mapping[int, Marking]]] | None = []
        self._notes: Counter[str] = Counter()

    def add(self, values: list[Any], markings: Mapping[int, Marking]) -> None:
        for place, field in self._fields.items():
            values[place] = typed(values[place], field.kind)
        if self._waiting is None:
            self._write(values, markings)
        else:
            self._waiting.append((values, markings))
            if len(self._waiting) == _ROWS_SAMPLED:
                self._release()

    def add_note(self, row: int, place: int, text: str) -> None:
        text = utf8(text[:_LONGEST_NOTE]).decode().translate(_UNPRINTABLE) + "…" * (len(text) > _LONGEST_NOTE)
        font = FONTS[self.sheet.book.language]["font_name"]
        size = {"width": 340, "height": 20 * lines_needed(text, _NOTE_WIDTH) + 14}
        self.sheet.grid.worksheet.write_comment(row, place, text, size | {"font_name": font, "font_size": 10})

    def close(self) -> None:
        self._release()
        self.sheet.close()

    def _release(self) -> None:
        if self._waiting is None:
            return
        waiting, self._waiting, columns = self._waiting, None, self.sheet.columns
        for place in self._numeric:
            if field := self._fields.get(place):
                number = number_format(field, (values[place] for values, _ in waiting))
                columns[place] = columns[place]._replace(number=number)
        for values, markings in waiting:
            self._write(values, markings)

    def _write(self, values: list[Any], markings: Mapping[int, Marking]) -> None:
        self.sheet.add(values, {place: marking.mark for place, marking in markings.items()})
        for place, (mark, note) in markings.items():
            if note and self._notes[mark] < MOST_NOTES:
                self._notes[mark] += 1
                self.add_note(self.sheet.grid.rows - 1, place, note)
            elif note:
                self.sheet.book.beyond_limits["notes"] += 1
