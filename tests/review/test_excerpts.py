"""The text around a quote, from the reading of a page to the review page."""

import json

import pytest

from extraction.documents.document import Document, Link, Passage
from extraction.grounding import Source
from extraction.reading.excerpts import around
from harvest.ledger.codec import decode_record, encode_record
from harvest.records import Cell, Evidence, Record
from tests.review.reviewing import unpacked
from tests.support.files import xlsx
from tests.support.server import Answer
from tests.support.sites import page

PLAN = Link("https://a.example/plan.pdf", "the plan")


@pytest.mark.parametrize(
    ("passages", "quote", "shown"),
    [
        ([("Opens: 1 May. Closes: 9 May.", {})], "9 May", "Opens: 1 May. Closes: [9 May]."),
        (
            [("Kite", {}), ("締切", {}), ("5月9日", {"same_line": True}), ("以上", {})],
            "5月9日",
            "Kite\n締切 | [5月9日]\n以上",
        ),
        ([("Kite", {"label": "name"}), ("12", {"label": "count"})], "12", "name: Kite\ncount: [12]"),
        ([("At 1 Mill Lane", {}), ("Ely, by bus", {})], "1 Mill Lane Ely", "At [1 Mill Lane Ely], by bus"),
        ([("See the plan now", {"links": (PLAN,)})], PLAN.url, f"See the plan → [{PLAN.url}] now"),
        ([("あ" * 900 + "鳶" + "い" * 900, {"label": "本文"})], "鳶", f"本文: …{'あ' * 100}[鳶]{'い' * 50}…"),
    ],
)
def test_a_quote_is_shown_among_its_neighbours(passages, quote, shown):
    source = Source(Document("u", tuple(Passage(text, "/p", **more) for text, more in passages)))
    [span] = source.find(quote) or source.find_address(quote)
    before, after = around(source.passages, span)
    assert f"{before}[{span.text}]{after}" == shown


def test_the_ledger_keeps_the_text_and_reads_rows_that_lack_it():
    record = Record("u", {"name": Cell("Kite", (Evidence("Kite", "u", "/p", "model", "Name: ", "."),))})
    kept = decode_record(encode_record(record), None).cells["name"].evidence[0]
    assert (kept.before, kept.after) == ("Name: ", ".")
    old = '["u",{"name":["Kite",[["Kite","u","/p","model"]],null,[]]},{}]'
    assert decode_record(old, None) == record


def test_cells_of_the_model_of_rules_and_of_the_cache_show_their_labels(bench, serve):
    birds = [{"name": f"Finch {n:02d}", "ring": f"R-{n:03d}"} for n in range(36)]
    links = "".join(f'<li><a href="/{each["ring"]}">{each["name"]}</a></li>' for each in birds[:30])
    site = {
        f"/{each['ring']}": page(f"<h1>{each['name']}</h1><dl><dt>Ring</dt><dd>{each['ring']}</dd></dl>")
        for each in birds
    }
    site["/"] = page(f"<ul>{links}</ul>")
    site["/api"] = Answer(json.dumps(birds[30:33]), type="application/json")
    site["/sheet"] = Answer(
        xlsx([["Name", "Ring", "Age"], *([*each.values(), 2] for each in birds[33:])]), type=""
    )
    url = serve(site).url
    bench.knowing(birds)

    def harvest():
        outcome = bench.harvest(
            [f"{url}/", f"{url}/api", f"{url}/sheet"], fields={"name": "name", "ring": "ring"}
        )
        rings = [ring for _, (ring,) in unpacked(outcome.out / "review.html", "proofs")[0]]
        excerpts = [(before, after) for *_, before, after in rings]
        return outcome.summary, (outcome.out / "records.json").read_bytes(), excerpts

    summary, records, excerpts = harvest()
    assert len(excerpts) == 36 and {"model", "rule"} <= summary["cells_by_method"].keys()
    assert all(before.lower().rstrip(": \n").endswith("ring") for before, _ in excerpts)
    summary, *again = harvest()
    assert (summary["model"]["calls"], again) == (0, [records, excerpts])
