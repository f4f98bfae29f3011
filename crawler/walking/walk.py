"""One start entry, from its first request to a named stop."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from crawler.listing import (
    Candidate,
    Total,
    content_frames,
    find_wall,
    says_empty,
    script_signs,
    sitemap_children,
    stated_total,
)
from crawler.paging import FormMismatch, Step, find_index, script_control, scroll_signs, submit_form
from crawler.walking.branches import Branch, followed_links, is_the_index, siblings_worth_walking
from crawler.walking.host import Host
from crawler.walking.lists import Chosen, ListChooser, whole
from crawler.walking.pages import Arrival, DeadEnd, PageFollower, fetch_page, steps_from
from crawler.walking.tally import Tally, keyed
from crawler.walking.trail import Trail
from extraction.documents.document import Block
from extraction.documents.page import Page
from extraction.model.protocol import ReadingFailed
from harvest.credentials import expand
from harvest.halting import Halted
from harvest.job import Start
from harvest.stops import Stop
from harvest.summary import Listing
from pipelines.fetching import FetchFailed

_DEEPEST_INDEX = 3


class Browsing(Protocol):
    async def walk(self, url: str, trail: Trail, chooser: ListChooser, is_needed: bool = True) -> Stop | None:
        """Take the list's rows in a browser; a trail with no rows yet is given its list.

        None if the page shows no list, or if there is no browser and it was only worth a try.
        """


class Walk:
    def __init__(
        self,
        host: Host,
        start: Start,
        hints: Sequence[str],
        listing: Listing,
        most_pages: int,
        browsing: Browsing,
    ) -> None:
        self._host, self._start, self._listing, self._browsing = host, start, listing, browsing
        self._tally = Tally(host, listing, most_pages)
        self._chooser = ListChooser(host, start, hints)
        self._waiting: deque[Branch] = deque([Branch(Step(start.url))])
        self._chosen: Chosen | None = None
        self._trails: list[tuple[str, Total | None, int]] = []  # each list's address, total and size
        self._overall_total: Total | None = None

    async def run(self) -> None:
        """Completes the listing's pages, total and stop."""
        stops: list[Stop] = []
        self._tally.visit(self._waiting[0].step)
        try:
            while self._waiting and not self._tally.is_at_page_limit:
                stops += filter(None, [await self._walk(self._waiting.popleft())])
        except Halted:
            return
        stops += [Stop.PAGE_LIMIT] * bool(self._waiting)
        self._state_total()
        self._listing.stop = _overall(stops, self._tally.records)

    async def _walk(self, branch: Branch) -> Stop | None:
        """None for a page that only leads to lists."""
        step, page = branch.step, await fetch_page(self._host, branch.step, branch.referer)
        try:
            if isinstance(page, Page) and self._start.form and branch.is_start:
                step = submit_form(page, _expanded(self._start.form))
                page = await fetch_page(self._host, step, page.url)
            if isinstance(page, DeadEnd):
                self._host.fail(step.url, page.failure)
                return page.stop
            return await self._walk_page(replace(branch, step=step), page)
        except (FetchFailed, ReadingFailed, FormMismatch) as error:
            self._host.fail(step.url, str(error))
            return Stop.PAGE_FAILED

    async def _walk_page(self, branch: Branch, page: Page) -> Stop | None:
        if self._start.follow and branch.depth == 0:
            return self._branch_out(branch, page, followed_links(page, self._start.follow), paged=True)
        if self._start.single:
            return await self._take_single(page)
        if page.kind == "file":
            return await self._take_file(page)
        if children := sitemap_children(page):
            return self._branch_out(branch, page, [Step(url, "sitemap") for url in children])
        if self._start.browser:
            return await self._browse(page) or Stop.NO_LIST
        if (
            self._chosen
            and self._chosen.layout != "unsplit"
            and (blocks := self._chooser.again(page, self._chosen))
        ):
            return await self._take_list(branch, page, self._chosen, blocks)
        return await self._discover(branch, page)

    async def _discover(self, branch: Branch, page: Page) -> Stop | None:
        index = find_index(page)
        candidates = [each for each in self._chooser.candidates(page) if not is_the_index(each, index)]
        likely = candidates if self._start.list else [each for each in candidates if not each.is_furniture]
        peeked = None
        if len(likely) > 1 and (steps := steps_from(page, branch.step, self._start.next)):
            peeked = steps[0], await fetch_page(self._host, steps[0], page.url)
            likely = (
                self._chooser.changing_first(likely, peeked[1]) if isinstance(peeked[1], Page) else likely
            )
        only_links = page.kind == "xml" and likely and likely[0].is_bare_links
        found = likely[0] if only_links else await self._chooser.choose(likely)
        if found:
            chosen = Chosen("links" if only_links else "entries", [found.signature])
            return await self._take_list(branch, page, chosen, found.blocks, peeked)
        if wall := find_wall(page):
            self._host.fail(page.url, f"the site says: {wall.quote}")
            return wall.stop
        if index and any(not self._tally.is_visited(step) for step in index.steps):
            return self._branch_out(branch, page, index.steps, paged=True)
        return await self._last_resorts(branch, page, likely, [c for c in candidates if c not in likely])

    async def _last_resorts(
        self, branch: Branch, page: Page, likely: list[Candidate], menus: list[Candidate]
    ) -> Stop | None:
        """No list on the page holds the job's fields."""
        may_browse = self._start.browser is None and (script_signs(page) or scroll_signs(page))
        if may_browse and (stop := await self._browse(page)):
            return stop
        if says_empty(page):
            return Stop.EMPTY_LIST
        if frames := [Step(url, "frame") for url in content_frames(page) if self._host.covers(url)]:
            return self._branch_out(branch, page, frames)
        if self._chosen or (self._start.list and not likely):
            return Stop.NO_LIST
        for candidate in likely[:2]:
            links = [block.own_url for block in candidate.blocks if block.own_url]
            if links and candidate.is_bare_links and await self._leads_to_lists(links, page):
                return self._branch_out(branch, page, [Step(url, "index") for url in links], paged=True)
            if links and await self._host.is_record_page(links[0]):
                self._chooser.rule_in(candidate)
                return await self._take_list(
                    branch, page, Chosen("links", [candidate.signature]), candidate.blocks
                )
        if found := await self._chooser.choose(menus[:2]):
            return await self._take_list(branch, page, Chosen("entries", [found.signature]), found.blocks)
        stop = await self._take_list(branch, page, Chosen("unsplit"), [whole(page)])
        if stop == Stop.NO_LIST and not may_browse and self._start.browser is None and _has_scripts(page):
            return await self._browse(page, is_needed=False) or stop
        return stop

    async def _leads_to_lists(self, links: list[str], page: Page) -> bool:
        for url in filter(self._host.covers, links[:2]):
            target = await fetch_page(self._host, Step(url), page.url)
            lists = self._chooser.candidates(target) if isinstance(target, Page) else []
            found = await self._chooser.choose([each for each in lists[:2] if not each.is_furniture])
            if found and found.size > 1:
                return True
        return False

    async def _take_list(
        self,
        branch: Branch,
        page: Page,
        chosen: Chosen,
        blocks: Sequence[Block],
        peeked: tuple[Step, Page | DeadEnd] | None = None,
    ) -> Stop:
        trail, before = Trail(self._tally, chosen), self._tally.records
        follower = PageFollower(self._host, self._tally, self._chooser, trail, self._start.next)
        stop, last = await follower.follow(Arrival(branch.step, page, blocks), peeked)
        if stop == Stop.NO_LIST:
            return stop
        self._chosen = chosen
        if stop.reached_end and self._start.browser is None and last.page.kind == "html":
            stop = await self._go_on_in_a_browser(trail, last, page) or stop
        self._trails.append((page.url, trail.total, trail.size))
        if self._tally.records > before and not self._start.follow:
            siblings, warning = siblings_worth_walking(branch, page, trail)
            self._branch_out(branch, page, siblings)
            if warning:
                self._host.warn(warning)
        return Stop.CAPPED if stop.reached_end and trail.looks_capped else stop

    async def _go_on_in_a_browser(self, trail: Trail, last: Arrival, first: Page) -> Stop | None:
        if trail.matches_total or trail.chosen.layout == "unsplit":
            return None
        control = None if steps_from(last.page, last.step, self._start.next) else script_control(last.page)
        is_needed = bool(control or (trail.pages == 1 and scroll_signs(last.page)))
        may_help = trail.shortfall and trail.pages == 1 and _has_scripts(last.page)
        if not is_needed and not may_help:
            return None
        url = (last.page if last.step.method == "GET" else first).url
        return await self._browsing.walk(url, trail, self._chooser, is_needed)

    async def _browse(self, page: Page, is_needed: bool = True) -> Stop | None:
        trail = Trail(self._tally, self._chosen or Chosen("entries"))
        stop = await self._browsing.walk(page.url, trail, self._chooser, is_needed)
        if trail.size:
            self._chosen = trail.chosen
            self._trails.append((page.url, trail.total, trail.size))
        return Stop.CAPPED if stop and stop.reached_end and trail.looks_capped else stop

    async def _take_single(self, page: Page) -> Stop:
        if wall := find_wall(page):
            self._host.fail(page.url, f"the site says: {wall.quote}")
            return wall.stop
        await self._tally.take(page, "links", keyed([Block(page.url, (), own_url=page.url)]))
        return Stop.SINGLE_PAGE

    async def _take_file(self, page: Page) -> Stop:
        file = await self._host.parse_file(page)
        for problem in file.problems:
            self._host.fail(page.url, problem)
        if file.rows and await self._host.share_of_records(file.rows):
            await self._tally.take(page, "entries", keyed(file.rows))
            return Stop.LAST_PAGE
        text = Block(page.url, file.document.passages, file.document.language)
        return Stop.LAST_PAGE if await self._tally.take(page, "unsplit", keyed([text])) else Stop.NO_LIST

    def _branch_out(
        self, branch: Branch, page: Page, steps: Sequence[Step], paged: bool = False
    ) -> Stop | None:
        """Queue the lists that a page leads to and, if it is `paged`, its own next page."""
        if not steps or branch.depth >= _DEEPEST_INDEX:
            return Stop.NO_LIST
        if paged and branch.depth == 0 and not self._trails:
            self._overall_total = self._overall_total or stated_total(page)
        fresh = [step for step in steps if self._tally.visit(step)]
        self._waiting += [Branch(step, branch.depth + 1, page.url) for step in fresh]
        onward = steps_from(page, branch.step, None)[:1] if paged and fresh else []
        self._waiting += [Branch(step, branch.depth, page.url) for step in onward if self._tally.visit(step)]
        return None

    def _state_total(self) -> None:
        totals = [total for _, total, _ in self._trails if total]
        total = self._overall_total if len(self._trails) != 1 else next(iter(totals), self._overall_total)
        if len(self._trails) > 1 and len({each.count for each in totals}) == 1 and len(totals) > 1:
            # One figure on every page of an index is the whole site's, unless each list is that long.
            total = totals[0] if totals[0].count > max(size for _, _, size in self._trails) else total
        if total is None and len(self._trails) > 1:
            for url, stated, size in self._trails:
                if stated and stated.exact and size < stated.count:
                    self._host.fail(url, f"it states {stated.count:,} records, and {size:,} were found")
            if len(totals) == len(self._trails):
                overlap = sum(size for _, _, size in self._trails) - self._tally.records
                total = Total(sum(each.count for each in totals) - overlap, all(e.exact for e in totals), "")
        self._listing.stated_total = total.count if total else None
        self._listing.stated_total_exact = total.exact if total else None


def _overall(stops: list[Stop], records: int) -> Stop:
    """Among an index's pages some are bound to be empty; any other trouble is the whole walk's."""
    troubles = [stop for stop in stops if not stop.reached_end and stop != Stop.NO_LIST]
    ends = [stop for stop in stops if stop.reached_end and stop != Stop.EMPTY_LIST]
    if troubles or len(set(ends)) == 1:
        return (troubles or ends)[0]
    if records:
        return Stop.LAST_PAGE
    return Stop.EMPTY_LIST if set(stops) == {Stop.EMPTY_LIST} else Stop.NO_LIST


def _expanded(form: dict[str, str | tuple[str, ...]]) -> dict[str, str | tuple[str, ...]]:
    return {name: expand(v) if isinstance(v, str) else tuple(map(expand, v)) for name, v in form.items()}


def _has_scripts(page: Page) -> bool:
    return page.kind == "html" and page.root.find(".//script") is not None
