"""A quick, untimed slice of `make fuzz`, and proof that it notices a fault."""

import pytest

from tests.fuzz.targets import TARGETS, Target
from tests.fuzz.trials import crashes


@pytest.mark.parametrize("name", TARGETS)
def test_made_up_input_crashes_no_parser(name):
    assert list(map(str, crashes(name, seed=1, cases=30, seconds=0))) == []


def test_a_crash_is_reported_once_with_a_small_input(monkeypatch):
    fragile = Target(
        lambda rng: f"wren {rng.random()} ² tit", lambda text: [*map(int, filter(str.isdigit, text))]
    )
    monkeypatch.setitem(TARGETS, "fragile", fragile)
    (fault,) = crashes("fragile", seed=1, cases=5, seconds=0)
    assert fault.text == "²"
    assert fault.what.startswith("ValueError at tests/fuzz/test_slice.py")
