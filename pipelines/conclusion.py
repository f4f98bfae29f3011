"""The end of a run: its records are settled and counted, and its verdict is given."""

from collections import Counter

from harvest.identity import Census, settle
from harvest.stops import Stop
from harvest.summary import Changes
from harvest.verdict import judge, plural
from pipelines.run import Run


def conclude(run: Run) -> None:
    """Completes `run.summary`."""
    summary = run.summary
    census = settle(run.ledger.entries, run.job.key)
    for number, listing in enumerate(summary.listings):
        listing.found = census.found[number]
        listing.duplicates += census.duplicates[number]
        listing.empty_blocks = census.empty[number]
    _count_cells(run)
    _warn_of_identities(run, census)
    summary.failures = run.failures
    judge(summary, run.job.expect, run.brake)
    if summary.status != "failed":
        summary.changes = _changes(run)
    summary.seconds = round(run.seconds, 1)
    run.ledger.end_run(summary, ran_to_end=run.brake.cause not in ("budget", "signal"))
    run.is_concluded = True


def _count_cells(run: Run) -> None:
    summary = run.summary
    filled: Counter[str] = Counter()
    methods: Counter[str] = Counter()
    rejected: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for record in run.ledger.entries.records():
        summary.records += 1
        filled.update(record.cells.keys())
        methods.update(cell.evidence[0].method for cell in record.cells.values())
        summary.cells_for_review += sum(cell.review is not None for cell in record.cells.values())
        for column, gap in record.gaps.items():
            if gap.reason == "rejected":
                rejected[column] += 1
                examples.setdefault(column, gap.detail)
    summary.cells_by_method = dict(methods.most_common())
    summary.filled = {column.path: filled[column.path] for column in run.job.columns}
    for column, count in summary.filled.items():
        if rejected[column]:
            run.warn(
                f"`{column}`: {plural(rejected[column], 'value')} rejected, such as: {examples[column]}."
            )
        elif summary.records and not count:
            run.warn(f"`{column}` is empty in every record.")


def _warn_of_identities(run: Run, census: Census) -> None:
    if census.null_keys:
        run.warn(
            f"{plural(census.null_keys, 'record')} had an empty `key`, and got an id from the URL or text."
        )
    if census.colliding_keys:
        count, example = plural(len(census.colliding_keys), "value"), census.colliding_keys[0]
        run.warn(f'Different records share {count} of `key`, such as "{example}". All were kept.')
    for listing in run.summary.listings:
        if listing.empty_blocks and listing.found and listing.found != listing.stated_total:
            run.warn(
                f"{plural(listing.empty_blocks, 'block')} of {listing.url} held none of the job's fields."
            )


def _changes(run: Run) -> Changes:
    store, previous = run.ledger.entries, run.ledger.previous_run_id
    if previous is None:
        return Changes(added=run.summary.records)
    before, now = store.fingerprints(previous), store.fingerprints(run.ledger.run_id)
    walked = all(
        Stop(listing.stop).reached_end and not listing.falls_short for listing in run.summary.listings
    )
    return Changes(
        added=len(now.keys() - before.keys()),
        changed=sum(before[record_id] != now[record_id] for record_id in now.keys() & before.keys()),
        removed=len(before.keys() - now.keys()) if walked and not run.brake.cause else 0,
    )
