"""Follows a record's links, and then lets the model choose, until its wanted fields are filled."""

from functools import partial

from extraction.gaps.agent import Agent
from extraction.gaps.experience import TOOLS
from extraction.gaps.search import Grounds, Search
from extraction.model.protocol import ReadingFailed, ToolsUnsupported
from harvest.halting import Halted
from pipelines.base import RecordPipeline
from pipelines.extract_rows import NOT_LOOKED_FOR
from pipelines.items import RecordItem


class FillGapsPipeline(RecordPipeline):
    """A record comes twice: whose a linked page is can be judged only once all records' links are known."""

    _can_call_tools = True

    async def process_record(self, item: RecordItem) -> None:
        if item.is_for_gaps:
            await self._search(item)
        else:
            item.list_state.note_links(item.entry)

    async def _search(self, item: RecordItem) -> None:
        run, entry, state = self.run, item.entry, item.list_state
        opener = partial(run.sources.open, start=entry.position.start)
        grounds = Grounds(run.job, run.reader, state.neighbours, state.experience, opener, run.scope.covers)
        search = Search(grounds, entry, partial(run.ledger.entries.add_step, entry.position))
        try:
            await search.follow_the_ranking()
            await self._let_the_model_choose(search)
            search.explain_gaps()
        except Halted:
            entry.record.gaps |= {field.path: NOT_LOOKED_FOR for field in search.missing}
        for url, reason in search.failed_readings:
            run.fail(url, reason)
        for column in sorted(search.given_up.difference(entry.record.cells)):
            run.warn(f"Some links were not opened for `{column}`, since links like them never gave it.")

    async def _let_the_model_choose(self, search: Search) -> None:
        run, experience = self.run, search.grounds.experience
        sought = [
            f.path
            for f in search.missing
            if f.path in run.job.insisted and not experience.is_barren(TOOLS, f.path)
        ]
        has_options = run.tools or (search.leads and search.steps_left > 0) or search.opened
        if not sought or not has_options or run.model.is_embedded or not self._can_call_tools:
            return
        try:
            await Agent(search, run.tools).run()
        except ToolsUnsupported as error:
            self._can_call_tools = False
            if run.tools:
                run.warn(f"The job's tools were not used: {error}.")
        except ReadingFailed as error:
            search.failed_readings.append((search.record.url, str(error)))
        for column in sought:
            experience.note(TOOLS, column, column in search.record.cells)
