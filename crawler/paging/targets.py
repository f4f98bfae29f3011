"""The request that using a control makes, where it can be known without a browser."""

import re
from urllib.parse import unquote

from lxml.html import HtmlElement

from crawler.paging.addresses import same_address
from crawler.paging.controls import ADDRESS_ATTRIBUTES
from crawler.paging.forms import form_of, form_step, is_submit, option_value
from crawler.paging.postbacks import postback_step
from crawler.paging.scripts import script_step
from crawler.paging.step import Step
from extraction.documents.page import Page

_ADDRESS = re.compile(r"(?:https?://|\.{0,2}/|\?)\S*|[\w/-]+\.[a-z]{3,5}(?:\?\S*)?")


def address_of(page: Page, element: HtmlElement) -> str | None:
    """Where a control leads by its attributes alone."""
    url = page.resolve(element.get("href"))
    if url and not same_address(url, page.url):
        return url
    written = (element.get(name, "").strip() for name in ADDRESS_ATTRIBUTES)
    return page.resolve(next(filter(_ADDRESS.fullmatch, written), None)) or url


def step_of(page: Page, element: HtmlElement) -> Step | None:
    if element.tag == "option":
        return _choose(page, element)
    url = address_of(page, element)
    if url and not same_address(url, page.url):
        return Step(url, "link")
    href, handler = element.get("href", "").strip(), element.get("onclick", "")
    script = f"{handler};{unquote(href)}" if href.lower().startswith("javascript:") else handler
    if is_submit(element) and (not script or "WebForm_PostBackOptions" in script):
        form = form_of(page, element)
        return None if form is None else form_step(page, form, {}, element)
    if script:
        return postback_step(page, element, script, {}) or script_step(page, element, script, {}, None)
    return Step(url, "link") if url else None


def _choose(page: Page, option: HtmlElement) -> Step | None:
    select, value = next(option.iterancestors("select"), None), option_value(option)
    if select is None:
        return None
    name, script = select.get("name"), select.get("onchange", "")
    changes = {name: [value]} if name else {}
    step = postback_step(page, select, script, changes) or script_step(page, select, script, changes, value)
    if step is None and _ADDRESS.fullmatch(value) and (url := page.resolve(value)):
        return Step(url, "link")
    form = form_of(page, select) if step is None and name and not script else None
    if form is None:
        return step
    buttons = [each for each in form.iter("input", "button") if is_submit(each)]
    beside = [each for each in buttons if each.getparent() is select.getparent()]
    return form_step(page, form, changes, next(iter(beside or buttons), None))


def stays(page: Page, step: Step) -> bool:
    return step.method == "GET" and same_address(step.url, page.url)
