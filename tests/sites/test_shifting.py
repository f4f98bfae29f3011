"""Lists that change while they are walked."""

import random

from tests.sites.unruly import Unruly, register
from tests.support.sites import birds, paged_table
from tests.walking.walking import walk

BIRDS = birds(200)


def changing(rows, change, at="/birds?page=3", once=True, **options):
    """A table that `change(rows)` alters just before a page is served."""
    usual, changes = paged_table(rows, **options), []

    def site(asked):
        if at in (None, asked.target) and not (once and changes):
            changes.append(change(rows))
        return usual(asked)

    return site


def test_a_list_that_shifted_once_is_walked_again_and_ends_as_it_now_stands(bench, serve):
    shrinks, grows, untold, linked = lists = [BIRDS[n : n + 25] for n in range(0, 100, 25)]
    with_pages = Unruly(serve, register(linked))
    with_pages.fault = lambda *asked: linked.pop(12) and None if asked == ("/birds?page=3", 1) else None
    servers = [
        serve(changing(shrinks, lambda rows: rows.pop(2))),
        serve(changing(grows, lambda rows: rows.insert(0, BIRDS[100]))),
        serve(changing(untold, lambda rows: rows.insert(14, BIRDS[101]), total=False)),
        with_pages,
    ]
    outcome = bench.knowing(BIRDS).harvest([f"{each.url}/birds" for each in servers])

    assert outcome.values == [row for rows in lists for row in rows]
    listings = [(each["found"], each["stated_total"], each["stop"]) for each in outcome.summary["listings"]]
    assert listings == [
        (24, 24, "last_page"),
        (26, 26, "last_page"),
        (26, None, "last_page"),
        (24, 24, "last_page"),
    ]
    assert (outcome.code, outcome.summary["failures"]) == (0, [])
    assert outcome.said.count("Walking it again") == 4
    assert with_pages.tries["/bird/75"] == 1


def test_a_budget_with_no_room_for_a_second_walk_gets_a_verdict_all_the_same(bench, serve):
    site = serve(changing(BIRDS[:35], lambda rows: rows.pop(2)))
    outcome = bench.knowing(BIRDS).harvest(f"{site.url}/birds", budget={"pages": 6})
    assert (outcome.ending, len(site.targets)) == ((3, "incomplete", "shifted"), 4)


def test_a_list_that_only_grows_loses_no_row_and_is_not_called_complete():
    rows, news = BIRDS[:35], iter(BIRDS[100:])
    walked = walk(changing(rows, lambda rows: rows.insert(0, next(news)), at=None, once=False), BIRDS)
    assert walked.stop == "still_changing"
    assert set(walked.names) >= {each["name"] for each in BIRDS[:35]}


def test_rows_that_slipped_are_gleaned_when_no_other_walk_follows():
    walked = walk(changing(BIRDS[:35], lambda rows: rows.pop(2)), BIRDS)
    assert (walked.stop, walked.listing.pages) == ("still_changing", 4)
    assert walked.holds(BIRDS[:35])


def test_a_list_that_keeps_losing_rows_is_not_walked_to_its_end():
    walked = walk(changing(BIRDS[:60], lambda rows: rows.pop(0), at=None, once=False), BIRDS)
    assert walked.stop == "shifted"


def test_a_removal_that_a_later_addition_hides_in_the_total_is_noticed():
    rows = BIRDS[:35]
    losing = changing(rows, lambda rows: rows.pop(2), at="/birds?page=2")
    gaining = changing(rows, lambda rows: rows.append(BIRDS[99]), at="/birds?page=4")
    walked = walk(lambda asked: losing(asked) and gaining(asked), BIRDS)
    assert walked.has_shifted
    assert walked.holds([*BIRDS[:35], BIRDS[99]])


def test_pages_of_new_rows_are_not_taken_for_the_end_of_the_list():
    def flood(rows):
        rows[:0] = BIRDS[100:130]

    walked = walk(changing(BIRDS[:60], flood, at="/birds?page=4", total=False), BIRDS)
    assert (walked.stop, walked.has_shifted) == ("shifted", True)


def test_rows_that_are_the_same_each_time_are_no_shift():
    overlapping = [row for n in range(0, 27, 9) for row in BIRDS[n : n + 10]]
    walked = walk(paged_table(overlapping, total=28), BIRDS)
    assert (walked.stop, walked.has_shifted, len(walked.targets)) == ("last_page", False, 4)
    assert len(walk(paged_table(BIRDS[:30]), BIRDS).targets) == 3


def test_no_random_change_loses_a_row_in_silence():
    for seed in range(15):
        rng, rows, news = random.Random(seed), BIRDS[:32], iter(BIRDS[100:])

        def churn(rows, rng=rng, news=news):
            if (roll := rng.random()) < 0.2:
                rows.pop(rng.randrange(len(rows)))
            elif roll < 0.4:
                rows.insert(rng.randrange(len(rows)), next(news))

        walked = walk(changing(rows, churn, at=None, once=False), BIRDS)
        lost = {each["name"] for each in rows if each in BIRDS[:32]} - set(walked.names)
        assert not lost or walked.stop == "shifted", seed
