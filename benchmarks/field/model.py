"""The stand-in chat-completions endpoint: it meters each call, and answers in the form asked for."""

import json
import threading
import time
from typing import Any

from benchmarks.field import recipes
from benchmarks.field.catalogue import Product
from benchmarks.field.drivers.task import FIELDS
from benchmarks.field.reader import Reader
from benchmarks.field.servers import Reply

_CHARACTERS_A_TOKEN = 4
_ONE_RECORD: dict[str, Any] = {"properties": {name: {} for name in FIELDS}}


class StandIn:
    def __init__(self, products: list[Product], delay: float) -> None:
        self._reader, self._delay, self._lock = Reader(products), delay, threading.Lock()
        self.calls = self.tokens = 0

    def __call__(self, target: str, body: bytes) -> Reply:
        if not target.endswith("/chat/completions"):
            return Reply(404)
        request = json.loads(body)
        prompt = "\n".join(_text(message.get("content")) for message in request["messages"])
        tool = request["tools"][0]["function"] if request.get("tools") else None
        schema = tool["parameters"] if tool else _response_schema(request)
        answer = self._answer(prompt, schema)
        # Providers bill a schema as input, whether it comes as a tool, as a format or in the prompt.
        sent, received = _estimate(prompt + (_compact(schema) if schema else "")), _estimate(answer)
        with self._lock:
            self.calls += 1
            self.tokens += sent + received
        time.sleep(self._delay)
        completion = {
            "id": "stand-in",
            "object": "chat.completion",
            "created": int(time.time()),
            "model": request["model"],
            "choices": [_choice(answer, tool)],
            "usage": {"prompt_tokens": sent, "completion_tokens": received, "total_tokens": sent + received},
        }
        return Reply(200, json.dumps(completion).encode(), "application/json")

    def _answer(self, prompt: str, schema: dict[str, Any] | None) -> str:
        if schema and "selectors" in schema.get("properties", {}):
            return _compact(recipes.css_selectors(self._reader.named_in(prompt)[0]))
        if "baseSelector" in prompt:
            return _compact(recipes.xpath_schema(self._reader.named_in(prompt)[0]))
        if "extract_data(html)" in prompt:
            return recipes.script(self._reader.named_in(prompt)[0])
        return _compact(self._reader.fill(schema or _ONE_RECORD, prompt))


def _response_schema(request: dict[str, Any]) -> Any:
    return (request.get("response_format") or {}).get("json_schema", {}).get("schema")


def _choice(answer: str, tool: dict[str, Any] | None) -> dict[str, Any]:
    if tool is None:
        return {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": answer}}
    call = {"id": "call", "type": "function", "function": {"name": tool["name"], "arguments": answer}}
    message = {"role": "assistant", "content": None, "tool_calls": [call]}
    return {"index": 0, "finish_reason": "tool_calls", "message": message}


def _text(content: str | list[dict[str, str]] | None) -> str:
    return "\n".join(part.get("text", "") for part in content) if isinstance(content, list) else content or ""


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _estimate(text: str) -> int:
    return len(text) // _CHARACTERS_A_TOKEN
