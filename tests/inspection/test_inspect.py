import codecs
import gzip
import json

from ruamel.yaml import YAML

from crawler.inspection.findings import examine
from crawler.inspection.report import print_report
from crawler.inspection.saved import saved_page
from extraction.documents.page import Page
from tests.support.server import Answer
from tests.support.sites import birds, page, paged_table, table

ADDRESS = "https://birds.example/list"
LISTING = page(f'<p>25 results</p>{table(birds(10))}<a href="?page=2">Next</a>')


def lines(outcome):
    return [json.loads(line) for line in outcome.printed.splitlines()]


def report(markup, capsys):
    print_report(examine(Page.from_text(ADDRESS, markup)))
    return capsys.readouterr().out


def test_saved_files_give_a_line_each_and_make_no_request(bench):
    feed = "".join(f"<item><title>{bird['name']}</title></item>" for bird in birds(4))
    sitemap = "".join(f"<url><loc>{ADDRESS}/{n}</loc></url>" for n in range(5))
    files = {
        "list.html": f"<!-- saved from url=(0026){ADDRESS} -->\n{LISTING}".encode(),
        "api.json": json.dumps({"total": 9, "items": birds(3), "next": f"{ADDRESS}?page=2"}).encode(),
        "feed.xml": f"<rss><channel>{feed}</channel></rss>".encode(),
        "sitemap.xml.gz": gzip.compress(f"<urlset>{sitemap}</urlset>".encode()),
        "birds.csv": "\n".join(["name,ring,place", *(",".join(b.values()) for b in birds(6))]).encode(),
        "empty.html": b"",
    }
    for name, body in files.items():
        (bench.folder / name).write_bytes(body)
    outcome = bench.command("inspect", "--json", *files)
    assert (outcome.code, outcome.said, bench.proxy.asked) == (0, "", [])
    assert lines(outcome)[0] == {
        "url": ADDRESS,
        "records": 10,
        "next": f"{ADDRESS}?page=2",
        "stated_total": 25,
    }
    assert [line["records"] for line in lines(outcome)] == [10, 3, 4, 5, 6, 0]
    assert lines(outcome)[1]["next"] == f"{ADDRESS}?page=2"


def test_addresses_are_fetched_politely_and_a_failure_keeps_its_line(bench, serve):
    listing, rules = paged_table(birds(25)), Answer("User-agent: *\nDisallow: /private", type="text/plain")
    site = serve(lambda asked: rules if asked.path == "/robots.txt" else listing(asked))
    (bench.folder / "broken.pdf").write_bytes(b"%PDF-1.4 cut")
    inputs = [f"{site.url}/gone", "broken.pdf", f"{site.url}/private", "http://", f"{site.url}/birds"]
    outcome = bench.command(
        "inspect", "-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=0", "--json", *inputs
    )
    gone, broken, private, malformed, found = lines(outcome)
    assert (outcome.code, outcome.said) == (1, "")
    assert "404" in gone["error"] and "damaged" in broken["error"] and "robots.txt" in private["error"]
    assert malformed["error"]
    assert found == {"url": inputs[-1], "records": 10, "next": f"{inputs[-1]}?page=2", "stated_total": 25}
    assert site.targets == ["/gone", "/birds"]
    assert all("Ochibo" in asked.headers["user-agent"] for asked in site.asked)


def test_a_missing_file_is_a_mistake_in_the_command(bench):
    outcome = bench.command("inspect", "--json", "example.org/list")
    assert outcome.code == 2 and "no such file" in lines(outcome)[0]["error"]


def test_a_byte_order_mark_beats_the_declared_charset(tmp_path):
    markup = f'<!-- saved from url=(0026){ADDRESS} --><meta charset="Shift_JIS"><a href="?page=2">次へ</a>'
    (tmp_path / "a.html").write_bytes(codecs.BOM_UTF8 + markup.encode())
    assert "次へ" in examine(saved_page(tmp_path / "a.html")).steps[0].evidence[0]


def test_people_see_the_list_its_next_page_and_an_entry_to_paste(capsys):
    shown = report(LISTING, capsys)
    for part in ("10 records", "Wren 0000x | R-7000-B | Marsh", f"{ADDRESS}?page=2", '25, from "25 results"'):
        assert part in shown
    entry = YAML().load(shown[shown.index("  Job file") :].replace("Job file", " " * 8))["start"][0]
    assert entry["url"] == ADDRESS and entry["list"]


def test_page_text_stays_text_on_the_terminal(capsys):
    shown = report(page(table([{"name": "[red]Wren[/red] \x9b2J\u202e", "ring": "R-1"}, *birds(5)])), capsys)
    assert "[red]Wren[/red]" in shown and not {"\x9b", "\u202e"} & set(shown)


def test_indexes_walls_and_script_controls_are_named(capsys):
    letters = " ".join(f'<a href="/list/{letter}">{letter}</a>' for letter in "ABCDE")
    assert "letters, leading to 5 lists" in report(page(f"<p>{letters}</p>"), capsys)
    assert "captcha" in report("<h1>Verify you are human</h1>", capsys)
    assert "Show more" in report(
        page(f'{table(birds(9))}<button onclick="more()">Show more</button>'), capsys
    )
