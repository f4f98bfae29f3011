"""Made-up sites whose lists need scripts, and a way to harvest many of them in one job."""

import json
from dataclasses import dataclass

from tests.support.harvesting import Bench
from tests.support.server import Answer, Server
from tests.support.sites import birds, page, table

SCRIPTS = """
const $ = (selector) => document.querySelector(selector);
const row = (r) => `<tr><td>${r.name}</td><td>${r.ring}</td><td>${r.place}</td></tr>`;
const add = (records) => $('#rows').insertAdjacentHTML('beforeend', records.map(row).join(''));
const show = (records) => { $('#rows').innerHTML = records.map(row).join('') };
const batch = async (at) => (await fetch('api?at=' + at)).json();
"""
MORE = """let at = %d;
async function more() {
  const got = await batch(at); at += 10; add(got.items); if (got.done) $('#more').remove();
}"""
ON_SCROLL = """let at = 0, busy, done;
async function more() {
  if (busy || done) return;
  busy = true; const got = await batch(at); at += 10; add(got.items); done = got.done; busy = false;
}
more(); onscroll = () => innerHeight + scrollY > document.body.offsetHeight - 100 && more();"""
TALL = "<style>td{height:120px}</style>"
MORE_BUTTON = '<button id="more" onclick="more()">Load more</button>'
_UNUSED = iter(birds(5000))


def flock(count):
    """Records that no other site has."""
    return [next(_UNUSED) for _ in range(count)]


def scripted(markup, script):
    return page(f"<h1>Birds</h1>{markup}<script>{SCRIPTS}{script}</script>")


def as_json(value, **options):
    return Answer(json.dumps(value), type="application/json", **options)


def batch_of(records, asked):
    at = int(asked.args.get("at", 0))
    return as_json({"items": records[at : at + 10], "done": at + 10 >= len(records)})


def with_api(records, first_page, api=batch_of):
    return lambda asked: {"/": lambda: first_page, "/api": lambda: api(records, asked)}.get(
        asked.path, lambda: None
    )()


def load_more(records, api=batch_of, before=""):
    return with_api(records, scripted(before + table(records[:10]) + MORE_BUTTON, MORE % 10), api)


def drawn(script="batch(0).then((got) => add(got.items))", before=""):
    return scripted(before + table([]), script)


@dataclass
class Case:
    records: list  # as they should be exported
    site: object
    entry: dict
    server: Server = None


class Tour:
    """One run over every case, each a start entry on a server of its own."""

    def __init__(self, folder):
        self.cases, self._servers = {}, []
        self.bench = Bench(folder, self.serve)

    def serve(self, site, **options):
        self._servers.append(Server(site, **options))
        return self._servers[-1]

    def add(self, name, records, site, **entry):
        self.cases[name] = Case(records, site, entry, self.serve(site))

    def run(self, **settings):
        known = {record["name"]: record for case in self.cases.values() for record in case.records}
        starts = [{"url": f"{case.server.url}/", **case.entry} for case in self.cases.values()]
        settings = {
            "OCHIBO_BROWSER_TABS": 6,
            "RETRY_TIMES": 0,
            "CONCURRENT_REQUESTS_PER_DOMAIN": 32,
        } | settings
        try:
            self.outcome = self.bench.knowing(list(known.values())).harvest(starts, settings=settings)
        finally:
            for server in self._servers:
                server.stop()
        return self

    def listing(self, name):
        return self.outcome.summary["listings"][list(self.cases).index(name)]

    def values(self, name):
        origin = f"{self.cases[name].server.url}/"
        pairs = zip(self.outcome.records, self.outcome.values, strict=True)
        return [values for record, values in pairs if record["_url"].startswith(origin)]

    def reasons(self, name):
        origin = f"{self.cases[name].server.url}/"
        return " ".join(f["reason"] for f in self.outcome.summary["failures"] if f["url"].startswith(origin))

    def evidence(self, name):
        return [
            line
            for line in self.outcome.evidence
            if line["url"].startswith(f"{self.cases[name].server.url}/")
        ]
