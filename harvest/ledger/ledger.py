"""The ledger as one run uses it."""

import json
from dataclasses import asdict
from pathlib import Path

from sqlalchemy import func, insert, select, update

from harvest.job import Job
from harvest.ledger.calls import CallLog
from harvest.ledger.database import Database
from harvest.ledger.entries import EntryStore
from harvest.ledger.fetches import FetchLog
from harvest.ledger.readings import ReadingStore
from harvest.ledger.tables import runs
from harvest.summary import Summary

LEDGER_FILE = "ledger.sqlite"


class Ledger:
    def __init__(self, folder: Path, job: Job, started_at: str) -> None:
        self._database = database = Database(folder / LEDGER_FILE)
        last_ended = database.execute(select(func.max(runs.c.id)).where(runs.c.ran_to_end)).scalar() or 0
        usable = select(runs.c.id).where(runs.c.ran_to_end, runs.c.status != "failed")
        self.previous_run_id: int | None = database.execute(usable.order_by(runs.c.id.desc())).scalar()
        begin = insert(runs).values(
            started_at=started_at, job=job.model_dump_json(by_alias=True), ran_to_end=False
        )
        self.run_id: int = database.execute(begin.returning(runs.c.id)).scalar_one()
        database.commit()
        self.fetches = FetchLog(database, self.run_id, first_unended_run=last_ended + 1)
        self.calls = CallLog(database, self.run_id)
        self.readings = ReadingStore(database, self.run_id, last_ended)
        self.entries = EntryStore(database, self.run_id)

    def commit(self) -> None:
        self._database.commit()

    def end_run(self, summary: Summary, ran_to_end: bool) -> None:
        """A run that did not reach its end is resumed by the next."""
        ending = {"status": summary.status, "ran_to_end": ran_to_end, "summary": json.dumps(asdict(summary))}
        self._database.execute(update(runs).where(runs.c.id == self.run_id).values(ending))
        self._database.commit()

    def close(self) -> None:
        self._database.close()
