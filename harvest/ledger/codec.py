"""A record as the ledger stores it. Old ledgers hold this form, so only add to the ends of its lists."""

import json
from typing import Any

from harvest.records import Cell, Evidence, Gap, Record


def encode_record(record: Record) -> str:
    cells = {column: _encode_cell(cell) for column, cell in record.cells.items()}
    gaps = {column: (gap.reason, gap.detail, gap.tried) for column, gap in record.gaps.items()}
    return json.dumps((record.url, cells, gaps), separators=(",", ":"))


def decode_record(stored: str, record_id: str | None) -> Record:
    url, cells, gaps = json.loads(stored)
    return Record(
        url,
        {column: _decode_cell(*cell) for column, cell in cells.items()},
        {column: Gap(reason, detail, tuple(tried)) for column, (reason, detail, tried) in gaps.items()},
        record_id or "",
    )


def _encode_cell(cell: Cell) -> tuple[Any, ...]:
    evidence = [(each.quote, each.url, each.where, each.method) for each in cell.evidence]
    return cell.value, evidence, cell.review, [_encode_cell(rival) for rival in cell.rivals]


def _decode_cell(value: Any, evidence: list[Any], review: str | None, rivals: list[Any]) -> Cell:
    return Cell(
        value,
        tuple([Evidence(*each) for each in evidence]),
        review,
        tuple([_decode_cell(*rival) for rival in rivals]),
    )
