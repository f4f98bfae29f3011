"""Texts that need several calls, and lists with no structure to count."""

import asyncio
import re

import pytest

from extraction.model.protocol import TooLong, estimate_tokens
from extraction.reading.pieces import halves, pieces, tokens_of
from tests.support.reading import TEXT, ScriptedModel, document, reader_of, values
from tests.support.sites import birds, table

FIELDS = dict.fromkeys(["name", "ring", "place"], TEXT)
BIRDS = birds(24)
_VALUE = re.compile(r"(?P<name>\w+ \d{4}x)|(?P<ring>R-\d+-B)|(?P<place>Marsh|Dunes|Heath)")


def prose_reader(change):
    """Gives what it sees of each record, as a model does when a record is cut."""

    def script(question):
        rows = []
        for found in _VALUE.finditer(question.messages[1]["content"]):
            if found.lastgroup == "name" or not rows or found.lastgroup in rows[-1]:
                rows.append({})
            rows[-1][found.lastgroup] = found[0]
        return {"_records": change(rows)}

    return script


def read_unsplit(markup, change=lambda rows: rows, piece_tokens=8000):
    reader = reader_of(FIELDS, ScriptedModel(prose_reader(change), piece_tokens=piece_tokens))
    return [values(reading) for reading in asyncio.run(reader.read_unsplit(document(markup)))]


def prose(records, shape="<p>{name} wore {ring} at the {place}.</p>"):
    return "".join(shape.format(**record) for record in records)


def at_most_five(rows):
    if len(rows) > 5:
        raise TooLong("cut off")
    return rows


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda rows: rows[:5], id="stops early"),
        pytest.param(lambda rows: rows[:3] + rows[6:] if len(rows) > 6 else rows, id="skips the middle"),
        pytest.param(lambda rows: rows + rows[:2], id="repeats"),
        pytest.param(at_most_five, id="cut off"),
    ],
)
def test_every_record_of_prose_is_read_once_and_in_order(change):
    assert read_unsplit(prose(BIRDS), change) == BIRDS


def test_the_rest_of_one_long_paragraph_is_offered_again():
    assert read_unsplit(prose(BIRDS, "{name} wore {ring} at the {place}. "), lambda rows: rows[:6]) == BIRDS


@pytest.mark.parametrize("piece_tokens", [90, 150, 330])
def test_a_record_across_two_pieces_is_one_record(piece_tokens):
    markup = prose(
        BIRDS, "<h2>{name}</h2><p>It wore the ring {ring}.</p><p>Seen at the {place} in spring.</p>"
    )
    assert read_unsplit(markup, piece_tokens=piece_tokens) == BIRDS


def test_namesakes_in_prose_stay_two():
    twice = [BIRDS[0], BIRDS[1], BIRDS[0]]
    assert read_unsplit(prose(twice)) == twice


@pytest.mark.parametrize(
    "markup",
    [
        "<p>" + "湿地の鳥類調査" * 900 + "</p>",
        "<p>" + "Waders winter here. " * 900 + "</p>",
        "<p>"
        + "".join(f'<a href="/a/long/address/of/a/file/{n}.pdf">f{n}</a> ' for n in range(300))
        + "</p>",
        '<p><a href="/all">' + "Waders winter here. " * 200 + "</a></p>",
    ],
    ids=["japanese", "english", "links", "one long link"],
)
def test_every_piece_fits_and_nothing_is_lost(markup):
    whole = document(markup)
    parts = list(pieces(whole, 300))
    assert max(tokens_of(part.passages) for part in parts) <= 300
    text = "".join(passage.text for part in parts for passage in part.passages)
    assert text.replace(" ", "") == whole.passages[0].text.replace(" ", "")
    assert {link for part in parts for link in part.links()} == set(whole.links())


def test_halves_part_between_rows():
    assert [len(half.passages) % 3 for half in halves(document(table(BIRDS[:4])))] == [0, 0]


def test_a_long_page_is_one_record_even_when_the_context_is_smaller_than_thought():
    def script(question):
        text = question.messages[1]["content"]
        if estimate_tokens(text) > 400:
            raise TooLong("context")
        return {"name": "Wren" if "Wren" in text else None, "tags": re.findall(r"tag\d", text)}

    filler = "".join(f"<p>湿地の鳥類調査その{n}について。</p>" for n in range(80))
    reader = reader_of({"name": TEXT, "tags": {"type": "array", "items": TEXT}}, ScriptedModel(script))
    reading = asyncio.run(reader.read_record(document(f"<p>tag1</p><h1>Wren</h1>{filler}<p>tag2</p>")))
    assert values(reading) == {"name": "Wren", "tags": ["tag1", "tag2"]}
