"""The wait that a reply asks for."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from scrapy.http import Headers

_SECONDS = re.compile(rb"\s*(\d{1,12}(?:\.\d+)?)\s*")
_EPOCH_SECONDS = 1e9  # some sites give the moment instead


def asked_wait(headers: Headers) -> float | None:
    """A date is measured against the site's own clock, which may be off from ours."""
    value = headers.get("Retry-After")
    if not value:
        return None
    now = _moment(headers.get("Date") or b"") or datetime.now(UTC)
    if match := _SECONDS.fullmatch(value):
        seconds = float(match[1])
        return seconds if seconds < _EPOCH_SECONDS else max(seconds - now.timestamp(), 0.0)
    then = _moment(value)
    return max((then - now).total_seconds(), 0.0) if then else None


def _moment(value: bytes) -> datetime | None:
    try:
        moment = parsedate_to_datetime(value.decode("latin-1"))
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
