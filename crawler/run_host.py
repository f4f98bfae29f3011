"""Connects one start entry's walk to the run's fetcher, reader and pipelines."""

import asyncio
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from crawler.dispatch import Lane
from crawler.paging import Step
from extraction.documents.content import content_of, furniture_mark
from extraction.documents.document import Block
from extraction.documents.files import File
from extraction.documents.page import Page
from pipelines.fetching import Fetch, FetchFailed
from pipelines.items import Layout, ListingPageItem
from pipelines.run import Run


class RunHost:
    def __init__(self, run: Run, lane: Lane) -> None:
        self._run, self._start, self._lane = run, lane.start, lane
        self._numbers = count()
        self._may_replay: bool | None = None
        self.covers, self.fail, self.warn = run.scope.covers, run.fail, run.warn

    async def fetch(self, step: Step, referer: str = "") -> Page:
        """A resumed walk takes its pages from the ledger only if the live first page shows no change."""
        if step.url == self._run.job.start[self._start].url and step.url.startswith("file:"):
            return _local_page(step.url)
        fetcher = self._run.fetcher
        is_fresh = step.method != "GET" or self._may_replay is not True
        fetch = Fetch(step.url, step.method, step.body, step.content_type, referer, fresh=is_fresh)
        if self._may_replay is not None:
            return await fetcher.fetch(fetch)
        stored = fetcher.stored(fetch)
        page = await fetcher.fetch(fetch)
        self._may_replay = stored is None or not stored.is_current or stored.body == page.body
        return page

    async def parse_file(self, page: Page) -> File:
        return await self._run.sources.parse(page, page.url)

    async def share_of_records(self, blocks: Sequence[Block]) -> float:
        return await self._lane.reader.share_of_records(blocks)

    async def is_record_page(self, url: str) -> bool:
        try:
            source = await self._run.sources.open(url, self._start)
        except FetchFailed:
            return False
        return await self._lane.reader.is_a_record(source.document)

    async def deliver(self, page: Page, layout: Layout, blocks: Sequence[Block], keys: Sequence[str]) -> int:
        if blocks[0].own_url == page.url:  # it may have come from a form or the browser
            self._run.fetcher.keep(Fetch(page.url), page)
        elif self._start not in self._run.sources.furniture and page.kind == "html":
            self._note_furniture(page, blocks)
        item = ListingPageItem(self._start, next(self._numbers), page.url, layout, blocks, keys)
        await self._lane.send(item)
        if layout != "unsplit":
            return len(blocks)
        await asyncio.shield(item.done)
        self._run.brake.check()
        return item.records_found

    def _note_furniture(self, page: Page, blocks: Sequence[Block]) -> None:
        """What stands round the list on its page stands round each record on its own page too."""
        if any(block.own_url for block in blocks):
            listed = {passage.where for block in blocks for passage in block.passages}
            around = (passage for passage in content_of(page).passages if passage.where not in listed)
            self._run.sources.furniture[self._start] = set(filter(None, map(furniture_mark, around)))


def _local_page(url: str) -> Page:
    """Only the job can name a local file: the downloader has no handler for them."""
    try:
        return Page(url, Path(url2pathname(urlsplit(url).path)).read_bytes())
    except OSError as error:
        raise FetchFailed(url, str(error.strerror)) from error
