import sqlite3
import zlib
from html import escape
from urllib.parse import quote

from tests.support.server import Answer, redirect
from tests.support.sites import birds, page, table

TOKEN = "t0k&en/with<marks>-8841"


def everything_written(folder):
    bodies = sqlite3.connect(folder / "ledger.sqlite").execute("SELECT compressed FROM bodies")
    return b"".join(
        [*(path.read_bytes() for path in folder.iterdir()), *(zlib.decompress(b) for (b,) in bodies)]
    )


def test_a_secret_that_the_site_echoes_still_works_and_is_written_nowhere(bench, serve):
    records = birds(20)

    def site(asked):
        if asked.path == "/birds" and asked.headers.get("x-token") == TOKEN:
            return redirect(f"/list?key={quote(TOKEN, safe='')}")
        if asked.path == "/list" and asked.args.get("key") == TOKEN:
            first = 10 * ("page" in asked.args)
            more = f'<a href="?key={quote(TOKEN, safe="")}&amp;page=2">Next</a>' * (first == 0)
            return page(f"<p>Signed in with {escape(TOKEN)}</p>{table(records[first : first + 10])}{more}")
        return Answer(status=404)

    bench.knowing(records).environment["SITE_TOKEN"] = TOKEN
    outcome = bench.harvest({"url": f"{serve(site).url}/birds", "headers": {"X-Token": "${SITE_TOKEN}"}})
    assert outcome.values == records
    assert b"8841" not in everything_written(outcome.out)
    assert "8841" not in "".join(bench.model.prompts)


def test_a_redirect_cannot_pass_a_password_to_another_host(bench, serve):
    other = serve({}, address="127.0.0.2")
    form = '<form method="post"><input name="user"><input type="password" name="password"></form>'

    def site(asked):
        return Answer(status=307, headers={"Location": f"{other.url}/in"}) if asked.body else page(form)

    bench.knowing([]).environment["SITE_PASSWORD"] = TOKEN
    start = {"url": serve(site).url, "form": {"user": "ringer", "password": "${SITE_PASSWORD}"}}
    outcome = bench.harvest(start, allow=["127.0.0.2"])
    assert (outcome.code, other.targets) == (1, [])
    assert "would pass the login on" in outcome.said
