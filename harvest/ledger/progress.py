"""What a running job tells the live view."""

from harvest.ledger.database import Database


class ProgressLog:
    def __init__(self, database: Database, run_id: int) -> None:
        self._database, self._run_id = database, run_id
