"""Text that keeps its location: the one form in which pages, blocks and files are read."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Literal

Role = Literal["text", "title", "heading", "item", "struck", "context", "embedded", "image"]


@dataclass(frozen=True, slots=True)
class Link:
    url: str  # absolute: http, https, mailto or tel
    text: str = ""


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph, a line, a table cell or a JSON value."""

    text: str
    where: str  # an XPath, a JSON path, a page or a cell
    role: Role = "text"  # `context` stands outside a block and applies to it, as a group's heading does
    label: str = ""  # the source's own name for the text: a column header, a JSON key, an itemprop
    links: tuple[Link, ...] = ()
    slot: str = ""  # its place in the template, the same on every page of that template
    same_line: bool = False  # it continues the passage before, as the next cell of a row does
    parts: tuple[tuple[str, str], ...] = ()  # its inline elements, by name and text; an icon has no text


@dataclass(frozen=True)
class Document:
    url: str
    passages: tuple[Passage, ...]
    language: str = ""  # as declared, such as en-GB

    def links(self) -> Iterator[Link]:
        for passage in self.passages:
            if passage.role != "image":
                yield from passage.links


@dataclass(frozen=True)
class Block(Document):
    """One entry of a list. Its `url` is the listing page's."""

    own_url: str | None = None

    @cached_property
    def digest(self) -> str:
        """Of its text alone, since links carry tokens that change from one page to the next."""
        text = "\n".join(passage.text for passage in self.passages if passage.role != "context")
        return blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()
