import pytest

from tests.support.server import Answer
from tests.support.sites import birds, page, table
from tests.walking.pagers import MARKUPS, index, indexed, next_link, number_of, paged, window
from tests.walking.walking import walk

BIRDS = birds(40)
LETTERS = {"A": BIRDS[:14], "B": BIRDS[14:20], "C": BIRDS[20:34], "D": BIRDS[34:]}


def with_page(path, answer, site):
    return lambda asked: answer if asked.path == path else site(asked)


def categories(names, href="/birds/category/{}"):
    links = "".join(f'<li><a href="{href.format(name)}">{name}</a></li>' for name in names)
    return f"<h2>Categories</h2><ul>{links}</ul>"


def test_lists_that_overlap_give_each_record_once_and_add_up():
    lists = {"Waders": BIRDS[:25], "Raptors": BIRDS[15:32], "Finches": BIRDS[5:10], "Gulls": BIRDS[30:]}

    def site(asked):
        found = lists.get(asked.path.rpartition("/")[2])
        above = f"<p>{len(found or ())} results</p>"
        return paged("next", found, markup="cards", above=above)(asked) if found else page(categories(lists))

    walked = walk(site, BIRDS)
    assert walked.holds(BIRDS) and walked.is_clean
    assert (walked.listing.stated_total, walked.listing.duplicates) == (40, 17)


@pytest.mark.parametrize(
    "other",
    [
        MARKUPS["cards"](LETTERS["B"]),
        "<p>We ringed " + ", then ".join(bird["name"] for bird in LETTERS["B"]) + ".</p>",
    ],
)
def test_a_list_in_other_markup_than_its_siblings_is_read(other):
    walked = walk(with_page("/birds/B", page(index(LETTERS) + other), indexed(LETTERS)), BIRDS)
    assert walked.holds(BIRDS) and walked.is_clean


@pytest.mark.parametrize(
    "answer",
    [
        Answer("", 500),
        None,
        "",
        "<h1>Oops</h1>",
        page("<p>An error occurred.</p>"),
        page("<h1>Verify you are human</h1>"),
        page(index(LETTERS) + "<p>6 results</p><canvas></canvas>"),
    ],
)
def test_a_list_that_is_not_served_is_reported_and_the_others_arrive(answer):
    walked = walk(with_page("/birds/B", answer, indexed(LETTERS)), BIRDS)
    assert list(walked.failures) == ["/birds/B"] and len(walked.names) == 34


def test_each_list_is_held_to_its_own_total():
    short = page(f"{index(LETTERS)}<p>9 results</p>{table(LETTERS['B'])}")
    walked = walk(with_page("/birds/B", short, indexed(LETTERS, counted=True)), BIRDS)
    assert "states 9 records" in walked.failures["/birds/B"]


def test_a_total_on_every_page_is_the_whole_sites():
    def site(asked):
        key = asked.path[7:] or "A"
        return paged("next", LETTERS[key], above=f"<p>40 records</p>{index(LETTERS, current=key)}")(asked)

    walked = walk(site, BIRDS)
    assert walked.holds(BIRDS) and walked.is_clean and walked.listing.stated_total == 40


def test_a_first_letter_shown_unmarked_at_the_start_url_leads_to_the_rest():
    def site(asked):
        found = LETTERS[key := asked.path[7:] or "A"]
        more = f'<a href="/birds/{key}?page=2">Next</a>' * (len(found) > 10 * number_of(asked))
        return page(
            f"{index(LETTERS)}<p>{len(found)} results</p>{table(window(found, number_of(asked)))}{more}"
        )

    walked = walk(site, BIRDS)
    assert walked.holds(BIRDS) and walked.is_clean


@pytest.mark.parametrize("labels", ["ABCD", ["2024", "2023", "2022", "2021"]])
@pytest.mark.parametrize("total", ["", "<p>40 records</p>"])
def test_a_few_latest_records_above_an_index_are_not_the_list(labels, total):
    lists = dict(zip(labels, LETTERS.values(), strict=True))
    walked = walk(indexed(lists, front=total + table(BIRDS[:4])), BIRDS)
    assert walked.holds(BIRDS) and walked.is_clean


def test_years_that_each_link_only_to_their_neighbours_are_all_reached():
    def site(asked):
        year = int(asked.path[7:] or 2020)
        near = [str(each) for each in range(min(year + 1, 2020), max(year - 2, 2010), -1)]
        return page(index(near, current=str(year)) + table(window(BIRDS, 2021 - year, 4)))

    assert walk(site, BIRDS).holds(BIRDS)


def test_a_start_url_that_names_one_year_stays_in_it():
    walked = walk(indexed({"2024": BIRDS[:20], "2023": BIRDS[20:]}), BIRDS, "/birds/2024")
    assert walked.holds(BIRDS[:20]) and "one year" in walked.warnings[0]


def test_facets_beside_a_whole_list_are_only_sampled():
    facets = categories([f"Kind{n}" for n in range(30)], "/birds?category={}")

    def site(asked):
        return paged("next", BIRDS[::3] if "category" in asked.args else BIRDS, below=facets)(asked)

    walked = walk(site, BIRDS)
    assert walked.holds(BIRDS) and walked.is_clean and len(walked.targets) < 10


def test_a_start_url_within_one_category_stays_in_it():
    def site(asked):
        shown = BIRDS[:8] if asked.path.endswith("Waders") else BIRDS[8:]
        return page(table(shown) + categories(["Waders", "Gulls", "Owls", "Larks"]))

    assert walk(site, BIRDS, "/birds/category/Waders").holds(BIRDS[:8])


def test_a_search_that_finds_nothing_does_not_walk_the_index_beside_it():
    site = indexed(LETTERS, front="<p>No results found.</p>")
    assert walk(site, BIRDS, "/birds?q=dodo").stop == "empty_list"


def test_letters_keep_the_filter_of_the_start_url():
    def site(asked):
        key = asked.args.get("letter", "A")
        shown = [bird for bird in LETTERS[key] if asked.args.get("place") in (None, bird["place"])]
        return page(index(LETTERS, "?letter={}", key) + table(shown))

    assert walk(site, BIRDS, "/birds?place=Marsh").holds(BIRDS[::3])


def test_lists_whose_later_pages_share_an_address_are_not_cut_in_silence():
    def site(asked):
        if asked.path == "/more":
            return page(table(BIRDS[10:14]))
        found = LETTERS.get(asked.path[7:], [])
        more = '<a href="/more?page=2">Next</a>' * (len(found) > 10)
        return page(index(LETTERS) + (table(found[:10]) + more) * bool(found))

    assert "session" in walk(site, BIRDS).failures["/more?page=2"]


@pytest.mark.parametrize("entry", [{}, {"follow": "ul.regions a"}])
def test_a_paged_index_of_plain_links_leads_to_every_list(entry):
    regions = {f"Region {chr(97 + n)}": BIRDS[5 * n : 5 * n + 5] for n in range(8)}

    def site(asked):
        if asked.path != "/birds":
            return page(table(regions[asked.path[3:]])) if asked.path[3:] in regions else None
        number = number_of(asked)
        links = "".join(f'<li><a href="/r/{e}">{e}</a></li>' for e in window(list(regions), number, 5))
        return page(f'<ul class="regions">{links}</ul>{next_link(number) * (number < 2)}')

    walked = walk(site, BIRDS, **entry)
    assert walked.holds(BIRDS) and walked.is_clean


def test_an_index_may_lead_to_indexes():
    def site(asked):
        if asked.path.count("/") == 3:
            year, letter = asked.path[7:].split("/")
            return page(table(window(BIRDS, 4 * (2024 - int(year)) + "ABCD".index(letter) + 1, 5)))
        return page(index(["2024", "2023"] if asked.path == "/birds" else "ABCD", asked.path + "/{}"))

    walked = walk(site, BIRDS)
    assert walked.holds(BIRDS) and walked.is_clean


def test_empty_years_without_end_are_no_trap():
    def site(asked):
        year = int(asked.path[7:] or 2020)
        shown = table(window(BIRDS, 2021 - year, 20)) if year in (2020, 2019) else "<p>No events found.</p>"
        return page(index([str(year + 1), str(year), str(year - 1)], current=str(year)) + shown)

    walked = walk(site, BIRDS)
    assert walked.holds(BIRDS) and walked.is_clean and len(walked.targets) < 20


def test_a_start_at_a_letter_with_one_record_keeps_that_record():
    lists = LETTERS | {"A": BIRDS[:1], "E": BIRDS[1:14]}
    walked = walk(indexed(lists, markup="cards"), BIRDS, "/birds/A")
    assert walked.holds(BIRDS) and walked.is_clean
