import pytest

from crawler.listing import find_again, find_lists, select_list
from extraction.documents.page import Page
from tests.listing.pages import (
    CARD,
    HEADER,
    JAPANESE_NAMES,
    NAMES,
    ROW,
    URL,
    each,
    json_page,
    names_in,
    one_each,
    page,
)

LAST = NAMES[:1]
PICKS = f'<div class="picks">{each(CARD, JAPANESE_NAMES[:3])}</div>'


def cards(names):
    return f'<div class="results">{each(CARD, names)}</div>'


def signature(content, beside=""):
    return find_lists(page(content, beside))[0].signature


@pytest.mark.parametrize(
    ("wrapper", "record"),
    [
        ("<div>{}</div>", CARD),
        (f"<table>{HEADER}{{}}</table>", ROW),
        (f"<table>{HEADER}{{}}</table>", ROW + "<tr><td colspan=3>Note {n}</td></tr>"),
        ("<dl>{}</dl>", '<dt>2026.4.{n}</dt><dd><a href="/firm/{n}">{name}</a></dd>'),
        ("<div>{}</div>", '<h3><a href="/firm/{n}">{name}</a></h3><p>York</p>'),
        ("<p>{}</p>", '2026.4.{n} <a href="/firm/{n}">{name}</a><br>'),
        (
            "<ul>{}</ul>",
            '<li><a href="/timber">Makers of timber and boards</a> <a href="/firm/{n}">{name}</a></li>',
        ),
    ],
)
def test_a_last_page_of_one_record_keeps_its_own_link(wrapper, record):
    known = signature(wrapper.format(each(record)))
    found = find_again(page(wrapper.format(each(record, LAST))), known)
    assert names_in(found) == [LAST]
    assert (found.blocks[0].own_url, found.signature) == ("https://example.org/firm/0", known)


@pytest.mark.parametrize(
    "later",
    [
        page(cards(NAMES), body_class="paged paged-2"),
        page(f'<div class="archive">{cards(NAMES)}</div>'),
        page(f'<div class="older">{each(CARD)}</div>', PICKS),
        Page.from_text(URL, each(CARD)),
        json_page({"html": each(CARD), "more": True}),
    ],
    ids=["body class", "added wrapper", "renamed wrapper", "fragment", "fragment in JSON"],
)
def test_the_list_is_known_in_other_surroundings(later):
    assert names_in(find_again(later, signature(cards(NAMES), PICKS))) == one_each()


def test_bare_rows_continue_a_table():
    found = find_again(Page.from_text(URL, each(ROW)), signature(f"<table>{HEADER}{each(ROW)}</table>"))
    assert names_in(found) == one_each()


@pytest.mark.parametrize(
    "later",
    [
        page(cards([]), PICKS),
        page("", PICKS),
        page(PICKS),
        page("", f"<aside>{cards(NAMES)}</aside>"),
        page('<div class="results"><div class="card">No results found.</div></div>'),
        json_page({"html": ""}),
        Page(URL, b"%PDF-1.7"),
    ],
)
def test_a_page_past_the_end_has_no_list(later):
    assert find_again(later, signature(cards(NAMES) + PICKS)) is None


@pytest.mark.parametrize("rows", ["", "<tr><td colspan=3>該当するデータはありません</td></tr>"])
def test_a_table_with_no_records_is_no_list(rows):
    known = signature(f"<table>{HEADER}{each(ROW)}</table>")
    assert find_again(page(f"<table>{HEADER}{rows}</table>"), known) is None


@pytest.mark.parametrize(
    ("content", "selector"),
    [
        (cards(NAMES), ".card"),
        (cards(NAMES), "//div[@class='card']"),
        (cards(NAMES), ".results"),
        (cards(NAMES), ".content"),
        (f"<table>{HEADER}{each(ROW)}</table>", "table"),
        (f"<table>{HEADER}{each(ROW)}</table>", "tr"),
        (f"<table>{each('<tbody>' + ROW + ROW + '</tbody>')}</table>", "tbody"),
        (f"<dl>{each('<dt>{name}</dt><dd>York</dd>')}</dl>", "dt"),
        (f"<aside><ul>{each('<li>{name}</li>')}</ul></aside>", "aside ul"),
    ],
)
def test_a_selector_names_the_records_or_their_container(content, selector):
    found = select_list(page(content), selector)
    assert (names_in(found), found.is_furniture) == (one_each(), False)


def test_a_selector_that_matches_one_record_does_not_split_it():
    card = '<div class="card"><h3>Alder Works</h3><p><b>Town</b> York</p><p><b>Licence</b> L-100</p></div>'
    assert select_list(page(card), ".card").size == 1


def test_a_selector_that_matches_nothing_gives_no_list():
    assert select_list(page(cards(NAMES)), ".missing") is None
