"""A document as rules see it: each passage with its label, and the features that make pages alike."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from extraction.documents.document import Document, Passage
from extraction.grounding import Source
from extraction.labels import inline_label, label_before
from extraction.rules.shapes import is_placeholder, skeleton
from extraction.vocabulary import normal
from harvest.urls import host_of

_LONGEST_INLINE_LABEL_WORDS = 5
_LONGEST_LABEL = 24
_FIGURE = re.compile(r"\d[\d.,]*")


class Layout:
    def __init__(self, document: Document, words: Sequence[str]) -> None:
        """`words` are those by which a page may speak of the job's fields."""
        self.source, self.passages, self._words = Source(document), document.passages, words
        self.slots: list[str] = []
        self.labels: list[str] = []
        self.offsets: list[int] = []  # where the text begins, after a label that is part of it
        self.by_slot: dict[str, list[int]] = defaultdict(list)
        for index, passage in enumerate(self.passages):
            label, offset = self._label(index)
            slot = passage.slot if passage.role != "context" else f"above {passage.slot}"
            self.slots.append(slot)
            self.labels.append(label)
            self.offsets.append(offset)
            self.by_slot[slot].append(index)
        for indices in self.by_slot.values():
            if len(indices) > 1 and self._are_labels(indices):
                for index in indices:
                    self.labels[index + 1] = self.labels[index + 1] or self.passages[index].text

    def text(self, index: int) -> str:
        return self.passages[index].text[self.offsets[index] :]

    def place(self, index: int) -> str:
        slot, label = self.slots[index], self.labels[index]
        return f"{slot} label={_FIGURE.sub('9', label)}" if label else slot

    @cached_property
    def features(self) -> dict[str, list[int]]:
        """Each place, kind of outside link and mention of a field, with the passages that have it."""
        features: dict[str, list[int]] = defaultdict(list)
        document = self.source.document
        home = document.url[: document.url.find("/", 8) + 1]
        for index, passage in enumerate(self.passages):
            if passage.role == "image" and not passage.text:
                continue
            # A label that has only ever stood beside "n/a" has not been seen with a value.
            place = self.place(index)
            features[f"{place} (no text)" if is_placeholder(self.text(index)) else place].append(index)
            for link in passage.links if passage.role != "image" else ():
                if not (home and link.url.startswith(home)):
                    features[f"link={link_kind(link.url, document.url)}"].append(index)
            text = normal(passage.text)
            for word in self._words:
                if word in text:
                    features[f"{self.slots[index]} word={word}"].append(index)
        return features

    def details(self, slot: str, separator: str) -> set[str]:
        """Finer features, which matter only in a slot where a rule picks one of several bare values."""
        bare = [
            self.passages[i]
            for i in self.by_slot.get(slot, ())
            if self.passages[i].text and not self.labels[i]
        ]
        values = [
            part.strip()
            for each in bare
            for part in (each.text.split(separator) if separator else [each.text])
        ]
        details = {f"{slot} parts={' '.join(name for name, _ in each.parts)}" for each in bare if each.parts}
        if len(values) > 1:
            details.update(
                f"{slot} holds={skeleton(value)}" for value in values if len(value) <= _LONGEST_LABEL
            )
        return details | {f"{slot} count={len(values)}"} if bare else set()

    def features_at(self, indices: Sequence[int]) -> set[str]:
        return {feature for feature, having in self.features.items() if not set(having).isdisjoint(indices)}

    def _are_labels(self, indices: list[int]) -> bool:
        """Short plain words that take turns with values of one other slot, as styled `<div>`s do."""
        if indices[-1] + 1 == len(self.slots) or self.labels[indices[0] + 1]:
            return False
        followers = {self.slots[index + 1] for index in indices}
        if len(followers) > 1 or self.slots[indices[0]] in followers:
            return False
        words = [self.passages[index] for index in indices]
        return all(
            each.role in ("text", "heading") and 0 < len(each.text) <= _LONGEST_LABEL and not each.links
            for each in words
        ) and not any(
            _FIGURE.search(each.text) or self.labels[i] for i, each in zip(indices, words, strict=True)
        )

    def _label(self, index: int) -> tuple[str, int]:
        passage = self.passages[index]
        if passage.role == "image" and not passage.label:
            return "", 0
        if label := passage.label or label_before(self.passages, index):
            return label.strip(" :："), 0
        inline = inline_label(passage.text) if passage.role in ("text", "item") else None
        if (
            inline
            and len(inline[0].split()) <= _LONGEST_INLINE_LABEL_WORDS
            and not _is_linked(passage, inline[1])
        ):
            return inline
        # Beside a bare value, an icon does a label's job.
        return next((f"[{name}]" for name, text in passage.parts[:1] if not text and passage.text), ""), 0


def link_kind(url: str, page_url: str) -> str:
    """A host, `mailto`, `tel`, or `.` for the page's own host."""
    if not url.startswith("http"):
        return url.partition(":")[0]
    return "." if host_of(url) == host_of(page_url) else host_of(url).removeprefix("www.")


def _is_linked(passage: Passage, offset: int) -> bool:
    """A colon inside a link's text parts a title from its subtitle."""
    return any(len(link.text) > offset and passage.text.startswith(link.text) for link in passage.links)
