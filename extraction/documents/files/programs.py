"""Running the converters that may be installed."""

import math
import os
import subprocess
from collections.abc import Sequence

from extraction.documents.files.allowance import Allowance
from extraction.documents.files.file import Unreadable

_PASSED_ON = (
    "PATH HOME LANG LC_ALL LC_CTYPE TMPDIR TEMP TMP SYSTEMROOT USERPROFILE PYTHONHOME LD_LIBRARY_PATH "
    "DYLD_LIBRARY_PATH TESSDATA_PREFIX ANTIWORDHOME FONTCONFIG_PATH"
).split()


def bare_environment() -> dict[str, str]:
    """What parses a stranger's file has no use for the user's keys."""
    kept = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    return kept | {"OMP_THREAD_LIMIT": "1"}  # Tesseract's threads slow it down on a busy machine


def out_of_time() -> Unreadable:
    return Unreadable("time ran out", "allow more time for each file, or split the file")


def run(command: Sequence[str], allowance: Allowance, given: bytes = b"") -> bytes:
    seconds = allowance.seconds
    if seconds <= 0:
        raise out_of_time()
    timeout = None if math.isinf(seconds) else seconds
    try:
        done = subprocess.run(
            command, input=given, capture_output=True, timeout=timeout, env=bare_environment()
        )
    except subprocess.TimeoutExpired:
        raise out_of_time() from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().partition("\n")[0][:120]
        reason = f"{command[0]} failed on it ({said or f'exit code {done.returncode}'})"
        raise Unreadable(reason, "check that it opens, and save it again as a PDF")
    return done.stdout
