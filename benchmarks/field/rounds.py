"""Runs contenders in turn, so that a busy spell on the machine does not fall on one of them alone."""

import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.field import trial
from benchmarks.field.catalogue import Product
from benchmarks.field.contenders import Contender
from benchmarks.field.environments import Failure
from benchmarks.field.results import Result


def play(
    contenders: Sequence[Contender], products: list[Product], delays: Sequence[float], keep: Path | None
) -> list[Result]:
    """A round for each of `delays`. A contender that fails sits out the rest."""
    results = [Result(contender, len(products)) for contender in contenders]
    for delay in delays:
        for result in results:
            if result.failure:
                continue
            trials = result.delayed if delay else result.instant
            try:
                trials.append(trial.run(result.contender, products, delay, keep))
            except Failure as failure:
                result.failure = str(failure)
                print(f"{result.contender.name}: {failure}", file=sys.stderr)
    return results
