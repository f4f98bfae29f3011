"""Text copied from a page, turned into the type that the schema asks for."""

from collections.abc import Callable

from extraction.values.addresses import parse_email, parse_url
from extraction.values.choices import parse_boolean, parse_choice
from extraction.values.dates import parse_date, parse_datetime, parse_time
from extraction.values.numbers import parse_number
from extraction.values.outcome import Ambiguous, Context, Parsed, Unparsable
from harvest.fields import Field, Kind

__all__ = ["Ambiguous", "Context", "Parsed", "Unparsable", "parse_value"]

# A longer text is a passage, not a value. The bounds also cap the time that any text can take.
MAX_VALUE_LENGTH = 1000
MAX_URL_LENGTH = 8000

_PARSERS: dict[Kind, Callable[[str, Field, Context], Parsed]] = {
    "integer": parse_number,
    "number": parse_number,
    "boolean": lambda text, field, context: parse_boolean(text),
    "date": parse_date,
    "datetime": parse_datetime,
    "time": parse_time,
    "url": lambda text, field, context: parse_url(text),
    "email": lambda text, field, context: parse_email(text),
}


def parse_value(text: str, field: Field, context: Context) -> Parsed:
    """The value of a scalar field, fit for JSON. Raises `Unparsable` when the text holds none."""
    if field.kind in ("object", "list"):
        raise TypeError(f"{field.path} is not a scalar field")
    text = text.strip()
    if not text:
        raise Unparsable("the text is empty")
    if field.kind == "text":
        return parse_choice(text, field.choices) if field.choices else Parsed(text)
    if len(text) > (MAX_URL_LENGTH if field.kind == "url" else MAX_VALUE_LENGTH):
        raise Unparsable(f"{len(text):,} characters are too many for one {field.kind}")
    parsed = _PARSERS[field.kind](text, field, context)
    if field.choices and parsed.value not in field.choices:
        return Parsed(parse_choice(str(parsed.value), field.choices).value, parsed.doubt)
    return parsed
