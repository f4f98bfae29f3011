import pytest

from extraction.values import Context, Parsed, Unparsable, parse_value
from harvest.fields import fields_of

URL, EMAIL, BOOLEAN = {"format": "uri"}, {"format": "email"}, {"type": "boolean", "x-mode": "copy"}
CHOICE = {"enum": ["Full-time", "PhD", None]}


def parse(text, node):
    return parse_value(text, fields_of({"properties": {"value": node}})[0], Context())


@pytest.mark.parametrize(
    ("text", "node", "expected"),
    [
        ("\u3000山田　Ｔａｒｏ\n", {}, "山田　Ｔａｒｏ"),
        ("https://example.org/a_(b)?q=1#c", URL, "https://example.org/a_(b)?q=1#c"),
        ("https://example.org/公募（春）.pdf", URL, "https://example.org/公募（春）.pdf"),
        ("www.example.org", URL, "https://www.example.org"),
        ("Site (see https://example.org/A).", URL, "https://example.org/A"),
        ("ｈｔｔｐｓ：／／example.org", URL, "https://example.org"),
        ("mailto:Ann%2Bx@example.org?cc=bo@example.org", EMAIL, "Ann+x@example.org"),
        ("連絡先ann＠example.orgまで", EMAIL, "ann@example.org"),
        ("ann [at] example [dot] org", EMAIL, "ann@example.org"),
        ("ann（at）example.org", EMAIL, "ann@example.org"),
        ("ann at example dot org", EMAIL, "ann@example.org"),
        ("ann★example.org（★を@に変えてください）", EMAIL, "ann@example.org"),
        ("Ann <o'neil@example.org>.", EMAIL, "o'neil@example.org"),
        *[(text, BOOLEAN, True) for text in ("Yes.", "有", "○", "あり（2台）", "Remote: yes", "駐車場あり")],
        *[(text, BOOLEAN, False) for text in ("NO", "無", "×", "なし", "不可", "Not available")],
        ("ｐｈｄ", CHOICE, "PhD"),
        ("full time", CHOICE, "Full-time"),
        ("２件", {"type": "integer", "enum": [1, 2]}, 2),
    ],
)
def test_values_are_read(text, node, expected):
    assert parse(text, node) == Parsed(expected)


@pytest.mark.parametrize(
    ("text", "node"),
    [
        (" ", {}),
        *[(text, URL) for text in ("/about", "javascript:go()", "a@example.org", "http://[x", "guide.pdf")],
        *[(text, EMAIL) for text in ("ann@", "@ann", "https://example.org/@ann")],
        *[(text, BOOLEAN) for text in ("maybe", "△", "yes/no", "あり・なし", "No later than May")],
        ("Part-time", CHOICE),
        ("3", {"type": "integer", "enum": [1, 2]}),
    ],
)
def test_other_text_is_refused(text, node):
    with pytest.raises(Unparsable):
        parse(text, node)


@pytest.mark.parametrize("text", ["a@example.org, b@example.org", "Apply at example.org"])
def test_an_uncertain_address_is_marked(text):
    assert parse(text, EMAIL).doubt
