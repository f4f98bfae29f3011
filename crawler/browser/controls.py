"""What to press on a drawn page to get more of its list."""

from dataclasses import dataclass

from lxml.html import HtmlElement

from crawler.browser.snapshot import Snapshot
from crawler.paging import next_steps, script_control
from crawler.paging.candidates import weighed
from crawler.paging.controls import ancestors, is_control, is_disabled, is_hidden, label_of
from crawler.paging.dropdowns import option_after_current
from harvest.selectors import select


@dataclass(frozen=True)
class Press:
    label: str
    turns_the_page: bool
    number: int | None = None  # of the element, in its snapshot
    url: str = ""  # where there is nothing to press, as with <link rel=next>


def find_press(page: Snapshot, selector: str | None) -> Press | None:
    if selector:
        controls = (_control_at(page, element) for element in select(page.root, selector))
        usable = (e for e in controls if e is not None and not is_disabled(e) and not is_hidden(e))
        return next((_press(page, element, True) for element in usable), None)
    control = script_control(page)
    scripted = Press(control.text, control.kind == "next", page.number_at(control.xpath)) if control else None
    steps = next_steps(page)
    if not steps or (scripted and not scripted.turns_the_page):
        return scripted
    # Pressed and not fetched, since an application's links often work only through its script.
    for candidate, step in weighed(page):
        is_it = step and (step.url.partition("#")[0], step.body) == (steps[0].url, steps[0].body)
        if is_it and candidate.element.tag != "link":
            return _press(page, candidate.element, candidate.kind != "more")
    return scripted or (Press("next", True, url=steps[0].url) if steps[0].method == "GET" else None)


def _press(page: Snapshot, element: HtmlElement, turns_the_page: bool) -> Press:
    if element.tag == "link":
        return Press("next", True, url=page.resolve(element.get("href")) or "")
    return Press(label_of(element) or "next", turns_the_page, page.number_at(page.xpath_of(element)))


def _control_at(page: Snapshot, element: HtmlElement) -> HtmlElement | None:
    """A selector may name the control, what wraps it, its icon, or any element that a script listens to."""
    if element.tag == "select":
        return option_after_current(page, element)
    return next(filter(is_control, (*element.iter(), *ancestors(element, 2))), element)
