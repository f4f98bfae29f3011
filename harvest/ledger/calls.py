"""Every model call, which is also the cache of readings."""

from dataclasses import asdict, dataclass
from typing import Literal

from sqlalchemy import bindparam, insert, select

from harvest.ledger.database import Database
from harvest.ledger.tables import calls

Outcome = Literal["answered", "cut_off", "malformed", "refused"]

_INSERT = insert(calls)
_REPLIES = select(calls.c.outcome, calls.c.reply).where(calls.c.key == bindparam("key")).order_by(calls.c.id)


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


class CallLog:
    def __init__(self, database: Database, run_id: int) -> None:
        self._database, self._run_id = database, run_id

    def add(self, call: Call) -> None:
        """Committed at once, since it was paid for."""
        self._database.queue(_INSERT, asdict(call) | {"run_id": self._run_id})
        self._database.commit()

    def replies(self, key: str) -> dict[Outcome, str]:
        """The latest reply of each outcome, from any run."""
        return {row.outcome: row.reply for row in self._database.execute(_REPLIES, {"key": key})}
