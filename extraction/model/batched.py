"""A hosted model asked through the Batch API: half the price, and answers within a day."""

from collections.abc import Awaitable, Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from extraction.model.batch_queue import BatchLimits, BatchQueue
from extraction.model.batch_service import BatchService
from extraction.model.hosted import HostedModel
from extraction.model.protocol import ModelUnusable, Question, ReadingFailed, Reply
from harvest.ledger.batches import BatchLog, Line

if TYPE_CHECKING:
    from openai import APIStatusError

_ATTEMPTS = 3
_PASSING_TROUBLE = (408, 409, 429)


class BatchedModel(HostedModel):
    """Requests and replies are those of a direct call; only their way there and back differs."""

    def connect(
        self,
        log: BatchLog,
        limits: BatchLimits,
        until_idle: Callable[[], Awaitable[None]],
        notify: Callable[[str], None],
    ) -> None:
        """The model is chosen before the ledger is opened, so this comes later."""
        self._batch_log = log
        self._queue = BatchQueue(lambda: self._service, log, limits, until_idle, notify)

    @cached_property
    def _service(self) -> BatchService:
        return BatchService(self._client, self._shown_url)

    async def complete(self, question: Question, most_output_tokens: int | None) -> Reply:
        key = question.key_for(self.name)
        while True:
            lines = self._batch_log.lines(key)
            for line in lines:
                if line.result and line.result.get("status") == 200:
                    return self._taken(line, key, self._request(question, most_output_tokens))
            if lines and lines[-1].result is None:
                await self._queue.wait_for(lines[-1].batch)
            else:
                self._learn_from(lines, question)
                await self._queue.send(key, self._request(question, most_output_tokens))

    async def close(self) -> None:
        await self._queue.close()
        await super().close()

    def _taken(self, line: Line, key: str, request: dict[str, Any]) -> Reply:
        from openai.types.chat import ChatCompletion

        self._batch_log.take(line, key)
        body = (line.result or {}).get("body")
        return self._reply(ChatCompletion.construct(**(body if isinstance(body, dict) else {})), request)

    def _learn_from(self, failed: list[Line], question: Question) -> None:
        """Raises unless the question is worth sending again."""
        attempts = 0
        for line in failed:
            result = line.result or {}
            if "fatal" in result:
                raise ModelUnusable(result["fatal"])
            status, complaint = result["status"] or 500, _complaint(result["body"])
            if status < 500 and status not in _PASSING_TROUBLE:
                error = _as_error(status, complaint)
                if self._learn_refusal(error, dict.fromkeys(line.options)):
                    continue
                raise self._explain(error, question)
            attempts += 1
            if attempts == _ATTEMPTS:
                said = str(complaint.get("message"))[:200]
                raise ReadingFailed(f"the model did not answer in {_ATTEMPTS} batches: {said}")


def _complaint(body: Any) -> dict[str, Any]:
    error = body.get("error") if isinstance(body, dict) else None
    return error if isinstance(error, dict) else {"message": str(error or body)}


def _as_error(status: int, complaint: dict[str, Any]) -> "APIStatusError":
    """The error that a direct call would have raised."""
    from httpx2 import Request, Response
    from openai import APIStatusError

    response = Response(status, request=Request("POST", "/v1/chat/completions"))
    return APIStatusError(str(complaint), response=response, body=complaint)
