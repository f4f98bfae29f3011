"""A linked page or file as a document, fetched and parsed once however many records link to it."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Collection
from functools import cached_property

from extraction.documents.content import content_of
from extraction.documents.document import Link
from extraction.documents.files import File, FileReader, Unreadable
from extraction.documents.page import Page
from extraction.gaps.error_pages import complaint_of
from extraction.gaps.leads import Lead
from harvest.halting import Brake
from harvest.urls import without_fragment
from pipelines.fetching import Fetch, Fetcher, FetchFailed, page_of

_PASSAGES_KEPT = 50_000
_WEB_PAGES_KEPT = 100


class Sources:
    def __init__(self, fetcher: Fetcher, brake: Brake) -> None:
        self.furniture: dict[int, Collection[int]] = {}  # by start entry
        # Set by the spider: the page as a browser shows it, if it needs one.
        self.drawn: Callable[[Page, int], Awaitable[Page]] | None = None
        self._fetcher, self._brake = fetcher, brake
        self._files: OrderedDict[str, asyncio.Task[File]] = OrderedDict()
        self._web_pages: OrderedDict[tuple[str, int, bool], File] = OrderedDict()
        self._under_way: dict[str, asyncio.Event] = {}
        self._failures: dict[str, FetchFailed] = {}

    @cached_property
    def _file_reader(self) -> FileReader:
        return FileReader()

    async def open(self, url: str, start: int) -> File:
        """Raises `FetchFailed`, also for a file that cannot be read, or `Halted`."""
        url = without_fragment(url)
        while twin := self._under_way.get(url):
            await twin.wait()
        if failure := self._failures.get(url):
            raise FetchFailed(url, failure.reason, failure.stop)
        if url in self._files:
            self._files.move_to_end(url)
            return await self._files[url]
        self._under_way[url] = asyncio.Event()
        try:
            return await self._open(url, start)
        except FetchFailed as error:
            self._failures[url] = FetchFailed(url, error.reason, error.stop)
            raise
        finally:
            self._under_way.pop(url).set()

    def links_on(self, url: str) -> list[Link]:
        """Of a web page that this run has fetched. No request is made."""
        stored = self._fetcher.stored(Fetch(url))
        page = page_of(stored) if stored and stored.is_current else None
        return list(content_of(page).links()) if page and page.kind == "html" else []

    async def parse(self, page: Page, url: str) -> File:
        if url not in self._files:
            self._forget_oldest()
            self._files[url] = asyncio.create_task(self._parse(page, url))
        return await self._files[url]

    def close(self) -> None:
        if "_file_reader" in vars(self):
            self._file_reader.close()

    async def _open(self, url: str, start: int) -> File:
        key = (url, start, start in self.furniture)
        if key not in self._web_pages:
            page = await self._fetcher.fetch(Fetch(url, may_leave_site=True))
            if page.kind == "file":
                return await self.parse(page, url)
            if self.drawn:
                page = await self.drawn(page, start)
            self._web_pages[key] = self._web_page(page, url, start)
        self._web_pages.move_to_end(key)
        if len(self._web_pages) > _WEB_PAGES_KEPT:
            self._web_pages.popitem(last=False)
        return self._web_pages[key]

    def _web_page(self, page: Page, url: str, start: int) -> File:
        document = content_of(page, self.furniture.get(start, ()))
        if Lead(url, "").has_a_files_address and (complaint := complaint_of(document)):
            raise FetchFailed(url, complaint)
        return File(kind="html", document=document, rows=(), problems=(), name="")

    async def _parse(self, page: Page, url: str) -> File:
        try:
            async with self._brake.interruptible():
                return await self._file_reader.read(page)
        except Unreadable as error:
            raise FetchFailed(url, str(error)) from error

    def _forget_oldest(self) -> None:
        ended = [(url, task) for url, task in self._files.items() if task.done() and not task.cancelled()]
        parsed = [(url, task) for url, task in ended if not task.exception()]
        held = sum(len(task.result().document.passages) for _, task in parsed)
        for url, task in parsed[:-1]:
            if held > _PASSAGES_KEPT:
                held -= len(task.result().document.passages)
                del self._files[url]
