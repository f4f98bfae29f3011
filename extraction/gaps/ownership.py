"""The part of a linked document that is about one record, if any is."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from extraction.documents.document import Document, Passage
from extraction.gaps.leads import Lead
from extraction.grounding import letters
from extraction.vocabulary import normal
from harvest.urls import canonical, without_fragment

_YEAR = re.compile(r"(?<!\d)((?:19|20)\d\d)(?!\d)|(令和|平成) ?(\d{1,2}|元)")
_YEAR_BEFORE_ERA = {"令和": 2018, "平成": 1988}
_REST_OF_A_DATE = re.compile(r" ?年 ?\d+ ?月|[/.-]\d\d?[/.-]\d")
_START_OF_A_DATE = re.compile(r"(?:\d\d?(?:st|nd|rd|th)? [a-z]{3,9},? |[a-z]{3,9} \d\d?, |\d[/.]\d\d?[/.])$")
_ROUND = re.compile(r"第 ?(\d+) ?[回次期]|(\d+) ?次|round (\d+)|(\d+)(?:st|nd|rd|th) (?:round|call|annual)")
_SAMPLE = re.compile(
    r"記入例|記載例|[(【]例[)】]|例\)|^例:|^(?:example|sample|specimen)\b|\(example\)|e\.g\."
)
_OPENING_PASSAGES = 4
_SHORTEST_NAME = 3


class NotTheirs(Exception):
    """The document must not lend its values to this record. The message says why."""


class Neighbours:
    """The records of one list: their names, their own pages, and how many of them link to each address."""

    def __init__(self) -> None:
        self._names: dict[str, set[str]] = {}  # by their first letters, to find them in long texts quickly
        self._pages: set[int] = set()
        self._linkers: Counter[int] = Counter()

    def add(self, name: str, pages: Iterable[str], links: Iterable[str]) -> None:
        if len(key := letters(name)) >= _SHORTEST_NAME:
            self._names.setdefault(key[:_SHORTEST_NAME], set()).add(key)
        self._pages.update(map(_address, pages))
        self._linkers.update(set(map(_address, links)))

    def is_a_records_page(self, url: str) -> bool:
        return _address(url) in self._pages

    def linkers(self, url: str) -> int:
        return self._linkers[_address(url)]

    def named_in(self, text: str) -> set[str]:
        """A name that is only part of a longer one does not count."""
        text = letters(text)
        starts = {text[at : at + _SHORTEST_NAME] for at in range(len(text))} & self._names.keys()
        found = {name for start in starts for name in self._names[start] if name in text}
        return {
            name
            for name in found
            if text.count(name) > sum(text.count(o) for o in found if name in o != name)
        }


def their_part(
    document: Document, lead: Lead, name: str, neighbours: Neighbours, is_shared: bool
) -> Document:
    """Raises `NotTheirs`."""
    opening = " ".join(passage.text[:120] for passage in document.passages[:_OPENING_PASSAGES])
    if document.passages and _SAMPLE.search(normal(document.passages[0].text)):
        raise NotTheirs("it is a filled-in sample")
    lines = [line for line in _lines(document.passages) if not _SAMPLE.search(normal(_text(line)))]
    names = [neighbours.named_in(_text(line)) for line in lines]
    ours = letters(name)
    is_named = any(ours in each for each in names) or (
        len(ours) > 12 and ours in letters(_text(document.passages))
    )
    if _is_another_round(name, lead.text) or (not is_named and _is_another_round(name, opening)):
        raise NotTheirs("it is about another year or round")
    others = set().union(*names) - {ours}
    if is_named and others:
        lines = _their_lines(lines, names, ours)
    elif not is_named and (len(others) > 1 or neighbours.named_in(opening)):
        raise NotTheirs("it is about other records")
    elif not is_named and is_shared:
        raise NotTheirs("other records link to it too, and it does not name this one")
    return replace(document, passages=tuple(passage for line in lines for passage in line))


def latest_rounds(leads: Sequence[Lead]) -> list[Lead]:
    """Of links that differ only in their year, the latest."""
    newest: dict[str, int] = {}
    for lead in leads:
        stem = letters(_YEAR.sub("", normal(lead.text)))
        newest[stem] = max(newest.get(stem, 0), *_years(lead.text), 0)
    return [
        lead
        for lead in leads
        if not _years(lead.text)
        or max(_years(lead.text)) == newest[letters(_YEAR.sub("", normal(lead.text)))]
    ]


def _their_lines(lines: list[list[Passage]], names: list[set[str]], ours: str) -> list[list[Passage]]:
    """A table row that names the record, or the lines from its name to the next record's."""
    opens_with_ours = next(each for each in names if each) == {ours}
    kept, is_theirs = [], False
    for line, named in zip(lines, names, strict=True):
        if named and opens_with_ours and ours not in named and _is_passing_mention(line):
            continue
        is_theirs = ours in named if named else is_theirs
        if is_theirs:
            kept.append(line)
        is_table_row = len(line) > 2 or (len(line) == 2 and bool(line[-1].label))
        is_theirs = is_theirs and not (named and is_table_row)
    if not kept:
        raise NotTheirs("it is about other records")
    return kept


def _is_passing_mention(line: list[Passage]) -> bool:
    """A "see also" link does not begin another record's section."""
    return len(line) == 1 and bool(line[0].links) and line[0].role != "heading"


def _is_another_round(name: str, text: str) -> bool:
    pairs = (_years(name), _years(text)), (_rounds(name), _rounds(text))
    return any(ours and theirs and ours.isdisjoint(theirs) for ours, theirs in pairs)


def _years(text: str) -> set[int]:
    """A call for 2027 is often dated 2026, so a year counts only where it is not part of a date."""
    text = normal(text)
    return {
        int(found[1]) if found[1] else _YEAR_BEFORE_ERA[found[2]] + int(found[3].replace("元", "1"))
        for found in _YEAR.finditer(text)
        if not _REST_OF_A_DATE.match(text, found.end())
        and not _START_OF_A_DATE.search(text[: found.start()][-20:])
    }


def _rounds(text: str) -> set[int]:
    return {int("".join(groups)) for groups in _ROUND.findall(normal(text))}


def _lines(passages: Sequence[Passage]) -> list[list[Passage]]:
    lines: list[list[Passage]] = []
    for passage in passages:
        continues_a_cell = lines and len(lines[-1]) > 1 and lines[-1][-1].label == passage.label != ""
        if lines and (passage.same_line or continues_a_cell):
            lines[-1].append(passage)
        else:
            lines.append([passage])
    return lines


def _text(passages: Sequence[Passage]) -> str:
    return " ".join(passage.text for passage in passages)


def _address(url: str) -> int:
    return hash(canonical(without_fragment(url)))
