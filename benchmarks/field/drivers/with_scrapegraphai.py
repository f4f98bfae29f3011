"""scrapegraphai, a graph per page in a pool of threads that share one model client.

It is given the product URLs, so it walks no listing. Its own fetcher starts a browser for each page, so
pages are fetched for it over plain HTTP, and cut to the element that holds the content.

- `model`: `SmartScraperGraph` with `html_mode`, which skips a second conversion and the tokenizer.
- `learned`: `ScriptCreatorGraph` writes an lxml function from the first product, which then reads them all.
  `CodeGeneratorGraph` cannot run in this version: it needs an `original_html` that no node provides.
"""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import lxml.html
import requests
from langchain_openai import ChatOpenAI  # type: ignore[import-not-found]
from scrapegraphai import graphs, telemetry  # type: ignore[import-not-found]

from benchmarks.field.drivers import task

Reader = Callable[[str], dict[str, Any]]

_VOCABULARY = Path(sys.prefix, "data", "litellm", "litellm_core_utils", "tokenizers")
_thread = threading.local()


def _fetch(url: str) -> str:
    if not hasattr(_thread, "session"):
        _thread.session = requests.Session()
    response = _thread.session.get(url, timeout=60)
    response.raise_for_status()
    content = next(lxml.html.fromstring(response.text).iter(task.CONTENT))
    return lxml.html.tostring(content, encoding="unicode")


def model_reader(config: dict[str, Any]) -> Reader:
    options = config | {"html_mode": True}
    return lambda html: graphs.SmartScraperGraph(task.INSTRUCTION, html, options, task.Product).run()


def learned_reader(config: dict[str, Any], sample_url: str) -> Reader:
    request = f"{task.INSTRUCTION} Put the extraction in a function extract_data(html) that returns a dict."
    graph = graphs.ScriptCreatorGraph(request, _fetch(sample_url), config | {"library": "lxml"}, task.Product)
    graph.graph.nodes[-1].source = sample_url  # or the page that we fetched for it is in the prompt twice
    script: dict[str, Any] = {"__name__": "generated"}
    exec(graph.run(), script)  # written by the stand-in, in recipes.py
    reader: Reader = script["extract_data"]
    return reader


def main() -> None:
    telemetry.disable_telemetry()  # its environment variable has no effect in this version
    os.environ["TIKTOKEN_CACHE_DIR"] = str(_VOCABULARY)
    asked = task.Task.receive()
    config = {"llm": {"model_instance": ChatOpenAI(model=task.MODEL), "model_tokens": 128_000}}
    read = learned_reader(config, asked.urls[0]) if asked.mode == "learned" else model_reader(config)

    def row(url: str) -> dict[str, Any]:
        try:
            values = read(_fetch(url))
        except Exception as error:
            return {"_url": url, "_warning": repr(error)}
        return values | {"_url": url, "_warning": values.get("error")}

    with ThreadPoolExecutor(task.CONCURRENCY) as pool:
        task.hand_back(list(pool.map(row, asked.urls)))


if __name__ == "__main__":
    main()
