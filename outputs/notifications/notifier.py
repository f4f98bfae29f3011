"""A run's news is first owed in the ledger and then sent, so that neither a kill nor an outage loses it."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime

from harvest.ledger.notices import NoticeStore
from outputs.notifications import events
from outputs.notifications.delivery import SECONDS, deliver
from outputs.notifications.messages import Message, messages_for
from outputs.notifications.targets import Target
from outputs.result import Result
from outputs.words import language_of


def notify(
    result: Result,
    store: NoticeStore,
    targets: Sequence[Target],
    baseline_run: int,
    today: date,
    seconds: float = SECONDS,
) -> list[str]:
    """Returns warnings."""
    job, summary, language = result.job, result.summary, language_of(result.job)
    warnings = [
        f"{each.label} is not a URL. Write SERVICE://…, with spaces between URLs and %20 within one."
        for each in targets
        if not each.is_a_url
    ]
    keys = [each.key for each in targets]
    store.meet(keys)
    troubles = list(events.troubles(result, language)) if "trouble" in job.notify.on else []
    store.owe(troubles, keys)
    if summary.status != "failed":
        if job.notify.due:
            store.owe(events.due_dates(result, today), keys)
        if "changes" in job.notify.on and not summary.is_resumable:  # the run that finishes it has them all
            store.owe(events.changes(result, language, baseline_run), keys)

    def mark_sent(target: Target, message: Message) -> None:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        store.mark_sent(target.key, message.topic, message.events, now)

    owed = {each: list(messages_for(each.key, store, job, language)) for each in targets if each.is_a_url}
    if post := {target: messages for target, messages in owed.items() if messages}:
        warnings += _reports(deliver(post, mark_sent, seconds))
    if not summary.is_resumable:
        store.end_troubles(but=[notice.event for notice in troubles])
    return warnings


def _reports(failures: dict[Target, str]) -> Iterator[str]:
    for target, cause in failures.items():
        yield f"A notification to {target.label} failed: {cause}. The next run will send it again."
