"""Cutting text into pieces that fit a model's context."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from extraction.documents.document import Document, Passage
from extraction.model.protocol import estimate_tokens

AnyDocument = TypeVar("AnyDocument", bound=Document)

_SHORTEST_CUT = 200
_LONGEST_OPENING = 40


def tokens_of(passages: Iterable[Passage]) -> int:
    return sum(
        estimate_tokens(passage.text + passage.label) + 1 + sum(len(link.url) // 4 for link in passage.links)
        for passage in passages
    )


def pieces(document: Document, limit: int) -> Iterator[Document]:
    """Cut between rows where possible. Short passages are repeated, so that a label keeps its value."""
    piece: list[Passage] = []
    size = 0
    for passage in (part for whole in document.passages for part in _within(whole, limit)):
        cost = tokens_of([passage])
        if piece and size + cost > (limit if passage.same_line else 0.9 * limit):
            yield replace(document, passages=tuple(piece))
            piece = piece[-1:] if len(piece) > 1 and tokens_of(piece[-1:]) < 0.05 * limit else []
            size = tokens_of(piece)
        piece.append(passage)
        size += cost
    if piece:
        yield replace(document, passages=tuple(piece))


def halves(document: Document) -> list[Document]:
    """Two smaller documents, or none if it is too small to cut."""
    passages = document.passages
    if len(passages) == 1 and len(passages[0].text) >= _SHORTEST_CUT:
        passages = tuple(_cut(passages[0], len(passages[0].text) // 2 + 1))
    if len(passages) < 2:
        return []
    between_rows = [at for at in range(1, len(passages)) if not passages[at].same_line]
    middle = min(between_rows or range(1, len(passages)), key=lambda at: abs(at - len(passages) // 2))
    return [replace(document, passages=passages[:middle]), replace(document, passages=passages[middle:])]


def opening_of(document: Document) -> str:
    """Enough to tell a block or a line from the rest of its page."""
    words = " ".join(passage.text for passage in document.passages if passage.role != "context")
    return words[:_LONGEST_OPENING].strip()


def batches(documents: Sequence[AnyDocument], limit: int, most: int) -> Iterator[list[AnyDocument]]:
    batch: list[AnyDocument] = []
    size = 0
    for document in documents:
        cost = tokens_of(document.passages)
        if batch and (size + cost > limit or len(batch) == most):
            yield batch
            batch, size = [], 0
        batch.append(document)
        size += cost
    if batch:
        yield batch


def _within(passage: Passage, limit: int) -> Iterable[Passage]:
    cost = tokens_of([passage])
    if cost <= 0.8 * limit or len(passage.text) < 2:
        return [passage]
    # A character is at most a token, whatever the language, but links come on top.
    length = max(int(0.6 * limit * min(len(passage.text) / cost, 1)), 1)
    return _cut(passage, length)


def _cut(passage: Passage, length: int) -> Iterator[Passage]:
    text, at = passage.text, 0
    while at < len(text):
        end = at + length
        if end < len(text):
            stops = [text.rfind(mark, at + length // 2, end) for mark in ("。", ". ", " ")]
            end = next((stop + 1 for stop in stops if stop > 0), end)
        part = text[at:end].strip()
        # A link goes where its text begins, so that one which is itself cut is not lost.
        links = tuple(link for link in passage.links if at <= max(text.find(link.text), 0) < end)
        yield replace(passage, text=part, links=links)
        at = end
