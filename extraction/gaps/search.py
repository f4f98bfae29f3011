"""The search for one record's missing fields, link by link."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace

from extraction.documents.document import Document
from extraction.documents.files import File
from extraction.gaps.experience import Experience
from extraction.gaps.leads import WORTH_A_REQUEST, Lead, is_off_limits, promise
from extraction.gaps.ownership import Neighbours, NotTheirs, latest_rounds, their_part
from extraction.grounding import letters
from extraction.model.protocol import ReadingFailed
from extraction.reading.merging import name_of, note_rejections, with_rival
from extraction.reading.reader import Reader
from harvest.entries import Entry
from harvest.errors import SourceFailed
from harvest.fields import Field
from harvest.job import Job
from harvest.records import Gap, Method
from harvest.urls import without_fragment

_PLAINLY_ABOUT_THE_FIELD = 4.0


@dataclass(frozen=True)
class Grounds:
    """What the searches of one list share."""

    job: Job
    reader: Reader
    neighbours: Neighbours
    experience: Experience
    open: Callable[[str], Awaitable[File]]  # raises SourceFailed
    covers: Callable[[str], bool]


class Search:
    def __init__(self, grounds: Grounds, entry: Entry, log: Callable[[str, str, str], None]) -> None:
        self.grounds, self.record, self.log = grounds, entry.record, log
        self.name = name_of(entry.record, grounds.job.columns)
        self.leads: dict[str, Lead] = {}  # seen and not yet opened
        self.opened: dict[str, Document] = {}  # the record's own part of each
        self.given_up: set[str] = set()  # columns for which experience spared a request
        self.failed_readings: list[tuple[str, str]] = []  # URL and reason
        self._tried: list[str] = []
        self._notes: list[str] = []
        self._unreadable: list[str] = []
        self._shared: set[str] = set()
        self._is_deeper_than_allowed = False
        self._own_url = entry.own_url or ""
        self.offer(entry.links, depth=1)

    @property
    def missing(self) -> list[Field]:
        job = self.grounds.job
        return [
            each for each in job.columns if each.path in job.wanted and each.path not in self.record.cells
        ]

    @property
    def steps_left(self) -> int:
        return self.grounds.job.gaps.steps - len(self._tried)

    async def follow_the_ranking(self) -> None:
        sought = self.missing
        while self.missing and self.steps_left > 0 and (lead := self._best_lead()):
            before = self.missing
            await self.open(lead)
            for field in before:
                self.grounds.experience.note(
                    lead.kind(self.name), field.path, field.path in self.record.cells
                )
        for field in sought if self._tried else ():
            self.grounds.experience.note_search(field.path, field.path in self.record.cells)

    def offer(self, links: Iterable[tuple[str, str]], depth: int, is_shared: bool = False) -> None:
        grounds = self.grounds
        leads = [Lead(without_fragment(url), text, depth, n) for n, (url, text) in enumerate(links)]
        for lead in latest_rounds([lead for lead in leads if lead.url.startswith("http")]):
            is_reachable = lead.is_document or grounds.covers(lead.url)
            is_known = lead.url in self.leads or lead.url in self._tried
            if is_known or not is_reachable or grounds.neighbours.is_a_records_page(lead.url):
                continue
            if is_off_limits(lead, self.name):
                continue
            if depth > grounds.job.gaps.depth:
                self._is_deeper_than_allowed = True
                continue
            self.leads[lead.url] = lead
            is_ours = bool(self.name) and letters(self.name) in letters(lead.text)
            if (is_shared and not is_ours) or grounds.neighbours.linkers(lead.url) > (depth == 1):
                self._shared.add(lead.url)

    async def open(self, lead: Lead) -> str:
        """Reads the page or file, and says what came of it."""
        self.leads.pop(lead.url, None)
        self._tried.append(lead.url)
        try:
            outcome = await self._consult(lead)
        except (SourceFailed, ReadingFailed) as error:
            outcome = str(error)
            self._unreadable.append(f"{lead.url}: {error}")
            if isinstance(error, ReadingFailed):
                self.failed_readings.append((lead.url, outcome))
        except NotTheirs as error:
            outcome = f"not used, because {error}"
            self._notes.append(f"{lead.url} was {outcome}")
        self.log("open", lead.url, outcome)
        return outcome

    async def read(self, document: Document, method: Method | None = None) -> str:
        """Asks only for what is missing. Labels that contradict a filled cell are noticed for free."""
        reader, record = self.grounds.reader, self.record
        for column, cell in reader.labelled_cells(document, record.cells).items():
            record.cells[column] = with_rival(record.cells[column], cell)
        wanted = frozenset(field.path for field in self.missing)
        reading = await reader.read_record(document, wanted, self.name, "gap")
        for column, cell in reading.cells.items():
            evidence = tuple(replace(each, method=method or each.method) for each in cell.evidence)
            record.cells[column] = replace(cell, evidence=evidence)
            record.gaps.pop(column, None)
        note_rejections(record, reading)
        return (
            f"found {', '.join(reading.cells)}" if reading.cells else "none of the missing fields is stated"
        )

    def explain_gaps(self) -> None:
        for field in self.missing:
            earlier = self.record.gaps.get(field.path, Gap("not_stated"))
            reason = earlier if earlier.reason in ("rejected", "unreadable") else self._reason(field, earlier)
            self.record.gaps[field.path] = replace(
                reason, tried=(*filter(None, [self._own_url]), *self._tried)
            )

    def _reason(self, field: Field, earlier: Gap) -> Gap:
        bounds = self.grounds.job.gaps
        if self._unreadable:
            return Gap("unreadable", "; ".join(self._unreadable))
        if self.steps_left <= 0 and self._best_lead():
            return Gap("bound_reached", f"links were left after gaps.steps ({bounds.steps})")
        if field.path in self.given_up:
            return Gap(
                "bound_reached", "links were not opened, since such links never gave it for other records"
            )
        if self._is_deeper_than_allowed:
            return Gap("bound_reached", f"links were left beyond gaps.depth ({bounds.depth})")
        return Gap("not_stated", "; ".join(filter(None, [earlier.detail, *self._notes])))

    async def _consult(self, lead: Lead) -> str:
        file = await self.grounds.open(lead.url)
        self._unreadable += [f"{lead.url}: {problem}" for problem in file.problems]
        document, is_shared = file.document, lead.url in self._shared
        if self.grounds.neighbours.is_a_records_page(document.url):
            raise NotTheirs("it leads back to the list or to a record's page")
        is_crawlable = self.grounds.covers(document.url)
        try:
            part = their_part(document, lead, self.name, self.grounds.neighbours, is_shared)
        except NotTheirs:
            if is_crawlable and is_shared:  # a page for all records may still link to this one's file
                named = [
                    link
                    for link in document.links()
                    if self.name and letters(self.name) in letters(link.text)
                ]
                self.offer([(link.url, link.text) for link in named], lead.depth + 1)
            raise
        self.opened[lead.url] = part
        if is_crawlable:
            self.offer([(link.url, link.text) for link in part.links()], lead.depth + 1, is_shared)
        return await self.read(part)

    def _best_lead(self) -> Lead | None:
        scored = [(score, lead) for lead in self.leads.values() if (score := self._score(lead)) is not None]
        return max(scored, key=lambda pair: pair[0])[1] if scored else None

    def _score(self, lead: Lead) -> float | None:
        experience, kind = self.grounds.experience, lead.kind(self.name)
        score = promise(lead, self.missing, self.name, self._own_url or "-", lead.url in self._shared)
        if score < WORTH_A_REQUEST:
            return None
        columns = [field.path for field in self.missing]
        hopeful = [
            column
            for column in columns
            if not experience.is_barren(kind, column)
            and (score >= _PLAINLY_ABOUT_THE_FIELD or not experience.is_never_stated(column))
        ]
        if not hopeful:
            self.given_up.update(columns)
            return None
        return score + experience.bonus(kind, hopeful)
