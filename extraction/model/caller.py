"""The one way to a model: cached, bounded, metered and logged."""

import asyncio
import json
import re
import time
from hashlib import sha256
from typing import Any

from extraction.model.meter import Meter
from extraction.model.protocol import Model, ModelUnusable, Question, ReadingFailed, Reply, TooLong
from harvest.halting import Brake
from harvest.ledger.calls import Call, CallLog, Outcome

_ATTEMPTS = 3
_WRAPPING = re.compile(r"\A\s*(?:<think>.*?</think>\s*)?(?:```(?:json)?)?|```\s*\Z", re.S)
_COMPLAINTS = {
    "cut_off": "the model's answer was cut off",
    "malformed": "the model's answer was not the JSON that was asked for",
    "refused": "the model refused to read the page",
}


class Caller:
    def __init__(self, model: Model, meter: Meter, log: CallLog, brake: Brake) -> None:
        self.model, self.meter = model, meter
        self._log, self._brake = log, brake
        self._slots = asyncio.Semaphore(model.concurrency)
        self._under_way: dict[str, asyncio.Event] = {}
        self._keys_of_this_run: set[str] = set()

    async def ask(self, question: Question) -> Any:
        """The answer as parsed JSON. Raises `ReadingFailed` or `Halted`."""
        asked = {"messages": question.messages, "schema": question.schema, "tools": question.tools}
        request = json.dumps(asked)
        key = sha256(f"{self.model.name}\n{request}".encode()).hexdigest()
        while twin := self._under_way.get(key):
            await twin.wait()
        earlier = self._log.replies(key)
        if "answered" in earlier:
            self.meter.use.cached_readings += key not in self._keys_of_this_run
            self._keys_of_this_run.add(key)
            return _parse(earlier["answered"])
        if "cut_off" in earlier and question.can_split:
            raise TooLong(_COMPLAINTS["cut_off"])
        self._keys_of_this_run.add(key)
        self._under_way[key] = asyncio.Event()
        try:
            return await self._ask_afresh(question, key, request)
        finally:
            self._under_way.pop(key).set()

    async def _ask_afresh(self, question: Question, key: str, request: str) -> Any:
        # The embedded model gives the same answer each time, so asking it again only wastes time.
        for _ in range(1 if self.model.is_embedded else _ATTEMPTS):
            call = await self._call(question, key, request)
            if call.outcome == "answered":
                return _parse(call.reply)
            if call.outcome == "refused" or (call.outcome == "cut_off" and question.can_split):
                break
        raise (TooLong if call.outcome == "cut_off" else ReadingFailed)(_COMPLAINTS[call.outcome])

    async def _call(self, question: Question, key: str, request: str) -> Call:
        async with self._brake.interruptible(), self._slots, self.meter.allowance(question):
            self._brake.check()
            began = time.monotonic()
            try:
                reply = await self.model.complete(question, self.meter.most_output_tokens)
            except ModelUnusable as error:
                raise self._brake.halt("error", str(error), grace=2) from error
            call = Call(
                key,
                question.purpose,
                question.url,
                self.model.name,
                request,
                reply.text.encode(errors="replace").decode(),
                _outcome(reply, question),
                reply.input_tokens,
                reply.output_tokens,
                self.meter.count(reply),
                time.monotonic() - began,
            )
            self._log.add(call)
            return call


def _parse(text: str) -> Any:
    """Models with no strict mode think aloud first, or fence their JSON."""
    return json.loads(_WRAPPING.sub("", text))


def _outcome(reply: Reply, question: Question) -> Outcome:
    if reply.finish != "stop":
        return "cut_off" if reply.finish == "length" else "refused"
    try:
        answer = _parse(reply.text)
    except ValueError:
        return "malformed"
    if question.schema is None:
        return "answered"
    fits = isinstance(answer, dict) and answer.keys() & question.schema["properties"].keys()
    return "answered" if fits else "malformed"
