"""What `make fuzz` has found. The inputs that were slow would take minutes again."""

import json

import pytest

from crawler.listing import find_lists
from extraction.documents.content import content_of
from extraction.documents.files import read_file
from extraction.documents.page import Page
from harvest.errors import JobError
from harvest.job_file import load_job
from tests.fuzz.targets import URL, saved

CUT_EMOJI = json.dumps(
    [{"title": "Wren \ud83d", "note": "Seen 😀"}, {"title": "Tit \\ud83d", "note": "Not seen"}]
)


def texts(document):
    return [passage.text for passage in document.passages]


@pytest.mark.parametrize("frame", ["{}", "<script>var birds = {};</script>"])
def test_half_an_emoji_in_json_becomes_a_replacement_mark(frame):
    blocks = find_lists(Page.from_text(URL, frame.format(CUT_EMOJI)))[0].blocks
    assert list(map(texts, blocks)) == [["Wren \ufffd", "Seen 😀"], ["Tit \\ud83d", "Not seen"]]


def test_a_list_of_tags_with_a_prefix_gets_no_broken_selector():
    found = find_lists(Page.from_text(URL, "<o:p>し<h2>a</o:p><p>)</p><o:p>し<h2>3"))
    assert found
    assert not any("o:p" in (each.selector or "") for each in found)


def test_a_link_full_of_wide_spaces_is_read():
    name = "Wren" + "\u3000" * 100_000 + "!"
    assert texts(content_of(Page.from_text(URL, f"<p><a href=/wren>{name}</a>"))) == [name]


def test_json_with_thousands_of_lists_is_read():
    groups = {f"group{n}": [{"title": "Wren"}, {"title": "Tit"}] for n in range(2000)}
    assert find_lists(Page.from_text(URL, json.dumps(groups)))[0].size == 2


def test_a_page_with_thousands_of_headings_and_linked_data_is_read():
    entry = '<script type="application/ld+json">{"ring": "R1"}</script><h1>Wren</h1>'
    assert texts(content_of(Page.from_text(URL, "<div>" + entry * 2000))).count("R1") == 2000


def test_the_search_for_mistakes_in_a_job_ends():
    fields, required = ({f"{letter}{n}": {} for n in range(300)} for letter in "fg")
    job = {"start": URL, "schema": {"properties": fields, "required": list(required)}}
    with saved("job.json", json.dumps(job)) as path, pytest.raises(JobError, match="and at least 40 more"):
        load_job(path)


def test_a_stray_nul_does_not_make_utf8_pass_for_utf16():
    body = "助成名,締切,金額\n海洋研究助成\0,2027-01-10,1000\nSoil,2027-02-01,5\n森,2027-03-05,2\n".encode()
    for padded in (body, body + b"\n", b"\n" + body, b"\n" + body + b"\n"):
        assert texts(read_file(Page(URL, padded)).rows[0]) == ["海洋研究助成", "2027-01-10", "1000"]


def test_a_long_tables_caption_stands_over_its_last_row():
    rows = "".join(f"<tr><td colspan=2>Group {n}<tr><td>Wren {n}<td>1" for n in range(500))
    blocks = find_lists(Page.from_text(URL, f"<table><caption>Ringed</caption>{rows}"))[0].blocks
    assert texts(blocks[-1]) == ["Ringed", "Group 499", "Wren 499", "1"]
