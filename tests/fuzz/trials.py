"""Running a target on made-up and on pumped input, and cutting a failing input down."""

import gc
import random
import signal
import traceback
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import process_time

from tests.fuzz.targets import TARGETS

HANG_SECONDS = 5
GROWTH = 8
_WORST_RATIO = 3 * GROWTH  # quadratic time gives 64
_MEASURABLE_SECONDS = 0.06
_MOST_CUTS = 300
_ROOT = Path(__file__).parents[2]


class Hang(BaseException):
    """No `except Exception` in a parser can swallow it."""


@dataclass(frozen=True)
class Fault:
    target: str
    what: str
    text: str

    def __str__(self):
        return f"{self.target}: {self.what}\n    input: {self.text[:600]!r}"


@contextmanager
def _watched(seconds):
    def stop(*_):
        raise Hang(f"no end after {seconds} CPU seconds")

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def failure_of(parse, text, seconds=HANG_SECONDS):
    """The error's type and our innermost line, or None. With no `seconds` nothing is timed."""
    try:
        with _watched(seconds):
            parse(text)
    except (Exception, Hang) as error:
        paths = [(Path(each.filename), each.lineno) for each in traceback.extract_tb(error.__traceback__)]
        ours = [f"{path.relative_to(_ROOT)}:{line}" for path, line in paths if path.is_relative_to(_ROOT)]
        places = [place for place in ours if not place.startswith((".venv", "tests/fuzz/trials"))]
        return f"{type(error).__name__} at {places[-1]}"
    return None


def shrunk(parse, text, failure):
    size, cuts = len(text) // 2, 0
    while size and not failure.startswith("Hang"):
        at = 0
        while at < len(text) and (cuts := cuts + 1) < _MOST_CUTS:
            shorter = text[:at] + text[at + size :]
            text, at = (shorter, at) if failure_of(parse, shorter) == failure else (text, at + size)
        size //= 2
    return text


def crashes(name, seed, cases, seconds=HANG_SECONDS):
    """One fault for each line that fails."""
    target, seen = TARGETS[name], set()
    for case in range(target.cases(cases)):
        text = target.make(random.Random(f"{seed} {name} {case}"))
        if (failure := failure_of(target.parse, text, seconds)) and failure not in seen:
            seen.add(failure)
            yield Fault(name, failure, shrunk(target.parse, text, failure))


def slow_growth(pump):
    """A fault if eight times the input takes far more than eight times as long, twice over."""
    parse, small, large = TARGETS[pump.target].parse, pump.text(pump.size), pump.text(GROWTH * pump.size)
    for _ in range(2):
        after, failure = _timed(parse, large)
        if failure:
            return Fault(pump.target, f"{failure}, with «...» {GROWTH * pump.size:,} times", pump.template)
        if after < _MEASURABLE_SECONDS or after < _WORST_RATIO * (before := _timed(parse, small)[0]):
            return None
    what = f"{before:.3f} s with «...» {pump.size:,} times, {after:.3f} s with {GROWTH * pump.size:,}"
    return Fault(pump.target, what, pump.template)


def _timed(parse, text):
    gc.disable()  # a collection's time depends on what ran before
    began = process_time()
    failure = failure_of(parse, text, 4 * HANG_SECONDS)
    spent = process_time() - began
    gc.enable()
    return spent, failure
