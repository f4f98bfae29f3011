"""One block or page on its way to being read: what is settled, and what is left for the model."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from extraction.documents.document import Document
from extraction.reading.cells import CUT_SHORT, CellMaker
from extraction.reading.memory import Keys, Known
from extraction.reading.reading import Reading
from extraction.rules.layout import Layout
from extraction.rules.learn import can_have_rules
from extraction.rules.template import UNCONFIRMED, Answer, Look, Template
from harvest.fields import Field
from harvest.job import DateOrder
from harvest.records import Cell


@dataclass(frozen=True)
class Subject:
    document: Document
    origin: tuple[int, str] = (0, "")  # its entry's listing page and text key
    name: str = ""  # of the record, if that is known
    surroundings: str = ""


class Draft:
    def __init__(
        self, subject: Subject, keys: Keys, known: Known, words: Sequence[str], date_order: DateOrder | None
    ) -> None:
        self.subject, self.keys, self.known = subject, keys, known
        self._words, self._date_order = words, date_order
        self.ruled: dict[str, Cell | None] = {}
        self.to_ask: frozenset[str] = frozenset()
        self.looks: dict[str, Look] = {}
        self.is_doubted = False
        self.is_by_pinned_rules = False
        self.is_spot_check = False
        self.is_disputed = False  # an analyst corrected what a rule read here

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.subject.document, self._words)

    @cached_property
    def maker(self) -> CellMaker:
        return CellMaker(self.layout.source, self._date_order, self.subject.surroundings)

    def plan(
        self, columns: Sequence[Field], templates: Sequence[Template], without_rules: Collection[str]
    ) -> None:
        """One doubt sends the whole document to the model, which makes it a sample."""
        unsettled = [column for column in columns if column.path not in self.known.settled]
        waiting = [
            column for column in unsettled if can_have_rules(column) and column.path not in without_rules
        ]
        self.ruled, self.looks, self.is_by_pinned_rules = {}, {}, True
        for template in templates if waiting else ():
            waiting = self._consult(template, waiting)
            if not waiting:
                break
        self.is_doubted = bool(waiting)
        if self.is_doubted:
            self.ruled, self.looks = {}, {}
        self.to_ask = frozenset(column.path for column in unsettled if column.path not in self.ruled)

    @property
    def holds_a_field(self) -> bool:
        return any(self.ruled.values()) or bool(self.known.readings[0].cells)

    def make_spot_check(self) -> None:
        self.is_spot_check, self.looks = True, {}
        self.to_ask = self.to_ask.union(self.ruled)

    @property
    def part_to_read(self) -> Document | None:
        """The passages that are enough for the model, with the heading; None if it needs them all."""
        if not self.looks or self.to_ask != self.looks.keys():
            return None
        passages = self.layout.passages
        heading = next((index for index, each in enumerate(passages) if each.role == "heading"), 0)
        wanted = {index for look in self.looks.values() for index in look.passages}
        labels = {index - 1 for index in wanted if index and self.layout.labels[index]}
        return replace(
            self.subject.document, passages=tuple(passages[i] for i in sorted({heading} | wanted | labels))
        )

    def settle(self, by_model: list[Reading]) -> None:
        """`by_model` answers `to_ask`."""
        known = self.known
        if len(by_model) > 1:
            known.readings, known.settled, known.by_rule = by_model, set(self.to_ask), set()
            return
        reading = known.readings[0]
        for each in by_model:
            reading.take(each, self.to_ask)
        for column, cell in self.ruled.items():
            if column not in self.to_ask:
                known.by_rule.add(column)
                if cell:
                    reading.cells[column] = cell
                if cell and cell.review in (CUT_SHORT, UNCONFIRMED):
                    reading.unsure.add(column)
        known.settled |= self.to_ask.union(self.ruled)

    def _consult(self, template: Template, columns: Iterable[Field]) -> list[Field]:
        if not template.details(self.layout) <= template.known:
            return list(columns)
        novelties, doubted = template.novelties(self.layout), []
        for column in columns:
            answer = template.answer(column, self.layout, novelties, self.maker)
            if isinstance(answer, Answer):
                self.ruled[column.path] = answer.cell
                self.is_by_pinned_rules &= template.is_pinned
            elif answer:
                self.looks[column.path] = answer
            else:
                doubted.append(column)
        return doubted
