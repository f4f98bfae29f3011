"""What the item pipelines have in common."""

from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from pipelines.items import RecordItem
from pipelines.run import Run


def run_of(crawler: Crawler) -> Run:
    """Components that serve a harvest switch themselves off under any other spider."""
    run = getattr(crawler.spider, "run", None)
    if not isinstance(run, Run):
        raise NotConfigured
    return run


class Pipeline:
    def __init__(self, run: Run) -> None:
        self.run = run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(run_of(crawler))


class RecordPipeline(Pipeline):
    async def process_item(self, item: Any) -> Any:
        if isinstance(item, RecordItem):
            await self.process_record(item)
        return item

    async def process_record(self, item: RecordItem) -> None:
        raise NotImplementedError
