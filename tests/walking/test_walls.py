import pytest

from tests.support.server import Answer, redirect
from tests.support.sites import birds, cards, page, table
from tests.walking.pagers import except_page, next_link, number_of, paged, window
from tests.walking.walking import walk

BIRDS = birds(25)
HELP = [{"name": f"Help topic {letter}"} for letter in "abcdefgh"]
LINKS = cards(HELP, "/help/{}")
LOGIN = (
    '<form method="post"><input name="user"><input type="password" name="password"><button>Go</button></form>'
)
WALLS = [
    ("captcha", page(f"<h1>Verify you are human</h1>{LINKS}")),
    ("captcha", page(f"<h1>確認</h1><p>ロボットではないことを確認してください。</p>{LINKS}")),
    ("blocked", page(f"<h1>Sorry</h1><p>Your IP address has been blocked.</p>{LINKS}")),
    ("blocked", page(table(HELP), "Access denied")),
    ("blocked", Answer(page(LINKS), 403)),
    ("login_required", page(f"<h1>ログイン</h1>{LOGIN}{LINKS}")),
    ("login_required", Answer("", 401)),
]


def linked_list(asked):
    number = number_of(asked)
    return page(cards(window(BIRDS, number), f"/bird/{number}-{{}}") + next_link(number) * (number < 3))


@pytest.mark.parametrize(("stop", "wall"), WALLS)
def test_a_wall_is_named_even_if_its_links_read_as_records(stop, wall):
    walked = walk({"/birds": wall}, BIRDS + HELP)
    assert (walked.stop, walked.names) == (stop, [])


@pytest.mark.parametrize(("stop", "wall"), WALLS)
def test_a_wall_in_the_middle_is_named_and_not_pressed(stop, wall):
    walked = walk(except_page(2, wall, linked_list), BIRDS + HELP)
    assert walked.stop == stop and walked.holds(BIRDS[:10]) and "/birds?page=3" not in walked.targets


@pytest.mark.parametrize(
    "entry", [{"single": True}, {"follow": "ul.gone"}, {"list": "ul.gone"}, {"form": {"q": "x"}}]
)
def test_a_wall_is_named_whatever_the_start_entry_sets(entry):
    assert walk({"/birds": page("<h1>Verify you are human</h1>")}, BIRDS, **entry).stop == "captcha"


def test_a_redirect_to_the_login_page_is_named():
    site = except_page(2, redirect("/login"), paged("next", BIRDS))
    walked = walk(
        lambda asked: page(f"<h1>Sign in</h1>{LOGIN}") if asked.path == "/login" else site(asked), BIRDS
    )
    assert walked.stop == "login_required"


@pytest.mark.parametrize(
    "notice", ["Sign in to see all results.", "すべての結果を見るにはログインが必要です。"]
)
def test_a_list_cut_short_by_a_demand_to_log_in_is_named(notice):
    walked = walk({"/birds": page(f"{table(BIRDS[:10])}<p>{notice}</p>")}, BIRDS)
    assert walked.stop == "login_required" and walked.holds(BIRDS[:10])


@pytest.mark.parametrize(
    "beside",
    [
        f"<aside><h2>Log in</h2>{LOGIN}</aside>",
        "<p>Log in to view prices.</p>",
        "<p>Sign in to see more details.</p>",
        '<form><input type="email" name="mail"><div class="g-recaptcha"></div></form>',
        "<p>1月5日はメンテナンスのため停止します。</p>",
    ],
)
@pytest.mark.parametrize("count", [2, 21])
def test_an_ordinary_list_beside_a_login_box_or_a_notice_raises_no_alarm(beside, count):
    walked = walk(paged("furniture", BIRDS[:count], below=beside), BIRDS)
    assert walked.holds(BIRDS[:count]) and walked.is_clean


def test_a_record_that_speaks_of_a_refusal_is_no_wall():
    records = [*BIRDS[:11], {**BIRDS[11], "place": "Access denied"}]
    walked = walk(paged("next", records, markup="cards"), records)
    assert walked.holds(records) and walked.is_clean
