"""The speed limit: a Scrapy spider with no model.

It is given the first listing page. Its author knew every field of the first design, the rare one included,
and could not know of the redesign. It writes one JSON file.
"""

from collections.abc import AsyncIterator, Iterator
from typing import Any

import scrapy
from scrapy.http import Response


class Shop(scrapy.Spider):
    name = "by_hand"
    url: str

    async def start(self) -> AsyncIterator[scrapy.Request]:
        yield scrapy.Request(self.url, self.listing)

    def listing(self, response: Response) -> Iterator[scrapy.Request]:
        # The next page goes first, so that the queue of products never runs dry.
        yield from response.follow_all(response.css("a.next::attr(href)").getall(), self.listing, priority=1)
        yield from response.follow_all(response.css(".card a::attr(href)").getall(), self.product)

    def product(self, response: Response) -> Iterator[dict[str, Any]]:
        def fact(label: str) -> str | None:
            return response.xpath("//th[.=$label]/following-sibling::td/text()", label=label).get()

        yield {
            "title": response.css("h1::text").get(),
            "price": response.css("article .price::text").get(),
            "sku": fact("Item code"),
            "maker": fact("Brand"),
            "released": fact("Available since"),
            "recall": fact("Safety notice"),
            "_url": response.url,
        }
