"""What a running job tells the live view."""

import json
import socket
import time
from dataclasses import asdict, dataclass

from sqlalchemy import delete, insert

from harvest.entries import Position, digest
from harvest.ledger.database import Database
from harvest.ledger.tables import progress
from harvest.summary import Failure, Listing, ModelUse

MOST_FAILURES = 100


@dataclass
class Progress:
    activity: str  # running, pausing, paused or stopping
    seconds: float
    pages: int
    listings: list[Listing]  # `found` counts the entries listed so far
    finished: list[int]  # records, for each listing
    latest: list[Position]  # of finished records, the newest first
    failures: list[Failure]  # the first `MOST_FAILURES`
    failure_count: int
    model: ModelUse
    process: tuple[str, int]  # its machine and id


def this_machine() -> str:
    """A digest, since ledgers get handed on."""
    return digest(socket.gethostname())


class ProgressLog:
    def __init__(self, database: Database, run_id: int) -> None:
        self._database, self._run_id = database, run_id

    def report(self, state: Progress) -> None:
        """Only the latest is kept. It commits whatever else is queued, which the view shows too."""
        row = {"run_id": self._run_id, "updated_at": time.time(), "state": json.dumps(asdict(state))}
        self._database.execute(delete(progress))
        self._database.execute(insert(progress), row)
        self._database.commit()
