import json

import pytest

from crawler.listing import find_again, find_lists, says_empty, sitemap_children
from extraction.documents.page import Page
from tests.listing.pages import CARD, NAMES, ROW, URL, each, json_page, names_in, one_each, page, text

FIRMS = [
    {"name": name, "logo_url": f"/l/{n}", "url": f"/firm/{n}", "tags": [{"id": 1}, {"id": 2}]}
    for n, name in enumerate(NAMES)
]
ARRAYS = [[name, 100 + n] for n, name in enumerate(NAMES)]
OWN = [f"https://example.org/firm/{n}" for n in range(6)]


@pytest.mark.parametrize(
    "value",
    [
        FIRMS,
        {
            "data": {"search": {"hits": FIRMS}},
            "facets": [{"label": f"Town {n}", "count": n} for n in range(40)],
        },
        {"byId": {f"f{n}": firm for n, firm in enumerate(FIRMS)}},
        {"edges": [{"cursor": str(n), "node": firm} for n, firm in enumerate(FIRMS)]},
        {"groups": [{"title": "North", "firms": FIRMS[:2]}, {"title": "South", "firms": FIRMS[2:]}]},
        {"html": each(ROW), "done": False},
        [firm | {"body": "<p>Founded long ago</p><p>Still going</p>"} for firm in FIRMS],
    ],
    ids=["array", "nested", "keyed by id", "edges", "grouped", "markup", "markup in a field"],
)
def test_json_records_are_found_wherever_they_are(value):
    best = find_lists(json_page(value))[0]
    assert names_in(best) == one_each()
    assert [block.own_url for block in best.blocks] == OWN
    assert find_again(json_page(value), best.signature).blocks == best.blocks


@pytest.mark.parametrize(
    "value",
    [
        {"columns": ["firm", "licence"], "rows": ARRAYS},
        {"fields": [{"name": "firm"}, {"name": "licence"}], "data": ARRAYS},
        {"values": [["firm", "licence"], *ARRAYS]},
    ],
)
def test_arrays_of_arrays_take_their_column_names(value):
    best = find_lists(json_page(value))[0]
    assert names_in(best) == one_each()
    assert [passage.label for passage in best.blocks[0].passages] == ["firm", "licence"]


def test_a_lone_record_is_not_split_into_its_own_arrays():
    assert names_in(find_lists(json_page({"results": FIRMS[:1]}))[0]) == [NAMES[:1]]


def test_a_json_list_ends_when_its_array_is_empty():
    known = find_lists(json_page({"data": FIRMS}))[0].signature
    assert find_again(json_page({"data": [], "other": FIRMS}), known) is None


ITEM_LIST = {"@type": "ItemList", "itemListElement": [{"item": firm} for firm in FIRMS]}
SCRIPTS = [
    f'<script id="__NEXT_DATA__" type="application/json">{json.dumps({"props": {"firms": FIRMS}})}</script>',
    f'<script type="application/ld+json">{json.dumps(ITEM_LIST)}</script>',
    f"<script>var a = 1; window.__STATE__ = {json.dumps({'firms': FIRMS})}; start();</script>",
]


@pytest.mark.parametrize("script", SCRIPTS, ids=["next", "linked data", "assignment"])
def test_embedded_records_are_offered_below_visible_ones(script):
    embedded = find_lists(page(script))[0]
    assert [block.own_url for block in embedded.blocks] == OWN
    assert find_again(page(script), embedded.signature).size == 6
    first, second = find_lists(page(each(CARD) + script))[:2]
    assert (first.selector, second.signature) == ("div.card", embedded.signature)


def test_breadcrumbs_in_linked_data_are_no_list():
    script = (
        f'<script type="application/ld+json">{json.dumps(ITEM_LIST | {"@type": "BreadcrumbList"})}</script>'
    )
    assert all(candidate.is_furniture for candidate in find_lists(page(script)))


def xml(markup):
    return Page.from_text(URL, f'<?xml version="1.0" encoding="Shift_JIS"?>{markup}', "application/xml")


RSS_ITEM = "<item><title>{name}</title><link>https://example.org/firm/{n}</link></item>"
ATOM_ENTRY = '<entry><title>{name}</title><link rel="edit" href="/e/{n}"/><link href="/firm/{n}"/></entry>'


@pytest.mark.parametrize(
    "markup",
    [
        f"<rss><channel><title>新着</title>{each(RSS_ITEM)}</channel></rss>",
        f'<rdf:RDF xmlns:rdf="urn:rdf" xmlns="http://purl.org/rss/1.0/"><channel/>{each(RSS_ITEM)}</rdf:RDF>',
        f'<feed xmlns="http://www.w3.org/2005/Atom">{each(ATOM_ENTRY)}</feed>',
        f'<urlset xmlns="urn:map">{each("<url><loc> https://example.org/firm/{n} </loc></url>")}</urlset>',
    ],
    ids=["rss", "rdf", "atom", "sitemap"],
)
def test_feeds_and_sitemaps_are_lists(markup):
    (feed,) = find_lists(xml(markup))
    assert [block.own_url for block in feed.blocks] == OWN
    assert find_again(xml(markup), feed.signature).size == 6
    assert not says_empty(xml(markup))


def test_a_careless_feed_keeps_its_text():
    item = (
        "<item><title>研究&開発&nbsp;助成</title><description><![CDATA[<p>R&amp;D</p>]]></description></item>"
    )
    assert text(find_lists(xml(f"<rss><channel>{item}</channel></rss>"))[0].blocks[0]) == "研究&開発 助成 R&D"


def test_entities_in_a_feed_are_not_expanded(tmp_path):
    (tmp_path / "note").write_text("private")
    doctype = f'<!DOCTYPE rss [<!ENTITY note SYSTEM "{(tmp_path / "note").as_uri()}">]>'
    feed = xml(f"{doctype}<rss><channel><item><title>A &note;</title></item></channel></rss>")
    feed.kind = "xml"
    assert text(find_lists(feed)[0].blocks[0]) == "A &note;"


def test_a_sitemap_index_has_children_and_no_records():
    index = xml("<sitemapindex><sitemap><loc>/a.xml</loc></sitemap></sitemapindex>")
    assert sitemap_children(index) == ["https://example.org/a.xml"]
    assert (find_lists(index), says_empty(index)) == ([], False)
