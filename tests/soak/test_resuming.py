"""A slice of `make soak`: each kind of job, once interrupted, ends with the bytes of an unbroken run."""

import sys
from contextlib import closing

import pytest

from tests.soak.trials import Arena


@pytest.mark.skipif(sys.platform != "linux", reason="limits the file size of another process")
@pytest.mark.parametrize(
    ("kind", "blows"),
    [
        ("own pages", ["full disk", "SIGKILL in the export"]),
        ("postback", ["SIGKILL"]),
        ("cursor", ["SIGTERM"]),
        ("gaps", ["SIGKILL"]),
        ("browser", ["SIGKILL"]),
    ],
)
def test_the_same_command_finishes_an_interrupted_run(tmp_path, kind, blows):
    with closing(Arena(tmp_path, kind)) as arena:
        trial = arena.play(5, blows, faults=(0, 0))
    assert (trial.lies, trial.is_equal) == ([], True)
    assert blows[0] in trial.blows
