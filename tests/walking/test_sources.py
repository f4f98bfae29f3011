"""Lists that are not plain HTML: APIs, embedded data, feeds, sitemaps, frames, files and prose."""

import gzip
import json

import pytest

from tests.support.server import Answer
from tests.support.sites import birds, facts, page, table
from tests.walking.pagers import api, as_json, except_page, next_link, number_of, paged, window
from tests.walking.walking import SITE, walk

BIRDS = birds(25)
OWN_PAGES = {f"/bird/{n}": facts(bird) for n, bird in enumerate(BIRDS)}


def xml(text):
    return Answer(text, type="application/xml")


def sitemap(numbers):
    return f"<urlset>{''.join(f'<url><loc>{SITE}/bird/{n}</loc></url>' for n in numbers)}</urlset>"


def sitemap_index(*paths):
    return xml(
        f"<sitemapindex>{''.join(f'<sitemap><loc>{SITE}{p}</loc></sitemap>' for p in paths)}</sitemapindex>"
    )


def prose(records):
    return "<p>This month we ringed " + ", and after it ".join(bird["name"] for bird in records) + ".</p>"


def test_a_bare_array_is_paged_by_the_number_in_its_url():
    walked = walk(lambda asked: as_json(window(BIRDS, number_of(asked))), BIRDS, "/birds?page=1")
    assert walked.holds(BIRDS) and walked.is_clean


def test_an_error_reply_with_status_200_is_not_the_end():
    walked = walk(except_page(3, as_json({"error": "rate limit"}), api("page", BIRDS)), BIRDS)
    assert "rate limit" in walked.failures["/birds?page=3"]


def test_empty_replies_in_the_middle_of_a_cursor_are_passed():
    def site(asked):
        at = int(asked.args.get("cursor", "c0")[1:])
        shown = {0: BIRDS[:10], 4: BIRDS[10:]}.get(at, [])
        return as_json({"data": shown, "next_cursor": f"c{at + 1}" if at < 4 else None})

    walked = walk(site, BIRDS)
    assert walked.holds(BIRDS) and walked.is_clean


def test_an_api_that_has_more_and_gives_no_way_to_it_is_a_loss():
    assert (
        "there is more"
        in walk({"/birds": as_json({"data": BIRDS, "has_more": True})}, BIRDS).failures["/birds"]
    )


def test_a_list_embedded_in_each_page_is_followed():
    def site(asked):
        data = json.dumps({"props": {"birds": window(BIRDS, number := number_of(asked))}})
        return page(
            f'<script id="data" type="application/json">{data}</script>{next_link(number) * (number < 3)}'
        )

    walked = walk(site, BIRDS)
    assert walked.holds(BIRDS) and walked.is_clean


def test_a_paged_feed_is_followed_and_a_cut_one_is_reported():
    def feed(asked):
        entries = "".join(
            f"<entry><title>{b['name']}</title></entry>" for b in window(BIRDS, number_of(asked))
        )
        more = f'<link rel="next" href="?page={number_of(asked) + 1}"/>' * (number_of(asked) < 3)
        return f'<feed xmlns="http://www.w3.org/2005/Atom">{more}{entries}</feed>'

    walked = walk(feed, BIRDS)
    assert walked.holds(BIRDS) and walked.is_clean
    assert "cut off" in walk(lambda asked: feed(asked)[:-20], BIRDS).failures["/birds?page=3"]


def test_a_sitemap_index_leads_to_plain_gzipped_and_empty_sitemaps():
    site = OWN_PAGES | {
        "/birds": sitemap_index("/a.xml", "/b.xml.gz", "/c.xml"),
        "/a.xml": xml(sitemap(range(15))),
        "/b.xml.gz": Answer(gzip.compress(sitemap(range(10, 25)).encode()), type="application/gzip"),
        "/c.xml": xml(sitemap([])),
    }
    walked = walk(site, BIRDS)
    assert walked.holds(BIRDS) and walked.is_clean


@pytest.mark.parametrize(
    "broken", [Answer(gzip.compress(sitemap(range(25)).encode())[:-30]), page("<p>Home</p>")]
)
def test_a_broken_sitemap_is_reported(broken):
    site = {"/birds": sitemap_index("/a.xml", "/b.xml"), "/a.xml": xml(sitemap(range(5))), "/b.xml": broken}
    assert list(walk(OWN_PAGES | site, BIRDS).failures) == ["/b.xml"]


@pytest.mark.parametrize(
    "outer",
    [
        '<html><frameset cols="20%,*"><frame src="/menu.html"><frame src="/birds/all"></frameset></html>',
        page('<h1>Birds</h1><p>Our register is below.</p><iframe src="/birds/all"></iframe>'),
    ],
)
def test_a_list_in_a_frame_is_walked(outer):
    pages = {"/birds": outer, "/menu.html": page("")}
    walked = walk(lambda asked: pages.get(asked.path) or paged("next", BIRDS)(asked), BIRDS)
    assert walked.holds(BIRDS) and walked.is_clean


def test_a_frame_from_another_site_is_named():
    walked = walk({"/birds": page('<iframe src="https://tables.example/42"></iframe>')}, BIRDS)
    assert walked.stop == "left_site" and "tables.example" in walked.failures["/birds"]


def test_a_document_may_be_the_list():
    rows = "\n".join(["name,ring,place", *(",".join(bird.values()) for bird in BIRDS)])
    assert walk({"/birds.csv": Answer(rows, type="text/csv")}, BIRDS, "/birds.csv").holds(BIRDS)


def test_links_that_name_no_field_lead_to_the_records():
    links = "".join(f'<li><a href="/bird/{n}">Report {n}</a></li>' for n in range(25))
    walked = walk(OWN_PAGES | {"/birds": page(f"<ul>{links}</ul>")}, BIRDS)
    assert walked.holds(BIRDS) and walked.is_clean


def endless_prose(asked):
    number = number_of(asked)
    return page(f"{prose(window(BIRDS, min(number, 3)))}<p>Page {number}</p>{next_link(number)}")


def test_prose_is_read_whole_page_after_page():
    walked = walk(endless_prose, BIRDS)
    assert walked.holds(BIRDS) and walked.is_clean


def test_a_wall_within_prose_is_not_its_end():
    walked = walk(except_page(2, page("<p>Please verify you are human.</p>"), endless_prose), BIRDS)
    assert walked.stop == "captcha"


def test_a_single_page_is_one_record():
    walked = walk({"/birds": facts(BIRDS[0]) + next_link(1)}, BIRDS, single=True)
    assert walked.holds(BIRDS[:1]) and walked.stop == "single_page"


def test_selectors_override_detection():
    def site(asked):
        number = number_of(asked)
        rows = "".join(f"<li>{bird['name']}</li>" for bird in window(BIRDS[:6], number, 3))
        links = '<a class="on" href="?page=2">Onward ho</a><a href="?page=9">Next</a>'
        return page(f'{table(BIRDS[6:])}<ul id="rare">{rows}</ul>{links * (number == 1)}')

    walked = walk(site, BIRDS, list="#rare li", next="a.on")
    assert walked.holds(BIRDS[:6]) and walked.is_clean


def test_selectors_that_match_nothing_are_noticed():
    assert walk(paged("next", BIRDS), BIRDS, list="ul.gone").stop == "no_list"
    assert walk(paged("next", BIRDS), BIRDS, follow="ul.gone").stop == "no_list"
    assert "`next` matches no link" in walk(paged("next", BIRDS), BIRDS, next="a.gone").warnings[0]
