"""`evidence.jsonl`: a line for each filled cell."""

from collections.abc import Iterator, Sequence
from json.encoder import encode_basestring as quoted
from typing import Any

from harvest.fields import Field
from harvest.records import Cell, Evidence, Record
from outputs.json_text import as_line, json_line


def filled_cells(record: Record, columns: Sequence[Field]) -> Iterator[tuple[str, Cell]]:
    """In the order of the columns, whatever the order in which they were filled."""
    for column in columns:
        cell = record.cells.get(column.path)
        if cell is not None and cell.value is not None:
            yield column.path, cell


def evidence_lines(record: Record, columns: Sequence[Field]) -> bytes:
    lines, record_id = [], quoted(record.id)
    for column, cell in filled_cells(record, columns):
        if len(cell.evidence) != 1 or cell.review or cell.rivals:
            lines.append(_full_line(record.id, column, cell))
            continue
        # The usual line, spelled out because an encoder is slower.
        [source] = cell.evidence
        lines.append(
            f'{{"id": {record_id}, "field": {quoted(column)}, "quote": {quoted(source.quote)}, '
            f'"url": {quoted(source.url)}, "where": {quoted(source.where)}, "method": "{source.method}"}}\n'
        )
    return as_line("".join(lines))


def _full_line(record_id: str, column: str, cell: Cell) -> str:
    line: dict[str, Any] = {"id": record_id, "field": column, **_first_source(cell)}
    if len(cell.evidence) > 1:
        line["parts"] = [_source(part) for part in cell.evidence]
    if cell.review:
        line["review"] = cell.review
    if cell.rivals:
        line["rivals"] = [{"value": rival.value, **_first_source(rival)} for rival in cell.rivals]
    return json_line(line).decode() + "\n"


def _first_source(cell: Cell) -> dict[str, Any]:
    return _source(cell.evidence[0]) if cell.evidence else dict.fromkeys(("quote", "url", "where", "method"))


def _source(evidence: Evidence) -> dict[str, Any]:
    return {"quote": evidence.quote, "url": evidence.url, "where": evidence.where, "method": evidence.method}
