"""One invocation of `export`."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from crawler.exporting.report import report_export, report_intake
from crawler.exporting.runs import choose_run, run_lines
from crawler.invocation import claim_folder, suggestion
from harvest.errors import JobError, OutputError
from harvest.job import Language
from harvest.ledger.archive import Archive, StoredRun, ledger_in
from harvest.summary import EXIT_CODES
from outputs.corrections.applying import with_corrections
from outputs.folder import FORMATS, write_outputs
from outputs.result import Result
from outputs.staging import explain


@dataclass(frozen=True)
class Order:
    folder: Path
    destination: Path
    run: str | None = None
    formats: Sequence[str] = ()
    language: Language | None = None
    corrections: Sequence[Path] = ()
    from_run: str | None = None


def export(order: Order) -> int:
    """The exit code. Raises `UserError`."""
    formats = _formats(order.formats)
    ledger_in(order.folder)
    with ExitStack() as held:
        held.callback(claim_folder(order.folder, otherwise="export a copy of it").release)
        archive = held.enter_context(closing(Archive(order.folder)))
        run = choose_run(archive.runs(), order.run)
        if order.destination.resolve() != order.folder.resolve():
            held.callback(claim_folder(order.destination, otherwise="give another folder to --to").release)
        has_rejections = bool(order.corrections) and _take_in(order, archive, run)
        result = stored_result(archive, run, order.language)
        report_export(result, write_outputs(order.destination, result, formats))
    return EXIT_CODES["incomplete"] if has_rejections else 0


def list_runs(folder: Path) -> int:
    """Takes no lock, so it works while a run goes on."""
    with closing(Archive(folder)) as archive:
        print("\n".join(run_lines(archive.runs())))
    return 0


def stored_result(archive: Archive, run: StoredRun, language: Language | None = None) -> Result:
    history = archive.history(run.id)
    as_harvested = Result(
        run.job.model_copy(update={"language": language}) if language else run.job,
        deepcopy(run.summary),
        archive.entries(run.id).records,
        changes=history.changes,
        sightings=history.sightings,
        run_id=run.id,
    )
    return with_corrections(as_harvested, archive.corrections.history())


def _take_in(order: Order, archive: Archive, run: StoredRun) -> bool:
    """Whether any edit was rejected."""
    from outputs.corrections.intake import take_in

    origin = choose_run(archive.runs(), order.from_run) if order.from_run else None
    has_rejections = False
    for path in order.corrections:
        try:
            outcome = take_in(path, order.folder, archive, run, origin)
        except OSError as error:
            raise OutputError(explain(order.folder, error)) from error
        report_intake(path, outcome)
        has_rejections |= bool(outcome.rejections)
    return has_rejections


def _formats(given: Sequence[str]) -> list[str] | None:
    names = [name.strip().lower().lstrip(".") for each in given for name in each.split(",") if name.strip()]
    if given and not names:
        raise JobError(f"--format needs a name. Choose from: {', '.join(FORMATS)}.")
    for name in names:
        if name not in FORMATS:
            raise JobError(f'Unknown format "{name}". {suggestion(name, list(FORMATS))}')
    return list(dict.fromkeys(names)) or None
