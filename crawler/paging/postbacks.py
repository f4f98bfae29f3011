"""ASP.NET postbacks, sent whole with the page's own hidden fields."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from lxml.html import HtmlElement

from crawler.paging.forms import form_of, form_step
from crawler.paging.step import Step
from extraction.documents.page import Page

_TEXT = r"""\s*\\?['"]([^'"\\]*)\\?['"]\s*"""
_PLAIN = re.compile(rf"__doPostBack\({_TEXT},{_TEXT}\)")
_WITH_OPTIONS = re.compile(rf"WebForm_PostBackOptions\({_TEXT},{_TEXT}(?:,\s*\w+\s*,{_TEXT},{_TEXT})?")
_STATE_FIELDS = ("__VIEWSTATE", "__EVENTTARGET")


def postback_step(
    page: Page, element: HtmlElement, script: str, changes: Mapping[str, Sequence[str]]
) -> Step | None:
    """The request that `script` makes, if it is a postback."""
    match = _WITH_OPTIONS.search(script) or _PLAIN.search(script)
    form = _state_form(page, element) if match else None
    if not match or form is None:
        return None
    event = {"__EVENTTARGET": [match[1]], "__EVENTARGUMENT": [match[2]]}
    other_page = match[4] if match.re is _WITH_OPTIONS else None
    step = form_step(page, form, {**changes, **event}, action=other_page or None)
    return step and replace(step, kind="postback")


def _state_form(page: Page, element: HtmlElement) -> HtmlElement | None:
    state = next((each for each in page.root.iter("input") if each.get("name") in _STATE_FIELDS), element)
    return form_of(page, state)
