"""An analyst's correction of a rule's cell makes that page a spot check."""

from harvest.corrections import RuleDispute
from tests.rules import shop
from tests.rules.desk import Desk, job_of, own_pages
from tests.support.sites import birds, page

JOB = job_of({"name": {}, "ring": {}, "place": {}})
RECORDS = [bird | {"ring": f"Tag {bird['name'].split()[0].lower()}x"} for bird in birds(30)]


def pages(swapped=()):
    """Where two bare values change places, nothing in the markup shows it."""

    def own_page(number, record):
        values = [("", record["ring"]), ("", record["place"])][:: -1 if number in swapped else 1]
        return page(f"<h1>{record['name']}</h1>{shop.as_bare_items(values)}")

    return own_pages(own_page(*each) for each in enumerate(RECORDS))


def disputing(folder, first, number):
    source = first.cells[number]["place"].evidence[0]
    desk = Desk(folder, JOB, RECORDS)
    desk.site.suspect([RuleDispute(1, "place", source.url, source.quote)])
    return desk


def test_one_correction_mends_every_cell_that_the_rule_got_wrong(tmp_path):
    first = Desk(tmp_path, JOB, RECORDS)
    assert first.read(pages(swapped=(20, 24))) != RECORDS

    assert disputing(tmp_path, first, 20).read(pages(swapped=(20, 24))) == RECORDS


def test_a_rule_that_the_model_bears_out_stays_and_is_checked_once(tmp_path):
    first = Desk(tmp_path, JOB, RECORDS)
    first.read(pages())

    second = disputing(tmp_path, first, 20)
    assert second.read(pages()) == RECORDS
    third = disputing(tmp_path, first, 20)
    third.read(pages())

    assert (second.calls, second.checks.failed, third.calls) == (1, 0, 0)
