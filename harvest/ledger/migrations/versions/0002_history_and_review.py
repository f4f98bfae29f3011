"""Tables for changes, notifications, corrections and the live view."""

from alembic import op
from sqlalchemy import Column, Float, Integer, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "changes",
        Column("id", Integer, primary_key=True),
        Column("run_id", Integer, nullable=False),
        Column("record_id", Text, nullable=False),
        Column("kind", Text, nullable=False),
        Column("detail", Text, nullable=False),
    )
    op.create_index("changes_by_run", "changes", ["run_id"])
    op.create_table(
        "sightings",
        Column("record_id", Text, primary_key=True),
        Column("first_seen", Text, nullable=False),
        Column("last_seen", Text, nullable=False),
        Column("last_run", Integer, nullable=False),
        Column("known", Text),
    )
    op.create_table(
        "notices",
        Column("event", Text, primary_key=True),
        Column("target", Text, primary_key=True),
        Column("run_id", Integer, nullable=False),
        Column("message", Text, nullable=False),
        Column("sent_at", Text),
    )
    op.create_table(
        "corrections",
        Column("id", Integer, primary_key=True),
        Column("run_id", Integer, nullable=False),
        Column("record_id", Text, nullable=False),
        Column("field", Text, nullable=False),
        Column("value", Text, nullable=False),
        Column("replaced", Text, nullable=False),
        Column("origin", Text, nullable=False),
        Column("made_at", Text, nullable=False),
    )
    op.create_table(
        "progress",
        Column("run_id", Integer, primary_key=True),
        Column("updated_at", Float, nullable=False),
        Column("state", Text, nullable=False),
    )
