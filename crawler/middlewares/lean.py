"""Scrapy's own middlewares, which first ask cheaply whether there is anything to do."""

from functools import lru_cache
from urllib.request import proxy_bypass

from scrapy import Request
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.http import HtmlResponse, Response

from harvest.urls import host_of

_BYTES_SEARCHED = 4 * 4096  # Scrapy looks at 4,096 characters


class LeanMetaRefreshMiddleware(MetaRefreshMiddleware):
    """Scrapy's decodes the whole body to look at its beginning."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        head = response.body[:_BYTES_SEARCHED]
        may_refresh = b"refresh" in head.lower() or b"\0" in head  # zeros may be UTF-16
        if not (may_refresh and isinstance(response, HtmlResponse)):
            return response
        outcome = super().process_response(request, response.replace(body=head))
        return outcome if isinstance(outcome, Request) else response


class LeanCookiesMiddleware(CookiesMiddleware):
    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        return super().process_response(request, response) if b"Set-Cookie" in response.headers else response


class LeanProxyMiddleware(HttpProxyMiddleware):
    """Scrapy's reads the whole environment for each request."""

    def __init__(self, auth_encoding: str | None = "latin-1") -> None:
        super().__init__(auth_encoding)
        self._is_bypassed = lru_cache(maxsize=1024)(proxy_bypass)

    def process_request(self, request: Request) -> None:  # type: ignore[override]
        if "proxy" in request.meta or not self.proxies:
            super().process_request(request)
            return
        scheme, host = request.url.partition(":")[0], host_of(request.url)
        if scheme in self.proxies and host and not self._is_bypassed(host):
            credentials, proxy = self.proxies[scheme]
            self._set_proxy_and_creds(request, proxy, credentials, scheme)
        else:
            self._set_proxy_and_creds(request, None, None, None)
