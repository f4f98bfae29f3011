import pytest

from crawler.listing import find_lists
from tests.listing.pages import each, page

OWN = [f"https://example.org/firm/{n}" for n in range(6)]


def own_urls(record, detail=None):
    best = find_lists(page(f"<ul>{each(record)}</ul>"), detail=detail)[0]
    return [block.own_url for block in best.blocks]


@pytest.mark.parametrize(
    "record",
    [
        '<li><a href="/login?to={n}">Follow</a> <a href="/firm/{n}">{name}</a></li>',
        '<li><a href="/{n}.jpg"><img src="/t{n}.jpg"></a><a href="/firm/{n}">{name}</a></li>',
        '<li><a href="/people/{n}">Written by number {n}</a><h3><a href="/firm/{n}">{name}</a></h3></li>',
        '<li><a href="/category/timber">Timber</a> <a href="/firm/{n}">{name}</a></li>',
        '<li><b>{name}</b> <a href="/map/{n}">地図</a> <a href="/firm/{n}">詳細を見る</a></li>',
        '<li data-href="/firm/{n}"><b>{name}</b> York</li>',
        "<li onclick=\"location.href='/firm/{n}'\"><b>{name}</b> York</li>",
    ],
)
def test_the_link_to_the_records_own_page_is_chosen(record):
    assert own_urls(record) == OWN


@pytest.mark.parametrize(
    "link",
    [
        '<a href="/terms">Terms</a>',
        '<a href="/author/writer-{n}">(about)</a>',
        '<a class="tag" href="/t/{n}">topic {n}</a>',
        '<a href="https://x.com/firm{n}">@firm{n}</a>',
        '<a href="/cart/add?id={n}">Add to cart</a>',
        '<a href="/photos/{n}.JPG">写真</a>',
        '<a href="mailto:{n}@example.org">Write</a>',
        '<a href="/list/#firm{n}">Here</a>',
    ],
)
def test_other_links_are_not_own_pages(link):
    assert own_urls(f"<li><b>{{name}}</b> makes things in York {link}</li>") == [None] * 6


@pytest.mark.parametrize(
    "url", ["https://example.org/f/{n}.pdf", "https://f{n}.example/", "https://example.org/author/{n}"]
)
def test_a_title_may_lead_to_a_file_another_host_or_a_person(url):
    assert own_urls(f'<li><a href="{url}">{{name}}</a> York</li>') == [url.format(n=n) for n in range(6)]


@pytest.mark.parametrize("detail", ["a.more", ".more::attr(href)", ".//a[2]/@href", "//a[@class='more']"])
def test_a_detail_selector_decides(detail):
    record = '<li><a href="/other/{n}">{name}</a> <a class="more" href="/firm/{n}">Map</a></li>'
    assert own_urls(record, detail) == OWN


def test_a_detail_selector_may_match_the_block_itself():
    assert own_urls('<a class="tile" href="/firm/{n}"><b>{name}</b> York</a>', "a.tile") == OWN
