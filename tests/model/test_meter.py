"""Counting and bounding calls, and choosing the model."""

import asyncio

import pytest

from extraction.model.choice import HostedLimits, choose_model
from extraction.model.embedded import STARTER_MODEL
from extraction.model.meter import Meter
from extraction.model.protocol import ModelUnusable, Question, Reply
from harvest.errors import JobError
from harvest.halting import Brake
from harvest.job import Budget
from tests.support.reading import TEXT, ScriptedModel, document, reader_of


def chosen(name, **environment):
    return choose_model(name, environment, HostedLimits(2, 8000, 30), print, may_be_absent=False)


@pytest.mark.parametrize(
    ("name", "cost"), [("gpt-4o-mini", pytest.approx(0.00036)), ("my-own-model", None), (STARTER_MODEL, 0)]
)
def test_tokens_add_up_and_cached_input_is_cheaper(name, cost):
    meter = Meter(chosen(name, OPENAI_API_KEY="k"), Budget(), Brake())
    meter.count(Reply("", "stop", 1000, 100))
    meter.count(Reply("", "length", 1000, 100, cached_input_tokens=800))
    use = meter.use
    assert (use.calls, use.input_tokens, use.output_tokens, use.cost_usd) == (2, 2000, 200, cost)


def test_calls_run_side_by_side_within_the_models_bound():
    under_way, peaks = [], []

    class Slow(ScriptedModel):
        async def complete(self, question, most_output_tokens):
            under_way.append(question)
            await asyncio.sleep(0)
            peaks.append(len(under_way))
            under_way.remove(question)
            return await super().complete(question, most_output_tokens)

    reader = reader_of({"name": TEXT}, Slow(lambda question: {"name": None}))

    async def read_all():
        await asyncio.gather(*(reader.read_record(document(f"<p>{n % 10}</p>")) for n in range(20)))

    asyncio.run(read_all())
    assert (max(peaks), len(peaks)) == (Slow.concurrency, 10)


def test_the_environment_decides_the_default_model():
    assert chosen(None).name == STARTER_MODEL
    assert chosen(None, OPENAI_API_KEY="k").name == "gpt-4o-mini"
    assert not chosen("llama3", OPENAI_BASE_URL="http://127.0.0.1/v1").is_embedded
    with pytest.raises(JobError, match="needs OPENAI_API_KEY"):
        chosen("gpt-4o-mini")


def test_a_missing_model_folder_is_named(tmp_path):
    with pytest.raises(ModelUnusable, match="does not exist"):
        chosen(f"local:{tmp_path}/absent").answer(Question("record", "u", []))
