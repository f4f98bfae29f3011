"""The source's text on either side of a quote, so that a person sees a value beside its label."""

from collections.abc import Sequence

from extraction.documents.document import Passage
from extraction.grounding import Span

_BEFORE, _AFTER = 100, 50  # characters
_NEIGHBOURS = 2  # on each side: another label and its value


def around(passages: Sequence[Passage], span: Span) -> tuple[str, str]:
    text = passages[span.first].text
    if span.last > span.first:
        before, after = text[: span.start], passages[span.last].text[span.end :]
    elif (start := text.find(span.text, span.start)) >= 0:
        before, after = text[:start], text[start + len(span.text) :]
    else:
        before, after = _around_link(text, span.link.text if span.link else "")
    return _before(passages, span.first, before), _after(passages, span.last, after)


def _around_link(text: str, words: str) -> tuple[str, str]:
    """A link's address, or an icon's name, is not in the text. It is shown after the link's words."""
    end = text.find(words) + len(words) if words and words in text else len(text)
    return f"{text[:end]} → ".lstrip(), text[end:]


def _before(passages: Sequence[Passage], index: int, text: str) -> str:
    later = passages[index]
    label = f"{later.label}: " if later.label else ""
    if len(text) > _BEFORE:
        return f"{label}…{text[-_BEFORE:]}"
    text = label + text
    for each in reversed(passages[max(index - _NEIGHBOURS, 0) : index]):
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
    for each in passages[index + 1 : index + 1 + _NEIGHBOURS]:
        if each.text and len(text) < _AFTER:
            joint = " | " if each.same_line else "\n"
            text = f"{text}{joint}{each.label}: {each.text}" if each.label else f"{text}{joint}{each.text}"
    return text if len(text) <= _AFTER else f"{text[:_AFTER]}…"
