"""What analysts corrected, kept across runs. Rows are only added: a withdrawal is one more."""

import json
from collections.abc import Iterable
from dataclasses import asdict, astuple
from functools import cache
from typing import Any

from sqlalchemy import Row, insert, select

from harvest.corrections import Correction, Intake, RuleDispute, Taken, rule_disputes, standing
from harvest.ledger.codec import compact, decode_cell, encode_cell
from harvest.ledger.database import Database
from harvest.ledger.tables import corrections
from harvest.records import Evidence

_INSERT = insert(corrections)
_IN_VALUE = ("value", "typed", "where", "record_name", "is_withdrawal", "is_check")


class CorrectionStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, intake: Intake, given: Iterable[Correction]) -> None:
        """A file's corrections commit together."""
        origin = {"origin": compact(asdict(intake)), "made_at": intake.made_at}
        for each in given:
            row = {
                "run_id": each.run_id,
                "record_id": each.record_id,
                "field": each.column,
                "value": compact({name: getattr(each, name) for name in _IN_VALUE}),
                "replaced": compact(each.replaced and encode_cell(each.replaced, astuple)),
            }
            self._database.queue(_INSERT, row | origin)
        self._database.commit()

    def history(self) -> list[Taken]:
        """The earliest first."""
        intake = cache(_intake)
        rows = self._database.execute(select(corrections).order_by(corrections.c.id))
        return [Taken(_correction(row), intake(row.origin)) for row in rows]

    def against_rules(self) -> list[RuleDispute]:
        """The standing corrections that replaced a cell which a rule had read."""
        return rule_disputes(taken.correction for taken in standing(self.history()).values())


def _correction(row: Row[Any]) -> Correction:
    replaced = json.loads(row.replaced)
    cell = decode_cell(replaced, Evidence) if replaced else None
    return Correction(row.record_id, row.field, run_id=row.run_id, replaced=cell, **json.loads(row.value))


def _intake(origin: str) -> Intake:
    stored = json.loads(origin)
    return Intake(**stored | {"unseen": tuple(stored["unseen"])})
