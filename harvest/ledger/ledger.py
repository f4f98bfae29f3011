"""The ledger as one run uses it."""

import json
from dataclasses import asdict
from pathlib import Path

from sqlalchemy import func, insert, select, update

from harvest.job import Job
from harvest.ledger.batches import BatchLog
from harvest.ledger.calls import CallLog
from harvest.ledger.corrections import CorrectionStore
from harvest.ledger.database import Database
from harvest.ledger.entries import EntryStore
from harvest.ledger.fetches import FetchLog
from harvest.ledger.history import HistoryStore
from harvest.ledger.progress import ProgressLog
from harvest.ledger.readings import ReadingStore
from harvest.ledger.tables import calls, fetches, runs
from harvest.summary import Summary

LEDGER_FILE = "ledger.sqlite"


class Ledger:
    def __init__(self, folder: Path, job: Job, started_at: str, is_sample: bool = False) -> None:
        """A sample starts with no readings or rules, so that it shows what a first run would ask."""
        self._database = database = Database(folder / LEDGER_FILE)
        last_ended = database.execute(select(func.max(runs.c.id)).where(runs.c.ran_to_end)).scalar() or 0
        usable = select(runs.c.id).where(runs.c.ran_to_end, runs.c.status != "failed")
        self.previous_run_id: int | None = database.execute(usable.order_by(runs.c.id.desc())).scalar()
        self._last_ended = last_ended
        begin = insert(runs).values(
            started_at=started_at, job=job.model_dump_json(by_alias=True), ran_to_end=False
        )
        self.run_id: int = database.execute(begin.returning(runs.c.id)).scalar_one()
        database.commit()
        self.fetches = FetchLog(database, self.run_id, first_unended_run=last_ended + 1)
        self.calls = CallLog(database, self.run_id, first_unended_run=last_ended + 1)
        self.batches = BatchLog(database, self.run_id, first_unended_run=last_ended + 1)
        self.readings = ReadingStore(database, self.run_id, 0 if is_sample else last_ended)
        self.entries = EntryStore(database, self.run_id)
        self.history = HistoryStore(database, self.run_id)
        self.corrections = CorrectionStore(database)
        self.progress = ProgressLog(database, self.run_id)

    def commit(self) -> None:
        self._database.commit()

    def got_further(self) -> bool:
        """Whether this run has a page or a reply that the runs it resumes lacked."""
        earlier = select(fetches.c.key).where(fetches.c.run_id.between(self._last_ended + 1, self.run_id - 1))
        pages = select(fetches.c.id).where(fetches.c.run_id == self.run_id, fetches.c.key.not_in(earlier))
        replies = select(calls.c.id).where(calls.c.run_id == self.run_id)
        return any(self._database.execute(query.limit(1)).first() for query in (pages, replies))

    def end_run(self, summary: Summary, ran_to_end: bool) -> None:
        """A run that did not reach its end is resumed by the next."""
        ending = {"status": summary.status, "ran_to_end": ran_to_end, "summary": json.dumps(asdict(summary))}
        self._database.execute(update(runs).where(runs.c.id == self.run_id).values(ending))
        self._database.commit()

    def close(self) -> None:
        self._database.close()
