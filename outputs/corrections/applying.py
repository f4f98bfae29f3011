"""A result with the corrections in it."""

from collections.abc import Sequence
from dataclasses import replace

from harvest.corrections import WANTED, Taken, marked
from outputs.corrections.overlay import Overlay
from outputs.corrections.recount import recount
from outputs.result import Result


def with_corrections(result: Result, history: Sequence[Taken]) -> Result:
    """The summary is brought into line in place, since the run goes on adding to it."""
    if not history or result.summary.status == "failed":
        return result
    overlay = Overlay(result.job, result.run_id, history, result.records)
    recount(result.summary, result.job, overlay)
    intakes, wanted = history[-1].intake.number, marked(history, WANTED)
    return replace(result, records=overlay.records, unwanted=overlay.unwanted, intakes=intakes, wanted=wanted)
