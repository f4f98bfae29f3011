import sqlite3
from contextlib import closing

import pytest

from harvest.errors import LedgerError
from harvest.ledger.database import Database


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def ledger_after(script):
    def make(path):
        Database(path).close()
        run_sql(path, script)

    return make


def cut_short(path):
    Database(path).close()
    path.write_bytes(path.read_bytes()[:10_000])


def overwritten_within(path):
    ledger_after("INSERT INTO bodies VALUES ('a', zeroblob(50000))")(path)
    data = path.read_bytes()
    path.write_bytes(data[:-20_480] + b"\xff" * 8192 + data[-12_288:])


ANOTHER_PROGRAMS = "CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('ae10')"


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda path: path.write_text("name,ring\n" * 50), "file is not a database"),
        (cut_short, "It was left as it is"),
        (overwritten_within, "It was left as it is"),
        (ledger_after("DROP TABLE calls"), "its table `calls` is missing"),
        (lambda path: run_sql(path, "CREATE TABLE birds (name)"), "a database but not a ledger"),
        (lambda path: run_sql(path, ANOTHER_PROGRAMS), "a database but not a ledger"),
        (ledger_after("DELETE FROM alembic_version"), "a database but not a ledger"),
        (ledger_after("UPDATE alembic_version SET version_num = '9999'"), "written by a newer Ochibo"),
    ],
)
def test_a_ledger_that_cannot_be_used_is_named_and_left_untouched(tmp_path, make, complaint):
    path = tmp_path / "ledger.sqlite"
    make(path)
    before = path.read_bytes()
    with pytest.raises(LedgerError, match=complaint) as raised:
        Database(path)
    assert str(path) in str(raised.value)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_an_empty_file_in_an_oddly_named_folder_becomes_a_ledger_that_opens_again(tmp_path):
    path = tmp_path / "落穂 #1?" / "ledger.sqlite"
    path.parent.mkdir()
    path.touch()
    for _ in range(2):
        Database(path).close()
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("SELECT count(*) FROM runs").fetchone() == (0,)
