"""The latest run at one moment, read from outside it."""

import json
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, select, tuple_

from harvest.errors import LedgerError
from harvest.job import Job
from harvest.ledger.codec import decode_record
from harvest.ledger.read_only import read_only
from harvest.ledger.tables import entries, fetches, progress, runs
from harvest.records import Record

_ROWS = 50
_POSITION = (entries.c.start, entries.c.page, entries.c.row)


@dataclass(frozen=True)
class Glance:
    run_id: int
    job: Job
    summary: dict[str, Any] | None  # once the run has ended
    progress: dict[str, Any] | None  # a `Progress`, once the run has reported
    heard_at: float  # its last report, or its start
    records: list[Record]  # these two begin with the newest
    visits: list[tuple[str, int | None, str | None]]  # URL, HTTP status and failure


def glance(folder: Path) -> Glance:
    """Its cost does not grow with the run. Raises `LedgerError`."""
    with read_only(folder) as ledger:
        run = ledger.execute(select(runs).order_by(runs.c.id.desc()).limit(1)).first()
        if run is None:
            raise LedgerError(f"The ledger in {folder} holds no run yet. Run the crawl first.")
        report = ledger.execute(select(progress).where(progress.c.run_id == run.id)).first()
        state = json.loads(report.state) if report else None
        visit = select(fetches.c.run_id, fetches.c.url, fetches.c.status, fetches.c.failure)
        visits = ledger.execute(visit.order_by(fetches.c.id.desc()).limit(_ROWS))
        return Glance(
            run.id,
            Job.model_validate_json(run.job),
            json.loads(run.summary) if run.summary else None,
            state,
            report.updated_at if report else datetime.fromisoformat(run.started_at).timestamp(),
            visits=[(row.url, row.status, row.failure) for row in visits if row.run_id == run.id],
            records=_records(ledger, run.id, state["latest"] if state and not run.summary else None),
        )


def _records(ledger: Connection, run_id: int, positions: list[list[int]] | None) -> list[Record]:
    """Those at `positions`, or else the last of a run that has ended."""
    own = select(entries.c.record, entries.c.record_id).where(entries.c.run_id == run_id)
    if positions is None:
        named = own.where(entries.c.record_id.is_not(None))
        queries = [named.order_by(*(column.desc() for column in _POSITION)).limit(_ROWS)]
    else:
        queries = [own.where(tuple_(*_POSITION) == tuple(position)) for position in positions]
    found = (decode_record(row.record, row.record_id) for query in queries for row in ledger.execute(query))
    return [record for record in found if record.cells]
