"""What every kind of paging produces."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Step:
    """A request that may lead to more of a list. The walk confirms it by fetching."""

    url: str
    kind: str = "start"  # the kind of paging that proposed it
    confidence: float = 1.0  # 0 to 1
    evidence: tuple[str, ...] = ()  # short phrases for `scrapy inspect`
    method: Literal["GET", "POST"] = "GET"
    body: bytes = b""
    content_type: str = "application/x-www-form-urlencoded"  # of the body
    is_fresh: bool = False  # the session has changed, so an answer kept from before will not do
