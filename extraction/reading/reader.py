"""Reading one record from a document, or all the records of a text with no repeated structure."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from extraction.documents.document import Document
from extraction.grounding import Source
from extraction.model.caller import Caller
from extraction.model.protocol import TooLong
from extraction.reading.answers import Grounder, texts_of
from extraction.reading.cells import CellMaker
from extraction.reading.pieces import halves, pieces, tokens_of
from extraction.reading.prompts import Prompter, rows_of
from extraction.reading.reading import Reading
from extraction.reading.relevance import likeliest_first
from extraction.reading.unsplit import read_pieces, sparing_the_rest
from extraction.reading.witness import Witness
from harvest.fields import Field, columns, narrowed
from harvest.job import Job


class Reader:
    def __init__(self, job: Job, caller: Caller) -> None:
        self.caller, self.job, self.model = caller, job, caller.model
        self.all_columns = frozenset(column.path for column in job.columns)
        self.prompter = lru_cache(maxsize=256)(self._new_prompter)
        self._witness = Witness(job.columns, trusts_model=not self.model.is_embedded)

    async def read_record(
        self,
        document: Document,
        wanted: frozenset[str] | None = None,
        name: str = "",
        purpose: str = "record",
        surroundings: str = "",
    ) -> Reading:
        """Piece by piece, asking each only for the `wanted` columns that are still missing."""
        wanted = self.all_columns if wanted is None else wanted
        reading = Reading()
        waiting = self._pieces(document, wanted, purpose)
        lists = {each.path for each in self.job.columns if each.item and not each.infer and purpose != "gap"}
        while waiting and (missing := wanted - (reading.cells.keys() - lists)):
            piece, prompter = waiting.pop(0), self.prompter(missing)
            try:
                answer = await self.caller.ask(prompter.record(piece, purpose, name))
            except TooLong:
                if not halves(piece):
                    raise
                waiting[:0] = halves(piece)
                continue
            for found in self.grounded(prompter.fields, [answer], piece, surroundings):
                reading.extend_lists(found)
                reading.add_missing(found)
        return reading

    async def read_unsplit(
        self, document: Document, report: Callable[[str], None] | None = None
    ) -> list[Reading]:
        """With `report`, a line that cannot be read is told to it, and fails nothing else."""
        read_rows = sparing_the_rest(self._read_rows, report) if report else self._read_rows
        return await read_pieces(list(pieces(document, self.model.piece_tokens // 2)), read_rows)

    def grounded(
        self,
        fields: Sequence[Field],
        rows: list[Any],
        document: Document,
        surroundings: str,
        is_alone: bool = True,
    ) -> list[Reading]:
        """A reading for each of the model's rows. `is_alone` says that the document holds one record."""
        maker = CellMaker(Source(document), self.job.date_order, surroundings)
        examine = self._witness.examine if is_alone else self._witness.examine_among_others
        anchors = [None] * len(rows) if is_alone else _anchors(rows, maker.source)
        readings = [Grounder(maker, near).read(fields, row) for row, near in zip(rows, anchors, strict=True)]
        for reading in readings:
            examine(reading, list(columns(fields)), maker)
        return readings

    def _pieces(self, document: Document, wanted: frozenset[str], purpose: str) -> list[Document]:
        """A record's own page goes whole if it fits, since any part of it may overrule another."""
        limit = self.model.piece_tokens
        if purpose != "gap" and tokens_of(document.passages) <= limit:
            return [document] if document.passages else []
        return list(
            likeliest_first(document, [each for each in self.job.columns if each.path in wanted], limit)
        )

    async def _read_rows(self, piece: Document) -> list[Reading]:
        prompter = self.prompter(self.all_columns)
        answer = await self.caller.ask(prompter.rows([piece], is_split=False))
        return self.grounded(prompter.fields, rows_of(answer), piece, "", is_alone=False)

    def _new_prompter(self, wanted: frozenset[str]) -> Prompter:
        return Prompter(self.job.about, narrowed(self.job.fields, wanted), is_terse=self.model.is_embedded)


def _anchors(rows: Sequence[Any], source: Source) -> list[int | None]:
    """For each row, the passage where its values stand closest together. Like rows take turns."""
    anchors: list[int | None] = []
    taken: Counter[tuple[str, int]] = Counter()
    for row in rows:
        found = [[span.first for span in spans] for text in texts_of(row) if (spans := source.find(text))]
        ranks = [
            (taken[str(row), at], sum(min(abs(place - at) for place in places) for places in found), at)
            for at in min(found, key=len, default=[])
        ]
        closest = min((spread for _, spread, _ in ranks), default=0)
        best = min((rank for rank in ranks if rank[1] <= closest), default=None)
        anchors.append(best[2] if best else None)
        if best:
            taken[str(row), best[2]] += 1
    return anchors
