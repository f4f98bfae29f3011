"""`records.xlsx`: the table, then its evidence, gaps and coverage."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date, datetime, time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from harvest.fields import Field
from harvest.records import Cell, Record
from harvest.summary import Summary
from outputs.coverage import write_coverage
from outputs.evidence import filled_cells
from outputs.sheet import Book, Sheet, Url
from outputs.values import as_text, column_names, value_at

_EVIDENCE_HEADER = ("id", "field", "quote", "url", "where", "method", "review", "rivals")
_GAPS_HEADER = ("id", "field", "required", "reason", "detail", "URLs tried")
_GAP_REASONS = {
    "not_stated": "Not stated in the sources that were read",
    "rejected": "A value was found but rejected",
    "unreadable": "A source could not be read",
    "bound_reached": "The search stopped at its bound",
}
_PARSERS: dict[str, Callable[[str], date | time]] = {
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "time": time.fromisoformat,
}
# Excel has no dates before 1900, and counts a 29 February in that year.
_FIRST_DAY = date(1900, 3, 1).toordinal()


class TableWorkbook:
    """The Records sheet alone."""

    def __init__(self, file: BinaryIO, columns: Sequence[Field]) -> None:
        self._scratch = TemporaryDirectory(prefix="ochibo-", ignore_cleanup_errors=True)
        self._book = Book(file, Path(self._scratch.name))
        self._table = _Table(self._book, columns)

    def add(self, row: Mapping[str, Any]) -> None:
        self._table.add(row)

    def close(self) -> None:
        with self._scratch:
            self._table.sheet.close()
            self._book.close()


class FullWorkbook:
    def __init__(self, book: Book, columns: Sequence[Field]) -> None:
        self._book, self._columns = book, columns
        self._places = {column.path: place for place, column in enumerate(columns)}
        self._required = {column.path for column in columns if column.required}
        self._table = _Table(book, columns)
        self._evidence = Sheet(book, "Evidence", _EVIDENCE_HEADER)
        self._gaps = Sheet(book, "Gaps", _GAPS_HEADER)
        self._coverage = Sheet(book, "Coverage")

    def add(self, record: Record, row: Mapping[str, Any]) -> None:
        for_review = []
        for column, cell in filled_cells(record, self._columns):
            self._add_evidence(record.id, column, cell)
            if cell.review:
                for_review.append(self._places[column])
        self._table.add(row, for_review)
        for column in sorted(record.gaps, key=lambda name: self._places.get(name, len(self._places))):
            gap = record.gaps[column]
            required = "yes" if column in self._required else "no"
            reason = _GAP_REASONS.get(gap.reason, gap.reason)
            self._gaps.add((record.id, column, required, reason, gap.detail, "\n".join(gap.tried)))

    def close(self, summary: Summary) -> None:
        write_coverage(self._coverage, summary)
        for sheet in (self._table.sheet, self._evidence, self._gaps, self._coverage):
            sheet.close()
        self._book.close()

    def _add_evidence(self, record_id: str, column: str, cell: Cell) -> None:
        rivals = "\n".join(map(_describe, cell.rivals))
        for part in cell.evidence:
            source = (part.quote, part.url, part.where, part.method)
            self._evidence.add((record_id, column, *source, cell.review or "", rivals))


class _Table:
    def __init__(self, book: Book, columns: Sequence[Field]) -> None:
        names = column_names(columns)
        self._kinds = list(zip(names, [*(column.kind for column in columns), "text", "url"], strict=True))
        self.sheet = Sheet(book, "Records", names)

    def add(self, row: Mapping[str, Any], for_review: Collection[int] = ()) -> None:
        self.sheet.add([_typed(value_at(row, name), kind) for name, kind in self._kinds], for_review)


def _typed(value: Any, kind: str) -> Any:
    """A moment that Excel cannot hold, being zoned or too early, stays ISO text."""
    if not isinstance(value, str):
        return value
    if kind not in _PARSERS:
        return Url(value) if kind == "url" else value
    try:
        moment = _PARSERS[kind](value)
    except ValueError:
        return value
    is_too_early = isinstance(moment, date) and moment.toordinal() < _FIRST_DAY
    return value if is_too_early or getattr(moment, "tzinfo", None) else moment


def _describe(rival: Cell) -> str:
    sources = "; ".join(f"“{part.quote}” at {part.url} {part.where}" for part in rival.evidence)
    return f"{as_text(rival.value)} ({sources})"
