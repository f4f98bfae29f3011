"""One list within a walk: a start entry has several when it is an index."""

from collections.abc import Sequence

from crawler.listing import Total, stated_total
from crawler.walking.lists import Chosen
from crawler.walking.tally import Keyed, Tally, keyed
from extraction.documents.document import Block
from extraction.documents.page import Page

# Rows that only change their wording ("3 minutes ago") must not keep a repeating page alive.
_PAGES_WITHOUT_A_NEW_LINK = 3


class Trail:
    def __init__(self, tally: Tally, chosen: Chosen) -> None:
        self.chosen = chosen
        self.total: Total | None = None
        self.pages = 0
        self.page_size = 0
        self._tally = tally
        self._identities: set[int] = set()
        self._own_keys: set[int] = set()
        self._pages_without_a_new_link = 0

    @property
    def size(self) -> int:
        return len(self._identities)

    @property
    def shortfall(self) -> int:
        is_countable = self.total and self.total.exact and self.chosen.layout != "unsplit"
        return max(self.total.count - self.size, 0) if self.total and is_countable else 0

    @property
    def matches_total(self) -> bool:
        return self.total is not None and self.total.exact and self.total.count == self.size

    @property
    def looks_capped(self) -> bool:
        """Sites cap results at a round number, well short of the total that they state."""
        is_round = self.size >= 100 and self.size % 50 == 0
        return (
            is_round
            and self.pages > 1
            and self.total is not None
            and self.total.count > self.size + self.page_size
        )

    def has_news(self, blocks: Sequence[Block]) -> bool:
        """Judged against this list alone: a page may hold only records that another list also has."""
        fresh = [each for each in keyed(blocks) if each.identity not in self._identities]
        return bool(fresh) and (
            self._links_anew(fresh) or self._pages_without_a_new_link < _PAGES_WITHOUT_A_NEW_LINK
        )

    async def take(self, page: Page, blocks: Sequence[Block]) -> int:
        """Gives the number of records that are new to the whole walk."""
        marked = keyed(blocks)
        self._pages_without_a_new_link = 0 if self._links_anew(marked) else self._pages_without_a_new_link + 1
        self._identities.update(each.identity for each in marked)
        self._own_keys.update(each.own_key for each in marked if each.own_key is not None)
        if self.pages == 0:
            self.page_size = len(blocks)
            self.total = stated_total(page, 0 if self.chosen.layout == "unsplit" else len(blocks))
            self._tally.show_total(self.total)
        self.pages += 1
        return await self._tally.take(page, self.chosen.layout, marked)

    def _links_anew(self, blocks: Sequence[Keyed]) -> bool:
        return any(each.own_key not in self._own_keys for each in blocks)
