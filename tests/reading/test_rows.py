"""Many blocks to a call, with models that skip, repeat, shuffle, split and invent rows."""

import asyncio

import pytest

from extraction.model.protocol import ReadingFailed, Reply, TooLong
from extraction.reading.matching import match_rows
from tests.support.model import KnowingModel
from tests.support.reading import TEXT, ScriptedModel, blocks_of, document, read_list, reader_of, values
from tests.support.sites import birds, table

FIELDS = dict.fromkeys(["name", "ring", "place"], TEXT)
BIRDS = birds(30)
INVENTED = {"name": "Dodo", "ring": "R-1", "place": "Marsh"}


def knowing(records, change=lambda rows: rows):
    def script(question):
        shape = {"json_schema": {"schema": question.schema}}
        answer = KnowingModel(records).answer({"messages": question.messages, "response_format": shape})
        if "_records" not in answer:
            return answer
        changed = change(answer["_records"])
        return changed if isinstance(changed, Reply) else {"_records": changed}

    return ScriptedModel(script)


def in_turn(*answers):
    waiting = list(answers)
    return ScriptedModel(lambda question: {"_records": waiting.pop(0)})


def rows_read(markup, model, fields=FIELDS, xpath="//tbody/tr | //li"):
    return [list(map(values, result)) for result in read_list(blocks_of(markup, xpath), fields, model)]


def too_long(rows):
    if len(rows) > 6:
        raise TooLong("context")
    return rows


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda rows: rows[:7], id="stops early"),
        pytest.param(lambda rows: rows[::2], id="skips"),
        pytest.param(lambda rows: [], id="gives none"),
        pytest.param(lambda rows: rows[::-1], id="reverses"),
        pytest.param(lambda rows: rows[:1] * 3 + rows[2:], id="repeats"),
        pytest.param(lambda rows: [INVENTED, *rows[1:], None, "x"], id="invents"),
        pytest.param(lambda rows: rows[0], id="gives no array"),
        pytest.param(lambda rows: rows if len(rows) < 5 else Reply('{"_rec', "length", 9, 9), id="cut off"),
        pytest.param(too_long, id="context exceeded"),
        pytest.param(
            lambda rows: [r | half for r in rows for half in ({"ring": None}, {"place": None})],
            id="splits rows",
        ),
    ],
)
def test_each_block_gets_its_own_row(change):
    assert rows_read(table(BIRDS), knowing(BIRDS, change)) == [[bird] for bird in BIRDS]


def test_a_good_model_is_asked_once_for_many_blocks():
    model = knowing(BIRDS)
    rows_read(table(BIRDS), model)
    assert len(model.prompts) == 2


def test_a_value_from_the_next_row_is_rejected():
    mixed = BIRDS[0] | {"place": BIRDS[1]["place"]}
    model = in_turn([mixed, BIRDS[1]], [mixed])
    [first], _ = read_list(blocks_of(table(BIRDS[:2]), "//tbody/tr"), FIELDS, model)
    assert (list(first.cells), list(first.rejected)) == (["name", "ring"], ["place"])


def test_a_title_quoted_in_another_teaser_goes_to_its_own_block():
    markup = "<li><h3>Mud</h3><p>A sequel to Reeds</p></li><li><h3>Reeds</h3><p>The first</p></li>"
    model = in_turn([{"name": "Reeds"}, {"name": "Mud"}])
    assert rows_read(markup, model, {"name": TEXT}) == [[{"name": "Mud"}], [{"name": "Reeds"}]]


def test_a_repeated_row_does_not_take_the_place_of_a_similar_one():
    first, second = (dict(zip("abcdefgh", [*"ABCDEFG", last], strict=True)) for last in "XY")
    markup = table([first, second], headers=())
    model = in_turn([first, first], [second])
    assert rows_read(markup, model, dict.fromkeys(first, TEXT)) == [[first], [second]]


def test_a_number_is_not_found_inside_a_longer_one():
    model = in_turn([{"name": "Lot 1"}, {"name": "Lot 1"}], [{"name": "Lot 12"}])
    found = rows_read("<li>Lot 1, sold</li><li>Lot 12, sold</li>", model, {"name": TEXT})
    assert found == [[{"name": "Lot 1"}], [{"name": "Lot 12"}]]


def test_a_namesakes_row_does_not_cost_a_skipped_block_its_values():
    full, bare = {"name": "Wren", "place": "Marsh"}, {"name": "Wren"}
    model = in_turn([BIRDS[1], bare], [full, bare])
    assert rows_read(table([BIRDS[1], full, bare]), model) == [[BIRDS[1]], [full], [bare]]


def test_a_block_of_two_records_gives_both():
    both = [{"name": "Wren", "place": "Marsh"}, {"name": "Dunlin", "place": "Marsh"}]
    assert rows_read("<li>Marsh: Wren and Dunlin</li>", in_turn(both)) == [both]


def test_two_answers_for_one_cell_are_both_kept():
    model = in_turn([{"name": "Wren", "place": "Marsh"}, {"name": "Wren", "place": "Dunes"}])
    [[reading]] = read_list(blocks_of("<li>Wren: Marsh, then Dunes</li>", "//li"), FIELDS, model)
    cell = reading.cells["place"]
    assert (cell.value, cell.rivals[0].value, cell.review) == (
        "Marsh",
        "Dunes",
        'The model also gave "Dunes".',
    )


def test_a_refusal_is_a_failure_and_not_an_empty_list():
    model = ScriptedModel(lambda question: Reply("", "refused", 9, 0))
    results = read_list(blocks_of(table(BIRDS[:2]), "//tbody/tr"), FIELDS, model)
    assert [(type(each), str(each)) for each in results] == [
        (ReadingFailed, f'the model refused to read the page (the entry that begins "{words}")')
        for words in (" ".join(bird.values()) for bird in BIRDS[:2])
    ]


@pytest.mark.parametrize(
    ("reply", "most_calls"),
    [(Reply("", "refused", 9, 0), 11), (Reply("I would rather not.", "stop", 9, 5), 23)],
)
@pytest.mark.parametrize("offender", [0, 13, 24])
def test_a_block_that_the_model_will_not_read_costs_no_other_block(reply, most_calls, offender):
    model = knowing(BIRDS, lambda rows: reply if BIRDS[offender] in rows else rows)
    results = read_list(blocks_of(table(BIRDS[:25]), "//tbody/tr"), FIELDS, model)
    assert BIRDS[offender]["name"] in str(results.pop(offender))
    assert [values(reading) for [reading] in results] == BIRDS[:offender] + BIRDS[offender + 1 : 25]
    assert len(model.prompts) <= most_calls


@pytest.mark.parametrize("skips", [False, True])
def test_a_line_that_the_model_will_not_read_costs_a_text_no_other_line(skips):
    def change(rows):
        kept = rows[:2] + rows[9:] if skips and len(rows) == len(BIRDS) else rows
        return Reply("", "refused", 9, 0) if BIRDS[5] in kept else kept

    text, reasons = document("".join(f"<p>{', '.join(bird.values())}</p>" for bird in BIRDS)), []
    readings = asyncio.run(reader_of(FIELDS, knowing(BIRDS, change)).read_unsplit(text, reasons.append))
    assert list(map(values, readings)) == BIRDS[:5] + BIRDS[6:]
    assert {BIRDS[5]["name"] in reason for reason in reasons} == {True}


def test_merged_cells_belong_to_each_of_their_rows():
    markup = """<table><thead><tr><th>Site</th><th>Bird</th><th>Tag</th></tr></thead><tbody>
    <tr><td rowspan="2">Marsh</td><td colspan="2">Wren</td></tr>
    <tr><td>Dunlin</td><td>R-2</td></tr></tbody></table>"""
    records = [{"name": "Wren", "place": "Marsh"}, {"name": "Dunlin", "ring": "R-2", "place": "Marsh"}]
    model = knowing(records)
    assert rows_read(markup, model) == [[record] for record in records]
    assert model.prompts == ["Site: Marsh | Bird: Wren\n---\nSite: Marsh | Bird: Dunlin | Tag: R-2"]


def test_a_lone_title_quoted_in_a_teaser_is_no_second_record():
    teaser = '<li><h2>{}</h2><p>More on <a href="/old">Winter counts</a> soon.</p></li>'
    markup = f"<ul>{teaser.format('Spring rings')}{teaser.format('Autumn nets')}</ul>"
    rows = [{"title": title} for title in ("Spring rings", "Winter counts", "Autumn nets")]
    assert match_rows(rows, blocks_of(markup, "//li")) == [[rows[0]], [rows[2]]]
