"""What analysts corrected, kept across runs."""

from harvest.ledger.database import Database


class CorrectionStore:
    def __init__(self, database: Database) -> None:
        self._database = database
