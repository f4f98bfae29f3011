"""The browser, started only when a list needs it."""

from scrapy.crawler import Crawler

from crawler.walking.host import Host
from crawler.walking.lists import ListChooser
from crawler.walking.trail import Trail
from crawler.walking.walk import Browsing
from harvest.job import Start
from harvest.stops import Stop
from pipelines.run import Run


class Browsers:
    def __init__(self, crawler: Crawler, run: Run) -> None:
        self._run = run

    def for_start(self, start: Start, host: Host) -> Browsing:
        return self

    async def walk(self, url: str, trail: Trail, chooser: ListChooser, is_needed: bool = True) -> Stop | None:
        return Stop.BROWSER_NEEDED if is_needed else None
