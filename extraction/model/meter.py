"""Counting calls, tokens and dollars, and holding them to the budget."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from extraction.model.protocol import Model, Question, Reply
from harvest.errors import JobError
from harvest.halting import Brake
from harvest.job import Budget
from harvest.summary import ModelUse

_OUTPUT_TOKENS_UNDER_A_BUDGET = 4096
_GO_ON = "Run the same command again to go on."


class Meter:
    def __init__(self, model: Model, budget: Budget, brake: Brake) -> None:
        self.use = ModelUse(model.name)
        self._model, self._budget, self._brake = model, budget, brake
        self._calls_under_way = 0
        self._usd_set_aside = 0.0
        self._settled = asyncio.Event()
        if budget.usd is not None and self.price(1, 1) is None:
            raise JobError(
                f'`budget.usd` cannot be kept, because no price is known for the model "{model.name}". '
                "Use `budget.calls` instead."
            )

    @property
    def most_output_tokens(self) -> int | None:
        """A dollar budget can be kept only if each answer's length is bounded."""
        return None if self._budget.usd is None else _OUTPUT_TOKENS_UNDER_A_BUDGET

    def price(self, input_tokens: int, output_tokens: int, cached_input_tokens: int = 0) -> float | None:
        if self._model.is_embedded:
            return 0.0
        from genai_prices import Usage, calc_price

        cached = min(cached_input_tokens, input_tokens)
        usage = Usage(input_tokens=input_tokens, output_tokens=output_tokens, cache_read_tokens=cached)
        try:
            return float(calc_price(usage, self._model.name).total_price)
        except LookupError:
            return None

    @asynccontextmanager
    async def allowance(self, question: Question) -> AsyncIterator[None]:
        """Sets aside the most that the call can cost, so that calls under way never overshoot together."""
        worst = self._worst_price(question)
        while shortage := self._shortage(worst):
            if not self._calls_under_way:
                raise self._brake.halt("budget", f"{shortage} {_GO_ON}")
            self._settled.clear()
            await self._settled.wait()
        self._calls_under_way += 1
        self._usd_set_aside += worst
        try:
            yield
        finally:
            self._calls_under_way -= 1
            self._usd_set_aside -= worst
            self._settled.set()

    def count(self, reply: Reply) -> float | None:
        """Add a reply to the totals, and give its price."""
        price = self.price(reply.input_tokens, reply.output_tokens, reply.cached_input_tokens)
        self.use.calls += 1
        self.use.input_tokens += reply.input_tokens
        self.use.output_tokens += reply.output_tokens
        self.use.cost_usd = None if price is None else round((self.use.cost_usd or 0) + price, 9)
        return price

    def _worst_price(self, question: Question) -> float:
        if self.most_output_tokens is None:
            return 0.0
        # No tokeniser makes more tokens than there are bytes.
        sent = json.dumps([question.messages, question.schema, question.tools], ensure_ascii=False)
        return self.price(len(sent.encode(errors="replace")), self.most_output_tokens) or 0.0

    def _shortage(self, worst: float) -> str | None:
        calls, usd = self._budget.calls, self._budget.usd
        if calls is not None and self.use.calls + self._calls_under_way >= calls:
            return f"The budget of {calls:,} model calls is spent."
        if usd is not None and (self.use.cost_usd or 0) + self._usd_set_aside + worst > usd:
            return f"Another model call could cost up to ${worst:.4f} and overshoot the budget of ${usd:g}."
        return None
