"""crawlee's `PydanticAiCrawler`, over its default HTTP client, with storage in memory and no slow start.

It is given the product URLs, so it walks no listing, and the element that holds the content.

- `model`: `PydanticAiDirectExtractor`.
- `learned`: `PydanticAiSelectorExtractor`, with the direct one to fall back on. All fields but the rare one
  are required, which is what makes it learn again when its selectors stop matching.
"""

import asyncio
from typing import Any

from crawlee import ConcurrencySettings, crawlers  # type: ignore[import-not-found]
from crawlee.storage_clients import MemoryStorageClient  # type: ignore[import-not-found]
from pydantic_ai.models.openai import OpenAIChatModel  # type: ignore[import-not-found]

from benchmarks.field.drivers import task


async def main() -> None:
    asked, model = task.Task.receive(), OpenAIChatModel(task.MODEL)
    extractor = crawlers.PydanticAiDirectExtractor(model)
    if asked.mode == "learned":
        extractor = crawlers.PydanticAiSelectorExtractor(model, fallback=extractor, persistence=False)
    crawler = crawlers.PydanticAiCrawler(
        extractor=extractor,
        storage_client=MemoryStorageClient(),
        concurrency_settings=ConcurrencySettings(
            min_concurrency=task.CONCURRENCY,
            desired_concurrency=task.CONCURRENCY,
            max_concurrency=task.CONCURRENCY,
        ),
    )
    rows: list[dict[str, Any]] = []

    async def read(context: Any) -> None:
        product = await context.extract(task.Product, scope=task.CONTENT)
        rows.append(product.model_dump() | {"_url": context.request.url})

    async def note_failure(context: Any, error: Exception) -> None:
        rows.append({"_url": context.request.url, "_warning": repr(error)})

    crawler.router.default_handler(read)
    crawler.failed_request_handler(note_failure)
    await crawler.run(asked.urls)
    task.hand_back(rows)


if __name__ == "__main__":
    asyncio.run(main())
