"""Tables whose cells are drawn with lines."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from extraction.documents.files.headers import Row
from extraction.documents.files.pdf.lines import cell_of, lines_of
from extraction.documents.files.pdf.marks import Stroke, Word

_SLACK = 3  # points
_SHORTEST_RULE = 6
_MOST_CROSSINGS = 100_000  # beyond this it is a drawing

_Place = tuple[int, int]


class _Rule(NamedTuple):
    at: float
    start: float
    end: float

    def covers(self, position: float) -> bool:
        return self.start - _SLACK <= position <= self.end + _SLACK


class Grid:
    """Its y runs downwards, in the order of the rows."""

    def __init__(self, across: Sequence[_Rule], down: Sequence[_Rule]) -> None:
        self._xs, self._ys = _edges(down, across), _edges(across, down)
        self.top, self.area = -self._ys[0], (self._xs[-1] - self._xs[0]) * (self._ys[-1] - self._ys[0])
        self._shape = range(len(self._ys) - 1), range(len(self._xs) - 1)
        self._owners: dict[_Place, _Place] = {}  # a merged cell is known by its first place
        self._words: dict[_Place, list[Word]] = {}
        walls, floors = _by_edge(down, self._xs), _by_edge(across, self._ys)
        for row, column in product(*self._shape):
            x, y = sum(self._xs[column : column + 2]) / 2, sum(self._ys[row : row + 2]) / 2
            owner = (row, column)
            if column and not any(rule.covers(y) for rule in walls[column]):
                owner = self._owners[row, column - 1]
            elif row and not any(rule.covers(x) for rule in floors[row]):
                owner = self._owners[row - 1, column]
            self._owners[row, column] = owner

    def take(self, words: Sequence[Word]) -> list[Word]:
        """Returns the words that remain: all of them, if this proves to be no table."""
        outside = []
        for word in words:
            place = bisect(self._ys, -word.centre.imag) - 1, bisect(self._xs, word.centre.real) - 1
            if place in self._owners:
                self._words.setdefault(self._owners[place], []).append(word)
            else:
                outside.append(word)
        if len({column for _, column in self._words}) < 2 or self._lacks_row_rules():
            self._words = {}
        return outside if self._words else list(words)

    def rows(self, where: str) -> list[Row]:
        cells = {place: cell_of(words, where) for place, words in self._words.items()}
        rows, columns = self._shape
        return [[cells.get(self._owners[row, column]) for column in columns] for row in rows] if cells else []

    def _lacks_row_rules(self) -> bool:
        """Only the columns are ruled, so that each cell holds a line of every record."""
        rows, columns = self._shape
        if len(rows) > 3:
            return False
        heights = ({len(lines_of(self._words.get((row, each), ()))) for each in columns} for row in rows)
        return any(min(lines) > 1 and (len(lines) == 1 or min(lines) > 4) for lines in heights)


def grids_of(strokes: Iterable[Stroke]) -> list[Grid]:
    """The smallest first, so that a table within another keeps its own words."""
    flat, upright = [], []
    for a, b in strokes:
        (left, right), (top, bottom) = sorted((a.real, b.real)), sorted((-a.imag, -b.imag))
        if bottom - top <= min(_SLACK, right - left):
            flat.append(_Rule((top + bottom) / 2, left, right))
        elif right - left <= _SLACK:
            upright.append(_Rule((left + right) / 2, top, bottom))
    across, down = _joined(flat), _joined(upright)
    if len(across) * len(down) > _MOST_CROSSINGS:
        return []
    groups: list[tuple[list[_Rule], set[_Rule]]] = []
    for rule in across:
        members, crossed = [rule], {each for each in down if rule.covers(each.at) and each.covers(rule.at)}
        if crossed:
            for group in [group for group in groups if group[1] & crossed]:
                groups.remove(group)
                members, crossed = members + group[0], crossed | group[1]
            groups.append((members, crossed))
    grids = [Grid(members, list(crossed)) for members, crossed in groups if len(members) > 1]
    return sorted(grids, key=lambda grid: grid.area)


def _joined(rules: list[_Rule]) -> list[_Rule]:
    """Dashes, double lines and the sides of neighbouring cells, as single rules."""
    snapped: list[_Rule] = []
    for rule in sorted(rules):
        snapped.append(
            rule._replace(at=snapped[-1].at) if snapped and rule.at - snapped[-1].at < _SLACK else rule
        )
    joined: list[_Rule] = []
    for rule in sorted(snapped):
        if joined and joined[-1].at == rule.at and joined[-1].covers(rule.start):
            joined[-1] = joined[-1]._replace(end=max(joined[-1].end, rule.end))
        else:
            joined.append(rule)
    return [rule for rule in joined if rule.end - rule.start >= _SHORTEST_RULE]


def _edges(parallel: Sequence[_Rule], crossing: Sequence[_Rule]) -> list[float]:
    """A table may be open at its sides, or at a page break."""
    edges = sorted({rule.at for rule in parallel})
    first, last = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
    return (
        [first] * (first < edges[0] - _SHORTEST_RULE) + edges + [last] * (last > edges[-1] + _SHORTEST_RULE)
    )


def _by_edge(rules: Sequence[_Rule], edges: Sequence[float]) -> list[list[_Rule]]:
    return [[rule for rule in rules if rule.at == edge] for edge in edges]
