"""The selectors of a job, which may be CSS or XPath."""

import re
from functools import lru_cache
from typing import Any

from cssselect import HTMLTranslator, SelectorError
from lxml import etree
from lxml.html import Element, HtmlElement

_PARSEL_ENDING = re.compile(r" *::(?:attr\([^()]*\)|text)(?= *(?:,|$))")
_XPATH_START = re.compile(r"[/(@]|\.\.?(?:/|$)")
_XPATH_SIGN = re.compile(r"[/@]|::|\[(?:\d|[\w-]+\()")
_LITERAL = re.compile(r"'[^']*'|\"[^\"]*\"")
_CALL = re.compile(r"(?<![\w-])([a-z][\w-]*(?::[\w-]+)?)\s*\(", re.IGNORECASE)
# libxml2 notices an unknown function only on a page where it comes to call it.
_CALLABLE = set(
    "last position count id local-name namespace-uri name string concat starts-with contains "
    "substring-before substring-after substring string-length normalize-space translate boolean not true "
    "false lang number sum floor ceiling round text node comment and or div mod re:test has-class".split()
)


class BadSelector(ValueError):
    """`str()` says what is wrong with the selector."""


def select(element: HtmlElement, selector: str) -> list[HtmlElement]:
    """The elements that match, in document order. An attribute or a text stands for its element."""
    if selector.startswith("//") and element.getparent() is not None:
        # Within a record's block, //a means its links and not the whole page's.
        found = _evaluate(element, f".{selector}") or _evaluate(element, f"parent::*/{selector[2:]}")
        found = [node for node in found if node is element or element in node.iterancestors()]
    else:
        found = _evaluate(element, selector)
    return list(dict.fromkeys(found))


def check_selector(selector: str) -> None:
    """Raises `BadSelector` unless `select` can use the selector."""
    _evaluate(Element("html"), selector)


def _evaluate(element: HtmlElement, selector: str) -> list[HtmlElement]:
    try:
        results = _compiled(selector.strip())(element)
    except etree.XPathError as error:
        raise BadSelector(f"not valid XPath ({error})") from None
    if not isinstance(results, list):
        raise BadSelector("it gives a text or a number, and must select elements")
    return [owner for owner in map(_owner, results) if isinstance(owner, HtmlElement)]


def _owner(result: Any) -> Any:
    if not isinstance(result, etree._ElementUnicodeResult):
        return result
    parent = result.getparent()
    return parent.getparent() if result.is_tail and parent is not None else parent


@lru_cache(maxsize=256)
def _compiled(selector: str) -> etree.XPath:
    if not _XPATH_START.match(selector):
        try:
            css = _PARSEL_ENDING.sub("", selector)
            return _xpath(HTMLTranslator().css_to_xpath(css) if css or not selector else ".")
        except (SelectorError, RecursionError) as error:
            if not _XPATH_SIGN.search(_LITERAL.sub("", selector)):
                raise BadSelector(f"not valid CSS ({error})") from None
    for name in _CALL.findall(_LITERAL.sub("", selector)):
        if name not in _CALLABLE:
            raise BadSelector(f"XPath 1.0 has no function {name}()")
    return _xpath(selector)


def _xpath(expression: str) -> etree.XPath:
    try:
        return etree.XPath(
            expression,
            namespaces={"re": "http://exslt.org/regular-expressions"},
            extensions={(None, "has-class"): _has_class},
        )
    except ValueError:
        raise BadSelector("it holds a control character") from None


def _has_class(context: Any, *names: str) -> bool:
    return set(names) <= set(context.context_node.get("class", "").split())
