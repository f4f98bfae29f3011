"""Which entries are one record, and whose values win."""

import pytest

from harvest.entries import Entry, Position
from harvest.identity import settle
from harvest.job import Job
from harvest.ledger import Ledger
from harvest.records import Cell, Evidence, Record
from harvest.urls import canonical
from tests.support.sites import birds, cards, facts, page, paged_table


def test_a_record_met_twice_is_one_row_and_its_id_survives_an_edit(bench, serve):
    records = birds(7)
    listed = [cards(records), cards(records, "/bird/{}?utm_source=two")]
    first, second = (each.replace("<ul>", "").replace("</ul>", "").split("</li>") for each in listed)
    pages = {
        "/birds": page(f'<p>7 results</p><ul>{"</li>".join(first[:4])}</ul><a href="?page=2">Next</a>'),
        "/birds?page=2": page(f"<p>7 results</p><ul>{'</li>'.join(second[3:])}</ul>"),
    }
    site = serve(pages)
    pages |= {f"/bird/{number}": facts(record) for number, record in enumerate(records)}
    outcome = bench.knowing(records).harvest(f"{site.url}/birds", reuse=False)
    assert (outcome.code, outcome.summary["status"], outcome.values) == (0, "complete", records)
    assert outcome.summary["listings"][0]["duplicates"] == 1
    ids = [row["_id"] for row in outcome.records]

    records[0]["place"] = "Harbour"
    pages["/bird/0"] = facts(records[0])
    outcome = bench.harvest(f"{site.url}/birds", reuse=False)

    assert outcome.values == records
    assert [row["_id"] for row in outcome.records] == ids
    assert outcome.summary["changes"] == {"added": 0, "changed": 1, "removed": 0}


def test_namesakes_stay_apart_and_faulty_keys_are_reported(bench, serve):
    records = birds(8)
    records[1]["name"] = records[0]["name"]
    records[6]["ring"], records[7]["ring"] = records[2]["ring"], None
    listed = [*records[:5], records[3] | {"place": None}, *records[5:]]
    site = serve(paged_table(listed, size=5, total=8))

    outcome = bench.knowing(records).harvest(f"{site.url}/birds", reuse=False, key=["ring"])

    assert (outcome.summary["status"], outcome.values) == ("complete", records)
    assert len({row["_id"] for row in outcome.records}) == 8
    assert "1 record had an empty `key`" in outcome.said
    assert 'share 1 value of `key`, such as "R-7006-B"' in outcome.said


def test_a_records_own_page_completes_and_overrules_its_block(bench, serve):
    records = birds(4)
    records[0]["place"] = "Marsh, beyond the sea wall"
    shown = [
        records[0] | {"place": "Marsh, beyond…"},
        records[1] | {"ring": None, "place": "Quay"},
        *records[2:],
    ]
    items = (
        f'<li><h3><a href="/bird/{n}">{r["name"]}</a></h3><p>{r["ring"] or ""}</p><p>{r["place"]}</p></li>'
        for n, r in enumerate(shown)
    )
    pages = {f"/bird/{number}": facts(record) for number, record in enumerate(records)}
    site = serve(pages | {"/birds": page(f"<ul>{''.join(items)}</ul>")})
    bench.knowing(records, lambda request, answer: {"_records": shown} if "_records" in answer else None)

    outcome = bench.harvest(f"{site.url}/birds", reuse=False)

    assert outcome.values == records
    assert sorted(target for target in site.targets if "/bird/" in target) == ["/bird/0", "/bird/1"]
    assert outcome.summary["cells_for_review"] == 1
    places = [line["url"].removeprefix(site.url) for line in outcome.evidence if line["field"] == "place"]
    assert places == ["/bird/0", "/bird/1", "/birds", "/birds"]


@pytest.mark.parametrize(("listed_as", "records"), [(None, 1), ("Dunlin", 2)])
def test_records_that_share_a_page_stay_apart_even_if_it_overruled_a_name(tmp_path, listed_as, records):
    def named(name, url, *rivals):
        return Cell(name, (Evidence(name, url, "/h1", "model"),), rivals=rivals)

    own, listing = "https://b.example/1", "https://b.example/"
    ledger = Ledger(tmp_path, Job(start=[{"url": listing}], schema={}), "2030-01-01T00:00:00+00:00")
    for number, rivals in enumerate([[], [named(listed_as, listing)] if listed_as else []]):
        record = Record(own, {"name": named("Wren", own, *rivals)})
        ledger.entries.add_page([Entry(Position(0, number, 0), record, listing, own, f"text {number}")])
    assert settle(ledger.entries, ()).found[0] == records
    ledger.close()


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        ("/a?id=1&utm_source=x", "/a?id=1", True),
        ("/a;jsessionid=F00?b=2&a=1", "/a?a=1&b=2", True),
        ("/a?sessionid=9f86d081884c7d65", "/a", True),
        ("/a?session_id=12", "/a?session_id=13", False),
        ("/a#wren", "/a#dunlin", False),
        ("/a?q=%8E%52", "/a?q=%8F%52", False),
    ],
)
def test_addresses_are_the_same_only_but_for_passing_parameters(first, second, is_same):
    assert (canonical(f"https://b.example{first}") == canonical(f"https://b.example{second}")) == is_same
