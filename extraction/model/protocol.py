"""What is asked of a model, and what any model gives back."""

import json
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Literal, Protocol

from harvest.errors import UserError


@dataclass(frozen=True)
class Question:
    purpose: str  # for the ledger
    url: str
    messages: list[dict[str, Any]]
    schema: dict[str, Any] | None = None
    can_split: bool = False  # the asker would rather send less than try again
    tools: list[dict[str, Any]] | None = None

    def as_json(self) -> str:
        return json.dumps({"messages": self.messages, "schema": self.schema, "tools": self.tools})

    def key_for(self, model: str) -> str:
        """A digest of everything that shapes the reply."""
        return sha256(f"{model}\n{self.as_json()}".encode()).hexdigest()


Finish = Literal["stop", "length", "refused", "prompt_cut"]
TroubleKind = Literal["busy", "broken", "dropped", "silent", "unreachable", "rejected"]


@dataclass(frozen=True)
class Reply:
    text: str  # JSON: the answer, or for a question with tools the list of calls
    finish: Finish
    input_tokens: int
    output_tokens: int
    cached_input_tokens: int = 0
    rest_seconds: float = 0  # until the service's rate limit has room for another call like this


class ModelUnusable(UserError):
    """No call can succeed until the user changes something."""


class ReadingFailed(Exception):
    """This question got no usable answer; others may."""


class TooLong(ReadingFailed):
    """The question or its answer did not fit."""


class ToolsUnsupported(ReadingFailed):
    """The endpoint or its model cannot call tools."""


class ServiceTrouble(Exception):
    """One attempt came to nothing. The caller decides whether to make another."""

    def __init__(self, kind: TroubleKind, reason: str, wait: float | None = None) -> None:
        super().__init__(reason)
        self.kind, self.wait = kind, wait  # the seconds that the service asked for

    @property
    def may_be_billed(self) -> bool:
        return self.kind in ("dropped", "silent")


class Model(Protocol):
    name: str
    is_embedded: bool
    concurrency: int
    piece_tokens: int  # the most page text that one question may hold

    async def complete(self, question: Question, most_output_tokens: int | None) -> Reply: ...

    async def close(self) -> None: ...


def estimate_tokens(text: str) -> int:
    """About four ASCII characters make a token, and about one of any other kind."""
    plain = len(text.encode("ascii", "ignore"))
    return plain // 4 + len(text) - plain
