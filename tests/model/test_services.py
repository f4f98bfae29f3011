"""The reply shapes of five services. Ollama's are those of a real server; the others' follow their
documentation and their users' bug reports."""

import json

import pytest

from extraction.model.choice import HostedLimits, choose_model
from extraction.model.protocol import ReadingFailed, TooLong, ToolsUnsupported
from harvest.errors import JobError
from harvest.halting import Halted
from tests.model.service import TOOLS, WREN, edited, with_json
from tests.support.harvesting import KEY
from tests.support.model import completion
from tests.support.server import Answer

GOOD = completion(WREN)
QUOTA = "You exceeded your current quota, please check your plan and billing details."


def error(status, message, code=None, headers=None, **more):
    return with_json(status, {"error": {"message": message, "code": code, **more}}, **(headers or {}))


def gemini(status, message, name, *details):
    return with_json(
        status, [{"error": {"code": status, "message": message, "status": name, "details": details}}]
    )


def gemini_limit(period, more=""):
    violation = {"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier"}
    return gemini(
        429, QUOTA + more, "RESOURCE_EXHAUSTED", {"violations": [violation]}, {"retryDelay": "0.002s"}
    )


def vllm(status, message):
    return with_json(
        status, {"object": "error", "message": message, "type": "BadRequestError", "code": status}
    )


def ollama(prompt_tokens, completion_tokens=9):
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": completion_tokens}
    return edited(GOOD, system_fingerprint="fp_ollama", usage=usage)


def finished(reason):
    return edited(GOOD, choices=[{"index": 0, "finish_reason": reason}])


FINAL = {
    "openai quota": (error(429, QUOTA, None, type="insufficient_quota"), Halted, "Add credit"),
    "openai spend limit": (error(429, "No", "project_spend_limit_exceeded"), Halted, "quota is used up"),
    "openai daily limit": (error(429, "Rate limit (RPD). Please try again in 1h12m."), Halted, "72 minutes"),
    "openai region": (error(403, "Country not supported", "unsupported_country"), Halted, "denies access"),
    "openai model": (error(404, "The model `x` does not exist", "model_not_found"), Halted, "does not offer"),
    "openai flagged": (error(400, "Invalid prompt", "invalid_prompt"), ReadingFailed, "refused"),
    "azure key": (
        error(401, "Access denied due to invalid subscription key", "401"),
        Halted,
        "refused the key",
    ),
    "azure deployment": (error(404, "No deployment", "DeploymentNotFound"), Halted, "deployment's name"),
    "azure firewall": (error(403, "Access denied due to Firewall rules.", "403"), Halted, "denies access"),
    "azure filter": (error(400, "The response was filtered", "content_filter"), ReadingFailed, "refused"),
    "azure filtered answer": (finished("content_filter"), ReadingFailed, "refused"),
    "azure wait of a day": (error(429, "Limit", "429", {"retry_after": 86400}), Halted, "1,440 minutes"),
    "gemini key": (gemini(400, "API key not valid.", "INVALID_ARGUMENT"), Halted, "refused the key"),
    "gemini region": (gemini(400, "Location not supported", "FAILED_PRECONDITION"), Halted, "Location not"),
    "gemini model": (gemini(404, "models/x is not found", "NOT_FOUND"), Halted, "404: models/x is not found"),
    "gemini daily quota": (gemini_limit("Day"), Halted, "Wait for the next day"),
    "gemini no free tier": (gemini_limit("Minute", " limit: 0, model: x"), Halted, "change the plan"),
    "gemini length": (gemini(400, "Input exceeds the maximum number of tokens", "X"), TooLong, "too long"),
    "gemini filter": (finished("content_filter: PROHIBITED_CONTENT"), ReadingFailed, "refused"),
    "gemini recitation": (finished("RECITATION"), ReadingFailed, "refused"),
    "gemini all thinking": (finished("length"), TooLong, "cut off"),
    "ollama model": (error(404, "model 'x' not found", type="not_found_error"), Halted, "does not offer"),
    "ollama without /v1": (Answer("404 page not found", 404, "text/plain"), Halted, "ends in /v1"),
    "ollama full context": (ollama(1024), TooLong, "context"),
    "ollama half its context": (ollama(2050), TooLong, "context"),
    "vllm key": (with_json(401, {"error": "Unauthorized"}), Halted, "refused the key"),
    "vllm model": (vllm(404, "The model `x` does not exist."), Halted, "The model `x` does not exist"),
    "vllm length": (vllm(400, "The prompt is longer than the maximum model length"), TooLong, "too long"),
}
PASSING = {
    "openai slow down": error(429, "Slow down", "slow_down"),
    "openai overloaded": error(503, "Overloaded", "server_is_overloaded"),
    "azure limit": error(429, "Exceeded token rate limit. See /quotaincrease", "429", {"retry_after_ms": 2}),
    "gemini minute": gemini_limit("Minute"),
    "gemini overloaded": gemini(503, "The model is overloaded.", "UNAVAILABLE"),
    "gemini schema": gemini(400, "Invalid value at 'generation_config.response_schema'", "INVALID_ARGUMENT"),
    "gemini system role": gemini(400, "Developer instruction is not enabled for this model", "X"),
    "ollama queue": error(503, "server busy, please try again. maximum pending requests exceeded"),
    "vllm abort": completion('{"na', "abort"),
    "vllm grammar": vllm(400, "The provided JSON schema contains features not supported by xgrammar."),
    "gateway": with_json(200, {"error": {"code": 429, "message": "Upstream is limited"}}),
}


@pytest.mark.parametrize(("answer", "kind", "said"), FINAL.values(), ids=FINAL)
def test_what_no_retry_can_mend_is_named_after_one_request(service, answer, kind, said):
    api = service(answer, GOOD)
    [failure] = api.ask()
    assert (type(failure), len(api.requests)) == (kind, 1)
    assert said in str(failure)


@pytest.mark.parametrize("answer", PASSING.values(), ids=PASSING)
def test_what_a_second_request_mends_costs_one_call(service, answer):
    api = service(answer, GOOD)
    assert (api.ask(), len(api.requests), api.use.calls) == ([WREN], 2, 1)


def test_the_address_that_azures_portal_shows_is_taken_as_it_is(service):
    path = "/openai/deployments/birds/chat/completions?api-version=2024-10-21"
    api = service(GOOD, path=path)
    assert api.ask() == [WREN]
    assert [(asked.target, asked.headers["api-key"]) for asked in api.server.asked] == [(path, KEY)]


@pytest.mark.parametrize(
    "url", ["http://", "http://127.0.0.1:port/v1", "http://[::1/v1", "http://127.0.0.1/v1 # mine"]
)
def test_a_base_url_that_is_no_address_is_a_mistake_in_the_job(url):
    with pytest.raises(JobError, match="OPENAI_BASE_URL is not an address"):
        choose_model("m", {"OPENAI_BASE_URL": url}, HostedLimits(2, 8000, 30), print, may_be_absent=False)


def test_a_model_with_no_system_role_gets_the_task_before_the_text(service):
    api = service(vllm(400, "System role not supported"), GOOD)
    assert api.ask() == [WREN]
    assert api.requests[1]["messages"] == [{"role": "user", "content": "Read.\n\nWren"}]


def caps(api):
    return [[name for name in request if name.startswith("max_")] for request in api.requests]


def test_a_cap_that_vllms_context_has_no_room_for_is_left_to_the_context(service):
    said = "This model's maximum context length is 4096 tokens. However, you requested 4096 output tokens"
    api = service(vllm(400, said), GOOD, usd=1)
    assert api.ask("a", "b") == [WREN, WREN]
    assert caps(api) == [["max_completion_tokens"], [], ["max_completion_tokens"]]


def test_a_cap_that_ollama_ignores_is_sent_under_its_older_name(service):
    api = service(ollama(100, 5000), GOOD, usd=1)
    api.ask("a", "b")
    assert caps(api) == [["max_completion_tokens"], ["max_tokens"]]


def test_ollamas_cut_at_a_context_of_the_users_own_is_seen_and_explained_once(service):
    api = service(ollama(3000))
    results = api.ask("word " * 6000, "wren " * 6000, "word " * 2400)
    assert [type(each) for each in results] == [TooLong, TooLong, dict]
    [told] = api.told
    assert "OLLAMA_CONTEXT_LENGTH" in told


@pytest.mark.parametrize(
    "answer",
    [
        error(400, "registry.ollama.ai/library/x:latest does not support tools"),
        vllm(400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'),
    ],
)
def test_a_server_without_tools_says_so(service, answer):
    assert type(service(answer).ask(tools=TOOLS)[0]) is ToolsUnsupported


def test_one_pages_trouble_does_not_turn_tools_off_for_the_others(service):
    api = service(
        FINAL["azure filter"][0], error(400, "Context length exceeded"), GOOD, error(400, "Bad tool id")
    )
    assert list(map(type, api.ask(*"abcd", tools=TOOLS))) == [ReadingFailed, TooLong, list, ReadingFailed]


def test_geminis_tool_call_gets_an_id_and_keeps_its_signature(service):
    extra = {"extra_content": {"google": {"thought_signature": "c2ln"}}}
    given = {"id": "", "function": {"name": "look_up", "arguments": WREN}} | extra
    [calls] = service(completion(None, tool_calls=[given, "noise"])).ask(tools=TOOLS)
    function = {"name": "look_up", "arguments": json.dumps(WREN)}
    assert calls == [{"id": "call_0", "type": "function", "function": function} | extra]
