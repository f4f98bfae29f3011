"""The kinds of job that are killed and faulted: one for each way of walking or reading."""

from dataclasses import dataclass, field

from tests.browser.scripted import load_more
from tests.support.files import pdf
from tests.support.server import Answer
from tests.support.sites import BIRD_FIELDS, birds, facts, page, paged_table
from tests.walking.pagers import api, next_link, number_of, paged, window

RECORDS = birds(45)
TOTAL = f"<p>{len(RECORDS)} results</p>"
_REQUIRED = {name: {"description": text, "required": True} for name, text in BIRD_FIELDS.items()}


@dataclass(frozen=True)
class Kind:
    site: object
    path: str = "/birds"
    entry: dict = field(default_factory=dict)
    keys: dict = field(default_factory=dict)
    records: int = len(RECORDS)
    weight: int = 3


def _with_own_pages(records, own_page):
    """Addresses hold the bird's number, so that a failure can be matched to its record."""

    def site(asked):
        if asked.path == "/birds":
            number = number_of(asked)
            items = "".join(
                f'<li><h3><a href="/bird/{RECORDS.index(record)}/">{record["name"]}</a></h3></li>'
                for record in window(records, number)
            )
            more = next_link(number) * (10 * number < len(records))
            return page(f"<h1>Birds</h1><p>{len(records)} results</p><ul>{items}</ul>{more}")
        _, folder, number, rest = [*asked.path.split("/"), "", ""][:4]
        return own_page(records[int(number)], rest) if folder == "bird" else None

    return site


def _place_further_on(record, rest):
    """On a linked page for most birds, and in a PDF for every fourth."""
    is_in_a_file = RECORDS.index(record) % 4 == 0
    lines = [record["name"], f"Place: {record['place']}"]
    if rest == "report.pdf":
        return Answer(pdf(lines), type="application/pdf")
    if rest == "report":
        return page(f"<h1>{lines[0]}</h1><p>{lines[1]}</p>")
    link = f'<a href="report{".pdf" * is_in_a_file}">Report on the place where it was ringed</a>'
    return page(f"<h1>{record['name']}</h1><dl><dt>Ring</dt><dd>{record['ring']}</dd></dl><p>{link}</p>")


def _only_at(path, site):
    return lambda asked: site(asked) if asked.path == path else None


def _opaque_batches(records, asked):
    """Nothing but the page's own script could make sense of these."""
    at = int(asked.args.get("at", 0))
    rows = "|".join(",".join(record.values()) for record in records[at : at + 10])
    return Answer(f"{at + 10 >= len(records):d}{rows}", type="text/plain")


_UNPACK = """<script>addEventListener('DOMContentLoaded', () => { window.more = async () => {
  const reply = await fetch('api?at=' + at); if (!reply.ok) return;
  const text = await reply.text(); if (!/^[01]/.test(text)) return; at += 10;
  add(text.slice(1).split('|').map((r) => r.split(',')).map(([name, ring, place]) => ({name, ring, place})));
  if (text[0] == '1') $('#more').remove(); } })</script>"""

KINDS = {
    "table": Kind(paged_table(RECORDS)),
    "no total": Kind(paged_table(RECORDS, total=False)),
    "own pages": Kind(_with_own_pages(RECORDS, lambda record, _: facts(record))),
    "no rules": Kind(
        _with_own_pages(RECORDS[:25], lambda record, _: facts(record)), keys={"reuse": False}, records=25
    ),
    "postback": Kind(paged("postback", RECORDS, above=TOTAL)),
    "cursor": Kind(_only_at("/birds", api("cursor", RECORDS))),
    "gaps": Kind(_with_own_pages(RECORDS[:12], _place_further_on), keys={"fields": _REQUIRED}, records=12),
    "browser": Kind(load_more(RECORDS, _opaque_batches, _UNPACK), "/", {"browser": True}, weight=1),
}
