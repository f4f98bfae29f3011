"""A perfect reader: it knows the products, and gives a value only when the prompt shows it."""

import html
import re
from typing import Any

from benchmarks.field.catalogue import Product
from benchmarks.field.drivers.task import FIELDS

Schema = dict[str, Any]

# A model name or a stock code. Escaped prompts run words together, so there is no word boundary.
_IDENTIFIER = re.compile(r"[A-Z][a-z]{9}|SK\d{7}")


class Reader:
    def __init__(self, products: list[Product]) -> None:
        self._known = {
            identifier: product
            for product in products
            for identifier in (product.shown["title"].split()[0], product.shown["sku"])
        }

    def named_in(self, prompt: str) -> list[Product]:
        found = (self._known.get(word) for word in _IDENTIFIER.findall(prompt))
        return list({product.number: product for product in found if product}.values())

    def fill(self, schema: Schema, prompt: str) -> Any:
        """An instance of `schema`. An array holds every product named, and anything else is of the first."""
        products, text = self.named_in(prompt), _fold(prompt)

        def answer(node: Schema, product: Product | None, field: str | None) -> Any:
            node = _resolve(node, schema)
            if "properties" in node:
                parts = node["properties"].items()
                return {key: answer(part, product, key if key in FIELDS else field) for key, part in parts}
            if "items" in node and field is None:
                return [answer(node["items"], each, None) for each in products]
            value = product.shown.get(field) if product and field else None
            if value is None or _fold(value) not in text:
                return None
            choices = [choice for choice in node.get("enum", [value]) if choice and value in choice]
            return min(choices, key=len, default=None)

        return answer(schema, products[0] if products else None, None)


def _resolve(node: Schema, root: Schema) -> Schema:
    if "$ref" in node:
        _, section, name = node["$ref"].split("/")
        return _resolve(root[section][name], root)
    if "anyOf" in node:
        return _resolve(next(option for option in node["anyOf"] if option.get("type") != "null"), root)
    return node


def _fold(text: str) -> str:
    """Drop what a tool's rendering may change: entities, spacing, escapes and emphasis."""
    return re.sub(r"\\n|[\s\\*]", "", html.unescape(text))
