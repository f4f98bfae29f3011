"""Paging that only a browser can follow: controls with no request to read, and infinite scroll."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from lxml.html import HtmlElement

from crawler.paging.candidates import BELIEVED, weighed
from crawler.paging.controls import (
    CONTROL_TAGS,
    Candidate,
    Control,
    ancestors,
    elements_at,
    is_control,
    is_disabled,
    is_hidden,
    label_of,
    name_words,
    names_of,
    text_of,
    with_wrappers,
)
from crawler.paging.links import judge_label
from crawler.paging.ranking import next_steps
from crawler.paging.surroundings import (
    in_calendar,
    in_carousel,
    in_consent_banner,
    in_pager,
    in_sidebar,
    in_site_menu,
)
from crawler.paging.targets import stays
from crawler.paging.words import meaning_of, numbers_of
from extraction.documents.page import Page
from harvest.selectors import select

_NAMED_HOLDERS = (
    "(//div|//span|//li|//p)[@class[contains(., 'more') or contains(., 'More') or contains(., 'next')]]"
)
_LOOKS_PRESSABLE = re.compile(r"\b(?:btn|button|js|trigger|(?:load|show) ?more)\b")
_HANDLER_PREFIXES = ("onclick", "data-", "ng-", "v-on", "@")
_LONGEST_PAGER = 50
_MOST_ALIKE = 2  # above and below the list
_TOGGLE_ATTRIBUTES = ("aria-expanded", "aria-haspopup", "data-toggle", "data-bs-toggle")
_SCROLLING = re.compile(
    r"infinite ?(?:scroll|load|list)|endless ?(?:scroll|pag)|\bjscroll|autopager|scroll sentinel"
    r"|virtual(?:ized)? ?(?:scroll|list|grid|table)|virtuoso|recycle scroller|ag body viewport"
)
_MAY_SCROLL = re.compile(
    r"infinite|endless|jscroll|autopager|sentinel|virtu|recycle|ag-body|revealed|rowcount"
)
_SCROLL_HANDLER = re.compile(r"""IntersectionObserver|onscroll|['"]scroll['"]|\.scroll\(""")
_FETCHES = re.compile(r"\bfetch\(|XMLHttpRequest|\$\.(?:ajax|get|post)|axios")
_APPENDS = re.compile(r"append|insertAdjacent|innerHTML\s*\+=")
_LONGEST_OWN_SCRIPT = 8000  # longer ones are libraries, which do all of these things


@dataclass(frozen=True)
class ScriptControl:
    xpath: str
    kind: Literal["next", "more"]
    text: str


def script_control(page: Page, selector: str | None = None) -> ScriptControl | None:
    """An enabled control that leads on and that only a browser can follow, or else the one selected."""
    if page.kind != "html":
        return None
    for element in select(page.root, selector) if selector and not next_steps(page, selector) else ():
        if not is_disabled(element) and not is_hidden(element):
            return ScriptControl(page.xpath_of(element), "next", label_of(element))
    found = [
        candidate
        for candidate, step in weighed(page)
        if (step is None or (stays(page, step) and candidate.kind == "more")) and _is_pressable(candidate)
    ]
    found += _styled_as_buttons(page)
    alike = Counter(map(_look, found))
    for candidate in found:
        element = candidate.element
        if candidate.kind == "more":
            leads_on = alike[_look(candidate)] <= _MOST_ALIKE and _extends_the_list(candidate)
        else:
            leads_on = round(candidate.score, 2) >= BELIEVED
        if leads_on and _is_usable(element):
            text = " ".join(text_of(element).split()) or element.get("aria-label") or label_of(element)
            return ScriptControl(page.xpath_of(element), "more" if candidate.kind == "more" else "next", text)
    return None


def _look(candidate: Candidate) -> tuple[str, str | None]:
    return candidate.evidence[0], candidate.element.get("class")


def _is_pressable(candidate: Candidate) -> bool:
    """On its last page, a pager of real links often keeps `<a>Next</a>` and only drops the address."""
    element = candidate.element
    if element.tag != "a":
        return element.tag not in ("link", "option")
    has_handler = any(name.startswith(_HANDLER_PREFIXES) for name in element.attrib)
    pager = with_wrappers(element)[-1].getparent()
    if has_handler or candidate.kind == "more" or pager is None:
        return True
    return not any(map(_is_real_page_link, islice(pager.iter("a"), _LONGEST_PAGER)))


def _is_real_page_link(link: HtmlElement) -> bool:
    href, label = link.get("href", "#"), label_of(link)
    is_real = "__doPostBack" in href or not href.lower().startswith(("#", "javascript:"))
    return is_real and bool(href and (numbers_of(label) or meaning_of(label) == "elsewhere"))


def _styled_as_buttons(page: Page) -> list[Candidate]:
    """A `<div class="load-more">` whose handler is attached by a script."""
    found = []
    for element in elements_at(page.root, _NAMED_HOLDERS):
        if len(element) > 2 or not _LOOKS_PRESSABLE.search(names_of(element)):
            continue
        if any(is_control(each) for each in (element, *element.iter(*CONTROL_TAGS), *ancestors(element, 3))):
            continue
        label = label_of(element)
        if label and not is_disabled(element) and (candidate := judge_label(Control(element, label))):
            found.append(candidate)
    return found


def _is_usable(element: HtmlElement) -> bool:
    is_aside = any(each.tag == "aside" for each in element.iterancestors())
    return not (
        is_aside
        or is_hidden(element)
        or in_carousel(element)
        or in_calendar(element)
        or in_consent_banner(element)
    )


def _extends_the_list(candidate: Candidate) -> bool:
    """As opposed to unfolding one record, a menu or a facet."""
    element, why = candidate.element, candidate.evidence[0]
    if any(element.get(name) is not None for name in _TOGGLE_ATTRIBUTES):
        return False
    if "toggle" in f"{element.get('onclick')} {element.get('class')}".lower():
        return False
    if in_sidebar(element) or (in_site_menu(element) and not in_pager(element)):
        return False
    return (
        "load" in why or "読み込" in why or (why.startswith(("text", "aria")) and not _in_one_record(element))
    )


def _in_one_record(element: HtmlElement) -> bool:
    for holder in ancestors(element, 3):
        twins = [
            sibling
            for sibling in (holder.getprevious(), holder.getnext())
            if sibling is not None
            and (sibling.tag, sibling.get("class")) == (holder.tag, holder.get("class"))
        ]
        is_record = holder.tag in ("li", "tr", "article") or holder.get("class")
        if (
            twins
            and is_record
            and len(text_of(holder).strip()) > len(text_of(element)) + 10
            and len(holder) < 8
        ):
            return True
    return False


def scroll_signs(page: Page) -> bool:
    """The markup says that rows are added, or swapped, as the reader scrolls."""
    if page.kind != "html":
        return False
    if any(_loads_on_scroll(script.text or "") for script in page.root.iter("script")):
        return True
    return bool(_MAY_SCROLL.search(page.text.lower())) and any(map(_scrolls, page.root.iter()))


def _loads_on_scroll(script: str) -> bool:
    return len(script) < _LONGEST_OWN_SCRIPT and all(
        pattern.search(script) for pattern in (_SCROLL_HANDLER, _FETCHES, _APPENDS)
    )


def _scrolls(element: HtmlElement) -> bool:
    if element.get("hx-get") and re.search("revealed|intersect", element.get("hx-trigger", "")):
        return True
    if rows := element.get("aria-rowcount"):
        shown = sum(each.tag == "tr" or each.get("role") == "row" for each in element.iter())
        return rows == "-1" or (rows.isdecimal() and len(rows) < 10 and int(rows) > shown + 1)
    source = element.get("src") if element.tag == "script" else None
    names = " ".join(
        [
            str(element.tag),
            *element.keys(),
            *filter(None, [element.get("class"), element.get("id"), element.get("data-testid"), source]),
        ]
    )
    return bool(_MAY_SCROLL.search(names.lower()) and _SCROLLING.search(name_words(names)))
