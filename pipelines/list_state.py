"""What the records of one start entry learn from each other during one pass over it."""

from extraction.gaps.experience import Experience
from extraction.gaps.ownership import Neighbours
from extraction.reading.merging import name_of
from extraction.rules.site_reader import SiteReader
from harvest.entries import Entry, Position
from harvest.job import Job


class ListState:
    def __init__(self, job: Job, reader: SiteReader) -> None:
        self.reader = reader
        self.neighbours = Neighbours()
        self.experience = Experience()
        self.with_gaps: list[Position] = []
        self.listed = self.finished = 0  # records, for the progress display
        self._job = job

    def note_links(self, entry: Entry) -> None:
        job, record = self._job, entry.record
        pages = filter(None, [entry.own_url, entry.listing_url])
        links = [url for url, _ in entry.links if url != entry.own_url]
        self.neighbours.add(name_of(record, job.columns), pages, links)
        if (
            record.cells
            and ((job.gaps.steps and links) or job.tools)
            and not job.wanted <= record.cells.keys()
        ):
            self.with_gaps.append(entry.position)
        else:
            entry.links = []
