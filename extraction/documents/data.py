"""JSON values to passages, each labelled with its keys and located by its JSON path."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from html.entities import html5
from typing import Any

from extraction.documents.document import Link, Passage, Role
from extraction.documents.limits import DEEPEST_JSON
from extraction.documents.markup import render, tidy
from extraction.documents.page import Page

_ADDRESS = re.compile(r"(?:https?:/)?/\S+")
_MARKUP = re.compile(r"</[a-z][a-z0-9]*>|<br\s*/?>", re.I)
_ENTITY = re.compile(r"&(?:#\d+|#x[\da-f]+|[a-z]+);", re.I)


def json_path(parent: str, key: str | int) -> str:
    is_plain = isinstance(key, str) and key.isidentifier()
    return f"{parent}.{key}" if is_plain else f"{parent}[{json.dumps(key, ensure_ascii=False)}]"


def data_passages(page: Page, value: Any, where: str = "$", role: Role = "text") -> list[Passage]:
    return list(_passages(page, value, where, (), role, 0))


def _unescaped(entity: re.Match[str]) -> str:
    """Publishing systems escape their titles even in JSON. `&copyright;` is no entity."""
    return html.unescape(entity[0]) if entity[0][1] == "#" else html5.get(entity[0][1:], entity[0])


def _passages(
    page: Page, value: Any, where: str, keys: tuple[str, ...], role: Role, depth: int
) -> Iterator[Passage]:
    if depth > DEEPEST_JSON or value is None:
        return
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _passages(page, child, json_path(where, key), (*keys, key), role, depth + 1)
    elif isinstance(value, list):
        for index, child in enumerate(value):
            yield from _passages(page, child, json_path(where, index), keys, role, depth + 1)
    else:
        label = ".".join(keys)
        text = tidy(value.encode(errors="replace").decode()) if isinstance(value, str) else json.dumps(value)
        if _MARKUP.search(text) and (fragment := Page.from_text(page.base_url, text)).kind == "html":
            for passage in render(fragment, [fragment.root]):
                kept = passage.role if passage.role in ("struck", "image") else role
                yield replace(passage, where=where, label=label, slot=label, role=kept)
        elif text := tidy(_ENTITY.sub(_unescaped, text)):
            url = page.resolve(text) if _ADDRESS.fullmatch(text) else None
            yield Passage(text, where, role, label, (Link(url, text),) if url else (), label)
