"""The real command, on the grants example and on documents as lists."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

from ruamel.yaml import YAML

from examples.grants import site as example
from tests.gaps.searching import page
from tests.support.files import drawn_pdf, drawn_table, pdf, xlsx
from tests.support.model import completion
from tests.support.server import Answer

FIELDS = {"title": "name", "deadline": {"type": "date"}}
NAMES = ["Otter Fellowship", "Heron Fellowship", "Badger Fellowship", "Marten Fellowship"]
KNOWN = [{"title": name, "deadline": f"{n} May 2027"} for n, name in enumerate(NAMES, 1)]
WANTED = [{"title": name, "deadline": f"2027-05-0{n}"} for n, name in enumerate(NAMES, 1)]


def example_run(bench, serve, tamper=None):
    folder = Path(example.__file__).parent
    job = YAML(typ="safe").load(folder / "job.yaml")
    shutil.copy(folder / "grant_register.py", bench.folder)
    server = serve({path: Answer(body, type="") for path, body in example.pages().items()})
    known = []
    for values in example.known_values():
        day = date.fromisoformat(values["deadline"] or "2027-03-31")
        spelled = {12: f"令和9年{day.month}月12日" if day.month == 2 else str(day), 31: "2027年3月31日"}
        deadline = spelled.get(day.day, f"令和9年{day.month}月{day.day}日")
        known.append(values | {"deadline": deadline, "amount": f"{values['amount'] // 10_000}万円"})
    return bench.knowing(known, tamper).harvest(
        f"{server.url}/josei/", language="en", **{k: job[k] for k in job.keys() - {"start"}}
    ), server


def test_the_grants_example_is_whole_but_for_what_the_site_does_not_state(bench, serve):
    outcome, server = example_run(bench, serve)
    assert (outcome.code, outcome.values) == (0, example.known_values())
    assert {"html", "pdf", "docx", "xlsx"} <= {line["url"].rpartition(".")[2] for line in outcome.evidence}
    assert outcome.summary["cells_for_review"] == 0 and server.targets.count("/josei/nittei.xlsx") == 1
    [gap] = outcome.gaps
    assert gap["reason"].startswith("Not stated") and "nittei.xlsx" in gap["URLs tried"]


def test_the_examples_tool_fills_the_last_gap(bench, serve):
    def call_the_tool(request, answer):
        if "tools" not in request:
            return None
        title = json.loads(request["messages"][1]["content"])["record"]["title"]
        function = {"name": "look_up_grant", "arguments": json.dumps({"title": title})}
        return completion(
            None, "tool_calls", tool_calls=[{"id": "1", "type": "function", "function": function}]
        )

    outcome, _ = example_run(bench, serve, call_the_tool)
    assert (outcome.code, outcome.values[-1]["deadline"]) == (0, "2027-03-31")
    [line] = [line for line in outcome.evidence if line["method"] == "tool"]
    assert line["url"] == 'tool:look_up_grant({"title": "若手農業者研修助成"})'
    with closing(sqlite3.connect(bench.out / "ledger.sqlite")) as ledger:
        assert ("tool look_up_grant",) in ledger.execute("select action from steps").fetchall()


def test_local_and_remote_documents_are_lists(bench, serve):
    header, rows = ["Title", "Deadline"], [list(record.values()) for record in KNOWN]
    (bench.folder / "助成.xlsx").write_bytes(xlsx([header, *rows[:2]]))
    server = serve({"/get": Answer(drawn_pdf(drawn_table([header, *rows[2:]])), type="")})
    outcome = bench.knowing(KNOWN).harvest(["助成.xlsx", f"{server.url}/get"], fields=FIELDS)
    assert (outcome.code, outcome.values) == (0, WANTED)


def test_records_that_share_one_page_each_get_their_own_section(bench, serve):
    items = "".join(f'<li><a href="/all#s{n}">{name}</a></li>' for n, name in enumerate(NAMES))
    parts = (f'<h2 id="s{n}">{k["title"]}</h2><p>Deadline: {k["deadline"]}</p>' for n, k in enumerate(KNOWN))
    server = serve({"/": page("Grants", f"<ul>{items}</ul>"), "/all": page("All grants", *parts)})
    outcome = bench.knowing(KNOWN).harvest(server.url + "/", fields=FIELDS)
    assert (outcome.code, outcome.values, outcome.summary["cells_for_review"]) == (0, WANTED, 0)
    assert server.targets.count("/all") == 1


def test_a_schedule_beside_a_list_without_links_fills_it(bench, serve):
    items = "".join(f"<li><h2>{name}</h2><p>For field work of any kind.</p></li>" for name in NAMES)
    listing = page("Grants", ("/dates.pdf", "Key dates"), f"<ul>{items}</ul>")
    schedule = pdf([f"{record['title']}: {record['deadline']}" for record in KNOWN])
    server = serve({"/": listing, "/dates.pdf": Answer(schedule, type="")})
    outcome = bench.knowing(KNOWN).harvest(server.url + "/", fields=FIELDS)
    assert (outcome.code, outcome.values, server.targets.count("/dates.pdf")) == (0, WANTED, 1)
