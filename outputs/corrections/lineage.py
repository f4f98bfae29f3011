"""Which earlier corrections a file had in it when the analyst began to edit.

A cell that shows the source's value where a correction stands was either edited back, or is older than
the correction. A workbook says how many intakes it reflects. Of other files it has to be worked out.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from harvest.corrections import MARK, UNWANTED, Intake, Taken, marked, standing
from outputs.corrections.claims import Claims


@dataclass(frozen=True)
class Provenance:
    path_key: str
    digest: str
    saved_at: datetime
    placed_at: datetime | None = None  # if it is the output folder's own table, when we last wrote that
    intakes: int | None = None  # how many it says that it reflects
    written_at: datetime | None = None  # we wrote it no earlier than this

    def was_saved_after(self, intake: Intake) -> bool:
        return self.saved_at > datetime.fromisoformat(intake.made_at)


def intakes_seen(file: Provenance, claims: Claims, history: Sequence[Taken]) -> set[int]:
    """By their numbers."""
    intakes = {taken.intake.number: taken.intake for taken in history}
    later = [intake for intake in intakes.values() if file.was_saved_after(intake)]
    shown, visible = _traces(claims, history)
    has_news = any(claim.is_new for claim in claims.made)
    seen = {intake.number for intake in intakes.values() if intake.digest == file.digest}
    was_taken = bool(seen)
    for intake in later:
        share = shown[intake.number] / max(visible[intake.number], 1)
        if share > 0.5 or (share == 0.5 and not has_news and file.intakes is None):
            seen.add(intake.number)
    # The same file, edited further.
    own = [intake for intake in later if intake.path_key == file.path_key and intake.is_sheet]
    if own and (shown[own[-1].number] or not visible[own[-1].number] or not has_news):
        seen.add(own[-1].number)
    if file.intakes is not None:
        inherited = _with_ancestors(seen, intakes)
        return (
            seen | {each.number for each in own if each.number in inherited} | set(range(1, file.intakes + 1))
        )
    if file.written_at:
        seen |= {each.number for each in later if datetime.fromisoformat(each.made_at) < file.written_at}
    # An old copy may have been put in the table's place, and would then show none of the corrections.
    is_a_stranger = has_news and visible.total() > 1 and not shown.total()
    if file.placed_at and not was_taken and not is_a_stranger:
        seen |= {each.number for each in later if datetime.fromisoformat(each.made_at) < file.placed_at}
    return _with_ancestors(seen, intakes)


def _traces(claims: Claims, history: Sequence[Taken]) -> tuple[Counter[int], Counter[int]]:
    """For each intake, how many of its corrections the file shows, and how many it could show."""
    by_place = {claim.place: claim for claim in claims.made}
    current = standing(history)
    struck_out = marked(history, UNWANTED)
    is_unfiltered = claims.absent <= struck_out
    shown: Counter[int] = Counter()
    visible: Counter[int] = Counter()
    for taken in history:
        correction, number = taken.correction, taken.intake.number
        claim, stands = by_place.get(correction.place), current.get(correction.place) is taken
        is_left_out = (
            correction.column == MARK
            and correction.value == UNWANTED
            and correction.record_id in claims.absent
        )
        if (claim and taken in claim.shows) or (stands and is_left_out and is_unfiltered):
            shown[number] += 1
            visible[number] += 1
        elif claim and stands:
            visible[number] += 1
    return shown, visible


def _with_ancestors(seen: set[int], intakes: dict[int, Intake]) -> set[int]:
    return seen | {each for number in seen for each in range(1, number) if each not in intakes[number].unseen}
