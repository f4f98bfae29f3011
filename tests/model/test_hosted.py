"""The hosted client, against endpoints that behave as real services do."""

import asyncio
import json

import pytest

from extraction.model.hosted import HostedModel
from extraction.model.protocol import Question, ReadingFailed, TooLong
from harvest.halting import Halted
from tests.support.harvesting import KEY
from tests.support.model import completion, refusal
from tests.support.reading import TEXT, reader_of
from tests.support.server import Answer

SCHEMA = {"type": "object", "properties": {"name": {"type": "string"}}}
WREN = {"name": "Wren"}


def edited(answer, **changes):
    return Answer(json.dumps(json.loads(answer.body) | changes), type=answer.type)


class Service:
    """Gives its answers in turn, and the last one from then on."""

    def __init__(self, serve, answers):
        waiting = list(answers)
        self.server = serve(lambda asked: waiting.pop(0) if waiting[1:] else waiting[0])
        self.model = HostedModel("gpt-4o-mini", f"{self.server.url}/v1", KEY, 2, 8000, 30)
        self.caller = reader_of({"name": TEXT}, self.model).caller
        self.use = self.caller.meter.use

    @property
    def requests(self):
        return [json.loads(asked.body) for asked in self.server.asked]

    def ask(self, *texts):
        """The answer to each text, or the error that it met."""

        async def ask_all():
            results = []
            for text in texts or ["Wren"]:
                messages = [{"role": "system", "content": "Read."}, {"role": "user", "content": text}]
                try:
                    results.append(await self.caller.ask(Question("list", "u", messages, SCHEMA, True)))
                except (ReadingFailed, Halted) as error:
                    results.append(error)
            await self.model.close()
            return results

        return asyncio.run(ask_all())


@pytest.fixture
def service(serve, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return lambda *answers: Service(serve, answers)


def test_a_question_is_a_strict_request_and_is_paid_for_once(service):
    api = service(completion(WREN))
    assert api.ask("Wren", "Wren") == [WREN, WREN]
    [asked], [request] = api.server.asked, api.requests
    assert (asked.path, asked.headers["authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert request["response_format"]["json_schema"] == {"name": "reading", "strict": True, "schema": SCHEMA}
    assert (api.use.calls, api.use.input_tokens, api.use.output_tokens) == (1, 100, 10)
    assert api.use.cost_usd == pytest.approx(0.000021)


@pytest.mark.parametrize(
    "answers",
    [
        [refusal(429, "Rate limit reached"), refusal(500, "Oops"), completion(WREN)],
        [completion("Sure! Here it is."), completion(None), completion(WREN)],
        [completion('<think>Hm.</think>\n```json\n{"name": "Wren"}\n```')],
        [
            edited(
                completion(""),
                choices=[{"message": {"content": [{"type": "text", "text": json.dumps(WREN)}]}}],
            )
        ],
        [edited(completion(WREN), usage=None)],
    ],
    ids=["busy", "not JSON at first", "thinks and fences", "content in parts", "no usage"],
)
def test_passing_trouble_and_odd_replies_still_give_the_answer(service, answers):
    api = service(*answers)
    assert api.ask() == [WREN]
    assert api.use.input_tokens > 0


def test_a_refused_option_is_left_out_from_then_on(service):
    api = service(
        refusal(400, "Unsupported value: 'temperature' does not support 0"),
        refusal(400, "This response_format type is unavailable now"),
        completion(WREN),
    )
    assert api.ask("a", "b") == [WREN, WREN]
    assert [sorted(request) for request in api.requests[2:]] == [["messages", "model"]] * 2
    assert json.dumps(SCHEMA) in api.requests[-1]["messages"][0]["content"]


@pytest.mark.parametrize(
    ("answer", "kind", "said"),
    [
        (completion('{"name": "Wr', "length"), TooLong, "cut off"),
        (completion(None, "length"), TooLong, "cut off"),
        (refusal(400, "This model's maximum context length is 8192 tokens"), TooLong, "too long"),
        (refusal(429, "Request too large for gpt-4o on tokens per min. See /billing"), TooLong, "too long"),
        (refusal(429, "Rate limit reached. Add a card at /account/billing"), ReadingFailed, "HTTP 429"),
        (completion(None, refusal="I cannot help."), ReadingFailed, "refused"),
        (completion(WREN, "content_filter"), ReadingFailed, "refused"),
        (completion({"other": 1}), ReadingFailed, "not the JSON"),
        (Answer('{"error": {"message": "down"}}', type="application/json"), ReadingFailed, "no answer"),
        (refusal(500, f"Broke on {KEY}"), ReadingFailed, "Broke on [key]"),
        (refusal(401, f"Incorrect API key: {KEY}"), Halted, "refused the key"),
        (refusal(429, "Out of funds", "insufficient_quota"), Halted, "quota is used up"),
        (refusal(400, "Your credit balance is too low"), Halted, "quota is used up"),
        (refusal(404, "No such model"), Halted, 'does not offer the model "gpt-4o-mini"'),
        (Answer("<html>Welcome</html>"), Halted, "answered with a web page"),
    ],
)
def test_each_failure_is_named(service, answer, kind, said):
    [error] = service(answer).ask()
    assert type(error) is kind
    assert said in str(error)
    assert KEY not in str(error)


def test_a_cut_off_answer_is_metered(service):
    api = service(completion(None, "length"))
    api.ask()
    assert (api.use.calls, api.use.output_tokens) == (1, 10)


def test_a_service_that_keeps_failing_stops_the_run(service):
    errors = service(refusal(400, "No")).ask(*"abcdef")
    assert list(map(type, errors)) == [ReadingFailed] * 4 + [Halted] * 2


def test_a_prompt_that_the_server_shortened_in_silence_is_too_long(service):
    api = service(edited(completion(WREN), usage={"prompt_tokens": 4096, "completion_tokens": 9}))
    too_long, fitting = api.ask("word " * 6000, "word " * 3000)
    assert (type(too_long), fitting) == (TooLong, WREN)


def test_thinking_that_is_counted_only_in_the_total_is_metered(service):
    api = service(
        edited(completion(WREN), usage={"prompt_tokens": 50, "completion_tokens": 9, "total_tokens": 359})
    )
    api.ask()
    assert api.use.output_tokens == 309
