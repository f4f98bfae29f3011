import pytest
from lxml.html import document_fromstring

from harvest.selectors import BadSelector, check_selector, select

PAGE = document_fromstring(
    '<ul><li><a id="one" href="/1">1</a></li>'
    '<li><a id="two" class="next big" href="/2">次<br>へ</a></li></ul>'
)


@pytest.mark.parametrize(
    "selector",
    [
        "a.next",
        "#two::attr(href)",
        "a.next::text",
        'a[href="/2"]',
        "a:contains('次')",
        "//a[@id='two']/@href",
        "//li[2]/a/text()",
        "(//a)[last()]",
        ".//a[has-class('big')]",
        "body/ul/li[2]/a",
    ],
)
def test_css_and_xpath_give_elements(selector):
    check_selector(selector)
    assert [element.get("id") for element in select(PAGE, selector)] == ["two"]


@pytest.mark.parametrize("selector", ["a", "//a", "//li/a", "./a/@href"])
def test_a_selector_stays_within_its_block(selector):
    assert [element.get("id") for element in select(select(PAGE, "li")[1], selector)] == ["two"]


@pytest.mark.parametrize(
    "selector", ["", "a[", "a:hovr", "a::before", "//a[ends-with(., 'x')]", "count(//a)"]
)
def test_a_selector_that_cannot_work_is_refused(selector):
    with pytest.raises(BadSelector):
        check_selector(selector)
