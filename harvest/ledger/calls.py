"""Every model call, which is also the cache of readings."""

from dataclasses import asdict, dataclass, fields
from typing import Literal

from sqlalchemy import bindparam, insert, select

from harvest.ledger.database import Database
from harvest.ledger.tables import calls

Outcome = Literal["answered", "cut_off", "cut_by_budget", "malformed", "refused"]

_INSERT = insert(calls)
_OF_KEY = select(calls).where(calls.c.key == bindparam("key")).order_by(calls.c.id)
_REPLIES = _OF_KEY.with_only_columns(calls.c.run_id, calls.c.outcome, calls.c.reply)


@dataclass(frozen=True)
class Call:
    key: str
    purpose: str
    url: str
    model: str
    request: str
    reply: str
    outcome: Outcome
    input_tokens: int
    output_tokens: int
    cost_usd: float | None
    seconds: float


@dataclass(frozen=True)
class History:
    """What a question has got so far."""

    answer: str | None  # in any run
    was_cut_off: bool  # in any run
    failures: list[Outcome]  # in this run and those that it resumes


class CallLog:
    def __init__(self, database: Database, run_id: int, first_unended_run: int) -> None:
        self._database, self._run_id, self._first_unended_run = database, run_id, first_unended_run

    def add(self, call: Call) -> None:
        """Committed at once, since it was paid for."""
        self._database.queue(_INSERT, asdict(call) | {"run_id": self._run_id})
        self._database.commit()

    def history(self, key: str) -> History:
        rows = self._database.execute(_REPLIES, {"key": key}).all()
        latest = {row.outcome: row.reply for row in rows}
        recent = [row.outcome for row in rows if row.run_id >= self._first_unended_run]
        failures = [outcome for outcome in recent if outcome not in ("answered", "cut_by_budget")]
        return History(latest.get("answered"), "cut_off" in latest, failures)

    def latest(self, key: str) -> Call | None:
        rows = self._database.execute(_OF_KEY, {"key": key}).all()
        return Call(*(getattr(rows[-1], each.name) for each in fields(Call))) if rows else None
