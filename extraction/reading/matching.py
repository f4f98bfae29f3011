"""Which block each of the model's rows came from, judged by where its values stand."""

from collections.abc import Sequence
from typing import Any

from extraction.documents.document import Document
from extraction.grounding import Source, fold
from extraction.reading.answers import texts_of

_CLOSE_ENOUGH = 0.7


class _Text:
    def __init__(self, block: Document) -> None:
        own = [passage for passage in block.passages if passage.role != "context"]
        links = [link for passage in own for link in passage.links]
        self._wholes = {fold(passage.text) for passage in own} | {fold(link.text) for link in links}
        self._wholes |= {fold(link.url) for link in links}
        self.own = "".join(fold(passage.text) for passage in own)
        self._addresses = " ".join(fold(link.url) for link in links)
        self._source = Source(block)
        self._context = "".join(fold(passage.text) for passage in block.passages if passage.role == "context")

    def are_peers(self, values: set[str], others: set[str]) -> bool:
        def slots(of: set[str]) -> set[str]:
            return {each.slot for each in self._source.passages if any(v in fold(each.text) for v in of)}

        return bool(values) and slots(values) <= slots(others) and not self._wholes.isdisjoint(values)

    def holds(self, value: str) -> float:
        """A title that is a whole line counts for more than the same title quoted in a teaser."""
        if value in self._wholes:
            return 1.0
        # `Lot 1` is not in `Lot 12`.
        is_inside = value in self.own and (not value[-1].isdecimal() or self._source.has(value))
        return 0.6 if is_inside or value in self._addresses else 0.3 if value in self._context else 0.0


def match_rows(rows: Sequence[Any], blocks: Sequence[Document]) -> list[list[Any]]:
    """The rows of each block: one, or none if it was skipped, or several if it holds several records."""
    texts = [_Text(block) for block in blocks]
    values = [[fold(text) for text in texts_of(row) if fold(text)] for row in rows]
    scores = [_scores(row_values, texts) for row_values in values]
    pairs = [
        (-score, row, block)
        for row, row_scores in enumerate(scores)
        for block, score in enumerate(row_scores)
        if score
        and score >= _CLOSE_ENOUGH * max(row_scores)
        and _is_as_good(values[row], texts[block], texts[row_scores.index(max(row_scores))])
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
        held = sum(texts[block].holds(value) > 0.5 for value in values[row])
        # One value alone may be a title quoted in a teaser, unless it stands as the block's own does.
        is_a_peer = (
            isinstance(rows[row], dict) and len(rows[row]) == 1 and texts[block].are_peers(news, known)
        )
        if row not in placed and news and (held >= 2 or is_a_peer):
            taken[block].append(row)
            placed.add(row)
    # A row that fits a skipped namesake as well may be that one's, so both are asked for again.
    skipped = [block for block, block_rows in enumerate(taken) if not block_rows]
    for block, block_rows in enumerate(taken):
        fits = scores[block_rows[0]] if block_rows else None
        if fits and any(
            fits[other] == fits[block] and texts[other].own != texts[block].own for other in skipped
        ):
            block_rows.clear()
    return [[rows[row] for row in sorted(block_rows)] for block_rows in taken]


def _is_as_good(values: list[str], text: _Text, best: _Text) -> bool:
    """A row that was given twice must not settle on a block that is much like its own."""
    if sum(map(text.holds, values)) >= sum(map(best.holds, values)):
        return True
    return all(text.holds(value) or not best.holds(value) for value in values)


def _scores(values: list[str], texts: list[_Text]) -> list[float]:
    """Rare values weigh more. A row with an invented value needs one that only its block holds."""
    held = [[text.holds(value) for text in texts] for value in values]
    spreads = [sum(map(bool, each)) for each in held]
    is_mostly_invented = spreads[:1] == [0] and 2 * spreads.count(0) > len(spreads)
    if is_mostly_invented or (0 in spreads and 1 not in spreads):
        return [0.0] * len(texts)
    return [
        sum(each[block] / spread for each, spread in zip(held, spreads, strict=True) if spread)
        for block in range(len(texts))
    ]
