"""Kills and faults seeded runs on Linux, and counts those that lose something in silence."""

import argparse
import random
import shutil
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from tests.soak.kinds import KINDS
from tests.soak.trials import Arena, Trial


def kind_for(seed):
    return random.Random(f"kind {seed}").choices(list(KINDS), [kind.weight for kind in KINDS.values()])[0]


def play(name, seeds, keep):
    trials = []
    with tempfile.TemporaryDirectory(prefix="ochibo-soak-") as folder:
        arena = Arena(Path(folder), name)
        for seed in seeds:
            try:
                trials.append(trial := arena.play(seed))
            except Exception as error:  # a traceback from the command, or a hang
                trials.append(trial := Trial(seed, name, lies=[f"{type(error).__name__}: {error}"]))
            ending = "WRONG" if trial.lies else "equal" if trial.is_equal else "reported"
            print(
                f"seed {seed}, {name}, {trial.faults} faults, {trial.blows}: {ending}",
                *trial.lies[:5],
                sep="\n  ",
                flush=True,
            )
            if trial.lies and keep:
                shutil.copytree(folder, keep / str(seed), dirs_exist_ok=True)
    return trials


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.soak", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the first trial; the others count on")
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--jobs", type=int, default=4, help="trials at a time, since much of each is waiting")
    parser.add_argument("--keep", type=Path, help="a folder for the outputs of trials that go wrong")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.runs)
    slowest_first = reversed(KINDS)
    by_kind = {
        name: own for name in slowest_first if (own := [seed for seed in seeds if kind_for(seed) == name])
    }
    with ProcessPoolExecutor(options.jobs) as pool:
        played = pool.map(partial(play, keep=options.keep), by_kind, by_kind.values())
        trials = [trial for some in played for trial in some]
    wrong = [trial.seed for trial in trials if trial.lies]
    equal = sum(trial.is_equal and not trial.lies for trial in trials)
    print(f"\n{len(trials)} trials, with {sum(trial.faults for trial in trials)} faulted requests")
    print(f"Interruptions: {dict(Counter(blow for trial in trials for blow in trial.blows))}")
    print(f"Replies paid for again, having been in flight: {sum(trial.paid_again for trial in trials)}")
    print(f"Equal to the clean run: {equal}. Reported what is missing: {len(trials) - equal - len(wrong)}.")
    print(f"Silent losses and other wrongs: {len(wrong)}", *(f"(seed {seed})" for seed in wrong))
    return int(bool(wrong))


if __name__ == "__main__":
    sys.exit(main())
