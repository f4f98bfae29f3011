"""Which block each of the model's rows came from, judged by where its values stand."""

from collections.abc import Sequence
from typing import Any

from extraction.documents.document import Document
from extraction.grounding import fold
from extraction.reading.answers import texts_of

_CLOSE_ENOUGH = 0.7


class _Text:
    def __init__(self, block: Document) -> None:
        own = [passage for passage in block.passages if passage.role != "context"]
        links = [link for passage in own for link in passage.links]
        self._wholes = {fold(passage.text) for passage in own} | {fold(link.text) for link in links}
        self._wholes |= {fold(link.url) for link in links}
        self._own = "".join([fold(passage.text) for passage in own] + [fold(link.url) for link in links])
        self._context = "".join(fold(passage.text) for passage in block.passages if passage.role == "context")

    def holds(self, value: str) -> float:
        """A title that is a whole line counts for more than the same title quoted in a teaser."""
        if value in self._wholes:
            return 1.0
        return 0.6 if value in self._own else 0.3 if value in self._context else 0.0


def match_rows(rows: Sequence[Any], blocks: Sequence[Document]) -> list[list[Any]]:
    """The rows of each block: one, or none if it was skipped, or several if it holds several records."""
    texts = [_Text(block) for block in blocks]
    values = [[fold(text) for text in texts_of(row)] for row in rows]
    scores = [_scores(row_values, texts) for row_values in values]
    pairs = [
        (-score, row, block)
        for row, row_scores in enumerate(scores)
        for block, score in enumerate(row_scores)
        if score and score >= _CLOSE_ENOUGH * max(row_scores)
    ]
    taken: list[list[int]] = [[] for _ in blocks]
    placed: set[int] = set()
    for _, row, block in sorted(pairs):
        if row not in placed and not taken[block]:
            taken[block].append(row)
            placed.add(row)
    for _, row, block in sorted(pairs):
        known = {value for other in taken[block] for value in values[other]}
        news = {value for value in values[row] if value not in known and texts[block].holds(value) > 0.5}
        if row not in placed and len(news) >= 2:
            taken[block].append(row)
            placed.add(row)
    return [[rows[row] for row in sorted(block_rows)] for block_rows in taken]


def _scores(values: list[str], texts: list[_Text]) -> list[float]:
    """Rare values weigh more. A row with an invented value needs one that only its block holds."""
    held = [[text.holds(value) for text in texts] for value in values]
    spreads = [sum(map(bool, each)) for each in held]
    if 0 in spreads and 1 not in spreads:
        return [0.0] * len(texts)
    return [
        sum(each[block] / spread for each, spread in zip(held, spreads, strict=True) if spread)
        for block in range(len(texts))
    ]
