"""The notification URLs. They are secrets, so each is known elsewhere only by a digest and a label."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import pbkdf2_hmac

VARIABLE = "OCHIBO_NOTIFY_URLS"

_SCHEME = re.compile(r"[a-z][a-z0-9]{0,19}://", re.IGNORECASE)
# A comma may also part the recipients within one URL.
_BETWEEN = re.compile(rf"[,;、]*\s[\s,;]*|[,;、]+(?={_SCHEME.pattern})", re.IGNORECASE)


@dataclass(frozen=True)
class Target:
    number: int
    url: str = field(repr=False)

    @property
    def is_a_url(self) -> bool:
        return bool(_SCHEME.match(self.url))

    @property
    def label(self) -> str:
        scheme = _SCHEME.match(self.url)
        return f"URL {self.number} of {VARIABLE}" + (f" ({scheme[0]}…)" if scheme else "")

    @cached_property
    def key(self) -> str:
        """Slow to guess at, since a ledger gets passed round and the URL may hold a weak password."""
        return pbkdf2_hmac("sha256", self.url.encode(errors="replace"), b"ochibo target", 50_000, 16).hex()


def targets_in(environment: Mapping[str, str]) -> list[Target]:
    urls = (url.strip("\"',;") for url in _BETWEEN.split(environment.get(VARIABLE, "")))
    return [Target(number, url) for number, url in enumerate(dict.fromkeys(filter(None, urls)), 1)]
