"""The first tables."""

from alembic import op
from sqlalchemy import Boolean, Column, Float, Integer, LargeBinary, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "runs",
        Column("id", Integer, primary_key=True),
        Column("started_at", Text, nullable=False),
        Column("job", Text, nullable=False),
        Column("status", Text),
        Column("ran_to_end", Boolean, nullable=False),
        Column("summary", Text),
    )
    op.create_table(
        "fetches",
        Column("id", Integer, primary_key=True),
        Column("run_id", Integer, nullable=False),
        Column("key", Text, nullable=False),
        Column("url", Text, nullable=False),
        Column("final_url", Text),
        Column("status", Integer),
        Column("headers", Text),
        Column("body_digest", Text),
        Column("failure", Text),
    )
    op.create_index("fetches_by_key", "fetches", ["key"])
    op.create_table(
        "bodies",
        Column("digest", Text, primary_key=True),
        Column("compressed", LargeBinary, nullable=False),
    )
    op.create_table(
        "calls",
        Column("id", Integer, primary_key=True),
        Column("run_id", Integer, nullable=False),
        Column("key", Text, nullable=False),
        Column("purpose", Text, nullable=False),
        Column("url", Text, nullable=False),
        Column("model", Text, nullable=False),
        Column("request", Text, nullable=False),
        Column("reply", Text, nullable=False),
        Column("outcome", Text, nullable=False),
        Column("input_tokens", Integer, nullable=False),
        Column("output_tokens", Integer, nullable=False),
        Column("cost_usd", Float),
        Column("seconds", Float, nullable=False),
    )
    op.create_index("calls_by_key", "calls", ["key"])
    op.create_table(
        "batches",
        Column("token", Text, primary_key=True),
        Column("run_id", Integer, nullable=False),
        Column("remote_id", Text),
        Column("created_at", Float, nullable=False),
        Column("size", Integer, nullable=False),
        Column("ending", Text),
    )
    op.create_table(
        "batch_lines",
        Column("key", Text, primary_key=True),
        Column("batch", Text, primary_key=True),
        Column("options", Text, nullable=False),
        Column("result", Text),
        Column("failed_in_run", Integer),
    )
    op.create_table(
        "readings",
        Column("id", Integer, primary_key=True),
        Column("run_id", Integer, nullable=False),
        Column("key", Text, nullable=False),
        Column("loose_key", Text, nullable=False),
        Column("reading", Text, nullable=False),
    )
    op.create_index("readings_by_key", "readings", ["key"])
    op.create_index("readings_by_loose_key", "readings", ["loose_key"])
    op.create_table(
        "rules",
        Column("id", Integer, primary_key=True),
        Column("run_id", Integer, nullable=False),
        Column("start_url", Text, nullable=False),
        Column("model", Text, nullable=False),
        Column("templates", Text, nullable=False),
    )
    op.create_table(
        "steps",
        Column("id", Integer, primary_key=True),
        Column("run_id", Integer, nullable=False),
        Column("start", Integer, nullable=False),
        Column("page", Integer, nullable=False),
        Column("row", Integer, nullable=False),
        Column("action", Text, nullable=False),
        Column("target", Text, nullable=False),
        Column("outcome", Text, nullable=False),
    )
    op.create_table(
        "entries",
        Column("run_id", Integer, primary_key=True),
        Column("start", Integer, primary_key=True),
        Column("page", Integer, primary_key=True),
        Column("row", Integer, primary_key=True),
        Column("listing_url", Text, nullable=False),
        Column("own_url", Text),
        Column("text_key", Text, nullable=False),
        Column("leads", Text, nullable=False),
        Column("record", Text, nullable=False),
        Column("values_digest", Text),
        Column("record_id", Text),
    )
