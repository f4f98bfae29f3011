"""What the records of one start entry learn from each other."""

from extraction.gaps.experience import Experience
from extraction.gaps.ownership import Neighbours
from extraction.reading.merging import name_of
from harvest.entries import Entry, Position
from harvest.job import Job


class ListState:
    def __init__(self, job: Job) -> None:
        self.neighbours = Neighbours()
        self.experience = Experience()
        self.with_gaps: list[Position] = []
        self._job = job

    def note_links(self, entry: Entry) -> None:
        job, record = self._job, entry.record
        pages = filter(None, [entry.own_url, entry.listing_url])
        self.neighbours.add(name_of(record, job.columns), pages, [url for url, _ in entry.links])
        has_means = (job.gaps.steps and any(url != entry.own_url for url, _ in entry.links)) or job.tools
        if record.cells and has_means and not job.wanted <= record.cells.keys():
            self.with_gaps.append(entry.position)
        else:
            entry.links = []
