"""What one start entry's walk has met: its requests, its blocks and its counts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from crawler.listing import Total
from crawler.paging import Step
from crawler.walking.host import Host
from extraction.documents.document import Block
from extraction.documents.page import Page
from harvest.entries import digest
from harvest.summary import Listing
from harvest.urls import canonical, host_of, site_of, without_fragment
from pipelines.items import Layout


@dataclass(frozen=True)
class Keyed:
    block: Block
    text_key: str
    own_key: int | None

    @property
    def identity(self) -> int:
        return hash((self.text_key, self.own_key))


def keyed(blocks: Sequence[Block]) -> list[Keyed]:
    """Blocks of one page that read alike are namesakes, unless they also link alike."""
    occurrences: Counter[str] = Counter()
    linked: dict[tuple[str, int], str] = {}
    result = []
    for block in blocks:
        own_key = hash(canonical(block.own_url)) if block.own_url else None
        occurrences[block.digest] += 1
        text_key = digest(site_of(host_of(block.url)), block.digest, occurrences[block.digest])
        if own_key is not None:
            text_key = linked.setdefault((block.digest, own_key), text_key)
        result.append(Keyed(block, text_key, own_key))
    return result


class Tally:
    def __init__(self, host: Host, listing: Listing, most_pages: int) -> None:
        self.listing = listing
        self.records = 0  # distinct blocks so far
        self._host, self._most_pages = host, most_pages
        self._steps: set[int] = set()
        self._identities: set[int] = set()

    @property
    def is_at_page_limit(self) -> bool:
        return self.listing.pages >= self._most_pages

    def is_visited(self, step: Step) -> bool:
        return _step_key(step) in self._steps

    def visit(self, step: Step) -> bool:
        """False if the step was taken before."""
        is_new = not self.is_visited(step)
        self._steps.add(_step_key(step))
        return is_new

    def show_total(self, total: Total | None) -> None:
        """The first list's total serves the progress display until the walk knows better."""
        if total and self.listing.pages == 0:
            self.listing.stated_total, self.listing.stated_total_exact = total.count, total.exact

    async def take(self, page: Page, layout: Layout, blocks: Sequence[Keyed]) -> int:
        """Deliver the blocks not met before, and give the number of new records."""
        fresh = []
        for each in blocks:
            if each.identity not in self._identities:
                self._identities.add(each.identity)
                fresh.append(each)
        self.listing.pages += 1
        self.listing.duplicates += len(blocks) - len(fresh)
        if not fresh:
            return 0
        count = await self._host.deliver(page, layout, [e.block for e in fresh], [e.text_key for e in fresh])
        self.records += count
        return count


def _step_key(step: Step) -> int:
    return hash((step.method, canonical(without_fragment(step.url)), step.body))
