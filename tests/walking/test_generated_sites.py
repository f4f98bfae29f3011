"""Whatever the size, markup and paging of a site, each record arrives exactly once."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.server import Answer
from tests.support.sites import birds, page
from tests.walking.pagers import MARKUPS, PAGINGS, api, except_page, indexed, paged
from tests.walking.walking import walk

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=80, suppress_health_check=list(HealthCheck)
)
markups, pagings, sizes = st.sampled_from(list(MARKUPS)), st.sampled_from(list(PAGINGS)), st.integers(3, 15)
TIPS = "".join(f'<li><a href="/tips/{n}">Field note {n}</a> by the warden</li>' for n in range(6))
boxes = st.sampled_from(
    ["", f"<aside><ul>{TIPS}</ul></aside>", f"<div><h2>Popular</h2><ol>{TIPS}</ol></div>"]
)


@seeded
@given(st.integers(1, 60), sizes, markups, pagings, st.sampled_from(["", "{} results", "全{}件"]), boxes)
def test_a_paged_list_arrives_once_and_in_order(count, size, markup, paging, total, box):
    records = birds(count)
    walked = walk(paged(paging, records, size, markup, f"<p>{total.format(count)}</p>", box), records)
    assert walked.names == [record["name"] for record in records]
    assert walked.is_clean, (walked.stop, walked.failures)
    assert walked.listing.stated_total == (count if total else None)


@seeded
@given(
    st.lists(st.integers(0, 14), min_size=5, max_size=5).filter(any),
    st.sampled_from(["ABCDE", "あかさたな", ["2021", "2020", "2019", "2018", "2017"]]),
    sizes,
    markups,
    pagings,
    st.booleans(),
    st.booleans(),
)
def test_the_lists_of_an_index_arrive_once(counts, labels, size, markup, paging, counted, starts_within):
    records = birds(sum(counts))
    lists = {label: records[sum(counts[:n]) : sum(counts[: n + 1])] for n, label in enumerate(labels)}
    path = f"/birds/{labels[0]}" if starts_within and not labels[0].isdigit() else "/birds"
    walked = walk(indexed(lists, paging, size, markup, counted=counted), records, path)
    assert walked.holds(records)
    assert walked.is_clean, (walked.stop, walked.failures)


@seeded
@given(st.integers(1, 60), sizes, st.sampled_from(["page", "offset", "cursor", "header"]))
def test_an_api_arrives_once_and_in_order(count, size, kind):
    records = birds(count)
    walked = walk(api(kind, records, size), records)
    assert walked.names == [record["name"] for record in records]
    assert walked.is_clean, (walked.stop, walked.failures)


@seeded
@given(
    st.integers(2, 4),
    markups,
    st.sampled_from(["next", "numbers", "sliding", "repeating", "wrapping", "furniture"]),
    st.sampled_from(
        [Answer("", 500), Answer("", 404), "", page(""), page("<p>No results</p>"), "<p>Oops</p>"]
    ),
)
def test_a_hole_is_reported_and_the_pages_after_it_still_arrive(number, markup, paging, hole):
    records = birds(23)
    walked = walk(except_page(number, hole, paged(paging, records, 5, markup)), records)
    assert walked.holds(records[: 5 * number - 5] + records[5 * number :])
    assert list(walked.failures) == [f"/birds?page={number}"]
