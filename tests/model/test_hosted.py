"""The hosted client, against endpoints that behave as real services do."""

import json

import pytest

from extraction.model.protocol import ReadingFailed, TooLong
from harvest.halting import Halted
from tests.model.service import SCHEMA, WREN, drop, edited
from tests.support.harvesting import KEY
from tests.support.model import completion, refusal
from tests.support.server import Answer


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
        [edited(completion(WREN), usage={"prompt_tokens": "many", "prompt_tokens_details": []})],
        [drop, Answer("<h1>Bad Gateway</h1>", 502), completion(WREN)],
        [Answer('{"choi', headers={"Content-Length": 90, "Connection": "close"}), completion(WREN)],
        [Answer("[]"), Answer('{"choices": [null]}'), Answer(b"\xff"), completion(WREN)],
    ],
    ids=[
        "busy",
        "not JSON at first",
        "thinks and fences",
        "content in parts",
        "no usage",
        "odd usage",
        "dropped",
        "cut body",
        "no choices",
    ],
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
        (refusal(429, "Rate limit reached. Add a card at /account/billing"), Halted, "lets no call through"),
        (completion(None, refusal="I cannot help."), ReadingFailed, "refused"),
        (completion(WREN, "content_filter"), ReadingFailed, "refused"),
        (completion({"other": 1}), ReadingFailed, "not the JSON"),
        (Answer('{"error": {"message": "down"}}', type="application/json"), ReadingFailed, "down"),
        (Answer("{}", type="application/json"), ReadingFailed, "no answer"),
        (drop, ReadingFailed, "connection to the model service broke"),
        (refusal(422, "Bad: {'input': 'Invalid API key, current quota'}"), ReadingFailed, "HTTP 422"),
        (Answer("<html><title>Gone</title>", 404), Halted, "has no chat API (HTTP 404: Gone)"),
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


def test_a_web_page_from_a_service_that_has_worked_is_passing_trouble(service):
    api = service(completion(WREN), Answer("<html>Back soon</html>"), completion(WREN))
    assert api.ask("a", "b") == [WREN, WREN]


def test_a_schema_that_is_ignored_in_silence_is_spelled_out(service):
    api = service(lambda request: completion(WREN if "JSON alone" in str(request) else "It is a wren."))
    assert api.ask("a", "b") == [WREN, WREN]
    assert len(api.requests) == 4


def test_a_model_that_never_answers_usably_stops_the_run(service):
    api = service(completion("Tweet."))
    *failed, last = api.ask(*map(str, range(21)))
    assert (type(failed[0]), type(last), len(api.requests)) == (ReadingFailed, Halted, 60)
    assert "no usable answer in 60 calls" in str(last)
