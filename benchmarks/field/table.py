"""Results as Markdown."""

import os
import platform
from collections.abc import Callable

from benchmarks.field.environments import Failure, version_of
from benchmarks.field.results import Result

Columns = dict[str, Callable[[Result], str]]


def figure(value: float | None, decimals: int = 0) -> str:
    return "not measured" if value is None else f"{value:,.{decimals}f}"


TIME: Columns = {"Time (s)": lambda result: figure(result.seconds, 1)}
COST_AND_CELLS: Columns = {
    "Peak memory (MB)": lambda result: figure(result.megabytes),
    "Calls": lambda result: figure(result.calls),
    "Tokens a record": lambda result: figure(result.tokens_a_record, 1),
    "Cells right": lambda result: f"{result.score.right:,} of {result.score.cells:,}",
    "Wrong, no warning": lambda result: figure(result.score.wrong),
    "Missing, no warning": lambda result: figure(result.score.missing),
}


def markdown(heading: str, results: list[Result], columns: Columns) -> str:
    rows = [["Tool", *columns], ["---", *["---:"] * len(columns)]]
    for result in results:
        cells = ["failed" if result.failure else cell(result) for cell in columns.values()]
        rows.append([result.contender.name, *cells])
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    remarks = "\n".join(f"- {each.contender.name}: {remark}" for each in results for remark in each.remarks)
    return "\n\n".join(filter(None, [f"### {heading}", table, remarks])) + "\n"


def setting(results: list[Result]) -> str:
    """The versions and the machine."""
    tools = ", ".join(map(_versioned, dict.fromkeys(result.contender.tool for result in results)))
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    return f"{tools}. Python {platform.python_version()} on {machine}. Tokens are estimates."


def _versioned(tool: str) -> str:
    try:
        return f"{tool} {version_of(tool)}"
    except Failure:
        return f"{tool} not installed"
