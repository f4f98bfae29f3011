"""How large a reply may be. A page grows many times when it is parsed, so it gets less than a file."""

import sys
from dataclasses import dataclass
from typing import Self

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.settings import BaseSettings

IS_FOR_THE_BROWSER = "ochibo_is_for_the_browser"  # in a request's meta


class TooLarge(IgnoreRequest):
    """Nothing retries an `IgnoreRequest`."""


@dataclass(frozen=True)
class Limit:
    setting: str
    most: int

    def check(self, size: int, was_packed: bool = False) -> None:
        if size > self.most:
            most = f"{self.most / 10**6:,.4g} MB" if self.most >= 10**6 else f"{self.most:,} bytes"
            raise TooLarge(
                f"it is too large{' once decompressed' if was_packed else ''} (the limit is {most}); "
                f"to read it, raise the setting {self.setting}, which is in bytes"
            )


@dataclass(frozen=True)
class Limits:
    file: Limit
    page: Limit  # never above the other

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        names = "DOWNLOAD_MAXSIZE", "OCHIBO_MAX_PAGE_BYTES"
        file, page = (Limit(name, int(settings.getfloat(name)) or sys.maxsize) for name in names)
        return cls(file, page if page.most < file.most else file)

    def of(self, request: Request) -> "Limits":
        # Whatever goes to the browser is copied several times on its way.
        return Limits(self.page, self.page) if request.meta.get(IS_FOR_THE_BROWSER) else self
