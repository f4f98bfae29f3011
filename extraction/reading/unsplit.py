"""Reading every record of a text with no repeated structure, where nothing says how many there are."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from extraction.documents.document import Document
from extraction.model.protocol import ReadingFailed, TooLong
from extraction.reading.pieces import halves, opening_of
from extraction.reading.reading import Reading

ReadRows = Callable[[Document], Awaitable[list[Reading]]]

_SHORTEST_REST = 40


async def read_pieces(parts: Sequence[Document], read_rows: ReadRows) -> list[Reading]:
    readings: list[Reading] = []
    for part in parts:
        _join(readings, await _read_piece(part, read_rows))
    return readings


def sparing_the_rest(read_rows: ReadRows, report: Callable[[str], None]) -> ReadRows:
    """A piece that fails is split, so that only the line at fault is lost. Its reason goes to `report`."""

    async def read(piece: Document) -> list[Reading]:
        try:
            return await read_rows(piece)
        except ReadingFailed as error:
            is_one_line = all(passage.same_line for passage in piece.passages[1:])
            if halves(piece) and (isinstance(error, TooLong) or not is_one_line):
                raise TooLong(str(error)) from error
            report(f'{error} (the line that begins "{opening_of(piece)}")')
            return []

    return read


async def _read_piece(piece: Document, read_rows: ReadRows) -> list[Reading]:
    try:
        found = await read_rows(piece)
    except TooLong:
        if not (parts := halves(piece)):
            raise
        return await read_pieces(parts, read_rows)
    # A row that the model gave twice stands in one place; namesakes stand in two.
    found = list({_places(each): each for each in found if each.cells}.values())
    if not found:
        return []
    name = next(iter(found[0].cells))
    placed = [(_first(each), each) for each in found]
    if skipped := _skipped(piece, found, name):
        again = replace(piece, passages=tuple(piece.passages[index] for index in skipped))
        names = [each.cells[name].value for each in found if name in each.cells]
        placed += [
            (skipped[at], each)
            for at, each in await _with_places(again, read_rows)
            if name in each.cells and each.cells[name].value not in names
        ]
        placed.sort(key=lambda pair: pair[0])
    readings = [reading for _, reading in placed]
    if (rest := _rest(piece, found)).passages:
        _join(readings, await _read_piece(rest, read_rows), name)
    return readings


async def _with_places(piece: Document, read_rows: ReadRows) -> list[tuple[int, Reading]]:
    """Each row with the passage that it begins in."""
    try:
        return [(_first(each), each) for each in await read_rows(piece) if each.cells]
    except TooLong:
        if not (parts := halves(piece)):
            raise
    placed: list[tuple[int, Reading]] = []
    last, before = len(piece.passages) - 1, 0
    for part in parts:
        placed += [(min(before + at, last), each) for at, each in await _with_places(part, read_rows)]
        before += len(part.passages)
    return placed


def _places(reading: Reading) -> tuple[tuple[str, int, int], ...]:
    return tuple((column, spans[0].first, spans[0].start) for column, spans in reading.spans.items())


def _first(reading: Reading) -> int:
    return next(iter(reading.spans.values()))[0].first


def _skipped(piece: Document, found: Sequence[Reading], name: str) -> list[int]:
    """The stretches before the last row that begin as rows do, and that no row draws on."""
    spans = [span for each in found for spans in each.spans.values() for span in spans]
    used = {index for span in spans for index in range(span.first, span.last + 1)}
    openings = {piece.passages[each.spans[name][0].first].slot for each in found if name in each.spans}
    skipped: list[int] = []
    for index in range(max(used)):
        passage = piece.passages[index]
        opens = passage.slot in openings and not passage.same_line
        if index not in used and (opens or skipped[-1:] == [index - 1]):
            skipped.append(index)
    return skipped


def _rest(piece: Document, found: Sequence[Reading]) -> Document:
    """What follows the last row, since a model may stop early."""
    ends = (span for each in found for spans in each.spans.values() for span in spans)
    last, end = max((span.last, span.end) for span in ends)
    passage, rest = piece.passages[last], piece.passages[last + 1 :]
    holds_several = sum(_first(each) == last for each in found) > 1
    if holds_several and end and len(passage.text) - end >= _SHORTEST_REST:
        rest = (replace(passage, text=passage.text[end:]), *rest)
    return replace(piece, passages=rest)


def _join(readings: list[Reading], following: list[Reading], name: str = "") -> None:
    """A record that stands across a cut was read in two parts, or twice."""
    if readings and following and _goes_on(readings[-1], following[0], name or next(iter(readings[0].cells))):
        readings[-1].add_missing(following[0])
        following = following[1:]
    readings += following


def _goes_on(before: Reading, after: Reading, name: str) -> bool:
    shared = before.cells.keys() & after.cells.keys()
    is_alike = all(before.cells[column].evidence == after.cells[column].evidence for column in shared)
    return is_alike and (name in shared or name not in after.cells)
