"""Runs the walks side by side, and lets items into the pipelines within bounds."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable

from harvest.errors import LedgerError
from pipelines.items import Item, ListingPageItem, RecordItem
from pipelines.list_state import ListState
from pipelines.revision import apply_corrections, start_over
from pipelines.run import Run
from pipelines.turns import Turn

logger = logging.getLogger(__name__)

_LISTING_PAGES_IN_FLIGHT = 8
_RECORDS_IN_A_WAVE = 8


def report_fault(run: Run, url: str, error: BaseException) -> None:
    """An error that nothing expected must still end in the verdict."""
    if isinstance(error, LedgerError):
        run.brake.pull("error", str(error), grace=0)
    else:
        run.fail(url, f"a fault in Ochibo ({type(error).__name__}: {error}); the log has the details")


class Lane:
    """The items of one start entry. Its records wait in the ledger, and leave it in listing order."""

    def __init__(self, run: Run, start: int, outbox: "asyncio.Queue[Item | None]", most_records: int) -> None:
        self.start, self.reader = start, run.site_reader(start)
        self._run, self._outbox, self._url = run, outbox, run.job.start[start].url
        self._pages: asyncio.Queue[ListingPageItem | None] = asyncio.Queue()
        self._page_slots = asyncio.Semaphore(max(_LISTING_PAGES_IN_FLIGHT, most_records // 4))
        self._record_slots = asyncio.Semaphore(most_records)
        self._records: set[asyncio.Future[None]] = set()
        self._last_turns: dict[type[Item], Turn] = {}

    async def send(self, page: ListingPageItem) -> None:
        await self._page_slots.acquire()
        page.done.add_done_callback(lambda _: self._page_slots.release())
        self._post(page)
        self._pages.put_nowait(page)

    async def drive(self, walk: Callable[["Lane"], Awaitable[None]]) -> None:
        await self._guard(self._harvest(walk))

    async def _harvest(self, walk: Callable[["Lane"], Awaitable[None]]) -> None:
        """A retired rule means another pass, which takes pages and model readings from the ledger."""
        run = self._run
        while True:
            run.list_states[self.start] = ListState(run.job, self.reader)
            await asyncio.gather(self._guard(self._walk(walk)), self._send_records())
            if not (await self.reader.finish_pass() and start_over(run, self.start, self.reader)):
                break
        apply_corrections(run, self.start, self.reader)
        run.rules[self.start] = self.reader.keep_rules()
        await self._send_records_with_gaps()

    async def _walk(self, walk: Callable[["Lane"], Awaitable[None]]) -> None:
        try:
            await walk(self)
        finally:
            self._pages.put_nowait(None)

    async def _send_records(self) -> None:
        while page := await self._pages.get():
            await asyncio.shield(page.done)
            for entry in self._run.ledger.entries.of_page(page.start, page.number):
                await self._send_record(RecordItem(entry))
        await self._all_records_left()

    async def _send_records_with_gaps(self) -> None:
        state = self._run.list_states[self.start]
        waiting = sorted(state.with_gaps)
        size = max(_RECORDS_IN_A_WAVE, self._run.model.concurrency)
        for first in range(0, len(waiting), size):
            for position in waiting[first : first + size]:
                await self._send_record(RecordItem(self._run.ledger.entries.at(position), is_for_gaps=True))
            await self._all_records_left()
            state.experience.end_wave()

    async def _send_record(self, item: RecordItem) -> None:
        await self._record_slots.acquire()
        self._records.add(item.done)
        item.done.add_done_callback(self._record_left)
        self._post(item)

    def _record_left(self, done: "asyncio.Future[None]") -> None:
        self._records.discard(done)
        self._record_slots.release()

    async def _all_records_left(self) -> None:
        if self._records:
            await asyncio.wait(self._records)

    def _post(self, item: Item) -> None:
        item.list_state = self._run.list_states[self.start]
        previous = self._last_turns.get(type(item)) if self._run.job.reuse else None
        item.turn = self._last_turns[type(item)] = Turn(previous)
        item.done.add_done_callback(item.turn.pass_on)
        self._outbox.put_nowait(item)

    async def _guard(self, work: Awaitable[None]) -> None:
        try:
            await work
        except Exception as error:
            logger.exception("The harvest of %s broke", self._url)
            report_fault(self._run, self._url, error)


async def dispatch(
    run: Run, walk: Callable[[Lane], Awaitable[None]], most_records: int
) -> AsyncIterator[Item]:
    """The items of every lane, until all of them have left the pipelines."""
    outbox: asyncio.Queue[Item | None] = asyncio.Queue()
    starts = range(len(run.job.start))
    lanes = asyncio.gather(*(Lane(run, start, outbox, most_records).drive(walk) for start in starts))
    lanes.add_done_callback(lambda _: outbox.put_nowait(None))
    try:
        while item := await outbox.get():
            yield item
        await lanes
    finally:
        lanes.cancel()
