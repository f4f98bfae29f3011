import pytest

from crawler.listing import content_frames, find_wall, says_empty, script_signs
from extraction.documents.page import Page
from harvest.stops import Stop
from tests.listing.pages import CARD, HEADER, NAMES, ROW, URL, each, json_page, page

LOGIN_FORM = '<form><input name="user"><input type="password" name="secret"></form>'
SCRIPT = '<script src="/app.js"></script>'


@pytest.mark.parametrize(
    ("notice", "is_empty"),
    [
        ("No results", True),
        ("Sorry, no matching firms were found.", True),
        ("There are currently no vacancies.", True),
        ("Your search did not match any documents.", True),
        ("0 results", True),
        ("該当する情報はありません。", True),
        ("条件に一致する求人は見つかりませんでした", True),
        ("現在、募集中の助成はありません。", True),
        ("検索結果：0件", True),
        ("全10件", False),
        ("10 results", False),
        ("No items in your cart", False),
        ("No comments found", False),
        ("If no results are shown, widen your search.", False),
        ("該当する情報がありません、と表示される場合", False),
        ('<span style="display: none">No results</span>', False),
        ("<aside>No events</aside>", False),
    ],
)
def test_notices_of_an_empty_list(notice, is_empty):
    assert says_empty(page(f"<h1>Search</h1><div>{notice}</div>")) is is_empty


@pytest.mark.parametrize(
    ("value", "is_empty"),
    [
        ([], True),
        ({"data": {"items": []}, "total": 0}, True),
        ({"html": ""}, True),
        ({"data": [{"name": "Alder", "tags": []}]}, False),
        ({"data": [], "error": "try later"}, False),
        ({"status": "ok"}, False),
    ],
)
def test_empty_json(value, is_empty):
    assert says_empty(json_page(value)) is is_empty


def test_a_feed_is_empty_only_if_it_is_whole():
    assert says_empty(Page.from_text(URL, "<rss><channel><title>News</title></channel></rss>"))
    assert not says_empty(Page.from_text(URL, "<rss><channel><title>Ne"))


@pytest.mark.parametrize(
    ("content", "status", "stop"),
    [
        (f"<h1>Sign in</h1>{LOGIN_FORM}", 200, Stop.LOGIN_REQUIRED),
        (LOGIN_FORM, 200, Stop.LOGIN_REQUIRED),
        ("<p>このページを見るにはログインが必要です。</p>", 200, Stop.LOGIN_REQUIRED),
        ("", 401, Stop.LOGIN_REQUIRED),
        ("<h1>Verify you are human</h1>", 200, Stop.CAPTCHA),
        ('<div class="g-recaptcha"></div>', 403, Stop.CAPTCHA),
        ("<p>ロボットではないことを確認してください</p>", 503, Stop.CAPTCHA),
        ("<h1>Access Denied</h1>", 200, Stop.BLOCKED),
        ("<p>アクセスが制限されています</p>", 200, Stop.BLOCKED),
        ("", 429, Stop.BLOCKED),
        ("<h1>Not found</h1>", 404, None),
        (f"<header>{LOGIN_FORM}</header><h1>Firms</h1><p>No results</p>", 200, None),
        (f"<h2>Log in</h2>{LOGIN_FORM}{each(CARD)}", 200, None),
        ('<h1>News</h1><form><input type="email"><div class="g-recaptcha"></div></form>', 200, None),
        (each(CARD) + each(CARD, ["Access denied: a history of locks"], 9), 200, None),
    ],
)
def test_walls(content, status, stop):
    reply = page(content)
    reply.status = status
    wall = find_wall(reply)
    assert (wall and wall.stop) == stop


@pytest.mark.parametrize(
    ("content", "sign"),
    [
        (f'<div id="root"></div>{SCRIPT}', "an empty app root"),
        (f"<table><thead>{HEADER}</thead><tbody></tbody></table>{SCRIPT}", "an empty table"),
        (f'<ul class="firm-list"></ul>{SCRIPT}', "an empty list container"),
        (f"<p>{{{{ firm.name }}}}</p>{SCRIPT}", "template placeholders"),
        (f"<p>読み込み中…</p>{SCRIPT}", 'the page says "読み込み中..."'),
        (f"<noscript>Please enable JavaScript.</noscript>{SCRIPT}", "the page asks for JavaScript"),
        ('<ul class="firm-list"></ul>', None),
        (f"<table>{HEADER}{each(ROW)}</table>{SCRIPT}", None),
        (f'{each(CARD, NAMES * 3)}<div class="results"></div><p>Loading…</p>{SCRIPT}', None),
        (f"<h1>About</h1><p>We make things.</p>{SCRIPT}", None),
    ],
)
def test_signs_of_scripts(content, sign):
    assert script_signs(page(content)) == sign


def test_only_frames_that_may_hold_content_are_named():
    sources = [
        "https://www.youtube.com/embed/a",
        "https://www.google.com/maps/embed?a",
        "about:blank",
        "rows.html",
    ]
    frames = each('<iframe src="{name}"></iframe>', sources) + '<iframe src="/count" width="1"></iframe>'
    assert content_frames(page(frames)) == [f"{URL}rows.html"]


def test_the_main_frame_of_a_frameset_comes_first():
    markup = (
        '<html><frameset><frame name="menu" src="a.html"><frame name="main" src="b.html"></frameset></html>'
    )
    assert content_frames(Page.from_text(URL, markup)) == [f"{URL}b.html", f"{URL}a.html"]
