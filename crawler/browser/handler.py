"""The download handler for `about:blank`, which opens a tab."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response


class TabHandler:
    """Scrapy imports even a lazy handler at start-up, so the one that needs Playwright stands behind this."""

    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        from crawler.browser.chromium import Chromium

        self._chromium = Chromium(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def download_request(self, request: Request) -> Response:
        return await self._chromium.download_request(request)

    async def close(self) -> None:
        await self._chromium.close()
