"""The lists that an index leads to."""

import re
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from crawler.listing import Candidate
from crawler.paging import Index, Step, find_index
from crawler.walking.trail import Trail
from extraction.documents.page import Page
from harvest.selectors import select

_NAMES_A_YEAR = re.compile(
    r"(?<!\d)(?:19|20)\d\d(?!\d)|(?<![a-z])(?:r|h|reiwa|heisei)\d{1,2}(?!\d)|nendo|year=", re.I
)


@dataclass(frozen=True)
class Branch:
    step: Step
    depth: int = 0  # indexes passed on the way from the start URL
    referer: str = ""

    @property
    def is_start(self) -> bool:
        return not self.referer


def followed_links(page: Page, selector: str) -> list[Step]:
    links = (link for element in select(page.root, selector) for link in element.iter("a", "area"))
    return [Step(url, "index") for link in links if (url := page.resolve(link.get("href")))]


def is_the_index(candidate: Candidate, index: Index | None) -> bool:
    if index is None or candidate.size > 2 * len(index.elements):
        return False
    entries = {step.url for step in index.steps}
    leading_there = sum(any(link.url in entries for link in block.links()) for block in candidate.blocks)
    is_short = all(sum(len(passage.text) for passage in block.passages) < 60 for block in candidate.blocks)
    return leading_there > 0.6 * candidate.size and (
        candidate.is_bare_links or (is_short and index.kind != "categories")
    )


def siblings_worth_walking(branch: Branch, page: Page, trail: Trail) -> tuple[list[Step], str | None]:
    """The other entries of an index that stands beside a list, or a warning of why they are left."""
    index = find_index(page)
    if index is None:
        return [], None
    if not index.selects_current:
        # A few latest records above an A to Z are a teaser. A paged or counted list is already whole.
        is_teaser = branch.is_start and trail.pages == 1 and not trail.matches_total
        return list(index.steps) if is_teaser and index.kind in ("letters", "kana") else [], None
    address = urlsplit(unquote(branch.step.url))
    if branch.is_start and index.kind == "years" and _NAMES_A_YEAR.search(f"{address.path}?{address.query}"):
        return [], f"{page.url} names one year, so the other years that it links to were not walked."
    return list(index.steps), None
