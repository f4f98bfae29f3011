"""Which kinds of link have paid off in this run."""

from collections import Counter
from collections.abc import Iterable
from copy import copy

_MISSES_OF_A_KIND = 8
_FRUITLESS_RECORDS = 16

TOOLS = "tools"  # the kind of step that the model chose


class Experience:
    """It changes only between waves of records, so no result depends on which reply came first."""

    def __init__(self) -> None:
        self._tries: Counter[tuple[str, str]] = Counter()  # by kind and column; the kind "" is a whole search
        self._hits: Counter[tuple[str, str]] = Counter()
        self._noted: list[tuple[str, str, bool]] = []
        self._gives_up = True

    def undaunted(self) -> "Experience":
        """The same experience, for a record that tries again what has always failed."""
        twin = copy(self)
        twin._gives_up = False
        return twin

    def note(self, kind: str, column: str, paid_off: bool) -> None:
        self._noted.append((kind, column, paid_off))

    def note_search(self, column: str, paid_off: bool) -> None:
        self.note("", column, paid_off)

    def end_wave(self) -> None:
        for kind, column, paid_off in self._noted:
            self._tries[kind, column] += 1
            self._hits[kind, column] += paid_off
        self._noted.clear()

    def bonus(self, kind: str, columns: Iterable[str]) -> float:
        """From -2 for a kind that has always failed to 2 for one that has always paid."""
        return max(4 * (self._hits[kind, c] + 1) / (self._tries[kind, c] + 2) - 2 for c in columns)

    def is_barren(self, kind: str, column: str) -> bool:
        return self._has_only_missed(kind, column, _MISSES_OF_A_KIND)

    def is_never_stated(self, column: str) -> bool:
        return self._has_only_missed("", column, _FRUITLESS_RECORDS)

    def _has_only_missed(self, kind: str, column: str, times: int) -> bool:
        return self._gives_up and self._tries[kind, column] >= times and not self._hits[kind, column]
