import pytest

from extraction.model.answer_text import answer_in
from tests.model.service import SCHEMA, WREN

ROWS = {"properties": {"_records": {"type": "array", "items": SCHEMA}}}


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ('Here it is:\n```JSON\n{"name": "Wren"}\n```\nAnything else?', WREN),
        ('Sure [1]. {"name": "Wren"} Hope that helps {you}.', WREN),
        ('<think>Is it {"name": "Dodo"}?</think>{"name": "Wren"}', WREN),
        ('Is it {"name": "Dodo"}? No.\n</think>\n\n{"name": "Wren"}', WREN),
        ('<thought>Hm.</thought>```\n{"name": "Wren"}```', WREN),
        ('\ufeff{"name": "Wren"}', WREN),
        ('{"name": "a </think> ```{}``` b"}', {"name": "a </think> ```{}``` b"}),
        ('{"name": "two\nlines \\ud83d"}', {"name": "two\nlines ?"}),
        ('<think>Is it {"name": "Dodo"}', None),
        ('{"rival": {"name": "Dodo"}, "name": "Wr', None),
        pytest.param("[" * 100_000, None, id="deep"),
        ("", None),
    ],
)
def test_a_whole_answer_is_found_whatever_stands_round_it(text, answer):
    assert answer_in(text, SCHEMA) == answer


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ('[{"name": "Wren"}]', {"_records": [WREN]}),
        ('{"birds": [{"name": "Wren"}]}', {"_records": [WREN]}),
        ('{"_records": [{"name": "Wren"}, {"na', None),
        ('{"errors": [{"code": 1}]}', None),
    ],
)
def test_rows_may_come_bare_or_under_another_name(text, answer):
    assert answer_in(text, ROWS) == answer
