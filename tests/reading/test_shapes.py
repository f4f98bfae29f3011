"""Nested objects, lists and inferred fields."""

import pytest

from extraction.reading.prompts import Prompter
from harvest.fields import fields_of
from tests.support.reading import EMAIL, INTEGER, LINK, TEXT, document, read, values

TAGS = {"tags": {"type": "array", "items": TEXT}}
BOOLEAN = {"type": "boolean"}


def test_each_part_of_an_object_is_a_cell_of_its_own():
    fields = {"contact": {"type": "object", "properties": {"name": TEXT, "email": EMAIL}}}
    reading = read("<p>Ask Ann Lee</p>", fields, {"contact": {"name": "Ann Lee", "email": "ann@b.example"}})
    assert values(reading) == {"contact.name": "Ann Lee"}
    assert list(reading.rejected) == ["contact.email"]


def test_a_list_loses_invented_and_repeated_items_and_says_so():
    cell = read("<p>reed, mud</p>", TAGS, {"tags": ["reed", "mud", "reed", "sand"]}).cells["tags"]
    assert cell.value == ["reed", "mud"]
    assert [each.quote for each in cell.evidence] == ["reed", "mud"]
    assert '"sand"' in cell.review


def test_a_list_keeps_what_the_page_repeats():
    fields = {"scores": {"type": "array", "items": INTEGER}}
    assert values(read("<p>3 / 3 / 4</p>", fields, {"scores": ["3", 3, "4"]})) == {"scores": [3, 3, 4]}


def test_a_list_that_the_model_stops_early_is_marked():
    markup = "<ul><li>reed</li><li>mud</li><li>sand</li></ul><ul><li>Print</li></ul>"
    assert "more items" in read(markup, TAGS, {"tags": ["reed", "mud"]}).cells["tags"].review
    assert read(markup, TAGS, {"tags": ["reed", "mud", "sand"]}).cells["tags"].review is None


def test_a_list_of_objects_is_parsed_part_by_part():
    item = {"type": "object", "properties": {"tier": TEXT, "yen": INTEGER}}
    answer = {"awards": [{"tier": "若手", "yen": "50万円"}, {"tier": "一般", "yen": None}]}
    reading = read("<p>若手 50万円</p><p>一般 未定</p>", {"awards": {"type": "array", "items": item}}, answer)
    assert values(reading) == {"awards": [{"tier": "若手", "yen": 500_000}, {"tier": "一般", "yen": None}]}


@pytest.mark.parametrize(
    ("field", "quote", "value", "exported"),
    [
        (BOOLEAN, "No fee", False, False),
        (BOOLEAN, "No fee", "false", False),
        (BOOLEAN, "Fee: No fee | Ages: Adults", True, True),
        ({"enum": ["Free", "Paid"]}, "No fee ... Adults", "free", "Free"),
        (INTEGER | {"x-mode": "infer"}, "No fee", 0, 0),
        (TEXT | {"x-mode": "infer"}, "Adults", "For grown-ups.", "For grown-ups."),
    ],
)
def test_a_judgement_stands_on_its_quotes(field, quote, value, exported):
    markup = "<table><tr><th>Fee</th><th>Ages</th></tr><tr><td>No fee</td><td>Adults</td></tr></table>"
    cell = read(markup, {"it": field}, {"it": {"quote": quote, "value": value}}).cells["it"]
    assert (cell.value, type(cell.value)) == (exported, type(exported))
    assert {each.method for each in cell.evidence} == {"inferred"}


@pytest.mark.parametrize(
    ("field", "given"),
    [
        (BOOLEAN, {"quote": "Entry is free", "value": True}),
        (BOOLEAN, {"quote": None, "value": True}),
        (BOOLEAN, True),
        ({"enum": ["Free", "Paid"]}, {"quote": "No fee", "value": "Cheap"}),
        (LINK | {"x-mode": "infer"}, {"quote": "No fee", "value": "https://x.example/fee"}),
        ({"type": "number", "x-mode": "infer"}, {"quote": "No fee", "value": float("nan")}),
    ],
)
def test_a_judgement_without_support_is_rejected_with_a_reason(field, given):
    reading = read("<p>No fee</p>", {"it": field}, {"it": given})
    assert (reading.cells, list(reading.rejected)) == ({}, ["it"])


def test_the_model_is_sent_only_what_every_strict_mode_takes():
    inner = {"type": "object", "properties": {"site": LINK | {"default": "x"}, "open": BOOLEAN}}
    schema = {"properties": {"code": TEXT | {"pattern": "^A"}, "parts": {"type": "array", "items": inner}}}
    question = Prompter("", fields_of(schema), is_terse=False).rows([document("<p>A1</p>")], is_split=True)

    def check(node):
        assert node.keys() <= {"type", "properties", "required", "additionalProperties", "items"}
        if node["type"] == "object":
            assert (node["required"], node["additionalProperties"]) == (list(node["properties"]), False)
        for child in [*node.get("properties", {}).values(), *filter(None, [node.get("items")])]:
            check(child)

    check(question.schema)
