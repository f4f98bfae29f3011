"""A set of like things on a page, which may be the list that a job is after."""

from abc import ABC, abstractmethod
from functools import cached_property

from extraction.documents.document import Block


class Candidate(ABC):
    """Most candidates are never read, so all that is costly is worked out on first use."""

    size: int
    score: float
    is_furniture: bool = False  # in a menu, footer or pager: a last resort, and no proof of records
    is_bare_links: bool = False  # each block is one short link, so it may be an index of categories

    @cached_property
    def signature(self) -> str:
        """What `find_again` needs to find this list on its other pages."""
        return self._sign()

    @cached_property
    def selector(self) -> str | None:
        """CSS or XPath that gives these blocks as a job's `list`."""
        return self._write_selector()

    @cached_property
    def blocks(self) -> list[Block]:
        return self._build_blocks()

    @abstractmethod
    def _sign(self) -> str: ...

    @abstractmethod
    def _build_blocks(self) -> list[Block]: ...

    def _write_selector(self) -> str | None:
        return None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.size}, score {self.score:.1f}>"
