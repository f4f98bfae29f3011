"""A rule: which passage holds a field (its anchor), and which part of that passage (its cut)."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from extraction.grounding import Span
from extraction.rules.layout import Layout, link_kind
from extraction.rules.shapes import skeleton

# Anchors that carry meaning come first.
By = Literal["label", "link", "start", "previous", "position", "shape", "first"]
Cut = Literal["text", "lines", "link", "element", "between", "split"]


class Found(NamedTuple):
    spans: list[Span]  # empty when the anchor is there but not as it was in the samples
    at: int  # the passage
    peers: int  # passages with the anchor
    pieces: int = 1  # like parts of that passage


@dataclass(frozen=True, slots=True)
class Rule:
    slot: str
    by: By
    key: str = ""  # the label, the link's host, the opening word, the text before or the shape
    nth: int = 0
    of: int = 1  # 0 takes every passage with the anchor, for a list
    cut: Cut = "text"
    mark: str = ""  # the element's name, the link's host, the separator, or the text before the value
    until: str = ""  # the text after the value
    piece: int = 0
    of_pieces: int = 1  # 0 takes every piece, for a list

    def locate(self, layout: Layout) -> Found | None:
        """None when the page has nothing at the anchor."""
        group = anchored(layout, self.slot, self.by, self.key, has_links=self.cut == "link")
        if not group:
            return None
        if self.of and len(group) != self.of and self.by != "first":
            return Found([], group[0], len(group))
        spans: list[Span] = []
        for index in [group[self.nth]] if self.of else group:
            pieces = self._pieces(layout, index)
            if not pieces or (self.of_pieces and len(pieces) != self.of_pieces):
                return Found([], index, len(group), len(pieces))
            taken = [pieces[self.piece]] if self.of_pieces else pieces
            if not all(span.text for span in taken):
                return Found([], index, len(group), len(pieces))
            spans += taken
        return Found(spans, spans[0].first, len(group), len(pieces))

    def _pieces(self, layout: Layout, index: int) -> list[Span]:
        passage, offset = layout.passages[index], layout.offsets[index]
        if self.cut == "text":
            return [layout.source.whole(index, offset)]
        if self.cut == "lines":
            return [_lines(layout, index)]
        if self.cut == "link":
            page = layout.source.document.url
            links = {link.url: link for link in passage.links if self.mark in ("", link_kind(link.url, page))}
            return [Span(url, index, index, link=link) for url, link in links.items()]
        if self.cut == "element":
            texts = [text for name, text in passage.parts if name == self.mark]
            return [_within(layout, index, passage.text.find(text), len(text)) for text in texts]
        return self._split(layout, index)

    def _split(self, layout: Layout, index: int) -> list[Span]:
        """What follows each `mark` up to `until`; for `split`, what precedes the first one too."""
        text, at = layout.text(index), layout.offsets[index]
        spans = []
        for number, part in enumerate(text.split(self.mark) if self.mark else [text]):
            if number or self.cut == "split" or not self.mark:
                value, *rest = part.split(self.until) if self.until else (part, "")
                # A second `until` makes it unclear where the value ends.
                spans.append(_within(layout, index, at, len(value) if len(rest) == 1 else 0))
            at += len(part) + len(self.mark)
        return spans


def anchored(layout: Layout, slot: str, by: By, key: str, has_links: bool) -> list[int]:
    passages, page = layout.passages, layout.source.document.url
    in_slot = [
        i for i in layout.by_slot.get(slot, ()) if (passages[i].links if has_links else passages[i].text)
    ]
    if by == "label":
        return [index for index in in_slot if layout.labels[index] == key]
    if by == "link":
        return [i for i in in_slot if any(link_kind(link.url, page) == key for link in passages[i].links)]
    bare = [index for index in in_slot if not layout.labels[index]]
    if by == "start":
        return [index for index in bare if passages[index].text.startswith(key)]
    if by == "previous":
        return [i for i in bare if i and passages[i - 1].text == key and not _leads_a_row(layout, i)]
    if by == "shape":
        return [index for index in bare if skeleton(passages[index].text) == key]
    return bare


def _leads_a_row(layout: Layout, index: int) -> bool:
    """Under a heading, the first of several bare values is whichever happens to be there."""
    slots, passages = layout.slots, layout.passages
    has_follower = index + 1 < len(slots) and slots[index + 1] == slots[index]
    return (
        has_follower
        and slots[index - 1] != slots[index]
        and passages[index + 1].where != passages[index].where
    )


def _lines(layout: Layout, first: int) -> Span:
    """The passage and the further lines of its element."""
    passages, last = layout.passages, first
    while last + 1 < len(passages) and passages[last + 1].where.startswith(passages[first].where):
        last += 1
    text = " ".join(
        filter(None, [layout.text(first), *(each.text for each in passages[first + 1 : last + 1])])
    )
    return Span(text, first, last, layout.offsets[first], len(passages[last].text))


def _within(layout: Layout, index: int, start: int, length: int) -> Span:
    return Span(
        layout.passages[index].text[start : start + length].strip(), index, index, start, start + length
    )
