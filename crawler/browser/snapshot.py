"""A frame's DOM at one moment, as a page whose elements can be found again in the frame."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from lxml.html import HtmlElement

from extraction.documents.document import Block
from extraction.documents.page import Page

_NUMBER, _POSITION = "ochibo-n", "ochibo-position"


@dataclass(eq=False)
class Snapshot(Page):
    is_whole: bool = True  # else the rows that were set aside are left out
    _true_paths: dict[HtmlElement, str] = field(default_factory=dict, init=False, repr=False)
    _elements: dict[str, HtmlElement] = field(default_factory=dict, init=False, repr=False)

    def xpath_of(self, element: HtmlElement) -> str:
        """Its place in the frame, counting the rows that are left out."""
        unplaced = []
        for each in (element, *element.iterancestors()):
            if each in self._true_paths:
                break
            unplaced.append(each)
        for each in reversed(unplaced):
            parent, position = each.getparent(), each.get(_POSITION)
            step = f"{each.tag!s}[{position}]" if position else super().xpath_of(each).rpartition("/")[2]
            path = f"{'' if parent is None else self._true_paths[parent]}/{step}"
            self._true_paths[each], self._elements[path] = path, each
        return self._true_paths[element]

    def number_at(self, xpath: str) -> int | None:
        """By which the frame knows the element, or the nearest around it. `xpath` is from `xpath_of`."""
        while xpath:
            element = self._elements.get(xpath)
            if element is not None and (number := element.get(_NUMBER, "")).isdecimal():
                return int(number)
            xpath = xpath.rpartition("/")[0]
        return None

    def places(self, blocks: Sequence[Block]) -> list[int]:
        """An element within each block."""
        numbers = (self.number_at(paths[-1]) for block in blocks if (paths := _paths(block)))
        return [number for number in numbers if number is not None]

    def rows(self, blocks: Sequence[Block]) -> list[int]:
        """Each block's own element; none at all if some block spans several."""
        spans = [_common_start([path.split("/") for path in _paths(block)]) for block in blocks]
        numbers = []
        for at, span in enumerate(spans):
            neighbours = spans[max(at - 1, 0) : at] + spans[at + 1 : at + 2]
            shared = max((len(_common_start([span, other])) for other in neighbours), default=len(span))
            number = self.number_at("/".join(span[: shared + 1])) if len(span) > shared else None
            if number is None:
                return []
            numbers.append(number)
        return numbers


def _common_start(paths: list[list[str]]) -> list[str]:
    levels = takewhile(lambda steps: len(set(steps)) == 1, zip(*paths, strict=False))
    return [steps[0] for steps in levels]


def _paths(block: Block) -> list[str]:
    return [passage.where for passage in block.passages if passage.role != "context"]
