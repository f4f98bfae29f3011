"""crawl4ai, over plain HTTP, with its cache and its delay between requests off.

It is given the product URLs, so it walks no listing, and the element that holds the content.

- `model`: `LLMExtractionStrategy` on the Markdown of that element.
- `learned`: `generate_schema` on the first product, in XPath, which can select by label and runs on lxml.
  Pages are fetched with `prefetch`, which skips the Markdown that a schema does not need.
"""

import asyncio
import json
import os
from typing import Any

import crawl4ai  # type: ignore[import-not-found]
import lxml.html
from crawl4ai.async_crawler_strategy import AsyncHTTPCrawlerStrategy  # type: ignore[import-not-found]

from benchmarks.field.drivers import task

_LLM = crawl4ai.LLMConfig(
    provider=f"openai/{task.MODEL}",
    api_token=os.environ["OPENAI_API_KEY"],
    base_url=os.environ["OPENAI_BASE_URL"],
)


def _config(**options: Any) -> Any:
    return crawl4ai.CrawlerRunConfig(cache_mode=crawl4ai.CacheMode.DISABLED, verbose=False, **options)


async def _fetch(crawler: Any, urls: list[str], **options: Any) -> Any:
    dispatcher = crawl4ai.SemaphoreDispatcher(semaphore_count=task.CONCURRENCY)
    return await crawler.arun_many(urls, _config(**options), dispatcher)


def _row(page: Any, blocks: list[dict[str, Any]]) -> dict[str, Any]:
    block = blocks[0] if blocks else {}
    warning = page.error_message or (block.get("error") and block.get("content"))
    return block | {"_url": page.url, "_warning": warning}


async def read_each_page(crawler: Any, urls: list[str]) -> list[dict[str, Any]]:
    strategy = crawl4ai.LLMExtractionStrategy(
        llm_config=_LLM,
        schema=task.Product.model_json_schema(),
        instruction=task.INSTRUCTION,
        force_json_response=True,
    )
    pages = await _fetch(crawler, urls, extraction_strategy=strategy, target_elements=[task.CONTENT])
    return [_row(page, json.loads(page.extracted_content or "[]")) for page in pages]


async def learn_a_schema(crawler: Any, urls: list[str]) -> list[dict[str, Any]]:
    pages = await _fetch(crawler, urls, prefetch=True)
    sample = lxml.html.fromstring(pages[0].html).cssselect(task.CONTENT)[0]
    schema = await crawl4ai.JsonXPathExtractionStrategy.agenerate_schema(
        html=lxml.html.tostring(sample, encoding="unicode"),
        schema_type="XPATH",
        query=json.dumps(task.FIELDS),
        # Every field of the example must be on the sample page, or it pays for three more tries.
        target_json_example=json.dumps({name: task.FIELDS[name] for name in task.REQUIRED}),
        llm_config=_LLM,
    )
    strategy = crawl4ai.JsonXPathExtractionStrategy(schema)
    return [_row(page, strategy.extract(page.url, page.html) if page.success else []) for page in pages]


async def main() -> None:
    asked = task.Task.receive()
    read = {"model": read_each_page, "learned": learn_a_schema}[asked.mode]
    fetcher = AsyncHTTPCrawlerStrategy(max_connections=task.CONCURRENCY)
    async with crawl4ai.AsyncWebCrawler(fetcher, crawl4ai.BrowserConfig(verbose=False)) as crawler:
        task.hand_back(await read(crawler, asked.urls))


if __name__ == "__main__":
    asyncio.run(main())
