import csv
import errno
import io
import json
import os
import zipfile
from datetime import date, datetime, time
from pathlib import Path

import jsonschema
import openpyxl
import pytest
from python_calamine import CalamineWorkbook

from harvest.errors import OutputError
from harvest.job import Job
from harvest.records import Cell, Evidence, Gap, Record
from harvest.summary import Failure, Listing, Summary
from outputs import sheet
from outputs.csv_table import CsvTable
from outputs.folder import write_outputs
from outputs.result import Result
from outputs.workbook import FullWorkbook, TableWorkbook

URL = "https://example.org/1"
FILES = "records.json records.schema.json records.csv records.xlsx evidence.jsonl summary.json".split()
TEXT = {"type": "string"}


def job(required=(), **properties):
    schema = {"type": "object", "properties": properties, "required": list(required)}
    return Job(start=[{"url": URL}], schema=schema | {"additionalProperties": False})


def cell(value, **more):
    return Cell(value, (Evidence(str(value), URL, "/html/body/p", "model"),), **more)


def write(folder, job, *rows, summary=None):
    records = [
        row if isinstance(row, Record) else Record(URL, {k: cell(v) for k, v in row.items()}, id=f"r{n}")
        for n, row in enumerate(rows)
    ]
    return write_outputs(
        folder, Result(job, summary or Summary("complete", len(rows)), lambda: iter(records))
    )


def load(path):
    return json.loads(path.read_bytes())


def csv_rows(folder):
    with (folder / "records.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def sheet_rows(folder, name="Records"):
    return CalamineWorkbook.from_path(folder / "records.xlsx").get_sheet_by_name(name).to_python()


def test_every_file_is_written_with_ordinary_permissions_and_nothing_else(tmp_path):
    paths = write(tmp_path / "out", job(name=TEXT), {"name": "落穂"})
    (tmp_path / "ordinary").touch()
    assert [path.name for path in paths] == FILES
    assert set((tmp_path / "out").iterdir()) == set(paths)
    assert {path.stat().st_mode for path in paths} == {(tmp_path / "ordinary").stat().st_mode}
    row = {"name": "落穂", "_id": "r0", "_url": URL}
    assert paths[0].read_text("utf-8") == json.dumps([row], ensure_ascii=False, indent=2) + "\n"


def test_no_records_still_give_valid_files(tmp_path):
    write(tmp_path, job(name=TEXT))
    assert load(tmp_path / "records.json") == []
    assert csv_rows(tmp_path) == sheet_rows(tmp_path) == [["name", "_id", "_url"]]


def test_a_failed_run_writes_only_its_summary(tmp_path):
    write(tmp_path, job(name=TEXT), {"name": "kept"})
    assert write(tmp_path, job(name=TEXT), summary=Summary("failed")) == [tmp_path / "summary.json"]
    assert load(tmp_path / "records.json")[0]["name"] == "kept"


def test_the_schema_allows_nulls_at_every_level_and_still_rejects_wrong_values(tmp_path):
    place = {"type": "object", "required": ["city"], "properties": {"city": TEXT, "zip": {"const": "1"}}}
    fields = {
        "kind": {"type": "string", "enum": ["a"]},
        "either": {"oneOf": [TEXT, {"type": "integer"}]},
        "other": {"not": {"minLength": 9}},
        "place": place,
        "branches": {"type": "array", "items": place},
    }
    write(tmp_path, job(["kind"], **fields), {}, {"place.zip": "1", "branches": [{"city": None}]})
    schema, rows = load(tmp_path / "records.schema.json"), load(tmp_path / "records.json")
    jsonschema.validate(rows, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate([rows[0] | {"kind": "b"}], schema)


def test_evidence_has_one_line_for_each_filled_cell(tmp_path):
    tags = Cell(["a", "b"], cell("a").evidence + cell("b").evidence)
    name = cell("x\u2028y", review="the label disagrees", rivals=(cell("z"),))
    record = Record(URL, {"tags": tags, "name": name}, id="r")
    write(tmp_path, job(name=TEXT, age=TEXT, tags={"type": "array"}), record)
    first, second = map(json.loads, (tmp_path / "evidence.jsonl").read_text("utf-8").splitlines())
    source = {"url": URL, "where": "/html/body/p", "method": "model"}
    assert first == {"id": "r", "field": "name", "quote": "x\u2028y", **source} | {
        "review": "the label disagrees",
        "rivals": [{"value": "z", "quote": "z", **source}],
    }
    assert [part["quote"] for part in second["parts"]] == ["a", "b"]
    assert "review" not in second


def test_csv_flattens_objects_and_lists(tmp_path):
    place = {"properties": {"No.": TEXT}}
    fields = {
        "place": place,
        "tags": {"type": "array"},
        "staff": {"items": place},
        "open": {"type": "boolean"},
    }
    write(
        tmp_path,
        job(**fields),
        {"place.No.": "7", "tags": ["a", "b"], "staff": [{"No.": "八"}], "open": False},
    )
    assert (
        (tmp_path / "records.csv").read_bytes().startswith(b"\xef\xbb\xbfplace.No.,tags,staff,open,_id,_url")
    )
    assert csv_rows(tmp_path)[1] == ["7", "a; b", '[{"No.": "八"}]', "false", "r0", URL]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-A1", "@SUM(A1)", "\t=1", " =1", "＝1+1"])
def test_scraped_text_never_becomes_a_formula(tmp_path, text):
    write(tmp_path, job(name=TEXT, change={"type": "integer"}), {"name": text, "change": -5})
    assert csv_rows(tmp_path)[1][:2] == [f"'{text}", "-5"]
    assert sheet_rows(tmp_path)[1][:2] == [text, -5]


@pytest.mark.parametrize(
    ("schema", "value", "shown"),
    [
        ({"format": "date"}, "2025-04-01", date(2025, 4, 1)),
        ({"format": "date"}, "1868-10-23", "1868-10-23"),
        ({"format": "date-time"}, "2025-04-01T17:00:00", datetime(2025, 4, 1, 17)),
        ({"format": "date-time"}, "2025-04-01T17:00:00+09:00", "2025-04-01T17:00:00+09:00"),
        ({"format": "time"}, "09:30:00", time(9, 30)),
        ({"format": "uri"}, f"{URL}?{'q' * 3000}", f"{URL}?{'q' * 3000}"),
        ({"format": "uri"}, f"{URL}#a#b", f"{URL}#a#b"),
        ({"type": "integer"}, 12345678901234567890, "12345678901234567890"),
        ({"type": "number"}, 0.25, 0.25),
        ({"type": "number"}, float("inf"), "Infinity"),
        (TEXT, "00123", "00123"),
        (TEXT, "{=1+1}", "{=1+1}"),
        (TEXT, "a\x00b\x1bc", "a\x00b\x1bc"),
        (TEXT, "a\ud800b", "a\\ud800b"),
        (TEXT, "<r>a & <b></r>", "<r>a & <b></r>"),
    ],
    ids=lambda each: ascii(each)[:30],
)
def test_the_workbook_keeps_each_value(tmp_path, schema, value, shown):
    write(tmp_path, job(value=schema), {"value": value})
    assert sheet_rows(tmp_path)[1][0] == shown
    if schema is TEXT:
        assert sheet_rows(tmp_path, "Evidence")[1][:4] == ["r0", "value", shown, URL]
    assert load(tmp_path / "records.json")[0]["value"] in (value, "Infinity")


def test_an_overlong_cell_is_cut_and_says_so(tmp_path):
    write(tmp_path, job(text=TEXT), {"text": "🌾" * 20_000})
    shown = sheet_rows(tmp_path)[1][0]
    assert len(shown.encode("utf-16-le")) <= 2 * 32_767
    assert "cut at Excel's limit" in shown


def test_rows_and_links_beyond_excels_limits_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(sheet, "MOST_ROWS", 4)
    monkeypatch.setattr(sheet, "MOST_LINKS", 2)
    write(tmp_path, job(name=TEXT), *({"name": name} for name in "abcde"))
    assert [row[0] for row in sheet_rows(tmp_path, "Records 2")] == ["name", "d", "e"]
    urls = openpyxl.load_workbook(tmp_path / "records.xlsx")["Records"]["C"][1:]
    assert [(each.value, bool(each.hyperlink)) for each in urls] == [(URL, True), (URL, True), (URL, False)]


def test_the_workbook_shows_reviews_gaps_and_coverage(tmp_path):
    name = cell("地域活性化支援事業費補助金", review="two sources disagree", rivals=(cell("other"),))
    record = Record(URL, {"name": name}, {"deadline": Gap("unreadable", "locked", (URL,))}, "r")
    listing = Listing(URL, 2, 9, stated_total=10, stated_total_exact=True, stop="page_failed")
    summary = Summary("incomplete", 1, ["Short."], [listing], [Failure(URL, "HTTP 500")], ["Careful."])
    write(tmp_path, job(["deadline"], name=TEXT, deadline=TEXT), record, summary=summary)
    book = openpyxl.load_workbook(tmp_path / "records.xlsx")
    table = book["Records"]
    assert book.sheetnames == ["Records", "Evidence", "Gaps", "Coverage"]
    assert (table["A1"].font.b, table.freeze_panes, table.auto_filter.ref) == (True, "A2", "A1:D2")
    assert (table["A2"].fill.fill_type, table["C2"].fill.fill_type) == ("solid", None)
    assert table.column_dimensions["A"].width > 26
    assert book["Evidence"]["G2"].value == "two sources disagree"
    assert book["Evidence"]["H2"].value.startswith("other")
    assert sheet_rows(tmp_path, "Gaps")[1] == [
        "r",
        "deadline",
        "yes",
        "A source could not be read",
        "locked",
        URL,
    ]
    coverage = sheet_rows(tmp_path, "Coverage")
    assert [URL, 9, 10, 2, 0, 0, "page failed"] in coverage
    assert {"incomplete", "Short.", "HTTP 500", "Careful."} <= {value for row in coverage for value in row}


def fail(code):
    raise OSError(code, os.strerror(code))


def test_a_workbook_held_open_does_not_stop_the_other_files(tmp_path, monkeypatch):
    write(tmp_path, job(name=TEXT), {"name": "old"})
    rename = Path.replace
    monkeypatch.setattr(
        Path, "replace", lambda a, b: fail(errno.EACCES) if b.suffix == ".xlsx" else rename(a, b)
    )
    with pytest.raises(OutputError, match=r"records\.xlsx.*Close it"):
        write(tmp_path, job(name=TEXT), {"name": "new"})
    assert (csv_rows(tmp_path)[1][0], sheet_rows(tmp_path)[1][0]) == ("new", "old")
    assert "records.xlsx is not from this run" in load(tmp_path / "summary.json")["warnings"][0]


@pytest.mark.parametrize(
    ("owner", "step", "expected"),
    [(CsvTable, "add", "old"), (FullWorkbook, "add", "new"), (zipfile.ZipFile, "write", "new")],
)
def test_a_full_disk_is_explained_and_leaves_whole_files(tmp_path, monkeypatch, owner, step, expected):
    write(tmp_path, job(name=TEXT), {"name": "old"})
    monkeypatch.setattr(owner, step, lambda *_: fail(errno.ENOSPC))
    with pytest.raises(OutputError, match="Free some disk space"):
        write(tmp_path, job(name=TEXT), {"name": "new"})
    assert {path.name for path in tmp_path.iterdir()} == set(FILES)
    assert (load(tmp_path / "records.json")[0]["name"], sheet_rows(tmp_path)[1][0]) == (expected, "old")


def test_what_a_killed_run_left_is_cleared(tmp_path):
    (tmp_path / ".writing-old").mkdir()
    os.utime(tmp_path / ".writing-old", (0, 0))
    write(tmp_path, job(name=TEXT))
    assert {path.name for path in tmp_path.iterdir()} == set(FILES)


def test_the_streaming_tables_leave_their_file_open():
    columns, text, book = job(name=TEXT).columns, io.BytesIO(), io.BytesIO()
    for table in (CsvTable(text, columns, header=False), TableWorkbook(book, columns)):
        table.add({"name": "a", "_id": "r", "_url": URL})
        table.close()
    assert text.getvalue() == f"a,r,{URL}\r\n".encode()
    assert list(openpyxl.load_workbook(book).active.values) == [("name", "_id", "_url"), ("a", "r", URL)]
