"""The loop in which the model chooses the steps."""

import json

import pytest

from extraction.gaps.tools import Tool, load_tool
from harvest.errors import JobError
from tests.gaps.searching import SITE, may, own_pages, page, search
from tests.support.files import pdf

NAMES = ["Otter Fellowship"]


def register(title: str, year: int = 2027) -> dict[str, str]:
    """Look a grant up."""
    if title != NAMES[0]:
        raise LookupError("no such grant")
    return {"status": "open", "closes": "1 May 2027"}


def echo(text: str) -> str:
    """Repeat a text."""
    return text


def in_turn(*calls):
    """One call a round."""
    return lambda messages: calls[len(messages) // 2 - 1 :][:1]


def results(run):
    last = [question for question in run.questions if question.tools][-1]
    return [json.loads(message["content"]) for message in last.messages if message["role"] == "tool"]


def test_signature_and_docstring_become_the_schema():
    function = Tool(register).schema["function"]
    assert (function["name"], function["description"]) == ("register", "Look a grant up.")
    assert function["parameters"]["required"] == ["title"]
    assert function["parameters"]["properties"]["year"]["type"] == "integer"


def test_the_model_can_act_on_errors_and_the_call_is_the_evidence():
    calls = ("nothing", {}), ("register", {}), ("register", {"title": "x"}), ("register", {"title": NAMES[0]})
    run = search(own_pages(NAMES), NAMES, tools=[register], choose=in_turn(*calls))
    evidence = run.cell().evidence[0]
    assert (run.values(), run.reviews, evidence.method) == (may(1), [], "tool")
    assert evidence.url == 'tool:register({"title": "Otter Fellowship"})'
    said = [result["message"] for result in results(run)]
    assert "no such tool" in said[0] and "title: Field required" in said[1] and "no such grant" in said[2]
    assert [step[1] for step in run.steps] == [f"tool {name}" for name, _ in calls]


def test_the_loop_is_bounded_and_a_failing_tool_is_the_gaps_reason():
    run = search(
        own_pages(NAMES), NAMES, tools=[register], choose=lambda _: [("register", {"title": "x"})] * 9
    )
    assert len(run.steps) == 4 * 3
    assert run.gap().reason == "unreadable" and "no such grant" in run.gap().detail


def test_a_link_that_ranking_passed_over_can_be_opened():
    site = own_pages(NAMES, ("/q", "FAQ")) | {"/q": page("FAQ", "<p>Otter Fellowship shuts 1 May 2027.</p>")}
    assert search(site, NAMES).values() == [None]
    assert search(site, NAMES, choose=in_turn(("open_link", {"url": f"{SITE}/q"}))).values() == may(1)


@pytest.mark.parametrize("echoed", [f"{SITE}/secret", f"see {SITE}/secret\n"])
def test_an_address_that_only_the_model_gave_is_never_opened(echoed):
    calls = ("echo", {"text": echoed}), ("open_link", {"url": f"{SITE}/secret"})
    run = search(own_pages(NAMES), NAMES, tools=[echo], choose=in_turn(*calls))
    assert run.fetched == ["/g/0"] and results(run)[-1]["status"] == "error"


def test_an_address_that_a_tool_gave_can_be_opened():
    async def find() -> str:
        """Find the call."""
        return f"{SITE}/call.pdf"

    site = own_pages(NAMES) | {"/call.pdf": pdf(["1 May 2027"])}
    calls = ("find", {}), ("open_link", {"url": f"{SITE}/call.pdf"})
    assert search(site, NAMES, tools=[find], choose=in_turn(*calls)).values() == may(1)


def test_a_value_that_a_tool_only_repeated_is_marked():
    run = search(own_pages(NAMES), NAMES, tools=[echo], choose=in_turn(("echo", {"text": "2027年5月9日"})))
    assert "only repeated it" in run.cell().review


def test_an_opened_document_can_be_searched():
    site = own_pages(NAMES, ("/a.pdf", "Guidelines"))
    site["/a.pdf"] = pdf(*[["The trustees met in the old hall."] * 50] * 3, ["Rolling intake."])
    calls = [("search_document", {"url": f"{SITE}/a.pdf", "words": words}) for words in ("zebra", "rolling")]
    missed, found = results(search(site, NAMES, choose=in_turn(*calls)))
    assert missed["status"] == "error" and "Rolling intake." in found["passages"]


def test_an_endpoint_without_tools_is_asked_in_one_wave_only_and_the_user_is_told():
    names = [f"Fund {n}" for n in range(12)]
    run = search(own_pages(names), names, tools=[register])
    assert 1 <= sum(bool(question.tools) for question in run.questions) <= 8
    assert (run.gap().reason, run.failures) == ("not_stated", {})
    assert run.warnings == {"The job's tools were not used: no tools here."}


def test_tools_that_never_help_are_spared_and_the_gap_says_so():
    names = [f"Fund {n}" for n in range(12)]
    gap = search(own_pages(names), names, required=[], tools=[register], choose=lambda _: []).gap(11)
    assert gap.reason == "bound_reached" and "tools were not tried" in gap.detail


@pytest.mark.parametrize(
    ("name", "said"), [("absent", "cannot be loaded"), ("mute", "docstring"), ("untyped", "a type")]
)
def test_a_faulty_tool_is_a_mistake_in_the_job(tmp_path, monkeypatch, name, said):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "faulty_tools.py").write_text('def mute(a: int): ...\ndef untyped(a):\n    "Doc."\n')
    with pytest.raises(JobError, match=said):
        load_tool(f"faulty_tools:{name}", tmp_path)
