"""The source's text on either side of a quote, so that a person sees a value beside its label."""

from collections.abc import Sequence

from extraction.documents.document import Passage
from extraction.grounding import Span

_BEFORE, _AFTER = 100, 50  # characters
_PASSAGES_BEFORE = 2


def around(passages: Sequence[Passage], span: Span) -> tuple[str, str]:
    """An address is not in the text, so it is shown after its link's words."""
    first, last = passages[span.first], passages[span.last]
    if span.link is None:
        before, after = first.text[: span.start], last.text[span.end :]
    else:
        head, words, after = first.text.partition(span.link.text) if span.link.text else (first.text, "", "")
        before = f"{head}{words} → ".lstrip()
    return _before(passages, span.first, before), _after(passages, span.last, after)


def _before(passages: Sequence[Passage], index: int, text: str) -> str:
    later = passages[index]
    label = f"{later.label}: " if later.label else ""
    if len(text) > _BEFORE:
        return f"{label}…{text[-_BEFORE:]}"
    text = label + text
    for each in reversed(passages[max(index - _PASSAGES_BEFORE, 0) : index]):
        room = _BEFORE - len(text)
        if room <= 0 or each.text == later.label:
            break
        if each.text:
            line = f"{each.label}: {each.text}" if each.label else each.text
            joint = " | " if later.same_line else "\n"
            if len(line) > room:
                return f"…{line[-room:]}{joint}{text}"
            text = f"{line}{joint}{text}"
        later = each
    return text


def _after(passages: Sequence[Passage], index: int, text: str) -> str:
    if len(text) < _AFTER and index + 1 < len(passages) and (each := passages[index + 1]).text:
        joint = " | " if each.same_line else "\n"
        text = f"{text}{joint}{each.label}: {each.text}" if each.label else f"{text}{joint}{each.text}"
    return text if len(text) <= _AFTER else f"{text[:_AFTER]}…"
