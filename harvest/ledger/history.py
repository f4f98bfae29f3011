"""What each run changed, and when each record was seen."""

from collections.abc import Iterator

from harvest.changes import Change, Sighting
from harvest.ledger.database import Database


class HistoryStore:
    def __init__(self, database: Database, run_id: int) -> None:
        self._database, self._run_id = database, run_id

    def changes(self) -> Iterator[Change]:
        return iter(())

    def sightings(self) -> Iterator[Sighting]:
        return iter(())
