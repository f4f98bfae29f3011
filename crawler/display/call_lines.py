"""Model calls as lines of plain text: a list with totals, or one call whole."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from harvest.ledger.calls import ListedCall

# Escape codes, and the marks that reorder or break a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FIGURES = ("Tokens in", "Tokens out", "Cost", "Seconds")


def listing(calls: Sequence[ListedCall], with_runs: bool) -> Iterator[str]:
    """The page comes last, so that no address is cut or pushes a column aside."""
    header = ["Call", *["Run"] * with_runs, "Purpose", "Outcome", *_FIGURES, "Page"]
    rows = [
        [str(call.id), *[str(call.run)] * with_runs, call.purpose, call.outcome, *_figures([call]), call.url]
        for call in calls
    ]
    yield from _table(header, rows)
    yield ""
    by_purpose: dict[str, list[ListedCall]] = {}
    for call in calls:
        by_purpose.setdefault(call.purpose, []).append(call)
    groups = [*by_purpose.items(), ("total", calls)]
    totals = [[name, f"{len(group):,}", *_figures(group)] for name, group in groups]
    yield from _table(["Purpose", "Calls", *_FIGURES], totals)


def whole(call: ListedCall, request: dict[str, Any], reply: str) -> Iterator[str]:
    """Texts are indented, so that a page cannot pass a line off as one of the headings."""
    sent, written, cost, seconds = _figures([call])
    yield visible(f"Call {call.id} of run {call.run}: {call.purpose}, {call.outcome}")
    yield visible(f"Page   {call.url}")
    yield visible(f"Model  {call.model}")
    yield f"Spent  {sent} tokens in, {written} out, cost {cost}, {seconds} s"
    for message in request["messages"]:
        answered = f" (result of {message['tool_call_id']})" if message.get("tool_call_id") else ""
        text = [str(message.get("content") or ""), *_tool_calls(message.get("tool_calls") or ())]
        yield from _section(f"{message['role']}{answered}", "\n".join(filter(None, text)))
    if request.get("schema"):
        yield from _section("schema", _json(request["schema"]))
    if request.get("tools"):
        yield from _section("tools offered", "\n".join(_json(each["function"]) for each in request["tools"]))
    yield from _section("reply", _reply(reply, has_tools=bool(request.get("tools"))))


def visible(text: str) -> str:
    """With each character that a terminal would act on spelled out."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def _figures(calls: Sequence[ListedCall]) -> list[str]:
    prices = [call.cost_usd for call in calls if call.cost_usd is not None]
    cost = f"{'' if len(prices) == len(calls) else 'over '}${sum(prices):.6f}" if prices else "unknown"
    return [
        f"{sum(call.input_tokens for call in calls):,}",
        f"{sum(call.output_tokens for call in calls):,}",
        cost,
        f"{sum(call.seconds for call in calls):,.1f}",
    ]


def _table(header: list[str], rows: list[list[str]]) -> Iterator[str]:
    lines = [header, *([visible(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (
            cell
            if name == "Page"
            else cell.ljust(width)
            if name in ("Purpose", "Outcome")
            else cell.rjust(width)
            for name, cell, width in zip(header, line, widths, strict=True)
        )
        yield "  ".join(cells)


def _section(heading: str, text: str) -> Iterator[str]:
    yield ""
    yield f"{visible(heading)}:"
    yield from (f"    {visible(line.expandtabs(4))}".rstrip() for line in (text or "(empty)").split("\n"))


def _reply(text: str, has_tools: bool) -> str:
    try:
        answer = json.loads(text)
    except (ValueError, RecursionError):
        return text
    if has_tools and isinstance(answer, list):
        return "\n".join(_tool_calls(answer)) or "(no tool call)"
    return json.dumps(answer, ensure_ascii=False, indent=2)


def _tool_calls(calls: Iterable[dict[str, Any]]) -> Iterator[str]:
    for call in calls:
        function = call.get("function") or {}
        yield f"{call.get('id')}: {function.get('name')}({function.get('arguments') or ''})"


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
