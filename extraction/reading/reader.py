"""Reading blocks, record pages and unsplit text with a model."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from extraction.documents.document import Document
from extraction.grounding import Source
from extraction.model.caller import Caller
from extraction.model.protocol import ReadingFailed, TooLong
from extraction.reading.answers import Grounder, texts_of
from extraction.reading.cells import CellMaker
from extraction.reading.matching import match_rows
from extraction.reading.pieces import batches, halves, pieces, tokens_of
from extraction.reading.prompts import ROWS_KEY, Prompter
from extraction.reading.reading import Reading
from extraction.reading.relevance import likeliest_first
from extraction.reading.witness import Witness, labelled_cells
from harvest.fields import Field, columns, narrowed
from harvest.halting import Halted
from harvest.job import Job
from harvest.records import Cell

_MOST_ROWS_A_CALL = 25
_BARREN_BLOCKS_BEFORE_GIVING_UP = 3

# What a block gave: its records (nearly always one), or why it could not be read.
BlockResult = list[Reading] | ReadingFailed | Halted


class Reader:
    def __init__(self, job: Job, caller: Caller) -> None:
        self.caller, self._job = caller, job
        self._model = caller.model
        self._witness = Witness(job.columns, trusts_model=not self._model.is_embedded)
        self._prompter = lru_cache(maxsize=256)(self._new_prompter)

    async def read_blocks(self, blocks: Sequence[Document]) -> list[BlockResult]:
        """A result for each block."""
        surroundings = "\n".join(passage.text for block in blocks for passage in block.passages)
        work = [self._read_batch(batch, surroundings, insist=True) for batch in self._batches(blocks)]
        return [result for results in await asyncio.gather(*work) for result in results]

    async def share_of_records(self, blocks: Sequence[Document]) -> float:
        """Of the first few blocks, the share that holds any of the job's fields."""
        sample = self._batches(blocks[:_MOST_ROWS_A_CALL])[0]
        results = await self._read_batch(
            sample, "\n".join(p.text for b in blocks for p in b.passages), insist=False
        )
        errors = [result for result in results if isinstance(result, Exception)]
        if errors and not any(isinstance(result, list) and result for result in results):
            raise errors[0]
        return sum(map(bool, results)) / len(results)

    async def read_record(
        self,
        document: Document,
        wanted: frozenset[str] | None = None,
        name: str = "",
        purpose: str = "record",
        surroundings: str = "",
    ) -> Reading:
        """Piece by piece, asking each only for the `wanted` columns that are still missing."""
        wanted = wanted or frozenset(column.path for column in self._job.columns)
        reading: Reading | None = None
        waiting = self._pieces(document, wanted, purpose)
        while waiting and (missing := wanted.difference(reading.cells if reading else ())):
            piece, prompter = waiting.pop(0), self._prompter(missing)
            try:
                answer = await self.caller.ask(prompter.record(piece, purpose, name))
            except TooLong:
                if not halves(piece):
                    raise
                waiting[:0] = halves(piece)
                continue
            found = self._examined(prompter.fields, answer, self._maker(piece, surroundings))
            if reading is None:
                reading = found
            else:
                reading.add_missing(found)
        return reading or Reading()

    async def read_unsplit(self, document: Document) -> list[Reading]:
        """The records of a text with no repeated structure."""
        readings: list[Reading] = []
        for piece in pieces(document, self._model.piece_tokens // 2):
            readings += await self._read_piece(piece)
        # Pieces overlap, so a record at a cut may have been read twice.
        return list(
            {tuple(cell.evidence for cell in each.cells.values()): each for each in readings}.values()
        )

    def labelled_cells(self, document: Document, wanted: Collection[str]) -> dict[str, Cell]:
        """The dates and numbers that a document labels with a column's name, once. No model is asked."""
        maker = self._maker(document, "")
        typed = (
            c
            for c in self._job.columns
            if c.path in wanted and c.kind in ("date", "datetime", "integer", "number")
        )
        return {c.path: found[0][0] for c in typed if len(found := labelled_cells(c, maker)) == 1}

    def _pieces(self, document: Document, wanted: frozenset[str], purpose: str) -> list[Document]:
        """A record's own page goes whole if it fits, since any part of it may overrule another."""
        limit = self._model.piece_tokens
        if purpose != "gap" and tokens_of(document.passages) <= limit:
            return [document] if document.passages else []
        return list(likeliest_first(document, [c for c in self._job.columns if c.path in wanted], limit))

    def _batches(self, blocks: Sequence[Document]) -> list[list[Document]]:
        most = 2 if self._model.is_embedded else _MOST_ROWS_A_CALL
        return list(batches(blocks, self._model.piece_tokens, most))

    async def _read_batch(
        self, blocks: Sequence[Document], surroundings: str, insist: bool
    ) -> list[BlockResult]:
        """Without `insist`, a model that gives no row at all is believed."""
        results: dict[int, BlockResult] = {}
        is_alone = self._model.is_embedded or tokens_of(blocks[0].passages) > self._model.piece_tokens
        try:
            if not is_alone:
                await self._ask_until_no_more(dict(enumerate(blocks)), surroundings, results)
            if is_alone or insist or results:
                await self._ask_one_by_one(blocks, surroundings, results)
        except (ReadingFailed, Halted) as error:
            return [results.get(index, error) for index in range(len(blocks))]
        return [results.get(index, []) for index in range(len(blocks))]

    async def _ask_until_no_more(
        self, waiting: dict[int, Document], surroundings: str, results: dict[int, BlockResult]
    ) -> None:
        """The number of blocks is known, so the rows that the model skips are asked for again."""
        prompter = self._prompter(None)
        while waiting:
            try:
                answer = await self.caller.ask(prompter.rows(list(waiting.values()), is_split=True))
            except TooLong:
                items = list(waiting.items())
                for half in (items[: len(items) // 2], items[len(items) // 2 :]) if len(items) > 1 else ():
                    await self._ask_until_no_more(dict(half), surroundings, results)
                if len(items) == 1:
                    await self._ask_alone(*items[0], surroundings, results)
                return
            matched = match_rows(_rows(answer), list(waiting.values()))
            for (index, block), rows in zip(waiting.items(), matched, strict=True):
                maker = self._maker(block, surroundings)
                if readings := self._readings(prompter.fields, rows, maker, is_alone=len(rows) == 1):
                    results[index] = readings
            if results.keys().isdisjoint(waiting):
                return
            waiting = {index: block for index, block in waiting.items() if index not in results}

    async def _ask_one_by_one(
        self, blocks: Sequence[Document], surroundings: str, results: dict[int, BlockResult]
    ) -> None:
        barren = 0
        for index, block in enumerate(blocks):
            if index not in results and barren < _BARREN_BLOCKS_BEFORE_GIVING_UP:
                await self._ask_alone(index, block, surroundings, results)
                barren = 0 if results[index] else barren + 1

    async def _ask_alone(
        self, index: int, block: Document, surroundings: str, results: dict[int, BlockResult]
    ) -> None:
        try:
            reading = await self.read_record(block, purpose="list", surroundings=surroundings)
            results[index] = [reading] if reading.cells else []
        except ReadingFailed as error:
            results[index] = error

    async def _read_piece(self, piece: Document) -> list[Reading]:
        prompter = self._prompter(None)
        readings: list[Reading] = []
        while piece.passages:
            try:
                answer = await self.caller.ask(prompter.rows([piece], is_split=False))
            except TooLong:
                if not halves(piece):
                    raise
                return readings + [each for half in halves(piece) for each in await self._read_piece(half)]
            found = self._readings(prompter.fields, _rows(answer), self._maker(piece, ""), is_alone=False)
            if not found:
                break
            readings += found
            # Nothing says how many rows there are, so the text after the last one is offered again.
            last = max(span.last for each in found for spans in each.spans.values() for span in spans)
            piece = replace(piece, passages=piece.passages[last + 1 :])
        return readings

    def _readings(
        self, fields: Sequence[Field], rows: list[Any], maker: CellMaker, is_alone: bool
    ) -> list[Reading]:
        if is_alone:
            readings = [self._examined(fields, row, maker) for row in rows]
        else:
            readings = [Grounder(maker, _anchor(row, maker.source)).read(fields, row) for row in rows]
            for reading in readings:
                self._witness.examine_among_others(reading, list(columns(fields)), maker)
        return [reading for reading in readings if reading.cells]

    def _examined(self, fields: Sequence[Field], answer: Any, maker: CellMaker) -> Reading:
        reading = Grounder(maker).read(fields, answer)
        self._witness.examine(reading, list(columns(fields)), maker)
        return reading

    def _maker(self, document: Document, surroundings: str) -> CellMaker:
        return CellMaker(Source(document), self._job.date_order, surroundings)

    def _new_prompter(self, wanted: frozenset[str] | None) -> Prompter:
        fields = self._job.fields if wanted is None else narrowed(self._job.fields, wanted)
        return Prompter(self._job.about, fields, is_terse=self._model.is_embedded)


def _rows(answer: dict[str, Any]) -> list[Any]:
    rows = answer.get(ROWS_KEY)
    return rows if isinstance(rows, list) else []


def _anchor(row: Any, source: Source) -> int | None:
    """The passage of the row's rarest value; its other values are looked for nearby."""
    found = [spans for text in texts_of(row) if (spans := source.find(text))]
    return min(found, key=len)[0].first if found else None
