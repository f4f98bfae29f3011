"""Answers a tab's requests by making them through Scrapy's downloader."""

import asyncio
import json
import re
from collections import OrderedDict
from contextlib import suppress
from http.client import responses
from urllib.parse import quote, quote_plus

from playwright.async_api import Error, Route
from playwright.async_api import Page as TabPage
from playwright.async_api import Request as TabRequest
from scrapy import Request
from scrapy.crawler import Crawler

from crawler.browser.cookies import SharedCookies
from crawler.browser.traffic import Call, Kind, Traffic
from extraction.documents.page import Page
from harvest.urls import host_of, without_fragment
from pipelines.fetching import MAY_LEAVE_SITE, Fetch, FetchFailed, explain
from pipelines.run import Run

_KINDS: dict[str, Kind] = {"xhr": "data", "fetch": "data", "script": "script", "stylesheet": "style"}
_TRACKERS = re.compile(
    r"(?:^|\.)(?:google-analytics\.com|googletagmanager\.com|googlesyndication\.com|doubleclick\.net"
    r"|connect\.facebook\.net|hotjar\.com|clarity\.ms|nr-data\.net|criteo\.com|amazon-adsystem\.com)$"
)
_SCRAPYS_OWN = ("cookie", "user-agent", "accept-encoding", "accept-language", "content-length", "host")
_SPENT = ("set-cookie", "content-length", "content-encoding", "transfer-encoding", "connection")
_ASSET_SLOT = {"download_slot": "browser-assets", "autothrottle_dont_adjust_delay": True}
_ASSET_BYTES_KEPT = 16_000_000
_SHORTEST_SECRET = 6


class Downloads:
    """The downloader as all tabs use it: scripts and styles are fetched once, and everything is logged."""

    def __init__(self, crawler: Crawler, run: Run) -> None:
        self._crawler, self._run = crawler, run
        self.covers = run.scope.covers
        self._assets: OrderedDict[str, Page] = OrderedDict()
        secrets = [secret for secret in run.credentials.secrets if len(secret) >= _SHORTEST_SECRET]
        self._secrets = {form for each in secrets for form in (each, quote(each, ""), quote_plus(each))}

    def without_secrets(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return text

    async def answer(self, call: Call, headers: dict[str, str]) -> Page:
        """Raises `FetchFailed`, with the error page if one came."""
        is_asset = call.kind in ("script", "style")
        if is_asset and call.url in self._assets:
            self._assets.move_to_end(call.url)
            return self._assets[call.url]
        url, log = self.without_secrets(call.url), self._run.ledger.fetches
        key = Fetch(url, f"BROWSER {call.method}").key
        try:
            page = await self._download(call, headers, is_asset or call.is_background)
        except FetchFailed as error:
            log.add_failure(key, url, self.without_secrets(error.reason))
            raise
        # With no body, since replies to scripts carry tokens that we cannot recognise.
        log.add_page(key, url, self.without_secrets(page.url), page.status, {}, None)
        if is_asset:
            self._assets[call.url] = page
            while sum(len(each.body) for each in self._assets.values()) > _ASSET_BYTES_KEPT:
                self._assets.popitem(last=False)
        return page

    async def _download(self, call: Call, headers: dict[str, str], is_undelayed: bool) -> Page:
        meta = {MAY_LEAVE_SITE: call.kind not in ("page", "frame"), **(_ASSET_SLOT if is_undelayed else {})}
        sent = {name: value for name, value in headers.items() if name not in _SCRAPYS_OWN}
        try:
            request = Request(call.url, method=call.method, body=call.body, headers=sent, meta=meta)
            response = await self._crawler.engine.download_async(request)
        except Exception as error:
            raise explain(call.url, error) from error
        given = {
            name.decode("latin-1").lower(): b", ".join(values).decode("latin-1")
            for name, values in response.headers.items()
        }
        kept = {name: value for name, value in given.items() if name not in _SPENT}
        page = Page(
            call.url if response.url == request.url else response.url, response.body, kept, response.status
        )
        if page.status >= 300 and page.status != 304:
            raise FetchFailed(
                call.url, f"HTTP {page.status} {responses.get(page.status, '')}".strip(), page=page
            )
        return page


class Relay:
    def __init__(self, downloads: Downloads, tab: TabPage, cookies: SharedCookies, traffic: Traffic) -> None:
        self._downloads, self._tab, self._cookies, self._traffic = downloads, tab, cookies, traffic
        self._in_hand: dict[str, Page] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def hand_over(self, page: Page) -> None:
        """The next navigation to this page needs no request."""
        self._in_hand[without_fragment(page.url)] = page

    def route(self, route: Route) -> None:
        task = asyncio.create_task(self._serve(route))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def _serve(self, route: Route) -> None:
        with suppress(Error):  # the tab has closed or moved on
            request = route.request
            if (kind := self._kind(request)) is None:
                await route.abort("blockedbyclient")
                return
            is_on_site = self._downloads.covers(request.url)
            call = Call(request.url, kind, is_on_site, request.method, request.post_data_buffer or b"")
            self._traffic.began(call)
            try:
                await self._deliver(route, call, await self._fetch(call, request))
            finally:
                self._traffic.ended(call)

    def _kind(self, request: TabRequest) -> Kind | None:
        if not request.url.startswith(("http://", "https://")) or _TRACKERS.search(host_of(request.url)):
            return None
        if request.resource_type != "document":
            return _KINDS.get(request.resource_type)
        try:
            frame = request.frame
        except Error:  # a pop-up has no frame yet
            return None
        return None if frame.page is not self._tab else "frame" if frame.parent_frame else "page"

    async def _fetch(self, call: Call, request: TabRequest) -> Page | None:
        page = self._in_hand.pop(call.url, None) if call.kind in ("page", "frame") else None
        if page is None:
            await self._cookies.to_jar()
            try:
                page = await self._downloads.answer(call, request.headers)
            except FetchFailed as error:
                call.failure, page = error, error.page
            await self._cookies.to_tab()
        call.reply = None if call.failure else page
        return page

    async def _deliver(self, route: Route, call: Call, page: Page | None) -> None:
        is_document = call.kind in ("page", "frame")
        if page is None:
            # No content leaves the tab on its page, where an abort would show Chromium's error page.
            await (route.fulfill(status=204) if is_document else route.abort())
        elif is_document and without_fragment(page.url) != call.url:
            # Playwright would let Chromium follow a real redirect without asking us.
            self.hand_over(page)
            address = json.dumps(page.url).replace("<", "\\u003c")
            await route.fulfill(
                content_type="text/html", body=f"<script>location.replace({address})</script>"
            )
        else:
            if call.kind == "page":
                self._traffic.document = page
            # Where a reply allows no other origin, Playwright would allow them all.
            headers = {"access-control-allow-origin": "/".join(call.url.split("/")[:3]), **page.headers}
            await route.fulfill(status=page.status, headers=headers, body=page.body)
