import pytest

from harvest.errors import JobError
from harvest.job import Start
from harvest.job_file import load_job

URL = "https://example.org/list"
FIELDS = "fields: [title, deadline]\n"
JOB = f"start: {URL}\n{FIELDS}"


@pytest.mark.parametrize("start", [URL, f"[{URL}]", f"{{url: {URL}}}", f"\n  - url: {URL}"])
def test_start_is_a_url_a_mapping_or_a_list(load, start):
    assert load(f"start: {start}\n{FIELDS}").start == (Start(url=URL),)


def test_loosely_typed_values_are_understood(load, tmp_path):
    (tmp_path / "login.json").write_text("{}")
    job = load(f"""{FIELDS}start:
  url: {URL}
  form: {{code: 007, year: [2025, 2026], since: 2026-04-01, q: }}
  headers: {{Authorization: "Bearer ${{SITE_TOKEN}}"}}
  storage_state: login.json
model: 4.10
reuse: no
key: title
allow: https://Docs.example.org/
date_order: DMY
budget:
expect: {{records: "1,000", filled: {{deadline: 90%}}}}
settings: {{DOWNLOAD_DELAY: 0.5, COOKIES_ENABLED: false, OCHIBO_MAX_TOKENS: 900}}
""")
    [start] = job.start
    assert start.form == {"code": "007", "year": ("2025", "2026"), "since": "2026-04-01", "q": ""}
    assert start.headers == {"Authorization": "Bearer ${SITE_TOKEN}"}
    assert start.storage_state == str(tmp_path / "login.json")
    assert (job.model, job.reuse, job.key, job.date_order) == ("4.10", False, ("title",), "dmy")
    assert job.allow == ("docs.example.org",)
    assert (job.expect.records, job.expect.filled) == (1000, {"deadline": 0.9})
    assert job.settings == {"DOWNLOAD_DELAY": 0.5, "COOKIES_ENABLED": False, "OCHIBO_MAX_TOKENS": 900}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("modle: x", 'unknown key "modle". Did you mean "model"?'),
        ("budget: {cals: 5}", 'unknown key "cals". Did you mean "calls"?'),
        ("next: a.next", 'It belongs under "start"'),
        ("budget: {calls: many}", '"budget.calls" should be a whole number'),
        ("budget: {calls: true}", '"budget.calls" should be a whole number'),
        ("budget: {calls: -1}", "greater than or equal to 0"),
        ("budget: 5", '"budget" should be a mapping'),
        ("date_order: dmyy", 'Did you mean "dmy"?'),
        ("key: titel", 'not a column. Did you mean "title"?'),
        ("expect: {filled: {dedline: 1}}", 'Did you mean "deadline"?'),
        ("allow: a.org b.org", "host names"),
    ],
)
def test_a_mistake_names_its_line_and_its_fix(refusal, line, message):
    [said] = refusal(JOB + line).splitlines()
    assert said.startswith("job.yaml:3: ")
    assert message in said


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ("example.org/list", 'Write "https://example.org/list"'),
        ("ftp://example.org", "must begin with http"),
        ("http://example.org:port/", "no valid host"),
        (f"{URL}, {URL}", "several URLs"),
        ("[]", "is empty"),
        ("{list: li}", '"start.url" is missing'),
        (f"{{url: {URL}, list: 'li..a'}}", "not valid CSS"),
        (f"{{url: {URL}, next: '//a['}}", "not valid XPath"),
        (f"\n  url: {URL}\n  list: #main li", "begins with #"),
        (f"{{url: {URL}, storage_state: gone.json}}", "gone.json, which is not a file"),
    ],
)
def test_a_wrong_start_is_explained(refusal, start, message):
    assert message in refusal(f"start: {start}\n{FIELDS}")


@pytest.mark.parametrize(
    "text",
    [
        JOB + "api_key: hunter2",
        JOB + "settings: {OPENAI_API_KEY: hunter2}",
        JOB + "settings: {DEFAULT_REQUEST_HEADERS: {Authorization: hunter2}}",
        JOB + "settings: {OCHIBO_LEDGER: 'postgresql://me:hunter2@db/x'}",
        FIELDS + "start: https://me:hunter2@example.org/",
        FIELDS + f"start: {{url: {URL}, cookies: {{session: hunter2}}}}",
    ],
)
def test_a_credential_is_refused_and_not_repeated(refusal, text):
    said = refusal(text)
    assert "environment" in said
    assert "hunter2" not in said


def test_all_mistakes_come_at_once_in_order(refusal):
    said = refusal("strat: https://example.org\nreuse: perhaps\nfields:\n  a: {type: dat}\nabuot: x")
    assert [line.split(": ")[0] for line in said.splitlines()] == [f"job.yaml:{n}" for n in (1, 2, 4, 5)]


def test_overrides_win_over_the_file(load):
    text = JOB + "model: a\nreuse: 7\nbudget: {calls: 1, pages: 2}"
    job = load(text, {"model": "b", "reuse": "False", "budget.calls": "0", "expect.records": "3"})
    assert (job.model, job.reuse, job.expect.records) == ("b", False, 3)
    assert (job.budget.calls, job.budget.pages) == (0, 2)


def test_a_wrong_override_names_its_setting(refusal):
    assert refusal(JOB, {"budget.calls": "x"}).startswith("-s OCHIBO_BUDGET_CALLS: ")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("peple.yaml", "Did you mean .*people.yaml"),
        ("gone/a.yaml", "folder .* does not exist"),
        ("", "folder"),
    ],
)
def test_a_missing_file_is_named(tmp_path, name, message):
    (tmp_path / "people.yaml").touch()
    with pytest.raises(JobError, match=message):
        load_job(tmp_path / name)
