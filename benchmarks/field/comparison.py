"""Every tool on the same shop, with no model delay and with one second a call."""

from argparse import Namespace

from benchmarks.field import chart, rounds, table
from benchmarks.field.catalogue import SCENARIOS, stock
from benchmarks.field.contenders import CONTENDERS
from benchmarks.field.results import Result

_DELAYED: table.Columns = {"Time, 1 s a call (s)": lambda result: table.figure(result.delayed_seconds, 1)}


def compare(options: Namespace) -> list[Result]:
    contenders = [contender for contender in CONTENDERS if contender.tool in options.tools]
    delays = [0] * options.repeats + [1] * options.repeats * (not options.no_delay)
    columns = table.TIME | ({} if options.no_delay else _DELAYED) | table.COST_AND_CELLS
    bands = {}
    for scenario in options.scenario:
        heading = f"{SCENARIOS[scenario]}, {options.records:,} records"
        bands[heading] = rounds.play(contenders, stock(options.records, scenario), delays, options.keep)
        print(table.markdown(heading, bands[heading], columns), flush=True)
    if options.chart:
        options.chart.parent.mkdir(parents=True, exist_ok=True)
        options.chart.write_text(chart.svg(bands), "utf-8")
    return [result for results in bands.values() for result in results]
