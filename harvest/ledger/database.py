"""Opening the ledger's database at the current revision, and writing to it in batches."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import URL, Connection, Executable, Result, create_engine, event, text
from sqlalchemy.exc import DBAPIError

from harvest.errors import LedgerError
from harvest.ledger.recognition import revision_of
from harvest.ledger.tables import REVISION, metadata

if TYPE_CHECKING:
    from alembic.config import Config

_BATCH_ROWS = 200
_BATCH_SECONDS = 0.25


class Database:
    """Queued writes keep their order within a statement; statements run in the order first queued."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._queued: dict[Executable, list[dict[str, Any]]] = {}
        self._rows_queued = 0
        self._trouble: str | None = None
        self._committed_at = time.monotonic()
        self._engine = create_engine(URL.create("sqlite", database=str(path)))
        event.listen(self._engine, "connect", _configure_sqlite)
        event.listen(self._engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
        with self._explained("opened"):
            revision = revision_of(path)
            self._connection = self._engine.connect()
            _bring_up_to_date(self._connection, revision)
            self._connection.commit()

    def queue(self, statement: Executable, row: dict[str, Any]) -> None:
        self._queued.setdefault(statement, []).append(row)
        self._rows_queued += 1

    def commit_if_due(self) -> None:
        if self._rows_queued >= _BATCH_ROWS or time.monotonic() - self._committed_at > _BATCH_SECONDS:
            self.commit()

    def commit(self) -> None:
        with self._explained("written"):
            self._send_queued()
            self._connection.commit()
        self._rows_queued, self._committed_at = 0, time.monotonic()

    def execute(self, statement: Executable, values: dict[str, Any] | None = None) -> Result[Any]:
        """Sees every queued write."""
        with self._explained("written" if self._queued else "used"):
            self._send_queued()
            return self._connection.execute(statement, values)

    def close(self) -> None:
        self._connection.close()
        self._engine.dispose()

    def _send_queued(self) -> None:
        queued, self._queued = self._queued, {}
        for statement, rows in queued.items():
            self._connection.execute(statement, rows)

    @contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        """Queued rows are lost with a failure, so nothing may be written or concluded after one."""
        if self._trouble:
            raise LedgerError(self._trouble)
        try:
            yield
        except (DBAPIError, sqlite3.Error) as error:
            cause = str(error.orig if isinstance(error, DBAPIError) else error)
            if "full" in cause or "I/O" in cause:
                fix = "Free some disk space and run the same command again."
            elif "locked" in cause:
                fix = "Close the program that has it open, or give this run another folder with -a out=DIR."
            else:
                fix = "It was left as it is. Restore it from a copy, or move it aside to start afresh."
            self._trouble = f"The ledger {self._path} cannot be {verb}: {cause}. {fix}"
            raise LedgerError(self._trouble) from error


def migration_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "harvest.ledger:migrations")
    return config


def _configure_sqlite(connection: Any, _: object) -> None:
    # The driver's own transactions leave out DDL, so a killed migration would stay half done.
    connection.isolation_level = None
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=NORMAL")


def _bring_up_to_date(connection: Connection, revision: str | None) -> None:
    """Alembic is slow to import, so it is called only when there is something to migrate."""
    if revision is None:
        metadata.create_all(connection)
        connection.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32) PRIMARY KEY)"))
        connection.execute(text("INSERT INTO alembic_version VALUES (:revision)"), {"revision": REVISION})
    elif revision < REVISION:
        from alembic import command

        command.upgrade(migration_config(connection), "head")
