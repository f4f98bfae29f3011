"""The browser, started only when a page needs it.

Chromium has no network of its own. Each request that it makes is relayed through Scrapy's downloader, so
scope, robots.txt, proxies, credentials, certificate checks and delays are those of the rest of the run.
"""

from crawler.browser.browsers import Browsers

__all__ = ["Browsers"]
