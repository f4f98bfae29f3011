"""A record met twice is one row; namesakes stay two."""

from tests.support.sites import birds, page, table
from tests.walking.pagers import MARKUPS, next_link, number_of, paged
from tests.walking.walking import walk

BIRDS = birds(12)


def two_pages(first, second):
    return lambda asked: page(first + next_link(1) if number_of(asked) == 1 else second)


def test_a_pinned_row_and_a_row_pushed_to_the_next_page_come_once():
    walked = walk(two_pages(table(BIRDS[:6]), table([BIRDS[0], *BIRDS[5:]])), BIRDS)
    assert walked.holds(BIRDS) and walked.listing.duplicates == 2


def test_links_that_remember_their_page_do_not_make_a_record_new():
    def rows(records, number):
        links = (f'<li><a href="/bird?id={b["ring"]}&page={number}">{b["name"]}</a></li>' for b in records)
        return f"<ul>{''.join(links)}</ul>"

    assert walk(two_pages(rows(BIRDS[:6], 1), rows(BIRDS[5:], 2)), BIRDS).holds(BIRDS)


def test_like_rows_of_one_page_are_two():
    records = [*BIRDS, BIRDS[3]]
    assert walk(paged("next", records, 20), BIRDS).holds(records)


def test_like_rows_with_different_links_are_two_across_pages():
    cards = MARKUPS["cards"]
    second = cards(BIRDS[5:]).replace(f"/bird/{BIRDS[5]['ring']}", "/bird/other")
    assert walk(two_pages(cards(BIRDS[:6]), second), BIRDS).holds([*BIRDS, BIRDS[5]])


def test_like_rows_under_different_headings_are_two_across_pages():
    def days(*groups):
        return "".join(f"<h2>{day} May 2024</h2>{table(records)}" for day, records in groups)

    site = two_pages(days((1, BIRDS[:3]), (2, BIRDS[3:6])), days((3, BIRDS[5:9]), (4, BIRDS[9:])))
    assert walk(site, BIRDS).holds([*BIRDS, BIRDS[5]])
