"""Writes each finished record to the ledger."""

from pipelines.base import RecordPipeline
from pipelines.items import RecordItem


class StorePipeline(RecordPipeline):
    async def process_record(self, item: RecordItem) -> None:
        record, wanted = item.entry.record, self.run.job.wanted
        # An optional field that the site does not state is no gap.
        record.gaps = {c: gap for c, gap in record.gaps.items() if c in wanted or gap.reason != "not_stated"}
        self.run.ledger.entries.save(item.entry)
        if not item.is_for_gaps:
            item.list_state.finished += 1
            item.list_state.latest.append(item.entry.position)
