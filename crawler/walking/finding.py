"""What a page is to the walk: a list, an index of lists, a wall, or none of these."""

from collections.abc import Sequence

from crawler.listing import Candidate, find_again, says_empty
from crawler.paging import Index, Step
from crawler.walking.addresses import has_filter
from crawler.walking.arrivals import DeadEnd, Peeked, fetch_page, steps_from
from crawler.walking.branches import Branch, Found, Leads
from crawler.walking.context import Context
from crawler.walking.lists import Chosen
from crawler.walking.notices import announced_wall
from crawler.walking.survey import Survey, changing_first, is_sitemap
from extraction.documents.page import Page

_SIBLINGS_CONSULTED = 4
_CLEARLY_A_LIST = 3  # records


class Finder:
    def __init__(self, context: Context) -> None:
        self._context, self._chooser = context, context.chooser
        self._has_consulted = False

    async def find(
        self, branch: Branch, page: Page, siblings: Sequence[Branch]
    ) -> Found | Leads | DeadEnd | Survey:
        """The survey comes back if nothing in it answers. `siblings` are the pages next in line."""
        if branch.index_signature and (links := find_again(page, branch.index_signature)):
            steps = [Step(block.own_url, "index") for block in links.blocks if block.own_url]
            return Leads(steps, signature=branch.index_signature)
        if not announced_wall(page) and (found := self._known_list(page)):
            return found
        seen = self._chooser.survey(page)
        if is_sitemap(page) and seen.likely:
            return Found(Chosen("links", [seen.likely[0].signature]), seen.likely[0].blocks)
        likely, peeked = await self._ranked(branch, page, seen.likely)
        best = await self._chooser.choose(likely)
        if not seen.wall and not (best and await self._is_clear(best)):
            await self._consult(siblings if branch.depth else ())
            if found := self._known_list(page):
                return found
        if best:
            return Found(Chosen("entries", [best.signature]), best.blocks, peeked)
        if seen.wall and not (branch.dress and branch.dress.says(seen.wall.quote)):
            return DeadEnd.at_wall(seen.wall, branch.step, page)
        if seen.index and self._leads_on(branch, page, seen.index):
            return Leads(seen.index.steps, signature=seen.index_list.signature if seen.index_list else "")
        return seen

    def _known_list(self, page: Page) -> Found | None:
        lists = (Found(chosen, self._chooser.again(page, chosen)) for chosen in self._context.known)
        return next((found for found in lists if found.blocks), None)

    async def _ranked(
        self, branch: Branch, page: Page, likely: list[Candidate]
    ) -> tuple[list[Candidate], Peeked | None]:
        start = self._context.start
        steps = steps_from(page, branch.step, start.next) if len(likely) > 1 else []
        if not steps:
            return likely, None
        following = await fetch_page(self._context.host, steps[0], page.url)
        ranked = changing_first(likely, following, start.detail) if isinstance(following, Page) else likely
        return ranked, (steps[0], following)

    async def _is_clear(self, candidate: Candidate) -> bool:
        """The parts of a lone record can pass for a list."""
        if self._has_consulted or self._context.known:
            return True
        is_long = candidate.size >= _CLEARLY_A_LIST
        return is_long and await self._context.host.share_of_records(candidate.blocks) > 0.5

    async def _consult(self, siblings: Sequence[Branch]) -> None:
        """A letter with one record shows nothing repeated, but the letters after it show the markup."""
        if self._has_consulted or self._context.known or not siblings:
            return
        for sibling in siblings[:_SIBLINGS_CONSULTED]:
            page = await fetch_page(self._context.host, sibling.step, sibling.referer)
            best = (
                await self._chooser.choose(self._chooser.survey(page).likely)
                if isinstance(page, Page)
                else None
            )
            if best and await self._is_clear(best):
                self._context.learn(Chosen("entries", [best.signature]))
                break
        self._has_consulted = True

    def _leads_on(self, branch: Branch, page: Page, index: Index) -> bool:
        """A search that found nothing must not turn into a walk of the whole site's index."""
        if all(map(self._context.tally.is_visited, index.steps)):
            return False
        is_narrowed = not branch.is_start or bool(self._context.start.form) or has_filter(branch.step.url)
        return index.selects_current or not (is_narrowed and says_empty(page))
