"""Which entries of a run are the same record, and the id of each record."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from harvest.entries import Entry, Position, digest
from harvest.ledger.entries import EntryStore, Outline
from harvest.urls import canonical


@dataclass
class Census:
    """Counts are by start entry."""

    found: Counter[int] = field(default_factory=Counter)
    duplicates: Counter[int] = field(default_factory=Counter)
    empty: Counter[int] = field(default_factory=Counter)
    null_keys: int = 0
    colliding_keys: list[str] = field(default_factory=list)


def settle(store: EntryStore, key: Sequence[str]) -> Census:
    """Give each distinct record its id. Entries merge only where no value of theirs conflicts."""
    return _Settlement(store, key).run()


class _Settlement:
    def __init__(self, store: EntryStore, key: Sequence[str]) -> None:
        self._store, self._key = store, key
        self._census = Census()
        self._used_ids: set[str] = set()

    def run(self) -> Census:
        groups: defaultdict[str, list[Position]] = defaultdict(list)
        for outline in self._store.outlines():
            if outline.is_empty:
                self._census.empty[outline.position.start] += 1
            else:
                groups[self._claimed_id(outline)].append(outline.position)
        for claimed, positions in groups.items():
            if len(positions) == 1:
                self._name(positions[0], claimed)
                self._census.found[positions[0].start] += 1
            else:
                self._settle_group(claimed, [self._store.at(position) for position in positions])
        return self._census

    def _claimed_id(self, outline: Outline) -> str:
        if self._key:
            if values := self._key_values(self._store.at(outline.position)):
                return digest("key", values)
            self._census.null_keys += 1
        return digest("url", canonical(outline.own_url)) if outline.own_url else outline.text_key

    def _key_values(self, entry: Entry) -> list[object] | None:
        cells = entry.record.cells
        return [cells[name].value for name in self._key] if all(name in cells for name in self._key) else None

    def _settle_group(self, claimed: str, group: list[Entry]) -> None:
        key_values = self._key_values(group[0]) if self._key else None
        records: list[list[Entry]] = []
        for entry in group:
            twin = next((met for met in records if _is_same(met[0], entry, by_key=bool(key_values))), None)
            if twin is None:
                records.append([entry])
            else:
                _absorb(twin[0], entry)
                twin.append(entry)
        if key_values and len(records) > 1:
            self._census.colliding_keys.append(", ".join(map(str, key_values)))
        owners = Counter(met[0].own_url for met in records)
        for met in records:
            first = met[0]
            if owners[first.own_url] > 1:  # a page that different records share is the own page of none
                first.record.url = first.listing_url
            self._store.save(first)
            self._name(first.position, claimed if len(records) == 1 else first.text_key)
            self._census.found.update({entry.position.start for entry in met})
            self._census.duplicates.update(entry.position.start for entry in met[1:])

    def _name(self, position: Position, record_id: str) -> None:
        while record_id in self._used_ids:
            record_id = digest(record_id)
        self._used_ids.add(record_id)
        self._store.name(position, record_id)


def _is_same(first: Entry, second: Entry, by_key: bool) -> bool:
    ours, theirs = first.record.stated_values(), second.record.stated_values()
    if any(ours[name] != theirs[name] for name in ours.keys() & theirs.keys()):
        return False
    if not by_key and _listed_name(first) != _listed_name(second):
        return False
    # Two unlike rows of one page are two records, even if the job's fields do not tell them apart.
    return by_key or first.position[:2] != second.position[:2]


def _listed_name(entry: Entry) -> object:
    """What the list called the record, if its page overruled that: the page may serve several records."""
    first = next(iter(entry.record.cells.values()))
    listed = (rival.value for rival in first.rivals if rival.evidence[0].url == entry.listing_url)
    return next(listed, None)


def _absorb(kept: Entry, duplicate: Entry) -> None:
    for name, cell in duplicate.record.cells.items():
        kept.record.cells.setdefault(name, cell)
        kept.record.gaps.pop(name, None)
