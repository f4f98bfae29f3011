"""A field's values as Excel's own types, and the formats that show them."""

import re
from collections.abc import Callable, Iterable
from datetime import date, datetime, time
from typing import Any
from urllib.parse import quote

from extraction.values.wording import measure_of
from harvest.fields import Field
from outputs.workbook.grid import MOMENT_FORMATS
from outputs.workbook.links import Link, link_to
from outputs.workbook.sheet import Column

_MOMENTS: dict[str, Any] = {"date": date, "datetime": datetime, "time": time}
# Excel has no dates before 1900, and counts a 29 February in that year.
_FIRST_DAY = date(1900, 3, 1).toordinal()
_IDENTIFIER = re.compile(
    r"(?<![a-z])(id|code|no|zip|postcode|isbn|jan|ean)(?![a-z])|番号|コード", re.IGNORECASE
)
_YEARS = range(1000, 2200)
_MOST_DECIMALS = 6


def column_of(field: Field, header: str) -> Column:
    if field.kind in _MOMENTS:
        return Column(header, "left", MOMENT_FORMATS[_MOMENTS[field.kind]])
    if field.kind in ("integer", "number"):
        return Column(header, "figure", "0" if field.kind == "integer" else "")
    return Column(header, "left", "") if field.kind == "boolean" else Column(header)


def typed(value: Any, kind: str) -> Any:
    convert = _CONVERTERS.get(kind)
    return convert(value, kind) if convert and isinstance(value, str) else value


def number_format(field: Field, sample: Iterable[Any]) -> str:
    """Thousands are grouped, but not in years and codes."""
    numbers = [value for value in sample if type(value) in (int, float)]
    is_whole = all(type(number) is int or number.is_integer() for number in numbers)
    are_years = is_whole and all(number in _YEARS for number in numbers) and measure_of(field) != "money"
    is_plain = are_years or _IDENTIFIER.search(" ".join(field.labels))
    if field.kind == "integer":
        return "0" if is_plain else "#,##0"
    if is_plain or any("e" in repr(number) for number in numbers):
        return ""
    decimals = 0 if is_whole else max(len(repr(number).partition(".")[2]) for number in numbers)
    return "" if decimals > _MOST_DECIMALS else f"#,##0.{'0' * decimals}".rstrip(".")


def _moment(value: str, kind: str) -> Any:
    """One that Excel cannot hold, being zoned or too early, stays ISO text."""
    try:
        moment = _MOMENTS[kind].fromisoformat(value)
    except ValueError:
        return value
    is_too_early = isinstance(moment, date) and moment.toordinal() < _FIRST_DAY
    return value if is_too_early or getattr(moment, "tzinfo", None) else moment


_CONVERTERS: dict[str, Callable[[str, str], Any]] = {
    **dict.fromkeys(_MOMENTS, _moment),
    "url": lambda value, _: link_to(value),
    "email": lambda value, _: Link(value, f"mailto:{quote(value, '@+', errors='replace')}") if value else "",
}
