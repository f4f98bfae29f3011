import asyncio
from dataclasses import dataclass, field
from types import SimpleNamespace

import pytest

from extraction.model import meter
from extraction.model.protocol import ReadingFailed, Reply
from harvest.errors import JobError
from harvest.halting import Halted
from tests.cost.asking import ask_once, named

NAMES = [f"bird {n}" for n in range(40)]


@dataclass
class Wordy:
    """Each answer takes `needs` tokens, or is cut off at its cap."""

    name: str = "gpt-4o"
    needs: int = 10
    concurrency: int = 8
    asked: list = field(default_factory=list)
    caps: list = field(default_factory=list)
    is_embedded = False

    async def complete(self, question, most_output_tokens):
        text = question.messages[1]["content"]
        self.asked.append(text)
        self.caps.append(most_output_tokens)
        await asyncio.sleep(0)
        if most_output_tokens and most_output_tokens < self.needs:
            return Reply("{", "length", 40, most_output_tokens)
        return Reply("no JSON" if text == "garbled" else named(text), "stop", 40, self.needs)

    async def close(self):
        pass


def answered(answers):
    return [each for each in answers if isinstance(each, str)]


@pytest.mark.parametrize("calls", [0, 1, 5, 13])
def test_calls_made_side_by_side_stop_at_the_budget(tmp_path, calls):
    model = Wordy()
    answers, run = ask_once(tmp_path, model, NAMES, calls=calls)
    assert len(model.asked) == len(answered(answers)) == run.use.calls == calls
    assert run.brake.cause == "budget"


def test_a_budget_that_is_just_enough_stops_nothing(tmp_path):
    answers, run = ask_once(tmp_path, Wordy(), NAMES, calls=40)
    assert (answers, run.brake.cause) == (NAMES, None)


@pytest.mark.parametrize("usd", [0.002, 0.05, 0.3, 1])
def test_dollars_hold_when_every_answer_is_as_long_as_it_may_be(tmp_path, usd):
    _, run = ask_once(tmp_path, Wordy(needs=4096), NAMES, usd=usd)
    assert usd * 0.6 < run.use.cost_usd <= usd


def test_a_budget_below_one_full_answer_buys_many_short_ones(tmp_path):
    answers, run = ask_once(tmp_path, Wordy(), NAMES, usd=0.005)  # a full answer may cost $0.041
    assert len(answered(answers)) >= 15
    assert run.use.cost_usd <= 0.005


def test_the_same_small_budget_gets_there_and_pays_for_nothing_twice(tmp_path):
    model = Wordy()
    ends = [ask_once(tmp_path, model, NAMES, usd=0.005)[0] for _ in range(3)]
    assert ends[-1] == NAMES
    assert sorted(model.asked) == sorted(NAMES)


def test_an_answer_cut_short_by_the_budget_is_not_held_against_the_page(tmp_path):
    model = Wordy(needs=1000)
    [answer], run = ask_once(tmp_path, model, ["wren"], usd=0.005)
    assert isinstance(answer, Halted)
    assert run.brake.message == "The budget of $0.005 is too small for the next model call. Raise it."
    assert ask_once(tmp_path, model, ["wren"], usd=1)[0] == ["wren"]


def test_dollars_are_refused_for_a_model_with_no_price(tmp_path):
    with pytest.raises(JobError, match='no price is known for the model "home-made"'):
        ask_once(tmp_path, Wordy("home-made"), NAMES, usd=1)


def test_attempts_at_a_bad_page_add_up_across_stops(tmp_path):
    model = Wordy()
    ask_once(tmp_path, model, ["garbled"], calls=2)
    (bad, good), _ = ask_once(tmp_path, model, ["garbled", "wren"], calls=2)
    assert isinstance(bad, ReadingFailed)
    assert (good, model.asked.count("garbled")) == ("wren", 3)


def test_no_call_starts_that_the_deadline_would_cut_off(tmp_path, monkeypatch):
    model = Wordy(concurrency=1)
    monkeypatch.setattr(meter, "time", SimpleNamespace(monotonic=lambda: 25 * len(model.asked)))
    answers, run = ask_once(tmp_path, model, NAMES, minutes=2)
    assert answered(answers) == NAMES[:4]
    assert run.brake.message.startswith("The budget of 2 minutes is spent.")
