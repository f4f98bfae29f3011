"""The output folder, written from one pass over the records."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from harvest.errors import OutputError
from harvest.job import Job
from harvest.records import Record
from harvest.summary import Summary
from outputs.csv_table import CsvTable
from outputs.evidence import evidence_lines
from outputs.json_records import JsonRecords
from outputs.json_text import json_indented
from outputs.result import Result
from outputs.rules_file import RULES_FILE, write_rules
from outputs.schema import records_schema
from outputs.sheet import Book
from outputs.staging import durable_file, explain, staging_folder
from outputs.workbook import FullWorkbook

_WORKBOOK = "records.xlsx"
_RECORD_FILES = ("records.json", "records.schema.json", "records.csv", _WORKBOOK, "evidence.jsonl")
_SUMMARY = "summary.json"


def write_outputs(folder: Path, result: Result, formats: Collection[str] | None = None) -> list[Path]:
    """The paths written, `summary.json` last.

    If the workbook cannot be built, or a file cannot be replaced, the others are still written and the
    summary warns of it, before `OutputError` is raised. Other trouble leaves every file as it was.
    """
    job, summary, records, rules = result.job, result.summary, result.records, result.rules
    names: tuple[str, ...] = () if summary.status == "failed" else _RECORD_FILES
    errors: dict[str, OSError] = {}
    try:
        with staging_folder(folder) as staging:
            if names and (error := _build(staging, job, records(), summary)):
                errors[_WORKBOOK] = error
            if names and rules:
                write_rules(staging / RULES_FILE, rules)
                names = (*names, RULES_FILE)
            _write_json(staging / _SUMMARY, asdict(summary))
            errors |= _publish(staging, folder, [name for name in names if name not in errors])
            if errors:
                stale = [f"{name} is not from this run: {error.strerror}." for name, error in errors.items()]
                _write_json(staging / _SUMMARY, asdict(replace(summary, warnings=summary.warnings + stale)))
            errors |= _publish(staging, folder, [_SUMMARY])
    except OSError as error:
        raise OutputError(explain(folder, error)) from error
    if errors:
        raise OutputError(" ".join(explain(folder / name, error) for name, error in errors.items()))
    return [folder / name for name in (*names, _SUMMARY)]


def _build(staging: Path, job: Job, records: Iterable[Record], summary: Summary) -> OSError | None:
    """Returns what stopped the workbook, if anything did."""
    _write_json(staging / "records.schema.json", records_schema(job.record_schema))
    with (
        durable_file(staging / "records.json") as json_file,
        durable_file(staging / "records.csv") as csv_file,
        durable_file(staging / "evidence.jsonl") as evidence_file,
        closing(JsonRecords(json_file)) as json_records,
        closing(CsvTable(csv_file, job.columns)) as csv_table,
        closing(_DispensableWorkbook(staging, job)) as workbook,
    ):
        for record in records:
            row = record.row(job.fields)
            json_records.add(row)
            csv_table.add(row)
            evidence_file.write(evidence_lines(record, job.columns))
            workbook.add(record, row)
        workbook.finish(summary)
    return workbook.error


class _DispensableWorkbook:
    """The workbook needs the most disk space, so when that runs out it gives its share to the others."""

    def __init__(self, staging: Path, job: Job) -> None:
        self.error: OSError | None = None
        self._path = staging / _WORKBOOK
        self._open = ExitStack()
        with self._guard():
            scratch = self._open.enter_context(staging_folder(staging))
            book = Book(self._open.enter_context(durable_file(self._path)), scratch)
            self._open.callback(book.abandon)
            self._workbook = FullWorkbook(book, job.columns)

    def add(self, record: Record, row: Mapping[str, Any]) -> None:
        if not self.error:
            with self._guard():
                self._workbook.add(record, row)

    def finish(self, summary: Summary) -> None:
        if not self.error:
            with self._guard():
                self._workbook.close(summary)
                self._open.close()

    def close(self) -> None:
        with suppress(OSError):
            self._open.close()

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.error = error
            self.close()
            self._path.unlink(missing_ok=True)


def _write_json(path: Path, value: Any) -> None:
    with durable_file(path) as file:
        file.write(json_indented(value) + b"\n")


def _publish(staging: Path, folder: Path, names: Iterable[str]) -> dict[str, OSError]:
    errors = {}
    for name in names:
        try:
            (staging / name).replace(folder / name)
        except OSError as error:
            errors[name] = error
    return errors
