"""Tables with no lines, known by the gutters that run down from their header."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from extraction.documents.files.headers import Row, are_titles, cells_of, find_header
from extraction.documents.files.pdf.lines import Line, cell_of, split

Gutters = list[tuple[float, float]]  # the strip still clear between each column and the next

COLUMN_GAP = 1.05  # ems: just over an ideographic space
_WIDEST_ROW_GAP = 4  # ems


@dataclass(frozen=True)
class AlignedTable:
    rows: list[Row]
    end: int  # the line after its last
    gutters: Gutters


def table_at(lines: Sequence[Line], first: int, where: str, inherited: Gutters) -> AlignedTable | None:
    """The table that begins on this line: under its own header, or in the columns of the page before."""
    titles = split(lines[first], COLUMN_GAP)
    if len(titles) < 2:
        return None
    if inherited and len(titles) >= len(inherited) and (table := _table(lines, first, where, inherited)):
        return table
    cells = cells_of([cell_of(title, where) for title in titles])
    is_spaced_out = sum(len(cell.text) == 1 for cell in cells) * 2 >= len(cells)
    if is_spaced_out or not are_titles(cells):
        return None
    table = _table(lines, first, where, [(left[-1].right, right[0].left) for left, right in pairwise(titles)])
    return table if table and len(table.rows) > 2 and find_header(table.rows) else None


def _table(lines: Sequence[Line], first: int, where: str, gutters: Gutters) -> AlignedTable | None:
    taken: list[Line] = []
    for line in lines[first:]:
        narrowed = _narrowed(gutters, line)
        if narrowed is None or (taken and _drop(taken[-1], line) > _WIDEST_ROW_GAP):
            break
        taken.append(line)
        gutters = narrowed
    edges = [sum(gutter) / 2 for gutter in gutters]
    # A note or a page number may follow; the wrapped end of the last row follows more closely.
    while len(taken) > 1 and len(_columns(taken[-1], edges)) < 2 and not _wraps_last_row(taken, edges):
        taken.pop()
    groups = _group_rows(taken, edges)
    if not groups:
        return None
    split_rows = [_columns(group, edges) for group in groups]
    rows: list[Row] = [[cell_of(row.get(n, ()), where) for n in range(len(edges) + 1)] for row in split_rows]
    return AlignedTable(rows, first + len(taken), gutters)


def _narrowed(gutters: Gutters, line: Line) -> Gutters | None:
    """None if the line runs across one."""
    narrowed = []
    parts = split(line, 0.6)
    for start, end in gutters:
        clear = pairwise([start, *(x for part in parts for x in (part[0].left, part[-1].right)), end])
        strips = [(max(left, start), min(right, end)) for left, right in list(clear)[::2]]
        widest = max(strips, key=lambda strip: strip[1] - strip[0])
        if widest[1] - widest[0] < 0.4 * line[0].size:
            return None
        narrowed.append(widest)
    return narrowed


def _group_rows(lines: Sequence[Line], edges: Sequence[float]) -> list[Line]:
    """The words of each row. Empty if it is in doubt which lines are wrapped text and which are rows."""
    drops = [_drop(upper, lower) for upper, lower in pairwise(lines)]
    is_full = [len(_columns(line, edges)) > max(1, (len(edges) + 1) / 2) for line in lines]
    # Rows are often set further apart than the lines within one.
    wraps = [drop for drop, full in zip(drops, is_full[1:], strict=True) if not full]
    wrap_drop = 1.15 * min(wraps) if wraps and max(drops[1:], default=0) > 1.15 * min(wraps) else 0
    groups = [list(line) for line in lines[:1]]
    for line, drop, full in zip(lines[1:], drops, is_full[1:], strict=True):
        columns = _columns(line, edges)
        if drop < wrap_drop or not (full or wrap_drop or 0 in columns):
            groups[-1] += line
        elif wrap_drop or len(columns) > 1:
            groups.append(list(line))
        else:
            return []
    return groups


def _wraps_last_row(lines: Sequence[Line], edges: Sequence[float]) -> bool:
    drops = [_drop(upper, lower) for upper, lower in pairwise(lines)]
    if 0 in _columns(lines[-1], edges):
        return drops[-1] * 1.15 < max(drops[1:-1], default=0)
    return drops[-1] < 1.1 * min(drops[:-1], default=0)


def _columns(words: Line, edges: Sequence[float]) -> dict[int, Line]:
    columns: dict[int, Line] = {}
    for word in words:
        columns.setdefault(bisect(edges, word.centre.real), []).append(word)
    return columns


def _drop(upper: Line, lower: Line) -> float:
    return (upper[0].baseline - lower[0].baseline) / max(lower[0].size, 0.1)
