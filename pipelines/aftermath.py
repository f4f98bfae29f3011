"""What follows a verdict: notifications go out and old history is pruned."""

from outputs.result import Result
from pipelines.run import Run


def announce(run: Run, result: Result) -> None:
    """Before the outputs are written, so that the summary can report a failure."""


def tidy(run: Run) -> None:
    """After the outputs are written."""
