"""Runs a command, and measures its wall time and the memory of its process tree."""

import os
import re
import signal
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_SECONDS_BETWEEN_SAMPLES = 0.05


@dataclass(frozen=True)
class Usage:
    code: int | None  # None if it ran out of time
    seconds: float
    megabytes: float | None  # None where there is no /proc


def measure(command: list[str], folder: Path, environment: dict[str, str], log: Path, limit: float) -> Usage:
    with log.open("wb") as sink:
        began = time.perf_counter()
        child = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=sink,
            stderr=sink,
            start_new_session=True,
        )
    # A blocking wait wakes at the moment of exit, which polling would not.
    waiter, peak, previous = threading.Thread(target=child.wait), 0, 0
    waiter.start()
    try:
        while waiter.is_alive() and time.perf_counter() - began < limit:
            # Until it starts its own program, a new child shows its parent's memory: so a sum must last.
            tree = _tree_kilobytes(child.pid)
            peak, previous = max(peak, _kilobytes(child.pid, "VmHWM"), min(tree, previous)), tree
            waiter.join(_SECONDS_BETWEEN_SAMPLES)
        return Usage(child.returncode, time.perf_counter() - began, peak / 1024 or None)
    finally:
        if child.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
        waiter.join()


def _tree_kilobytes(pid: int) -> int:
    children = []
    with suppress(OSError):  # processes and threads end at any moment
        for thread in Path(f"/proc/{pid}/task").iterdir():
            children += (thread / "children").read_text().split()
    return _kilobytes(pid, "VmRSS") + sum(_tree_kilobytes(int(child)) for child in children)


def _kilobytes(pid: int, measure: str) -> int:
    with suppress(OSError):
        if found := re.search(rf"{measure}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text()):
            return int(found[1])
    return 0
