"""Spot checks: the model reads a page that rules have read, and the two must agree."""

from collections.abc import Iterable, Iterator

from extraction.grounding import letters
from extraction.reading.memory import Known
from extraction.reading.reader import Reader
from extraction.reading.reading import Reading
from extraction.rules.draft import Draft
from harvest.corrections import RuleDispute
from harvest.records import Cell

_WIDEST_INTERVAL = 5000


def schedule(first: int) -> Iterator[int]:
    """The counts of ruled documents at which one is checked: often at first, and never stopping."""
    count = first
    while True:
        yield count
        count += min(4 * count, _WIDEST_INTERVAL)


def is_disputed(known: Known, disputes: Iterable[RuleDispute]) -> bool:
    """Whether it still holds the very reading of a rule's that an analyst corrected."""
    cells = known.readings[0].cells
    return any(
        each.column in known.by_rule
        and each.column in cells
        and cells[each.column].evidence[0].quote == each.quote
        for each in disputes
    )


async def failed_columns(draft: Draft, reading: Reading, reader: Reader) -> set[str]:
    """Models slip, so a disagreement is asked about once more, alone. A slip is mended in `reading`."""
    is_embedded = reader.model.is_embedded
    differing = {
        column for column, cell in draft.ruled.items() if not _agree(cell, reading.cells.get(column))
    }
    if is_embedded:  # it counts against a rule only where a label backs it
        failed = {column for column in differing if column in reading.cells and column not in reading.unsure}
    else:
        failed = set()
        for column in sorted(differing):
            second = await reader.read_record(
                draft.subject.document, frozenset([column]), draft.subject.name, "check"
            )
            if not _agree(draft.ruled[column], second.cells.get(column)):
                failed.add(column)
    for column in differing - failed:
        reading.cells.pop(column, None)
        reading.unsure.discard(column)
        if cell := draft.ruled[column]:
            reading.cells[column] = cell
    return failed


def _agree(ruled: Cell | None, read: Cell | None) -> bool:
    if ruled is None or read is None:
        return ruled is read
    is_text = isinstance(ruled.value, str) and isinstance(read.value, str)
    return ruled.value == read.value or (is_text and letters(ruled.value) == letters(read.value) != "")
