"""The stand-in's answers when a tool asks how to read pages like a sample.

They are the best that the whole sample page supports, even if the tool's prompt shows only part of it: they
select by label, never by position, and pass over struck-out prices and the prices of other goods. A field
that the sample lacks gets nothing, since no reader could know its label.
"""

from typing import Any

from benchmarks.field.catalogue import Product
from benchmarks.field.shop import LABELS


def css_selectors(sample: Product) -> dict[str, Any]:
    """In the form that crawlee asks for."""
    label, value, price = _design(sample)
    found = {"title": "article h1", "price": f"article .{price}"}
    found |= {name: f'{label}:contains("{text}") + {value}' for name, text in _labels(sample).items()}
    return {"selectors": {name: {"selector": f"{selector}::text"} for name, selector in found.items()}}


def xpath_schema(sample: Product) -> dict[str, Any]:
    """In the form that crawl4ai asks for."""
    fields = [{"name": name, "selector": path, "type": "text"} for name, path in _xpaths(sample).items()]
    return {"name": "product", "baseSelector": "//article", "fields": fields}


def script(sample: Product) -> str:
    """In the form that scrapegraphai is asked for."""
    return (
        "import lxml.html\n\n"
        f"PATHS = {_xpaths(sample)!r}\n\n"
        "def extract_data(html):\n"
        "    article = lxml.html.fromstring(html).find('.//article')\n"
        "    return {name: article.xpath(f'string({path})') or None for name, path in PATHS.items()}\n"
    )


def _xpaths(sample: Product) -> dict[str, str]:
    label, value, price = _design(sample)
    return {"title": ".//h1", "price": f".//*[@class='{price}']"} | {
        name: f".//{label}[.='{text}']/following-sibling::{value}[1]"
        for name, text in _labels(sample).items()
    }


def _design(sample: Product) -> tuple[str, str, str]:
    """The tags of a label and of its value, and the class of the price."""
    return ("dt", "dd", "now") if sample.redesigned else ("th", "td", "price")


def _labels(sample: Product) -> dict[str, str]:
    return {name: text for name, text in LABELS.items() if name in sample.shown}
