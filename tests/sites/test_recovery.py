"""What fails for a while is fetched in the end, and what fails for good is reported."""

import shutil
import signal
import time

from tests.sites import unruly
from tests.sites.unruly import Unruly, busy, failing, notice, reasons, register
from tests.support.server import Answer, redirect
from tests.support.sites import birds, facts, page, paged_table

BIRDS = birds(90)
ON_THE_WIRE = [unruly.reset, unruly.cut_with_length, unruly.cut_chunked, unruly.cut_unmeasured]
STAND_INS = [
    notice("Down for maintenance", "We will be back at noon."),
    notice("ただいまメンテナンス中です"),
    "<title>Just a moment...</title><script>go()</script><p>Checking your browser</p>",
    page("<h1>Wren 0010x</h1><p>An error occurred. Please try again later.</p>"),
    Answer(""),
]


def test_a_run_that_recovers_gives_the_bytes_of_a_clean_one(bench, serve):
    def with_a_sheet(record):
        return facts(record | {"place": ""}).replace(
            "</main>", f'<a href="{record["ring"]}">Place</a></main>'
        )

    sheets = {f"/bird/{each['ring']}": facts(each) for each in BIRDS[60:64]}
    linking = register(BIRDS[60:64], own_page=with_a_sheet)
    own, listed, closed, linked = sites = [
        Unruly(serve, register(BIRDS[:20])),
        Unruly(serve, register(BIRDS[20:50], size=6, total=False)),
        Unruly(serve, paged_table(BIRDS[50:60])),
        Unruly(serve, lambda asked: sheets.get(asked.path) or linking(asked)),
    ]
    starts = [site.start for site in sites]
    clean = bench.knowing(BIRDS).harvest(starts)
    expected = (bench.out / "records.json").read_bytes()
    assert clean.values == BIRDS[:64]
    assert all(count == 1 for site in sites for count in site.tries.values())

    shutil.rmtree(bench.out)
    broken = {f"/bird/{n}": fault for n, fault in enumerate([*ON_THE_WIRE, Answer("", 500)])}
    notices = {f"/bird/{n}": fault for n, fault in enumerate(STAND_INS, 7)}
    own.fault = lambda *asked: failing(broken, 3)(*asked) or failing(notices, 1)(*asked)
    dead_page, stand_in = (
        failing({"/birds?page=2": unruly.reset}, 3),
        failing({"/birds?page=5": STAND_INS[1]}, 1),
    )
    listed.fault = lambda *asked: dead_page(*asked) or stand_in(*asked)
    closed.fault = failing({"/birds": STAND_INS[0]}, 1)
    linked.fault = failing(dict(zip(sheets, [Answer("", 502), STAND_INS[0]], strict=False)), 1)
    for site in sites:
        site.tries.clear()
    recovered = bench.harvest(starts)

    assert recovered.summary["failures"] == []
    assert (bench.out / "records.json").read_bytes() == expected
    for key in ("status", "listings", "warnings"):
        assert recovered.summary[key] == clean.summary[key]
    assert "once more" in recovered.said
    assert listed.tries["/birds?page=3"] == listed.tries["/bird/20"] == own.tries["/birds"] == 1


def test_what_never_recovers_is_named_with_its_reason_and_never_trusted_later(bench, serve):
    faults = [*ON_THE_WIRE, unruly.stall, unruly.drip, redirect("/bird/6"), *STAND_INS]
    faults += [notice("Page not found"), unruly.whole_unmeasured]
    faults[10] = Answer(faults[10], headers={"ETag": '"same"'})
    site = Unruly(serve, register(BIRDS[:20]), failing({f"/bird/{n}": each for n, each in enumerate(faults)}))
    settings = {"DOWNLOAD_TIMEOUT": 3, "RETRY_TIMES": 0}

    outcome = bench.knowing(BIRDS).harvest(site.start, settings=settings)

    assert outcome.ending == (3, "incomplete", "last_page")
    said = ["dropped the connection", *["cut off"] * 3, *["DOWNLOAD_TIMEOUT"] * 2, "redirects in a loop"]
    said += [
        "maintenance notice",
        "メンテナンス中",
        "check for robots",
        "error occurred",
        "empty",
        "not found",
    ]
    found = reasons(outcome, site)
    assert [words for n, words in enumerate(said) if words not in found.pop(f"/bird/{n}")] == []
    assert found == {}
    assert [row["name"] for row in outcome.values] == [each["name"] for each in BIRDS[:20]]
    assert outcome.values[13:] == BIRDS[13:20]

    site.fault = failing({})
    assert bench.harvest(site.start).values == BIRDS[:20]
    assert not any("if-none-match" in asked.headers for asked in site.asked)


def test_a_wait_ends_at_a_signal_and_the_resumed_run_asks_again_for_what_was_a_notice(bench, serve):
    faults = {"/bird/1": STAND_INS[0], "/birds?page=2": STAND_INS[1]}
    closed = Unruly(serve, register(BIRDS[:20]), failing(faults))
    slow = Unruly(serve, paged_table(BIRDS[20:40]), failing({"/birds?page=2": busy(429, 90)}))
    process = bench.knowing(BIRDS).begin([closed.start, slow.start])
    while closed.tries["/bird/1"] < 2 and process.poll() is None:
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    stopped = bench.finish(process)
    assert (stopped.code, len(stopped.records)) == (3, 20)
    assert stopped.summary["seconds"] < 90
    assert "HTTP 429 Too Many Requests. Waiting 90 s" in stopped.said

    closed.fault = slow.fault = failing({})
    resumed = bench.harvest([closed.start, slow.start])
    assert (resumed.code, resumed.values) == (0, BIRDS[:40])
    assert closed.tries["/bird/0"] == 1
    assert "once more" not in resumed.said


def test_a_dead_site_is_given_up_and_keeps_what_it_gave(bench, serve):
    many = birds(200)
    dead = Unruly(serve, register(many, 200), lambda at, _: Answer("", 500) if "/bird/" in at else None)
    walled = Unruly(serve, register(many, 200), lambda at, _: STAND_INS[2] if "/bird/" in at else None)
    dying = Unruly(serve, paged_table(BIRDS[:40]))
    dying.fault = lambda *_: unruly.reset if dying.tries["/birds?page=3"] else None

    outcome = bench.knowing(many).harvest([dead.start, walled.start, dying.start])

    assert outcome.ending[:2] == (3, "incomplete")
    assert [listing["found"] for listing in outcome.summary["listings"]] == [200, 200, 20]
    for site in (dead, walled):
        assert site.tries.total() < 180
        assert len(reasons(outcome, site)) == 200
        assert "left alone" in reasons(outcome, site)["/bird/199"]
        assert f"Giving up on {site.url.removeprefix('http://')}" in outcome.said
    assert list(reasons(outcome, dying)) == ["/birds?page=3"]
