"""The names that a page itself gives to its values."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from extraction.documents.document import Passage
from extraction.grounding import Source, Span, letters
from harvest.fields import Field

_LONGEST_LABEL = 40
_INLINE_LABEL = re.compile(
    r"[\s・■□●○◆◇*-]*(?:[【\[＜<]([^】\]＞>]{1,30})[】\]＞>]\s*[:：]?"
    r"|([^\W\d][^:：\u3000。]{0,38}?)\s*(?:：|:(?!//)(?!(?<=\d:)\d)|\u3000))\s*(?=\S)"
)
# In nested data these keys name some other thing: `author.name` is not the record's name.
_GENERIC_KEYS = frozenset(["name", "title", "url", "description", "id", "type"])


def inline_label(text: str) -> tuple[str, int] | None:
    """The label in `Deadline: 1 May` or `【締切】5月1日`, and where the value begins."""
    found = _INLINE_LABEL.match(text)
    return (found[1] or found[2], found.end()) if found else None


def label_before(passages: Sequence[Passage], index: int) -> str:
    """The passage before, when the markup or a colon makes it this one's label."""
    if index == 0:
        return ""
    before, passage = passages[index - 1], passages[index]
    if not before.text or len(before.text) > _LONGEST_LABEL or before.label or before.role == "image":
        return ""
    leads_the_row = passage.same_line and not before.same_line and not any(map(str.isdigit, before.text))
    is_term = before.slot.rpartition(">")[2][:3] in ("dt", "th", "dt.", "th.")
    is_label = leads_the_row or (is_term and before.slot != passage.slot) or before.text.endswith((":", "："))
    return before.text if is_label and _are_neighbours(before, passage) else ""


def label_of(source: Source, span: Span) -> str:
    """What the page calls the text of a span; empty if nothing."""
    passage = source.passages[span.first]
    inline = inline_label(passage.text)
    if inline and (span.link or span.start >= inline[1]):
        return inline[0]
    return passage.label or label_before(source.passages, span.first)


def names_field(label: str, field: Field) -> bool:
    if not label or len(label) > 2 * _LONGEST_LABEL:
        return False
    last_key = letters(label.rpartition(".")[2])
    return letters(label) in _names(field) or (last_key not in _GENERIC_KEYS and last_key in _names(field))


def labelled_as(source: Source, field: Field) -> Iterator[Span]:
    """Each value that the page labels with the field's name, title or `x-labels`."""
    passages = source.passages
    for index, passage in enumerate(passages):
        if passage.role in ("struck", "image", "title"):
            continue
        inline = inline_label(passage.text)
        if inline and names_field(inline[0], field):
            yield source.whole(index, inline[1])
        elif names_field(passage.label, field) or _follows_its_name(passages, index, field):
            yield source.whole(index)


def _follows_its_name(passages: Sequence[Passage], index: int, field: Field) -> bool:
    """Also under a heading or a styled `<div>`, but not beside it in a header row or a menu."""
    if index == 0 or passages[index].label or not names_field(passages[index - 1].text, field):
        return False
    before, passage = passages[index - 1], passages[index]
    if not _are_neighbours(before, passage):
        return False
    is_peer = before.slot == passage.slot or before.links or passage.role == "heading"
    return bool(label_before(passages, index)) or not (is_peer or passage.text.endswith((":", "：")))


def _are_neighbours(label: Passage, value: Passage) -> bool:
    """A label with nothing beside it must not name whatever comes next on the page."""
    return not label.where.startswith("/") or f"{value.where}/".startswith(
        label.where.rsplit("/", 2)[0] + "/"
    )


@lru_cache(maxsize=1024)
def _names(field: Field) -> frozenset[str]:
    return frozenset(filter(None, map(letters, field.labels)))
