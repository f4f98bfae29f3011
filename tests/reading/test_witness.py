"""The page's labels and embedded data against the model's choice, and one source against another."""

import pytest

from extraction.reading.merging import with_rival
from harvest.records import Cell, Evidence
from tests.support.reading import DATE, EMAIL, TEXT, read, values

DEADLINE = {"deadline": DATE | {"x-labels": ["締切"]}}
LABELLED = [
    "<dl><dt>Opens</dt><dd>1 April 2025</dd><dt>Deadline</dt><dd>9 May 2025</dd></dl>",
    "<p>Opens: 1 April 2025<br>Deadline: 9 May 2025</p>",
    "<table><tr><th>Opens</th><td>1 April 2025</td></tr>"
    "<tr><th>Deadline</th><td>9 May 2025</td></tr></table>",
    "<table><tr><th>Opens</th><th>Deadline</th></tr>"
    "<tr><td>1 April 2025</td><td>9 May 2025</td></tr></table>",
    "<p>1 April 2025</p><h2>Deadline</h2><p>9 May 2025</p>",
    "<p>【開始】1 April 2025</p><p>【締切】令和7年5月9日</p>",
    '<p>1 April 2025</p><script type="application/ld+json">{"deadline": "2025-05-09"}</script>',
]


@pytest.mark.parametrize("markup", LABELLED)
@pytest.mark.parametrize(
    ("is_embedded", "exported", "rival"),
    [(False, "2025-04-01", "2025-05-09"), (True, "2025-05-09", "2025-04-01")],
)
def test_a_disagreement_keeps_both_values(markup, is_embedded, exported, rival):
    cell = read(markup, DEADLINE, {"deadline": "1 April 2025"}, is_embedded).cells["deadline"]
    assert (cell.value, [each.value for each in cell.rivals]) == (exported, [rival])
    assert "labels" in cell.review


@pytest.mark.parametrize("is_embedded", [False, True])
def test_agreement_needs_no_review(is_embedded):
    cell = read(LABELLED[0], DEADLINE, {"deadline": "9 May 2025"}, is_embedded).cells["deadline"]
    assert (cell.value, cell.review) == ("2025-05-09", None)


def test_a_labelled_value_that_the_model_missed_is_never_lost_in_silence():
    assert "9 May 2025" in read(LABELLED[0], DEADLINE, {"deadline": None}).rejected["deadline"]
    cell = read(LABELLED[0], DEADLINE, {"deadline": None}, is_embedded=True).cells["deadline"]
    assert (cell.value, cell.evidence[0].method) == ("2025-05-09", "label")


def test_the_embedded_models_unconfirmed_choice_is_marked_or_dropped():
    markup = "<h1>Ann Lee</h1><p>Opens: 1 April 2025</p><p>Email: ann@b.example</p>"
    fields = {"name": TEXT, "role": TEXT, "email": EMAIL} | DEADLINE
    answer = {"name": "Ann Lee", "role": "Ann Lee", "email": "ann@b.example", "deadline": "1 April 2025"}
    reading = read(markup, fields, answer, is_embedded=True)
    assert values(reading) == {"name": "Ann Lee", "email": "ann@b.example", "deadline": "2025-04-01"}
    assert [column for column, cell in reading.cells.items() if cell.review] == ["deadline"]
    assert "value of name" in reading.rejected["role"]


@pytest.mark.parametrize(
    ("ours", "theirs", "is_marked"),
    [
        ("Dr Ann Lee", "Ann Lee", False),
        ("Room 12", "12", False),
        ("120", "12", True),
        ("○", "×", True),
        (5, 6, True),
    ],
)
def test_two_sources_that_differ_are_marked(ours, theirs, is_marked):
    first, second = (Cell(value, (Evidence(str(value), "u", "/p", "model"),)) for value in (ours, theirs))
    assert bool(with_rival(first, second).review) == is_marked


def test_a_label_with_nothing_beside_it_does_not_name_distant_text():
    markup = "<div><table><tr><td>Deadline:</td><td></td></tr></table></div><div><p>9 May 2025</p></div>"
    assert read(markup, DEADLINE, {"deadline": None}, is_embedded=True).cells == {}
