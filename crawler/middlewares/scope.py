"""Keeps every request, and each of its redirects, within the job's sites."""

import asyncio
import socket
from ipaddress import ip_address
from typing import Self
from urllib.request import getproxies, proxy_bypass

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.utils.httpobj import urlparse_cached

from harvest.scope import Scope
from pipelines.base import run_of
from pipelines.fetching import MAY_LEAVE_SITE, OutOfScope


class ScopeMiddleware:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._public: dict[str, bool | None] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(run_of(crawler).scope)

    async def process_request(self, request: Request) -> None:
        if self._scope.covers(request.url):
            return
        address = urlparse_cached(request)
        host = address.hostname or ""
        is_for_robots = request.meta.get("dont_obey_robotstxt")
        if not request.meta.get(MAY_LEAVE_SITE) and not is_for_robots:
            raise OutOfScope(f"it leads to {host}, which is not one of the job's sites")
        if self._public.get(host) is None:
            self._public[host] = await _is_public(host, address.scheme)
        if self._public[host] is False:
            raise OutOfScope(f"it leads to {host}, which is a private address; add it to `allow` to trust it")


async def _is_public(host: str, scheme: str) -> bool | None:
    """None for a name that does not resolve, as it may the next time."""
    if f".{host}".rstrip(".").endswith(".localhost"):
        return False
    # Behind a proxy the names are the proxy's to resolve.
    is_proxied = scheme in getproxies() and not proxy_bypass(host)
    try:
        flags = socket.AI_NUMERICHOST if is_proxied else 0
        found = await asyncio.get_running_loop().getaddrinfo(host, None, flags=flags)
    except (OSError, UnicodeError):
        return None  # the download will fail, and say why
    return all(ip_address(str(address[0]).partition("%")[0]).is_global for *_, address in found)
