"""Runs the walks side by side, and lets items into the pipelines within bounds."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence

from harvest.errors import LedgerError
from pipelines.items import Item, ListingPageItem, RecordItem
from pipelines.list_state import ListState
from pipelines.run import Run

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

    def __init__(self, run: Run, outbox: "asyncio.Queue[Item | None]", most_records: int) -> None:
        self._run, self._outbox = run, outbox
        self._pages: asyncio.Queue[ListingPageItem | None] = asyncio.Queue()
        self._page_slots = asyncio.Semaphore(_LISTING_PAGES_IN_FLIGHT)
        self._record_slots = asyncio.Semaphore(most_records)
        self._records: set[asyncio.Future[None]] = set()
        self._state = ListState(run.job)

    async def send(self, page: ListingPageItem) -> None:
        await self._page_slots.acquire()
        page.done.add_done_callback(lambda _: self._page_slots.release())
        self._post(page)
        self._pages.put_nowait(page)

    async def drive(self, walk: Callable[[], Awaitable[None]], url: str) -> None:
        await asyncio.gather(self._guard(self._walk(walk), url), self._guard(self._send_records(), url))

    async def _walk(self, walk: Callable[[], Awaitable[None]]) -> None:
        try:
            await walk()
        finally:
            self._pages.put_nowait(None)

    async def _send_records(self) -> None:
        entries = self._run.ledger.entries
        while page := await self._pages.get():
            await asyncio.shield(page.done)
            for entry in entries.of_page(page.start, page.number):
                await self._send_record(RecordItem(entry))
        await self._all_records_left()
        waiting = sorted(self._state.with_gaps)
        for first in range(0, len(waiting), _RECORDS_IN_A_WAVE):
            for position in waiting[first : first + _RECORDS_IN_A_WAVE]:
                await self._send_record(RecordItem(entries.at(position), is_for_gaps=True))
            await self._all_records_left()
            self._state.experience.end_wave()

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
        item.list_state = self._state
        self._outbox.put_nowait(item)

    async def _guard(self, work: Awaitable[None], url: str) -> None:
        try:
            await work
        except Exception as error:
            logger.exception("The walk of %s broke", url)
            report_fault(self._run, url, error)


async def dispatch(
    run: Run, drivers: Sequence[Callable[[Lane], Awaitable[None]]], most_records: int
) -> AsyncIterator[Item]:
    """The items of every lane, until all of them have left the pipelines."""
    outbox: asyncio.Queue[Item | None] = asyncio.Queue()
    lanes = asyncio.gather(*(drive(Lane(run, outbox, most_records)) for drive in drivers))
    lanes.add_done_callback(lambda _: outbox.put_nowait(None))
    try:
        while item := await outbox.get():
            yield item
        await lanes
    finally:
        lanes.cancel()
