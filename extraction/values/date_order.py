"""Which of the numbers in 01/02/24 is the day."""

import re
from datetime import date
from functools import lru_cache

from extraction.values.outcome import Ambiguous, Context, Unparsable
from harvest.job import DateOrder

_MONTH_FIRST_REGIONS = {"us", "ph", "pr"}
_MIXED_REGIONS = {"ca", "za", "jp", "cn", "kr", "tw"}
_YEAR_FIRST_LANGUAGES = {"ja", "zh", "ko", "hu", "lt", "mn"}
_DAY_FIRST_LANGUAGES = set("de fr es it pt nl da nb no fi pl cs sk ro ru uk tr el id vi th he ar hi".split())
_NAME_OF_ORDER = {"dmy": "day", "mdy": "month", "ymd": "year"}
_CJK = re.compile("[ぁ-ヿ一-鿿가-힣]")
_NUMERIC_DATE = re.compile(r"(?<![\d./])(?!(?<=-)\d\d?-)(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)(?!\d|[./]\d)")
_HALF_WIDTH = str.maketrans("／．－", "/.-")


def full_year(written: str) -> int:
    year = int(written)
    return year if len(written) > 2 else year + (2000 if year < 50 else 1900)


def order_of(
    parts: tuple[str, str, str], separator: str, text: str, context: Context
) -> tuple[DateOrder, str | None]:
    """The order in which to read a date that does not begin with a four-digit year, and any doubt."""
    written = separator.join(parts)
    readings = _readings(parts)
    if not readings:
        raise Unparsable(f"{written} is not a date in the calendar")
    if context.date_order in readings:
        return context.date_order, None
    if len(readings) > 1 and "ymd" in readings and not _may_put_year_first(text, context):
        del readings["ymd"]
    if len(set(readings.values())) == 1:
        order = next(iter(readings))
        overruled = context.date_order in ("dmy", "mdy")
        return order, f"{written} does not fit date_order: {context.date_order}" if overruled else None
    form = (separator, len(parts[2]))
    for witness in (text, context.surroundings):
        proven = readings.keys() & _orders_by_form(witness).get(form, readings)
        if len(proven) == 1:
            return proven.pop(), None
    if (usual := _usual_order(context)) in readings:
        first = _NAME_OF_ORDER[usual]
        return (
            usual,
            f"{written} was read {first} first, as the page is in {context.language}; set date_order",
        )
    firsts = " or ".join(_NAME_OF_ORDER[order] for order in readings)
    raise Ambiguous(f"{written} may be {firsts} first; set date_order: {' or '.join(readings)} in the job")


def _readings(parts: tuple[str, str, str]) -> dict[DateOrder, date]:
    first, second, third = parts
    layouts: dict[DateOrder, tuple[str, str, str]] = {
        "dmy": (third, second, first),
        "mdy": (third, first, second),
        "ymd": (first, second, third),
    }
    readings = {}
    for order, (year, month, day) in layouts.items():
        if len(year) > 1 and len(day) <= 2:
            try:
                readings[order] = date(full_year(year), int(month), int(day))
            except ValueError:
                continue
    return readings


def _may_put_year_first(text: str, context: Context) -> bool:
    language = context.locale[0]
    return language in _YEAR_FIRST_LANGUAGES or bool(_CJK.search(text + context.surroundings[:2000]))


@lru_cache(maxsize=16)
def _orders_by_form(text: str) -> dict[tuple[str, int], set[DateOrder]]:
    """For each separator and width of year, the orders that fit every such date in the text."""
    orders: dict[tuple[str, int], set[DateOrder]] = {}
    for first, separator, second, third in set(_NUMERIC_DATE.findall(text.translate(_HALF_WIDTH))):
        if fitting := set(_readings((first, second, third))):
            orders.setdefault((separator, len(third)), fitting).intersection_update(fitting)
    return orders


def _usual_order(context: Context) -> DateOrder | None:
    language, region = context.locale
    if language in _YEAR_FIRST_LANGUAGES:
        return "ymd"
    if region in _MONTH_FIRST_REGIONS:
        return "mdy"
    if region in _MIXED_REGIONS:
        return None
    return "dmy" if region or language in _DAY_FIRST_LANGUAGES else None
