import pytest

from crawler.paging import find_index
from extraction.documents.page import Page


def index_of(markup, at="/list"):
    return find_index(Page.from_text(f"https://example.org{at}", f"<html><body>{markup}</body></html>"))


def links(labels, address="/list/{}", around="{} "):
    return "".join(
        around.format(f'<a href="{address.format(n)}">{label}</a>') for n, label in enumerate(labels)
    )


def items(labels, address="/list/{}"):
    return f"<ul>{links(labels, address, '<li>{}</li>')}</ul>"


POSTBACKS = links("ABCD", "javascript:__doPostBack('az','{}')")
YEARS = ["2025", "2024", "2023"]


@pytest.mark.parametrize(
    ("markup", "kind", "count"),
    [
        (f"<p>{links([*'ABCDE', '0-9', 'All'])}</p>", "letters", 6),
        (items(["A-F", "G-L", "M-R", "S-Z"]), "letters", 4),
        (f'<form method="post"><input name="__VIEWSTATE"><p>{POSTBACKS}</p></form>', "letters", 4),
        (items(["ア行", "カ行", "サ行", "その他"]), "kana", 4),
        (f"<table><tr>{links('あかさた', around='<td>{}</td>')}</tr></table>", "kana", 4),
        (f"<div>{items('あいうえお')}{items('かきくけこ', '/k/{}')}</div>", "kana", 10),
        (items(["令和６年度", "令和元年度（2019年度）", "平成30年度"]), "years", 3),
        ('<form><select name="y"><option value="">年度<option>2025<option>2024</select></form>', "years", 2),
        (items(["Arts (12)", "Health (3)", "Sport (7)"]), "categories", 3),
        (items(["Arts", "Health", "Sport"], "/category/{}"), "categories", 3),
        ("<h2>分野から探す</h2>" + items(["福祉", "環境", "教育"]), "categories", 3),
    ],
)
def test_an_index_leads_to_each_of_its_lists(markup, kind, count):
    index = index_of(markup)
    assert (index.kind, len(index.steps), len(index.elements)) == (kind, count, count)
    assert not index.selects_current


@pytest.mark.parametrize(
    "markup",
    [
        items(["Arts", "Health", "Sport"]),
        f"<header><nav>{items(['Arts', 'Health', 'Sport'], '/category/{}')}</nav></header>",
        items(["1", "2", "3", "Next"], "/category/arts/page/{}"),
        items(["Newest", "Cheapest", "Nearest"], "/category/arts?sort={}"),
        items("ABCDE", "#{}"),
        items("SMTWTFS"),
        items(YEARS, "/report{}.pdf"),
        f"<table>{links(['2024'] * 6, around='<tr><td>{}</td><td>A case</td></tr>')}</table>",
        f'<div class="calendar">{items(range(1, 31))}</div>',
        f"<ul>{links(['Up', 'Rio', 'Her'], around='<li>{} (2013)</li>')}</ul>",
    ],
)
def test_lookalikes_are_no_index(markup):
    assert index_of(markup) is None


@pytest.mark.parametrize(
    ("markup", "at"),
    [
        (f"<p><strong>A</strong> {links('BCD')}</p>", "/list"),
        (f"<p>あ {links('かさた')}</p>", "/list"),
        (f"<p>{links('ABCD')}</p>", "/list/0"),
        (items(["2025", "2024", "2023", "2022"]).replace("<li>", '<li class="active">', 1), "/list/0"),
    ],
)
def test_a_page_that_is_one_entry_leads_to_the_others(markup, at):
    index = index_of(markup, at)
    assert (index.selects_current, len(index.steps)) == (True, 3)


@pytest.mark.parametrize(
    "markup",
    [
        f"<aside>{items(YEARS)}</aside>",
        f'<div class="widget">{items(YEARS)}</div>',
        items([f"{year} (4)" for year in YEARS]),
        items(["Red (2)", "Blue (3)", "Green (4)"]),
        f'<p>{links("ABCD", "/other/{}")}<span class="disabled">E</span></p>',
    ],
)
def test_archives_facets_and_empty_letters_select_nothing(markup):
    assert not index_of(markup, "/list/0").selects_current
