import pytest
from lxml import etree

from crawler.paging import next_steps
from extraction.documents.page import Page

SITE = "https://example.org"


def urls(markup, at="/list", selector=None):
    page = Page.from_text(SITE + at, f"<html><body><main>{markup}</main></body></html>")
    return [step.url.removeprefix(SITE) for step in next_steps(page, selector)]


WORDPRESS = """<nav class="navigation pagination"><div class="nav-links">
<a class="prev page-numbers" href="/news/">前へ</a><a class="page-numbers" href="/news/">1</a>
<span aria-current="page" class="page-numbers current">2</span>%s</div></nav>"""
BOOTSTRAP = """<ul class="pagination"><li class="page-item"><a class="page-link" href="?page=1">1</a></li>
<li class="page-item active"><a class="page-link" href="#">2</a></li>
<li class="page-item %s"><a class="page-link" href="?page=3" aria-label="Next"><span>»</span></a></li></ul>"""
DRUPAL = """<ul class="pager__items">
<li><a href="?page=0"><span class="visually-hidden">Page</span> 1</a></li>
<li class="is-active"><a href="?page=1"><span class="visually-hidden">Current page</span> 2</a></li>%s</ul>"""
RAILS = """<div class="pagination"><a class="previous_page" rel="prev" href="?page=1">← Previous</a>
<a href="?page=1">1</a> <em class="current">2</em> %s</div>"""
CITY = """<div class="pager">
<a href="index.html">前のページ</a>｜<a href="index.html">１</a>｜<b>２</b>%s</div>"""


@pytest.mark.parametrize(
    ("template", "at", "onward", "last", "expected"),
    [
        (WORDPRESS, "/news/page/2/", '<a class="next" href="../3/">次へ</a>', "", "/news/page/3/"),
        (BOOTSTRAP, "/list?page=2", "", "disabled", "/list?page=3"),
        (
            DRUPAL,
            "/list?page=1",
            '<li><a href="?page=2" title="Go to next page"><span>Next page</span><span>››</span></a></li>'
            '<li class="pager__item--last"><a href="?page=9" title="Go to last page">Last »</a></li>',
            "",
            "/list?page=2",
        ),
        (
            RAILS,
            "/list?page=2",
            '<a class="next_page" rel="next" href="?page=3">Next →</a>',
            '<span class="next_page disabled">Next →</span>',
            "/list?page=3",
        ),
        (CITY, "/b/index_2.html", '｜<a href="index_3.html">３</a>', "｜次のページ", "/b/index_3.html"),
    ],
    ids=["wordpress", "bootstrap", "drupal", "rails", "city"],
)
def test_common_pagers_lead_on_until_their_last_page(template, at, onward, last, expected):
    assert urls(template % onward, at) == [expected]
    assert urls(template % last, at) == []


@pytest.mark.parametrize(
    "label",
    [
        *["Next", "NEXT PAGE ›", "Next 20 results", "« Older posts", "次へ＞", "次の１０件へ", "次ページ"],
        *["次の20件を表示", "つぎへ", "≫次頁", "下一页", "Weiter", "Suivant", "Следующая", "다음"],
        '<img src="b.gif" alt="次のページへ">',
        '<svg aria-label="Next page"></svg>',
    ],
)
def test_a_plain_label_is_enough_when_the_url_says_nothing(label):
    assert urls(f'<p><a href="/x/abc">{label}</a></p>') == ["/x/abc"]


@pytest.mark.parametrize(
    "markup",
    [
        '<a href="?page=2">›</a>',
        '<a href="?page=2"><img src="/img/btn_next.gif"></a>',
        '<a href="?page=2"><i class="fa fa-chevron-right"></i></a>',
        '<ul><li class="next"><a href="?page=2"></a></li></ul>',
        '<link rel="next" href="?page=2">',
        '<a href="?page=2">もっと見る</a>',
        '<a href="?page=2">« 前の記事</a>',
        '<a href="?page=2">Volgandi</a>',
        '<a href="?page=2#results">Next</a>',
        '<button data-href="/list?page=2">Load more</button>',
        '<div hx-get="/list?page=2">Show more results</div>',
        """<input type="button" value="次へ" onclick="location.href='?page=2'">""",
        """<span onclick="window.location = '?page=' + 2; return false">Next</span>""",
        '<a href="?page=2">&gt;</a> <a href="?page=9">&gt;&gt;</a>',
        '<select name="page" onchange="location=this.value"><option value="?page=1" selected>1'
        '<option value="?page=2">2</select>',
        """<select onchange="location.href='?page='+this.options[this.selectedIndex].value">
        <option value="1">1ページ<option value="2">2ページ</select>""",
    ],
)
def test_other_signs_lead_to_page_two(markup):
    assert urls(markup) == ["/list?page=2"]


@pytest.mark.parametrize(
    ("at", "markup", "expected"),
    [
        ("/l?start=20", '<a href="?start=10">2</a> <b>3</b> <a href="?start=30">4</a>', "/l?start=30"),
        ("/l", '1-10 | <a href="?from=11">11-20</a> | <a href="?from=21">21-30</a>', "/l?from=11"),
        ("/l/b", '[<a href="a">1</a>] [2] [<a href="c">3</a>]', "/l/c"),
        ("/n_2.html", '<a href="n_1.html">1</a> <u>2</u> <a href="n_3.html">3</a>', "/n_3.html"),
        ("/l?pg=2", "".join(f'<a href="?pg={n}">{n}</a>' for n in (1, 2, 3, 40)), "/l?pg=3"),
        ("/l", '<b>1</b><a href="?p=2">2</a><a href="?p=3">3</a><a href="?p=4">次へ</a>', "/l?p=2"),
        ("/l", '<b>1</b><a href="?p=2">2</a><a href="?p=11">Next 10 pages</a>', "/l?p=2"),
        ("/l?p=10", '<a href="?p=9">9</a><b>10</b><a href="?p=11">次の10ページ</a>', "/l?p=11"),
    ],
)
def test_numbers_lead_to_the_page_after_the_current_one(at, markup, expected):
    assert urls(f"<div>{markup}</div>", at) == [expected]


DAYS = "".join(
    "<tr>" + "".join(f'<td><a href="/d/{7 * week + day}">{7 * week + day}</a></td>' for day in range(1, 8))
    for week in range(4)
)


@pytest.mark.parametrize(
    "markup",
    [
        '<a href="/list">Next</a>',
        '<a href="/list#top">次へ</a>',
        '<a href="?page=9">Last »</a>',
        '<a href="/n/124">次の記事へ</a>',
        '<a href="/story">Next generation networks</a>',
        '<a href="/news">もっと見る</a>',
        '<nav class="post-navigation"><a rel="next" href="/hello">Next</a></nav>',
        '<div class="pagination"><a rel="next" href="/hello">How we moved to a new office</a></div>',
        '<div class="carousel"><a class="next" href="/sale">Next</a></div>',
        '<a href="?month=2027-02">Next</a>',
        f'<table><tr><th><a href="/c/b">Next</a></th></tr>{DAYS}</table>',
        '<p><a href="/y/a">2023</a> <b>2024</b> <a href="/y/c">2025</a></p>',
        '<p>Show <b>10</b> <a href="?n=20">20</a> <a href="?n=50">50</a></p>',
        '<p>A topic <span class="pages"><a href="/t/5">1</a> <a href="/t/5?page=2">2</a></span></p>',
        '<a href="https://ads.example.net/">Next</a>',
        '<form method="post"><textarea name="message"></textarea><button>次へ</button></form>',
        '<form><select name="quantity"><option>1<option>2</select></form>',
        '<a href="http://[broken">Next</a>',
        "",
    ],
)
def test_lookalikes_are_no_step(markup):
    assert urls(markup) == []


@pytest.mark.parametrize("selector", ["#on a", "#on", "#on i", "//p[@id='on']/a/@href"])
def test_a_selector_overrides_detection(selector):
    markup = '<a href="?page=2">Next</a><p id="on"><a href="/b"><i>Onward</i></a></p>'
    assert urls(markup, selector=selector) == ["/b"]


def test_a_selector_that_matches_nothing_ends_the_list():
    assert urls('<a href="?page=2">Next</a>', selector=".onward") == []


def test_links_resolve_against_the_base_tag():
    assert urls('<base href="/other/"><a href="p2">Next</a>') == ["/other/p2"]


def test_the_page_is_left_as_it_was():
    page = Page.from_text(SITE, BOOTSTRAP % "")
    before = etree.tostring(page.root)
    assert next_steps(page) == next_steps(page)
    assert etree.tostring(page.root) == before


def test_numbered_rows_are_not_page_numbers():
    rows = "".join(f'<tr><td><a href="/item/{n}">{n}</a></td><td>Name</td></tr>' for n in range(1, 2000))
    assert urls(f'<table>{rows}</table><a href="?page=2">Next</a>') == ["/list?page=2"]
    assert urls(f'<table>{rows}</table><b>1</b> <a href="?page=2">2</a> <a href="?page=3">3</a>') == [
        "/list?page=2"
    ]


def test_the_pagers_of_single_records_are_not_the_lists():
    topic = '<li>Topic <span class="pagination"><b>1</b> <a href="/t/{}?page=2">2</a></span></li>'
    assert urls("".join(map(topic.format, range(20)))) == []
