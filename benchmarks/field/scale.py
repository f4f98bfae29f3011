"""Ochibo on large shops, with no model delay: against the spider written by hand, and against itself."""

from argparse import Namespace

from benchmarks.field import rounds, table
from benchmarks.field.catalogue import stock
from benchmarks.field.contenders import BY_HAND, OCHIBO
from benchmarks.field.results import Result


def scale(options: Namespace) -> list[Result]:
    return _speed(options) + _growth(options)


def _speed(options: Namespace) -> list[Result]:
    products = stock(options.records, "steady")
    by_hand, ours = results = rounds.play([BY_HAND, OCHIBO], products, [0] * options.repeats, options.keep)
    runs: table.Columns = {
        "Runs (s)": lambda result: ", ".join(f"{run.seconds:.1f}" for run in result.instant)
    }
    heading = f"Speed at {options.records:,} records, median of {options.repeats}"
    print(table.markdown(heading, results, table.TIME | runs | table.COST_AND_CELLS), flush=True)
    if not (by_hand.failure or ours.failure):
        print(f"Ochibo takes {ours.seconds / by_hand.seconds:.2f} times the spider's time.\n", flush=True)
    return results


def _growth(options: Namespace) -> list[Result]:
    small, large = results = [
        rounds.play([OCHIBO], stock(count, "steady"), [0], options.keep)[0] for count in options.growth
    ]
    size: table.Columns = {"Records": lambda result: f"{result.records:,}"}
    print(table.markdown("Growth", results, size | table.TIME | table.COST_AND_CELLS))
    if not (small.failure or large.failure):
        growth = f"{large.seconds / small.seconds:.1f} times the time"
        if large.megabytes and small.megabytes:
            growth += f" and {large.megabytes / small.megabytes:.2f} times the memory"
        print(f"{large.records / small.records:g} times the records take {growth}.\n")
    return results
