"""Any OpenAI-compatible chat-completions endpoint."""

import json
import re
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from extraction.model.protocol import (
    ModelUnusable,
    Question,
    ReadingFailed,
    Reply,
    TooLong,
    ToolsUnsupported,
    estimate_tokens,
)

if TYPE_CHECKING:
    from openai import APIStatusError, AsyncOpenAI
    from openai.types.chat import ChatCompletion

_RETRIES = 5
_TOO_LONG = re.compile(
    r"context[_ ](?:length|size|window)|too (?:long|large|many tokens)|maximum (?:context|number of tokens)",
    re.I,
)
_NO_QUOTA = re.compile(r"insufficient_quota|current quota|credit balance", re.I)
_NO_MODEL = re.compile(r"model_not_found|(?:invalid|unknown) model|model.{0,80}not (?:exist|found)", re.I)
_BAD_KEY = re.compile(r"api[_ ]key", re.I)
_FAILURES_BEFORE_GIVING_UP = 5


class HostedModel:
    is_embedded = False

    def __init__(
        self, name: str, base_url: str, api_key: str, concurrency: int, piece_tokens: int, timeout: float
    ) -> None:
        self.name, self.concurrency, self.piece_tokens = name, concurrency, piece_tokens
        self._base_url, self._api_key, self._timeout = base_url, api_key, timeout
        self._shown_url = re.sub(r"//[^/]*@|\?.*", lambda found: "//" * found[0].endswith("@"), base_url)
        self._refused_options: set[str] = set()
        self._failures_in_a_row = 0

    @cached_property
    def _client(self) -> "AsyncOpenAI":
        from openai import AsyncOpenAI

        # Local servers need no key, but the client insists on one.
        key = self._api_key or "none"
        return AsyncOpenAI(api_key=key, base_url=self._base_url, max_retries=_RETRIES, timeout=self._timeout)

    async def complete(self, question: Question, most_output_tokens: int | None) -> Reply:
        import openai

        while True:
            request = self._request(question, most_output_tokens)
            try:
                completion = await self._client.chat.completions.create(**request)
            except openai.APIStatusError as error:
                if not self._learn_refusal(error, request):
                    raise self._explain(error, question) from None
            except openai.APITimeoutError:
                raise self._failed(f"the model did not answer within {self._timeout:g} s") from None
            except openai.APIConnectionError as error:
                raise ModelUnusable(
                    f"The model service at {self._shown_url} cannot be reached ({error.__cause__ or error}). "
                    "Check OPENAI_BASE_URL, and that the service is running."
                ) from None
            except json.JSONDecodeError:
                raise self._failed("the model service's reply was not JSON") from None
            else:
                return self._reply(completion, request)

    async def close(self) -> None:
        if "_client" in vars(self):
            await self._client.close()

    def _request(self, question: Question, most_output_tokens: int | None) -> dict[str, Any]:
        request: dict[str, Any] = {"model": self.name, "messages": question.messages}
        if "temperature" not in self._refused_options:
            request["temperature"] = 0
        if most_output_tokens:
            is_old = "max_completion_tokens" in self._refused_options
            request["max_tokens" if is_old else "max_completion_tokens"] = most_output_tokens
        if question.tools:
            request["tools"] = question.tools
        if question.schema and "response_format" not in self._refused_options:
            shape = {"name": "reading", "strict": True, "schema": question.schema}
            request["response_format"] = {"type": "json_schema", "json_schema": shape}
        elif question.schema:
            plea = f"\nAnswer with JSON alone, valid against this schema: {json.dumps(question.schema)}"
            first, *rest = question.messages
            request["messages"] = [first | {"content": first["content"] + plea}, *rest]
        return request

    def _learn_refusal(self, error: "APIStatusError", request: dict[str, Any]) -> bool:
        """Services differ in the options they take, and say so only by refusing one."""
        if error.status_code not in (400, 422) or _TOO_LONG.search(error.message):
            return False
        named = error.message.replace("json_schema", "response_format")
        for option in ("temperature", "max_completion_tokens", "response_format"):
            if option in request and option in named:
                self._refused_options.add(option)
                return True
        return False

    def _explain(self, error: "APIStatusError", question: Question) -> Exception:
        body = error.body.get("message") if isinstance(error.body, dict) else None
        said = " ".join(str(body or error.message).split())
        said = (said.replace(self._api_key, "[key]") if self._api_key else said)[:200]
        status, told = error.status_code, f"{error.code} {error.message}"
        if status == 401 or (status == 400 and _BAD_KEY.search(said)):
            # Services quote part of a refused key, so their words are left out.
            return ModelUnusable(f"{self._shown_url} refused the key. Set a valid OPENAI_API_KEY.")
        if status == 402 or (status in (400, 429) and _NO_QUOTA.search(told)):
            return ModelUnusable(
                f"The model service's quota is used up ({said}). Add credit, then run again."
            )
        if question.tools and status != 429 and (status < 500 or "tool" in said):
            return ToolsUnsupported(f"the model cannot call tools ({said})")
        if status in (403, 404, 405) or _NO_MODEL.search(told):
            return ModelUnusable(
                f'{self._shown_url} does not offer the model "{self.name}" (HTTP {status}: {said}). '
                "Check `model` in the job, and OPENAI_BASE_URL, which often ends in /v1."
            )
        # A request that alone exceeds the account's tokens a minute can never succeed.
        is_too_long = "request too large" in said.lower() if status == 429 else _TOO_LONG.search(told)
        if status == 413 or is_too_long:
            return TooLong(f"the page is too long for the model: {said}")
        return self._failed(f"the model service answered HTTP {status}: {said}")

    def _failed(self, reason: str) -> Exception:
        self._failures_in_a_row += 1
        if self._failures_in_a_row < _FAILURES_BEFORE_GIVING_UP:
            return ReadingFailed(reason)
        return ModelUnusable(f"Call after call failed: {reason}. Run again when the service is well.")

    def _reply(self, completion: "ChatCompletion | str", request: dict[str, Any]) -> Reply:
        if isinstance(completion, str):
            raise ModelUnusable(
                f"{self._shown_url} answered with a web page. "
                "Set OPENAI_BASE_URL to the API's address, which often ends in /v1."
            )
        if not getattr(completion, "choices", None) or not completion.choices[0].message:
            raise self._failed("the model service's reply held no answer")
        self._failures_in_a_row = 0
        choice, usage = completion.choices[0], completion.usage
        text = _text_of(choice.message.content)
        if "tools" in request:
            text = json.dumps([call.model_dump() for call in choice.message.tool_calls or ()])
        finish: Literal["stop", "length", "refused"] = (
            "length" if choice.finish_reason == "length" else "stop"
        )
        if choice.message.refusal or choice.finish_reason == "content_filter":
            finish = "refused"
        if usage is None or not usage.prompt_tokens:
            return Reply(
                text, finish, estimate_tokens(json.dumps(request, ensure_ascii=False)), estimate_tokens(text)
            )
        cached = usage.prompt_tokens_details.cached_tokens if usage.prompt_tokens_details else 0
        if finish == "stop" and _was_truncated(request, usage.prompt_tokens):
            finish = "length"
        # Some services bill thinking as output, yet count it only in the total.
        output = max(usage.completion_tokens or 0, (usage.total_tokens or 0) - usage.prompt_tokens)
        return Reply(text, finish, usage.prompt_tokens, output, cached or 0)


def _text_of(content: object) -> str:
    """Some services answer in parts, and some with the JSON itself."""
    if isinstance(content, list):
        return "".join(str(part.get("text") or "") for part in content if isinstance(part, dict))
    return json.dumps(content) if isinstance(content, dict) else str(content or "")


def _was_truncated(request: dict[str, Any], prompt_tokens: int) -> bool:
    """Ollama drops what exceeds its context without a word. The count then sits at a power of two."""
    sent = sum(estimate_tokens(str(message.get("content") or "")) for message in request["messages"])
    return sent > 1.1 * prompt_tokens and any(abs(prompt_tokens - 2**power) <= 8 for power in range(10, 18))
