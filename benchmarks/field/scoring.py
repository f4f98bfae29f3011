"""Compares a tool's rows with the products, cell by cell."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from benchmarks.field.catalogue import Product
from benchmarks.field.drivers.task import FIELDS


@dataclass(frozen=True)
class Row:
    url: str
    values: dict[str, Any]
    warned: frozenset[str]  # the fields about which the tool reported trouble


@dataclass(frozen=True)
class Score:
    """Of the cells that the site fills. A value where the site has none, or in a surplus row, is wrong."""

    cells: int
    right: int
    wrong: int  # with no warning
    missing: int  # with no warning
    warned: int  # wrong or missing, and the tool said so

    @property
    def silent(self) -> int:
        return self.wrong + self.missing


def score(rows: list[Row], products: list[Product]) -> Score:
    unseen = {product.path: product.shown for product in products}
    verdicts: Counter[str] = Counter()
    for row in rows:
        shown = unseen.pop(urlsplit(row.url).path, {})
        for name in FIELDS:
            got, wanted = _typed(name, row.values.get(name)), _typed(name, shown.get(name))
            if got == wanted:
                verdicts["right"] += wanted is not None
            else:
                verdicts["warned" if name in row.warned else "missing" if got is None else "wrong"] += 1
    verdicts["missing"] += sum(map(len, unseen.values()))
    cells = sum(len(product.shown) for product in products)
    return Score(cells, verdicts["right"], verdicts["wrong"], verdicts["missing"], verdicts["warned"])


def _typed(name: str, value: object) -> object:
    """A price or a date is as right in the page's spelling as it is parsed."""
    text = "" if value is None else str(value).strip()
    with suppress(ValueError):
        if name == "price":
            return float(text.removeprefix("$").replace(",", ""))
        if name == "released":
            return datetime.strptime(text, "%d %B %Y").date().isoformat()
    return text or None
