"""A model's answer to a reading: each value is looked up in the source, and dropped if it is not there."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from extraction.grounding import Span, fold
from extraction.labels import inline_label, label_of, names_field
from extraction.reading.cells import CUT_SHORT, CellMaker, Rejected, check
from extraction.reading.reading import Reading
from harvest.fields import Field
from harvest.records import Cell

_NOTHING = frozenset(["", "null", "n/a", "-", "ー"])
_OMISSION = re.compile(r"\.\.\.|…|\n")
_ROLE_PENALTY = {"struck": 8, "title": 3, "image": 3, "context": 2, "embedded": 1}
_LONGEST_RESPELLED = 60


def texts_of(answer: Any) -> Iterator[str]:
    """Every text in an answer that claims to be copied."""
    if isinstance(answer, dict):
        for value in [answer["quote"]] if answer.keys() == {"quote", "value"} else answer.values():
            yield from texts_of(value)
    elif isinstance(answer, list):
        for item in answer:
            yield from texts_of(item)
    elif answer is not None and str(answer).strip().casefold() not in _NOTHING:
        yield str(answer).strip()


class Grounder:
    def __init__(self, maker: CellMaker, near: int | None = None) -> None:
        """`near` is the passage to stay close to, when the source holds many records."""
        self._maker, self._source, self._near = maker, maker.source, near

    def read(self, fields: Sequence[Field], answer: Any, reading: Reading | None = None) -> Reading:
        reading = reading or Reading()
        for field in fields:
            proposed = answer.get(field.name) if isinstance(answer, dict) else None
            if field.children:
                self.read(field.children, proposed, reading)
                continue
            try:
                found = self._cell(field, proposed)
            except Rejected as error:
                reading.rejected[field.path] = str(error)
                continue
            if found:
                reading.cells[field.path], reading.spans[field.path] = found
                if found[0].review == CUT_SHORT:
                    reading.unsure.add(field.path)
        return reading

    def _cell(self, field: Field, proposed: Any) -> tuple[Cell, list[Span]] | None:
        if field.item or field.children:
            return self._composite(field, proposed)
        if field.infer:
            return self._inferred(field, proposed)
        text = next(texts_of(proposed), None)
        if text is None:
            return None
        span = self._best(field, self._spans(field, text), text)
        return self._maker.copied(field, span, "model"), [span]

    def _composite(self, field: Field, proposed: Any) -> tuple[Cell, list[Span]] | None:
        """A list, or an object inside one. Its parts share one cell."""
        if field.item:
            parts = [(field.item, item) for item in (proposed if isinstance(proposed, list) else [proposed])]
        else:
            parts = [
                (child, proposed.get(child.name)) for child in field.children if isinstance(proposed, dict)
            ]
        found: list[tuple[Field, Cell, list[Span]]] = []
        refusals: list[Rejected] = []
        for part, value in parts:
            try:
                if made := self._cell(part, value):
                    found.append((part, *made))
            except Rejected as error:
                refusals.append(error)
        if not found:
            if refusals:
                raise refusals[0]
            return None
        named = dict.fromkeys(child.name for child in field.children) | {
            part.name: cell.value for part, cell, _ in found
        }
        value = [cell.value for _, cell, _ in found] if field.item else named
        reviews = [cell.review for _, cell, _ in found] + [
            f"A part was left out: {error}." for error in refusals
        ]
        evidence = tuple(each for _, cell, _ in found for each in cell.evidence)
        return Cell(value, evidence, next(filter(None, reviews), None)), [
            s for _, _, spans in found for s in spans
        ]

    def _inferred(self, field: Field, proposed: Any) -> tuple[Cell, list[Span]] | None:
        value = proposed.get("value") if isinstance(proposed, dict) else None
        if value is None or value == "":
            return None
        quotes = [part.strip() for part in _OMISSION.split(str(proposed.get("quote") or "")) if part.strip()]
        if not quotes:
            raise Rejected(f'the model gave "{_brief(value)}" with no supporting quote')
        spans = [self._best(field, self._source.find(quote), quote) for quote in quotes]
        evidence = tuple(self._maker.evidence(span, "inferred") for span in spans)
        is_typed = {"boolean": (bool,), "integer": (int,), "number": (int, float)}.get(field.kind, ())
        if type(value) in is_typed and not field.choices:
            check(field, value)
            return Cell(value, evidence), spans
        parsed = self._maker.parsed(field, str(value))
        return Cell(parsed.value, evidence, parsed.doubt), spans

    def _spans(self, field: Field, text: str) -> list[Span]:
        if field.kind in ("url", "email"):
            return self._source.find_address(text)
        if text.startswith(("http://", "https://")) and " " not in text:
            return self._source.find_address(text)
        spans = self._source.find(text)
        if not spans and field.kind == "text":
            return self._source.find_address(text)
        return spans or self._respelled(field, text)

    def _respelled(self, field: Field, text: str) -> list[Span]:
        """Models turn 5万円 into 50000 despite being asked not to. The page must state that same value."""
        wanted, spans = self._maker.parsed(field, text).value, []
        for index, passage in enumerate(self._source.passages):
            span = self._source.whole(index, (inline_label(passage.text) or ("", 0))[1])
            if len(span.text) <= _LONGEST_RESPELLED and any(map(str.isdigit, span.text)):
                with suppress(Rejected):
                    spans += [span] * (self._maker.parsed(field, span.text).value == wanted)
        return spans

    def _best(self, field: Field, spans: list[Span], text: str) -> Span:
        if not spans:
            raise Rejected(f'the model gave "{_brief(text)}", which is not on the page')
        return spans[0] if len(spans) == 1 else max(spans, key=lambda span: self._fitness(field, span))

    def _fitness(self, field: Field, span: Span) -> float:
        passage, label = self._source.passages[span.first], label_of(self._source, span)
        is_whole = fold(passage.text) in (fold(span.text), fold(label + ":" + span.text))
        distance = 0 if self._near is None else abs(span.first - self._near - 0.1)
        fitness = 4 * names_field(label, field) + 2 * is_whole + bool(label) + (passage.role == "heading")
        return fitness - _ROLE_PENALTY.get(passage.role, 0) - 2 * (span.last > span.first) - 3 * distance


def _brief(value: object) -> str:
    text = str(value)
    return text if len(text) <= 80 else text[:79] + "…"
