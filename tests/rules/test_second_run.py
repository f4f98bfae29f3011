import pytest

from tests.rules.desk import Desk, blocks_of, job_of, own_pages
from tests.rules.shop import PROPERTIES, product_page, products, typed
from tests.support.sites import page, table


def restless(items, visit):
    """Pages whose clock, token and advert differ on each visit."""
    extra = (
        f"<p>Page generated 2026-12-2{visit} 08:1{visit}:07 in 0.0{visit} seconds</p>"
        f"<p>アクセス数：1,20{visit}</p>"
        f'<p><a href="/basket?token={visit}f3a9c1d2e4b5a678">Basket</a></p>'
        f'<div class="ad"><a href="https://ads.example/{visit}">{["Flights", "Boots"][visit]}</a></div>'
    )
    return own_pages(product_page(item, extra=extra) for item in items)


@pytest.mark.parametrize("reuse", [True, False])
def test_a_new_timestamp_token_or_advert_costs_nothing(tmp_path, reuse):
    items, job = products(30), job_of(PROPERTIES, reuse=reuse)
    first = Desk(tmp_path, job, items).read(restless(items, 0))
    again = Desk(tmp_path, job, items)
    assert again.read(restless(items, 1)) == first == list(map(typed, items))
    assert again.calls == 0


def test_a_value_that_looks_like_a_timestamp_is_read_again_when_it_changes(tmp_path):
    job = job_of({"title": {}, "seen": {"type": "string", "format": "date-time"}}, reuse=False)
    for hour in ("08", "09"):
        boat = {"title": "Boat", "seen": f"2026-12-25 {hour}:30"}
        rows = Desk(tmp_path, job, [boat]).read(
            own_pages([page(f"<h1>Boat</h1><p>Last at {boat['seen']}</p>")])
        )
        assert rows == [{"title": "Boat", "seen": f"2026-12-25T{hour}:30:00"}]


def test_the_last_runs_rules_read_new_pages(tmp_path):
    items, job = products(20), job_of(PROPERTIES)
    Desk(tmp_path, job, items).read(own_pages(map(product_page, items[10:])))
    again = Desk(tmp_path, job, items)
    assert again.read(own_pages(map(product_page, items))) == list(map(typed, items))
    assert (again.calls, again.checks.made) == (1, 1)


@pytest.mark.parametrize("reuse", [True, False])
def test_adding_a_field_asks_only_for_that_field(tmp_path, reuse):
    items = products(20)
    documents = own_pages(map(product_page, items))
    fewer = {name: schema for name, schema in PROPERTIES.items() if name != "code"}
    Desk(tmp_path, job_of(fewer, reuse=reuse), items).read(documents)
    again = Desk(tmp_path, job_of(PROPERTIES, reuse=reuse), items)
    assert again.read(documents) == list(map(typed, items))
    assert {tuple(question.schema["properties"]) for question in again.model.questions} == {("code",)}


def test_adding_a_column_of_a_table_is_learned_from_a_few_rows(tmp_path):
    items = [{name: item[name] for name in ("title", "code", "maker")} for item in products(60)]
    blocks = blocks_of(page(table(items)))
    Desk(tmp_path, job_of({"title": {}, "maker": {}}), items).read(blocks, as_blocks=True)
    again = Desk(tmp_path, job_of({"title": {}, "code": {}, "maker": {}}), items)
    assert again.read(blocks, as_blocks=True) == items
    assert [tuple(question.schema["properties"]) for question in again.model.questions] == [("code",)] * 4


def test_rewording_a_field_reads_that_field_again(tmp_path):
    items = products(5)
    documents = own_pages(map(product_page, items))
    Desk(tmp_path, job_of(PROPERTIES), items).read(documents)
    again = Desk(tmp_path, job_of(PROPERTIES | {"maker": {"description": "the brand"}}), items)
    again.read(documents)
    assert {tuple(question.schema["properties"]) for question in again.model.questions} == {("maker",)}


def test_a_remembered_row_that_moved_has_its_new_place(tmp_path):
    items = [{name: item[name] for name in ("title", "code", "maker")} for item in products(6)]
    job = job_of({name: {} for name in items[0]})
    Desk(tmp_path, job, items).read(blocks_of(page(table(items))), as_blocks=True)
    again = Desk(tmp_path, job, items)
    again.read(blocks_of(page(table(items[::-1]))), as_blocks=True)
    assert again.cells[0]["code"].evidence[0].where.endswith("/tr[1]/td[2]")
    assert (again.cells[0]["code"].value, again.calls) == (items[5]["code"], 0)
