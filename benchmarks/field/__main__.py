"""Prints Markdown tables, with progress on standard error. Exits with 1 if a tool has no result."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks.field import table
from benchmarks.field.catalogue import SCENARIOS
from benchmarks.field.comparison import compare
from benchmarks.field.contenders import CONTENDERS
from benchmarks.field.scale import scale


def _at_least(least: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"must be at least {least}")
        return int(text)

    return count


def _add_shared_options(parser: argparse.ArgumentParser, records: int, repeats: int) -> None:
    parser.add_argument("--records", type=_at_least(10), default=records, help="default: %(default)s")
    parser.add_argument(
        "--repeats",
        type=_at_least(1),
        default=repeats,
        help="runs to take the median of; default: %(default)s",
    )
    parser.add_argument("--keep", type=Path, metavar="DIR", help="copy each run's log and outputs here")


def _parser() -> argparse.ArgumentParser:
    tools = list(dict.fromkeys(contender.tool for contender in CONTENDERS))
    parser = argparse.ArgumentParser(prog="python -m benchmarks.field", description=__doc__)
    _add_shared_options(parser, records=300, repeats=1)
    parser.add_argument("--tools", nargs="+", choices=tools, default=tools, help="default: all")
    parser.add_argument("--scenario", nargs="+", choices=SCENARIOS, default=SCENARIOS, help="default: all")
    parser.add_argument("--no-delay", action="store_true", help="skip the runs with one second a call")
    parser.add_argument("--chart", type=Path, metavar="SVG", help="write a chart here")
    parser.set_defaults(benchmark=compare)

    large = parser.add_subparsers().add_parser("scale", help="Ochibo on large shops")
    _add_shared_options(large, records=3000, repeats=3)
    large.add_argument(
        "--growth",
        nargs=2,
        type=_at_least(10),
        default=[2000, 20_000],
        metavar=("SMALL", "LARGE"),
        help="record counts to compare; default: %(default)s",
    )
    large.set_defaults(benchmark=scale)
    return parser


def main() -> int:
    options = _parser().parse_args()
    results = options.benchmark(options)
    print(table.setting(results))
    return int(any(result.failure for result in results))


if __name__ == "__main__":
    sys.exit(main())
