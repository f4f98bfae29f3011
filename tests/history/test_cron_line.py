"""The shipped cron line, run as cron runs it."""

import subprocess
from pathlib import Path

import pytest

CRONTAB = Path(__file__).parents[2] / "examples" / "ci" / "crontab"


@pytest.mark.parametrize(("code", "mailed"), [(0, ""), (3, "its words\n")])
def test_it_speaks_only_of_trouble_and_passes_the_exit_code_on(tmp_path, code, mailed):
    command = tmp_path / "grants" / ".venv" / "bin" / "ochibo"
    command.parent.mkdir(parents=True)
    command.write_text(f"#!/bin/sh\necho its words >&2\nexit {code}\n")
    command.chmod(0o755)
    line = CRONTAB.read_text("utf-8").splitlines()[-1].split(None, 5)[5]
    ran = subprocess.run(["/bin/sh", "-c", line], env={"HOME": str(tmp_path)}, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout, ran.stderr) == (code, mailed, "")
