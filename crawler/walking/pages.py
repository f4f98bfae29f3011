"""Following one list from page to page over plain HTTP, and knowing its end."""

from collections.abc import Sequence
from dataclasses import dataclass

from crawler.listing import find_wall, says_empty, stated_total
from crawler.paging import Step, advance, drops_filter, next_steps
from crawler.walking.addresses import same_shape, step_beyond, with_filter_restored
from crawler.walking.host import Host
from crawler.walking.lists import ListChooser
from crawler.walking.tally import Tally
from crawler.walking.trail import Trail
from extraction.documents.document import Block
from extraction.documents.page import Page
from harvest.stops import Stop
from pipelines.fetching import FetchFailed

_MOST_STEPS_TRIED = 3
_MOST_FAILED_PAGES_IN_A_ROW = 3
_A_MERE_GUESS = 0.45


@dataclass(frozen=True)
class Arrival:
    step: Step
    page: Page
    blocks: Sequence[Block]


@dataclass(frozen=True)
class DeadEnd:
    stop: Stop
    step: Step
    page: Page | None = None
    failure: str = ""


async def fetch_page(host: Host, step: Step, referer: str = "") -> Page | DeadEnd:
    try:
        return await host.fetch(step, referer)
    except FetchFailed as error:
        wall = find_wall(error.page) if error.page else None
        reason = f"{error.reason}: {wall.quote}" if wall and wall.quote else error.reason
        return DeadEnd(wall.stop if wall else error.stop, step, error.page, reason)


def steps_from(page: Page, step: Step, selector: str | None) -> list[Step]:
    return advance(step, page) if page.kind == "json" else next_steps(page, selector)


class PageFollower:
    def __init__(
        self, host: Host, tally: Tally, chooser: ListChooser, trail: Trail, selector: str | None
    ) -> None:
        self._host, self._tally, self._chooser = host, tally, chooser
        self._trail, self._selector = trail, selector
        self._lost_pages: Stop | None = None
        self._fetched: tuple[Step, Page | DeadEnd] | None = None

    async def follow(
        self, first: Arrival, peeked: tuple[Step, Page | DeadEnd] | None
    ) -> tuple[Stop, Arrival]:
        """Take every page from `first` on. Gives the reason for stopping, and the last page taken."""
        here, self._fetched = first, peeked
        while True:
            found = await self._trail.take(here.page, here.blocks)
            if self._trail.chosen.layout == "unsplit" and not found:
                return (Stop.NO_LIST if here is first else Stop.EMPTY_PAGE), here
            outcome = await self._next(here)
            if isinstance(outcome, Stop):
                return self._lost_pages or outcome, here
            here = outcome

    async def _next(self, here: Arrival) -> Arrival | Stop:
        steps = steps_from(here.page, here.step, self._selector)[:_MOST_STEPS_TRIED]
        if not steps:
            return Stop.LAST_PAGE
        if self._tally.is_at_page_limit:
            return Stop.PAGE_LIMIT
        dead_ends = []
        for step in steps:
            outcome = await self._try(here, step)
            if isinstance(outcome, Arrival):
                return outcome
            dead_ends.append(outcome)
            if outcome.stop == Stop.FILTER_DROPPED or self._is_a_loss(outcome):
                break
        best = dead_ends[0]
        if self._is_a_loss(best):
            return await self._past_failure(here, best)
        if best.stop == Stop.NO_NEW_RECORDS and best.page:
            return await self._past_repeat(here, best.page, best.step) or best.stop
        return best.stop if best.stop.reached_end else Stop.LAST_PAGE

    def _is_a_loss(self, end: DeadEnd) -> bool:
        """A dead next link loses nothing once the stated total is in, nor does a guess that finds no page."""
        is_absent = end.page is not None and end.page.status in (400, 404, 410, 416, 422)
        is_wrong_guess = end.step.confidence < _A_MERE_GUESS and (is_absent or end.stop == Stop.LEFT_SITE)
        return not (end.stop.reached_end or self._trail.matches_total or is_wrong_guess)

    async def _past_failure(self, here: Arrival, end: DeadEnd) -> Arrival | Stop:
        """The list is incomplete either way, but the pages after a dead one are worth having."""
        self._lost_pages = self._lost_pages or end.stop
        failed, before = [end], here.step.url
        while end.stop == Stop.PAGE_FAILED and len(failed) < _MOST_FAILED_PAGES_IN_A_ROW:
            beyond = step_beyond(before, failed[-1].step)
            outcome = await self._try(here, beyond) if beyond else None
            if isinstance(outcome, Arrival):
                for each in failed:
                    self._host.fail(each.step.url, each.failure)
                return outcome
            if outcome is None or outcome.stop != Stop.PAGE_FAILED:
                break
            before = failed[-1].step.url
            failed.append(outcome)
        self._host.fail(end.step.url, end.failure)
        return end.stop

    async def _past_repeat(self, here: Arrival, repeat: Page, step: Step) -> Arrival | None:
        """Some lists show a page twice (`page=0` and `page=1`), and go on after it."""
        for onward in steps_from(repeat, step, self._selector)[: 0 if self._trail.matches_total else 1]:
            outcome = await self._try(Arrival(step, repeat, here.blocks), onward)
            return outcome if isinstance(outcome, Arrival) else None
        return None

    async def _try(self, here: Arrival, step: Step) -> Arrival | DeadEnd:
        if step.method == "GET" and here.step.method == "GET" and drops_filter(here.page.url, step.url):
            return await self._keeping_the_filter(here, step)
        return await self._visit(here, step)

    async def _keeping_the_filter(self, here: Arrival, step: Step) -> Arrival | DeadEnd:
        """Either the site holds the filter in a session, which the same total proves, or its link lost it."""
        if self._trail.total:
            outcome = await self._visit(here, step)
            total = stated_total(outcome.page, len(outcome.blocks)) if isinstance(outcome, Arrival) else None
            if total and total.count == self._trail.total.count:
                return outcome
        restored = with_filter_restored(here.page.url, step)
        outcome = await self._visit(here, restored)
        if isinstance(outcome, Arrival) and not drops_filter(here.page.url, outcome.page.url):
            return outcome
        is_failure = isinstance(outcome, DeadEnd) and not outcome.stop.reached_end
        return outcome if is_failure and self._trail.shortfall else DeadEnd(Stop.FILTER_DROPPED, step)

    async def _visit(self, here: Arrival, step: Step) -> Arrival | DeadEnd:
        if not self._tally.visit(step):
            return DeadEnd(Stop.REPEATED_PAGE, step)
        if self._fetched and self._fetched[0] == step:
            page = self._fetched[1]
        else:
            page = await fetch_page(self._host, step, here.page.url)
        if isinstance(page, DeadEnd):
            return page
        blocks = self._chooser.again(page, self._trail.chosen) or await self._redesigned(here, step, page)
        if not blocks:
            return self._without_the_list(here, step, page)
        if self._lost_its_filter(step, page, len(blocks)):
            return DeadEnd(Stop.FILTER_DROPPED, step)
        if not self._trail.has_news(blocks):
            return DeadEnd(Stop.NO_NEW_RECORDS, step, page)
        return Arrival(step, page, blocks)

    def _lost_its_filter(self, step: Step, page: Page, shown: int) -> bool:
        if step.method == "GET" and page.url != step.url and drops_filter(step.url, page.url):
            return True
        ours = self._trail.total
        theirs = (
            stated_total(page, shown) if ours and not self._trail.shortfall > self._trail.page_size else None
        )
        return bool(ours and theirs and theirs.count > 1.2 * ours.count + self._trail.page_size)

    async def _redesigned(self, here: Arrival, step: Step, page: Page) -> Sequence[Block]:
        """The list in other markup, as when a site's archive is older than its front page."""
        is_sure = step.confidence >= _A_MERE_GUESS and same_shape(here.page.url, page.url)
        if (
            not is_sure
            or self._trail.matches_total
            or self._trail.chosen.layout != "entries"
            or says_empty(page)
        ):
            return []
        self._chooser.rule_out([c for c in self._chooser.candidates(here.page) if c.blocks != here.blocks])
        found = await self._chooser.choose([c for c in self._chooser.candidates(page) if not c.is_furniture])
        if found:
            self._trail.chosen.signatures.insert(0, found.signature)
        return found.blocks if found else []

    def _without_the_list(self, here: Arrival, step: Step, page: Page) -> DeadEnd:
        if wall := find_wall(page):
            return DeadEnd(wall.stop, step, page, f"the site says: {wall.quote}")
        if says_empty(page) or step.confidence < _A_MERE_GUESS or _shares_its_frame(here.page, page):
            return DeadEnd(Stop.EMPTY_PAGE, step, page)
        return DeadEnd(
            Stop.PAGE_FAILED, step, page, "it has neither the list nor the site's menus, like an error page"
        )


def _shares_its_frame(listing: Page, other: Page) -> bool:
    """A page past the end still has the site's menus; a maintenance page does not."""
    if listing.kind != "html" or other.kind != "html":
        return listing.kind == other.kind
    ours, theirs = ({link.get("href") for link in page.root.iter("a")} for page in (listing, other))
    same_title = listing.root.findtext(".//title") == other.root.findtext(".//title")
    return same_title or len(ours & theirs) >= 3 or not other.root.text_content().strip()
