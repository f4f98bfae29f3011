import threading
from itertools import count

from tests.support.catalogue import catalogue
from tests.support.sites import birds


def test_the_same_small_budgets_end_in_the_bytes_of_an_unbroken_run(bench, serve):
    records, visits = birds(16), count()
    site = serve(catalogue(records, 8, footer=lambda: f"<p>Generated at 10:15:{next(visits) % 60:02}</p>"))
    url, requests = f"{site.url}/birds", bench.knowing(records).model.requests
    unbroken = bench.harvest(url, "-a", "out=unbroken")
    assert "Cells by method: rule " in unbroken.said
    assert " made, 0 failed." in unbroken.said
    questions, pages = sorted(bench.model.prompts), sorted(site.targets)
    requests.clear()
    site.asked.clear()

    codes = []
    while 0 not in codes:
        assert len(codes) < 6
        calls_before, pages_before = len(requests), len(site.targets)
        run = bench.harvest(url, budget={"calls": 5, "pages": 12, "usd": 0.002})
        assert len(requests) - calls_before == run.summary["model"]["calls"] <= 5
        assert len(site.targets) - pages_before <= 12
        assert run.records
        codes.append(run.code)

    assert set(codes[:-1]) == {3}
    assert (bench.out / "records.json").read_bytes() == (bench.folder / "unbroken/records.json").read_bytes()
    assert sorted(bench.model.prompts) == questions
    assert sorted(site.targets) == sorted(pages + ["/birds"] * (len(codes) - 1))


def test_minutes_end_a_run_whose_site_never_answers(bench, serve):
    over = threading.Event()
    site = serve(lambda asked: over.wait(200) and None if asked.path == "/birds" else None)
    run = bench.knowing([]).harvest(f"{site.url}/birds", budget={"minutes": 0.01})
    over.set()
    assert run.ending == (3, "incomplete", "budget")
    assert "The budget of 0.01 minutes is spent" in run.said
