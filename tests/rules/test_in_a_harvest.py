import shutil

from tests.rules import shop
from tests.support.server import Answer
from tests.support.sites import birds, facts, page, with_own_pages


def test_pinned_rules_need_no_model_until_the_site_changes(bench, serve):
    records, design = birds(30), [facts]
    site = serve(with_own_pages(records, lambda record: design[0](record)))
    first = bench.knowing(records).harvest(f"{site.url}/birds")
    assert first.summary["cells_by_method"]["rule"] > 70
    assert first.summary["spot_checks"] == {"made": 3, "failed": 0}
    assert 'labelled "Ring"' in (first.out / "rules.yaml").read_text("utf-8")

    shutil.copy(first.out / "rules.yaml", bench.folder / "pinned.yaml")
    shutil.rmtree(first.out)
    del bench.environment["OPENAI_API_KEY"], bench.environment["OPENAI_BASE_URL"]
    pinned = bench.harvest(f"{site.url}/birds", rules="pinned.yaml", model="gpt-4o-mini")
    assert (pinned.code, pinned.values, pinned.summary["model"]["calls"]) == (0, records, 0)

    design[0] = lambda record: page(f"<h2>{record['name']}</h2><p>{record['place']}, {record['ring']}</p>")
    changed = bench.harvest(f"{site.url}/birds", rules="pinned.yaml", model="gpt-4o-mini")
    assert changed.code == 3
    assert "pinned rules cannot vouch" in changed.said


def test_a_file_that_is_not_rules_is_refused_before_any_request(bench, serve):
    site = serve({})
    (bench.folder / "pinned.yaml").write_text("format: 1\nsites: [{start: a, pages: [{}]}]")
    outcome = bench.knowing([]).harvest(site.url, rules="pinned.yaml")
    assert (outcome.code, site.asked) == (2, [])
    assert "pinned.yaml is not a rules file: sites.0.pages.0.known" in outcome.said


def test_a_failed_spot_check_rereads_from_the_ledger_without_fetching_again(bench, serve):
    records = [bird | {"ring": f"Tag {bird['name'].split()[0].lower()}x"} for bird in birds(30)]

    def own_page(record):
        values = [("", record["ring"]), ("", record["place"])][:: -1 if records.index(record) > 19 else 1]
        return page(f"<h1>{record['name']}</h1>{shop.as_bare_items(values)}")

    site = serve(with_own_pages(records, own_page))
    outcome = bench.knowing(records).harvest(f"{site.url}/birds")
    assert (outcome.ending, outcome.values) == ((0, "complete", "last_page"), records)
    assert outcome.summary["spot_checks"]["failed"] == 1
    assert "spot check" in outcome.summary["warnings"][0]
    assert site.targets.count("/bird/7") == 1


def test_a_second_run_revalidates_pages_and_calls_no_model(bench, serve):
    records = birds(20)
    usual = with_own_pages(records)

    def site(asked):
        if asked.headers.get("if-none-match") == '"v1"':
            return Answer(status=304)
        return (markup := usual(asked)) and Answer(markup, headers={"ETag": '"v1"'})

    server = serve(site)
    before = (bench.knowing(records).harvest(f"{server.url}/birds").out / "records.json").read_bytes()
    server.asked.clear()
    again = bench.harvest(f"{server.url}/birds")
    assert (again.out / "records.json").read_bytes() == before
    assert again.summary["model"]["calls"] == 0
    assert [asked.headers.get("if-none-match") for asked in server.asked[1:]] == ['"v1"'] * 21
