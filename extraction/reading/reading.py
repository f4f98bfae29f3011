"""What one source says about one record."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from extraction.grounding import Span
from harvest.records import Cell


@dataclass
class Reading:
    """Everything is keyed by column."""

    cells: dict[str, Cell] = field(default_factory=dict)
    rejected: dict[str, str] = field(default_factory=dict)  # why a proposed value was not taken
    unsure: set[str] = field(default_factory=set)  # filled, but cut short or unconfirmed
    spans: dict[str, list[Span]] = field(default_factory=dict)  # where each cell stands in the source

    def drop(self, column: str, reason: str) -> None:
        self.cells.pop(column, None)
        self.spans.pop(column, None)
        self.unsure.discard(column)
        self.rejected[column] = reason

    def copy(self) -> "Reading":
        return Reading(dict(self.cells), dict(self.rejected), set(self.unsure))

    def take(self, other: "Reading", columns: Collection[str]) -> None:
        self.cells |= {column: cell for column, cell in other.cells.items() if column in columns}
        self.rejected |= {column: reason for column, reason in other.rejected.items() if column in columns}
        self.unsure |= other.unsure.intersection(columns)

    def extend_lists(self, other: "Reading") -> None:
        """A list may go on in the next piece of a long page."""
        for column in self.cells.keys() & other.cells.keys():
            ours, theirs = self.cells[column], other.cells[column]
            if isinstance(ours.value, list) and (
                new := [each for each in theirs.value if each not in ours.value]
            ):
                evidence = tuple(dict.fromkeys(ours.evidence + theirs.evidence))
                review = ours.review or theirs.review
                self.cells[column] = replace(ours, value=ours.value + new, evidence=evidence, review=review)

    def add_missing(self, other: "Reading") -> None:
        """Spans are not taken over, since they point into the other source."""
        for column, cell in other.cells.items():
            if column not in self.cells or (column in self.unsure and column not in other.unsure):
                self.cells[column] = cell
                self.spans.pop(column, None)
                self.unsure = self.unsure - {column} | other.unsure & {column}
        reasons = other.rejected | self.rejected
        self.rejected = {column: reason for column, reason in reasons.items() if column not in self.cells}
