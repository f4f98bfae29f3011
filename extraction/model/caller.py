"""The one way to a model: cached, bounded, metered and logged."""

import asyncio
import json
import re
import time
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

    @property
    def is_batched(self) -> bool:
        """An answer then takes hours, so the asker should put many questions at once."""
        return self.meter.is_batched

    @property
    def questions_open(self) -> int:
        return len(self._under_way)

    def calls_used(self) -> list[Call]:
        """The calls that this run's readings rest on, whenever they were paid for."""
        return [call for key in sorted(self._keys_of_this_run) if (call := self._log.latest(key))]

    async def ask(self, question: Question) -> Any:
        """The answer as parsed JSON. Raises `ReadingFailed` or `Halted`."""
        key = question.key_for(self.model.name)
        while twin := self._under_way.get(key):
            await twin.wait()
        earlier = self._log.history(key)
        self.meter.use.cached_readings += earlier.answer is not None and key not in self._keys_of_this_run
        self._keys_of_this_run.add(key)
        if earlier.answer is not None:
            return _parse(earlier.answer)
        if earlier.was_cut_off and question.can_split:
            raise TooLong(_COMPLAINTS["cut_off"])
        self._under_way[key] = asyncio.Event()
        try:
            return await self._ask_afresh(question, key, earlier.failures)
        finally:
            self._under_way.pop(key).set()

    async def _ask_afresh(self, question: Question, key: str, failures: list[Outcome]) -> Any:
        """`failures` outlast a stop, or a small budget would be spent on one bad page time after time."""
        # The embedded model gives the same answer each time, so asking it again only wastes time.
        while len(failures) < (1 if self.model.is_embedded else _ATTEMPTS) and "refused" not in failures:
            call = await self._call(question, key)
            if call.outcome == "answered":
                return _parse(call.reply)
            if call.outcome == "cut_by_budget":
                raise self.meter.out_of_money(is_first_call=self.meter.use.calls == 1)
            failures.append(call.outcome)
            if call.outcome == "cut_off" and question.can_split:
                break
        raise (TooLong if failures[-1] == "cut_off" else ReadingFailed)(_COMPLAINTS[failures[-1]])

    async def _call(self, question: Question, key: str) -> Call:
        async with self._brake.interruptible(), self._slots, self.meter.allowance(question) as allowance:
            began = time.monotonic()
            try:
                reply = await self.model.complete(question, allowance.most_output_tokens)
            except ModelUnusable as error:
                raise self._brake.halt("error", str(error), grace=2) from error
            outcome = _outcome(reply, question)
            call = Call(
                key,
                question.purpose,
                question.url,
                self.model.name,
                question.as_json(),
                reply.text.encode(errors="replace").decode(),
                "cut_by_budget" if outcome == "cut_off" and allowance.is_reduced else outcome,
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
