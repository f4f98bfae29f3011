"""Holding values to a schema. Nothing is ever fetched, and no `pattern` can run for ever."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jsonschema import ValidationError
    from jsonschema.protocols import Validator

PATTERN_SECONDS = 0.25
PATTERN_TOO_SLOW = (
    f'its "pattern" took more than {PATTERN_SECONDS} seconds on this text; '
    "remove repeats within repeats, such as (a+)+"
)

# Parsing gives a value the type and the choice that these ask for; the rest only describe.
_KEPT_BY_PARSING = frozenset(
    "type format enum required title description default examples example deprecated readOnly writeOnly "
    "contentEncoding contentMediaType $comment".split()
)


def has_constraints(schema: Any) -> bool:
    """Whether a record of parsed values could break the schema."""
    if not isinstance(schema, Mapping):
        return schema is False
    for keyword, value in schema.items():
        if keyword == "properties":
            is_binding = any(map(has_constraints, value.values()))
        elif keyword == "items":
            is_binding = has_constraints(value)
        elif keyword == "additionalProperties":  # a record has no field that its schema lacks
            is_binding = False
        else:
            is_binding = keyword not in _KEPT_BY_PARSING and not keyword.startswith("x-")
        if is_binding:
            return True
    return False


def validator_of(schema: Mapping[str, Any]) -> "Validator":
    from referencing import Registry

    # With no registry of its own, jsonschema downloads what a reference names.
    return _validator_class()(dict(schema), registry=Registry())


@cache
def _validator_class() -> type["Validator"]:
    from jsonschema import Draft202012Validator
    from jsonschema.validators import extend

    extended: type[Validator] = extend(Draft202012Validator, {"pattern": _pattern})  # type: ignore[no-untyped-call]
    return extended


def _pattern(validator: Any, pattern: str, value: Any, schema: Any) -> Iterator["ValidationError"]:
    """`re` cannot be stopped, and `regex` can."""
    import regex  # type: ignore[import-untyped]
    from jsonschema import ValidationError

    try:
        if isinstance(value, str) and not regex.search(pattern, value, timeout=PATTERN_SECONDS):
            yield ValidationError(f"{value!r} does not match {pattern!r}")
    except (TimeoutError, MemoryError):
        yield ValidationError(PATTERN_TOO_SLOW)
