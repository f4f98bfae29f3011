"""The JSON in a model's reply. Models with no strict mode think aloud, fence it, or chat around it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

_DECODER = json.JSONDecoder(strict=False)  # a copied value may hold a bare line break
_THINKING_BEGINS = re.compile(r"\s*<(?:think|thinking|thought)>")
_THINKING_ENDS = re.compile(r"</(?:think|thinking|thought)>")
_FENCE = re.compile(r"```(?:json)?\s*(?=[{\[])", re.I)
_HALF_A_CHARACTER = re.compile(r"\\ud[89a-f]", re.I)


def answer_in(text: str, schema: dict[str, Any] | None) -> Any:
    """None unless the text holds a whole answer of the schema's shape."""
    for start in _starts(text):
        with suppress(ValueError, RecursionError):
            found = _DECODER.raw_decode(text, start)[0]
            if _HALF_A_CHARACTER.search(text):  # no file could hold it
                found = json.loads(json.dumps(found, ensure_ascii=False).encode(errors="replace"))
            if (answer := _fitted(found, schema["properties"]) if schema else found) is not None:
                return answer
    return None


def _starts(text: str) -> Iterator[int]:
    """Never inside other JSON, where a part of a broken answer would pass for the whole."""
    first = len(text) - len(text.lstrip())
    if text.startswith(("{", "["), first):
        yield first
    if thought := _THINKING_ENDS.search(text):  # some templates put the opening tag in the prompt
        first = thought.end()
    elif _THINKING_BEGINS.match(text):
        return
    if fence := _FENCE.search(text, first):
        yield fence.end()
    if bracket := re.compile(r"\{|\[\s*[{\]]").search(text, first):
        yield bracket.start()


def _fitted(found: Any, properties: dict[str, Any]) -> dict[str, Any] | None:
    if isinstance(found, dict) and found.keys() & properties.keys():
        return found
    # A list of rows is often given bare, or under a name of the model's own.
    (name, shape), *others = properties.items()
    rows = next(iter(found.values())) if isinstance(found, dict) and len(found) == 1 else found
    columns = shape.get("items", {}).get("properties", {}).keys()
    if others or not columns or not isinstance(rows, list):
        return None
    return {name: rows} if all(isinstance(row, dict) and row.keys() & columns for row in rows) else None
