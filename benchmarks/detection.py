"""The time that a walk spends finding the list, its total and its next page."""

import argparse
import json
import time
from pathlib import Path
from statistics import median

from crawler.listing import find_lists, stated_total
from crawler.paging import next_steps
from extraction.documents.page import Page


def milliseconds(url: str, text: str) -> float:
    page = Page.from_text(url, text)
    assert page.root is not None  # parsing is not detection: any reader of the page needs it
    began = time.perf_counter()
    lists = find_lists(page)
    stated_total(page, lists[0].size if lists else 0)
    next_steps(page)
    return 1000 * (time.perf_counter() - began)


def best_of_three(url: str, text: str) -> float:
    return min(milliseconds(url, text) for _ in range(3))


def long_table(size: int) -> str:
    rows = "".join(
        f'<tr><td><a href="/firm/{n}">Firm {n}</a></td><td>L-{n}</td><td>York</td></tr>' for n in range(size)
    )
    return (
        f'<table><tr><th>Name</th><th>Licence</th><th>Town</th></tr>{rows}</table><a href="?page=2">Next</a>'
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that benchmarks.next_links takes")
    data = parser.parse_args().data
    labels = map(json.loads, (data / "labels.jsonl").read_bytes().splitlines())
    pages = [
        (row["url"], (data / row["file"]).read_bytes().decode(row["encoding"], "replace")) for row in labels
    ]
    print(f"median of {len(pages)} pages: {median(best_of_three(*page) for page in pages):.1f} ms")
    for size in (1_000, 10_000):
        best = best_of_three("http://example.org/", long_table(size))
        print(f"table of {size:,} rows: {best:.0f} ms")


if __name__ == "__main__":
    main()
