"""`make fuzz`: our own parsers must not crash, hang or take super-linear time."""

import argparse
import sys
from time import process_time

from tests.fuzz.pumps import PUMPS
from tests.fuzz.targets import TARGETS
from tests.fuzz.trials import crashes, slow_growth


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=1000, help="for each target; slow ones take fewer")
    parser.add_argument("--only", nargs="+", choices=TARGETS, default=list(TARGETS), metavar="TARGET")
    parser.add_argument("--no-growth", action="store_true", help="skip the pumps, which no seed changes")
    options = parser.parse_args()
    count = 0
    for name in options.only:
        began = process_time()
        pumps = [pump for pump in PUMPS if pump.target == name and not options.no_growth]
        for faults in (crashes(name, options.seed, options.cases), filter(None, map(slow_growth, pumps))):
            for fault in faults:
                count += 1
                print(f"FAULT (seed {options.seed}) {fault}", flush=True)
        cases = TARGETS[name].cases(options.cases)
        print(f"{name:14} {cases:6,} cases {len(pumps):4} pumps {process_time() - began:6.1f} s", flush=True)
    print(f"Faults: {count}. Repeat with: make fuzz SEED={options.seed} CASES={options.cases}")
    return bool(count)


sys.exit(main())
