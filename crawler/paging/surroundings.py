"""What the markup around a control says that it is part of."""

import re
from itertools import islice

from lxml.html import HtmlElement

from crawler.paging.controls import ancestors, name_words

_PAGER = re.compile(
    r"pagin|paging|pager|pagenav|page (?:nav|num|link|list|item|btn|next|feed|control)|\bpages\b|pagelink"
    r"|pagenum|nav links|ページ(?:送り|ネーション|ャー|ナビ)"
)
_CAROUSEL = re.compile(
    r"carousel|slider|\bslides?\b|slideshow|swiper|slick|\bowl\b|splide|glide|flickity|lightbox|fancybox"
    r"|\bbx\b|flex direction|\bticker\b|\bbanner\b|rotator|\bplayer\b|\bwizard\b"
    r"|\b(?:dots|indicators|stepper|rating|stars)\b"
)
_CALENDAR = re.compile(r"calendar|datepicker|date picker|\bcal\b|カレンダー")
_ARTICLE_NAVIGATION = re.compile(
    r"\b(?:post|article|entry) (?:nav|navi|navigation)\b|\bnext (?:post|article)\b|adjacent"
)
_CONSENT = re.compile(r"cookie|consent|gdpr|onetrust")
_MENU = re.compile(
    r"\b(?:g ?navi?|gnb|share|sharing|social"
    r"|global ?nav\w*|navbar|menu|mega ?menu|header|footer|breadcrumbs?)\b"
)
_SIDEBAR = re.compile(r"\b(?:side|sidebar|aside|widget|facets?|refine\w*|secondary)\b")
_ENTRY_TYPES = ("password", "email", "tel", "file")
_LAYOUT = re.compile(r"\b(?:has|with|no|without) \w+")


def _describe(element: HtmlElement, levels: int) -> str:
    names = []
    for each in (element, *ancestors(element, levels)):
        names += [each.get("class"), each.get("id")]
        if label := each.get("aria-label"):
            names.append(label)
    joined = " ".join(filter(None, names))
    return name_words(joined) + ("" if joined.isascii() else joined)


def in_pager(element: HtmlElement) -> bool:
    return bool(_PAGER.search(_describe(element, 4)))


def in_carousel(element: HtmlElement) -> bool:
    slides = any("slide" in name for name in element.attrib)
    return slides or bool(_CAROUSEL.search(_describe(element, 3)))


def in_calendar(element: HtmlElement) -> bool:
    return bool(_CALENDAR.search(_describe(element, 4))) or _in_day_grid(element)


def _in_day_grid(element: HtmlElement) -> bool:
    table = next((each for each in ancestors(element, 5) if each.tag == "table"), None)
    if table is None:
        return False
    rows = list(islice(table.iter("tr"), 10))
    return len(rows) < 10 and sum(len(row) == 7 for row in rows) >= 4 and _is_mostly_days(table)


def _is_mostly_days(table: HtmlElement) -> bool:
    days = {text.strip() for text in table.itertext()}
    return all(str(day) in days for day in range(1, 29))


def in_article_navigation(element: HtmlElement) -> bool:
    return bool(_ARTICLE_NAVIGATION.search(_describe(element, 3)))


def in_consent_banner(element: HtmlElement) -> bool:
    return bool(_CONSENT.search(_describe(element, 6)))


def in_site_menu(element: HtmlElement) -> bool:
    tags = {each.tag for each in (element, *ancestors(element, 30))}
    if "main" not in tags and not tags.isdisjoint(("header", "footer", "nav")):
        return True
    return bool(_MENU.search(_LAYOUT.sub("", _describe(element, 3))))


def in_sidebar(element: HtmlElement) -> bool:
    if any(each.tag == "aside" or each.get("role") == "complementary" for each in ancestors(element, 30)):
        return True
    return bool(_SIDEBAR.search(_LAYOUT.sub("", _describe(element, 4))))


def in_entry_form(element: HtmlElement) -> bool:
    """A form that takes a message, a file or a login, and so must not be sent on a guess."""
    form = next(element.iterancestors("form"), None)
    fields = () if form is None else form.iter("input", "textarea")
    return any(each.tag == "textarea" or each.get("type", "").lower() in _ENTRY_TYPES for each in fields)
