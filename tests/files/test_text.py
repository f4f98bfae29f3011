import csv
import io

import pytest

from tests.files.reading import GRANTS, RECORDS, located, read, records, refusal, texts


def delimited(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp932", "euc_jp", "iso2022_jp", "utf-16", "utf-16-le", "utf-16-be"]
)
@pytest.mark.parametrize("delimiter", ",\t;|")
def test_usual_encodings_and_delimiters_give_the_same_rows(encoding, delimiter):
    file = read(delimited(GRANTS, delimiter=delimiter).encode(encoding))
    assert (file.kind, records(file)) == ("csv", RECORDS)
    assert file.rows[0].passages[1].where == "row 2, column 2"


@pytest.mark.parametrize("above", ["sep=,\n", "助成一覧\n\n", "助成一覧,,\n,,\n"])
def test_lines_above_the_header_are_passed_over(above):
    assert records(read((above + delimited(GRANTS, lineterminator="\r")).encode())) == RECORDS


def test_quoted_lines_stay_together_and_a_stray_quote_swallows_nothing():
    body = b'name,city,code\nAda,"Leeds\nUK",="007"\n"Ben,York,2\nCy,Hull,3\n'
    assert [list(record.values()) for record in records(read(body))] == [
        ["Ada", "Leeds UK", "007"],
        ['"Ben', "York", "2"],
        ["Cy", "Hull", "3"],
    ]


def test_prose_with_commas_is_kept_as_lines():
    file = read(b"Dear all, hello\n\nThe award is 1,000 pounds\nApply by March 1, 2027\n")
    assert (file.kind, located(file)[1]) == ("text", ("line 3", "The award is 1,000 pounds"))


def test_markup_is_read_as_a_page_unless_it_is_inside_cells():
    assert texts(read(b"<html><table><tr><td>Ada</td></tr></table></html>")) == ["Ada"]
    assert records(read(b"name,notes\nAda,<p>one</p>\n")) == [{"name": "Ada", "notes": "<p>one</p>"}]


@pytest.mark.parametrize(
    ("body", "reason"),
    [(b"", "no text"), (b" \n", "no text"), (bytes(range(256)) * 9, "binary"), (b"{\\rtf1 a}", "RTF")],
    ids=["empty", "blank", "binary", "rtf"],
)
def test_what_is_not_text_is_reported(body, reason):
    assert reason in refusal(body).reason
