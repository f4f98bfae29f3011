import pytest

from crawler.paging import script_control, scroll_signs
from extraction.documents.page import Page


def page_of(markup):
    return Page.from_text("https://example.org/list", f"<html><body><main>{markup}</main></body></html>")


@pytest.mark.parametrize(
    ("markup", "kind", "text"),
    [
        ('<button onclick="load()">Show more</button>', "more", "Show more"),
        ('<a href="#">もっと見る</a>', "more", "もっと見る"),
        ('<div class="btn-more">さらに表示</div>', "more", "さらに表示"),
        ('<a href="javascript:void(0)">次へ</a>', "next", "次へ"),
        ('<button aria-label="Go to next page"><svg></svg></button>', "next", "Go to next page"),
        ('<span role="button">Next</span>', "next", "Next"),
        ('<div class="pager"><b>1</b><a href="#" data-page="2">2</a></div>', "next", "2"),
        ('<p><button>1</button><button aria-current="page">2</button><button>3</button></p>', "next", "3"),
        ('<ul class="pagination"><li class="next"><a>›</a></li></ul>', "next", "›"),
    ],
)
def test_a_control_with_no_request_needs_the_browser(markup, kind, text):
    page = page_of(markup)
    control = script_control(page)
    assert (control.kind, control.text) == (kind, text)
    assert page.root.xpath(control.xpath)[0].text_content() in (text, "")


@pytest.mark.parametrize(
    "markup",
    [
        '<a href="?page=2">Next</a>',
        '<div class="pages"><span class="next">Next</span></div>',
        '<div class="pages"><a href="?page=1">Previous</a><a class="next">Next</a></div>',
        '<div class="pages"><a href="?page=1">1</a><b>2</b><a href="#">Next</a></div>',
        "<button disabled>Next</button>",
        '<ul><li class="disabled"><a href="#">次へ</a></li></ul>',
        '<div style="display: none"><button>Load more</button></div>',
        '<div class="swiper"><button>Next</button></div>',
        '<div id="cookie-banner"><button>Show more</button></div>',
        '<button aria-expanded="false">Show more</button>',
        "<aside><button>Show more</button></aside>",
        "<button>Read more</button>",
        '<div class="card"><p>A long description of it</p><button>Show more</button></div>' * 2,
        "<p>Text <button>もっと見る</button></p>" * 5,
    ],
)
def test_other_controls_do_not(markup):
    assert script_control(page_of(markup)) is None


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<div class="infinite-scroll-component"></div>', True),
        ("<ul data-infinite-scroll></ul>", True),
        ("<cdk-virtual-scroll-viewport></cdk-virtual-scroll-viewport>", True),
        ('<div hx-get="/more" hx-trigger="revealed"></div>', True),
        ('<div role="grid" aria-rowcount="500"><div role="row"></div></div>', True),
        ("<script>onscroll = async () => list.append(await fetch('/more'))</script>", True),
        ("<script>onscroll = () => header.classList.add('small')</script>", False),
        ('<p class="animate-infinite">Our virtual list of infinite scrolls</p>', False),
    ],
)
def test_signs_of_scrolling(markup, expected):
    assert scroll_signs(page_of(markup)) is expected
