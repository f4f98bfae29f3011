"""What a concluded run hands to the outputs."""

from outputs.result import Result
from pipelines.run import Run


def result_of(run: Run) -> Result:
    ledger = run.ledger
    return Result(
        run.job,
        run.summary,
        ledger.entries.records,
        changes=ledger.history.changes,
        sightings=ledger.history.sightings,
        rules=[run.rules[start] for start in sorted(run.rules) if run.job.reuse],
        run_id=ledger.run_id,
    )
