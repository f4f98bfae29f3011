"""The run's side of the live view."""

from typing import Self

from scrapy.crawler import Crawler

from pipelines.base import run_of
from pipelines.run import Run


class Live:
    def __init__(self, run: Run) -> None:
        self._run = run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(run_of(crawler))
