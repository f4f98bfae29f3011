"""The parameters of an API request, wherever it keeps them: the query, a form body or a JSON body."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal
from urllib.parse import quote, unquote_plus, urlsplit

from crawler.paging.step import Step

_DEEPEST = 5

Path = tuple[str, ...]


@dataclass(frozen=True)
class Parameter:
    place: Literal["query", "form", "json"]
    path: Path  # in a query or form, further keys lead into a value that is JSON, as GraphQL's `variables`
    value: Any = None

    @property
    def name(self) -> str:
        """With the parent's name where the last one says too little, as in `page: {number: 2}`."""
        is_vague = self.path[-1] in ("number", "index", "current") and len(self.path) > 1
        return "page" if is_vague and self.path[-2].lower().startswith("pag") else self.path[-1]


def leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """What nested objects hold. Arrays are not entered."""
    if isinstance(value, dict) and len(path) < _DEEPEST:
        for key, child in value.items():
            yield from leaves(child, (*path, key))
    elif path:
        yield path, value


def parameters_of(step: Step) -> list[Parameter]:
    found = []
    encoded: dict[Literal["query", "form"], str] = {"query": urlsplit(step.url).query}
    if (body := _json_object(step.body.decode(errors="replace"))) is not None:
        found += [Parameter("json", path, value) for path, value in leaves(body)]
    elif "urlencoded" in step.content_type:
        encoded["form"] = step.body.decode("latin-1")
    for place, text in encoded.items():
        values: dict[str, str] = {}
        for pair in filter(None, text.split("&")):
            name, _, value = map(unquote_plus, pair.partition("="))
            values.setdefault(name, value)  # of a repeated name, the first is the one that gets changed
        for name, value in values.items():
            inner = _json_object(value)
            found += [Parameter(place, *leaf) for leaf in leaves(value if inner is None else inner, (name,))]
    return found


def new_parameter(step: Step, name: str) -> Parameter:
    """Placed where the request keeps its others."""
    known = parameters_of(step)
    if variables := next((each for each in known if each.path[0] == "variables" and each.path[1:]), None):
        return Parameter(variables.place, ("variables", name))
    if _json_object(step.body.decode(errors="replace")) is not None:
        return Parameter("json", (name,))
    return Parameter("form" if any(each.place == "form" for each in known) else "query", (name,))


def with_value(step: Step, parameter: Parameter, value: Any) -> Step:
    """The same request but for one value. The other pairs keep their bytes, whatever their encoding."""
    if isinstance(parameter.value, str) and isinstance(value, int):
        value = str(value)
    if parameter.place == "json":
        return replace(
            step, body=_set_in_json(step.body.decode(errors="replace"), parameter.path, value).encode()
        )
    if parameter.place == "form":
        return replace(
            step, body=_set_in_pairs(step.body.decode("latin-1"), parameter.path, value).encode("latin-1")
        )
    parts = urlsplit(step.url)
    return replace(step, url=parts._replace(query=_set_in_pairs(parts.query, parameter.path, value)).geturl())


def _json_object(text: str) -> dict[str, Any] | None:
    try:
        return dict(json.loads(text)) if text.lstrip().startswith("{") else None
    except (ValueError, RecursionError):
        return None


def _set_in_json(text: str, path: Path, value: Any) -> str:
    whole = holder = json.loads(text)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return json.dumps(whole, separators=(",", ":"))


def _set_in_pairs(text: str, path: Path, value: Any) -> str:
    pairs = [pair for pair in text.split("&") if pair]
    for position, pair in enumerate(pairs):
        name, _, old = pair.partition("=")
        if unquote_plus(name) == path[0]:
            new = _set_in_json(unquote_plus(old), path[1:], value) if path[1:] else str(value)
            pairs[position] = f"{name}={quote(new, safe='', errors='replace')}"
            return "&".join(pairs)
    return "&".join([*pairs, f"{quote(path[0])}={quote(str(value), safe='', errors='replace')}"])
