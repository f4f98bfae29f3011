"""Reading a list's blocks, many to a call. Their number is known, so a skipped row is asked for again."""

import asyncio
from collections.abc import Sequence

from extraction.documents.document import Block, Document
from extraction.model.protocol import ReadingFailed, TooLong
from extraction.reading.matching import match_rows
from extraction.reading.merging import joined
from extraction.reading.pieces import batches, tokens_of
from extraction.reading.prompts import rows_of
from extraction.reading.reader import Reader
from extraction.reading.reading import Reading
from harvest.halting import Halted

_MOST_ROWS_A_CALL = 25
_BARREN_BLOCKS_BEFORE_GIVING_UP = 3

# What a block gave: its records (nearly always one), or why it could not be read.
BlockResult = list[Reading] | ReadingFailed | Halted


def batch_size(reader: Reader) -> int:
    """The embedded model takes blocks one by one, so its batch is only a sample's size."""
    return 3 if reader.model.is_embedded else _MOST_ROWS_A_CALL


def first_batch(reader: Reader, blocks: Sequence[Document]) -> Sequence[Document]:
    return next(batches(blocks, reader.model.piece_tokens, batch_size(reader)))


def surroundings_of(blocks: Sequence[Document]) -> str:
    return "\n".join(passage.text for block in blocks for passage in block.passages)


async def read_blocks(
    reader: Reader, blocks: Sequence[Document], wanted: frozenset[str], surroundings: str
) -> list[BlockResult]:
    groups = batches(blocks, reader.model.piece_tokens, batch_size(reader))
    work = [_Batch(reader, group, wanted, surroundings).read(insist=True) for group in groups]
    return [result for results in await asyncio.gather(*work) for result in results]


async def share_of_records(reader: Reader, blocks: Sequence[Document]) -> float:
    """Of the first few blocks, the share that holds any of the job's fields."""
    batch = _Batch(reader, first_batch(reader, blocks), reader.all_columns, surroundings_of(blocks))
    results = await batch.read(insist=False)
    errors = [result for result in results if isinstance(result, Exception)]
    if errors and not any(isinstance(result, list) and result for result in results):
        raise errors[0]
    return sum(map(bool, results)) / len(results)


class _Batch:
    def __init__(
        self, reader: Reader, blocks: Sequence[Document], wanted: frozenset[str], surroundings: str
    ) -> None:
        self._reader, self._blocks, self._wanted, self._surroundings = reader, blocks, wanted, surroundings
        self._first_column = reader.job.columns[0].path
        self._results: dict[int, BlockResult] = {}

    async def read(self, insist: bool) -> list[BlockResult]:
        """Without `insist`, a model that gives no row at all is believed."""
        model, indices = self._reader.model, range(len(self._blocks))
        is_too_long = tokens_of(self._blocks[0].passages) > model.piece_tokens
        one_by_one = (
            model.is_embedded
            or is_too_long
            or (len(indices) == 1 and self._wanted != self._reader.all_columns)
        )
        try:
            if not one_by_one:
                await self._ask_until_no_more(list(indices))
            if one_by_one or insist or self._results:
                await self._ask_one_by_one()
        except (ReadingFailed, Halted) as error:
            return [self._results.get(index, error) for index in indices]
        return [self._results.get(index, []) for index in indices]

    async def _ask_until_no_more(self, waiting: list[int]) -> None:
        # The first column is always asked for, since a row is matched to its block by its values.
        prompter = self._reader.prompter(self._wanted | {self._first_column})
        while waiting:
            blocks = [self._blocks[index] for index in waiting]
            try:
                answer = await self._reader.caller.ask(prompter.rows(blocks, is_split=True))
            except TooLong:
                await self._ask_in_halves(waiting)
                return
            for index, block, rows in zip(waiting, blocks, match_rows(rows_of(answer), blocks), strict=True):
                readings = self._reader.grounded(
                    prompter.fields, rows, block, self._surroundings, len(rows) == 1
                )
                if filled := [reading for reading in readings if reading.cells]:
                    self._results[index] = joined(filled, self._first_column)
            if self._results.keys().isdisjoint(waiting):
                return
            waiting = [index for index in waiting if index not in self._results]

    async def _ask_in_halves(self, waiting: list[int]) -> None:
        if len(waiting) == 1:
            await self._ask_alone(waiting[0])
        else:
            await self._ask_until_no_more(waiting[: len(waiting) // 2])
            await self._ask_until_no_more(waiting[len(waiting) // 2 :])

    async def _ask_one_by_one(self) -> None:
        barren = 0
        for index in range(len(self._blocks)):
            if index not in self._results and barren < _BARREN_BLOCKS_BEFORE_GIVING_UP:
                await self._ask_alone(index)
                barren = 0 if self._results[index] else barren + 1

    async def _ask_alone(self, index: int) -> None:
        block, wanted = self._blocks[index], self._wanted
        if self._reader.model.is_embedded and _is_only_its_link(block):
            wanted &= {self._first_column}  # a small model would fill the other fields from the name
        try:
            reading = await self._reader.read_record(
                block, wanted, purpose="list", surroundings=self._surroundings
            )
            self._results[index] = [reading] if reading.cells else []
        except ReadingFailed as error:
            self._results[index] = error


def _is_only_its_link(block: Document) -> bool:
    worded = [
        passage for passage in block.passages if passage.text and passage.role not in ("context", "image")
    ]
    is_linked = isinstance(block, Block) and block.own_url is not None
    return is_linked and len(worded) == 1 and any(link.text == worded[0].text for link in worded[0].links)
