"""JSON and XML as sites really serve them."""

import json
import re
from html.entities import name2codepoint
from typing import Any

from lxml import etree

from extraction.documents.limits import too_deep

# A teaser cut in the middle of an emoji leaves half a pair, which no file or database can hold.
_ESCAPE = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)", re.I)
_DECLARATION = re.compile(r"^\s*<\?xml[^>]*\?>")
_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!#\w+;)(?:(\w+);)?", re.S)


def without_half_pairs(source: str) -> str:
    """JSON source of the same length, with U+FFFD for each lone surrogate."""
    if "\\ud" not in source and "\\uD" not in source:
        return source
    return _ESCAPE.sub(lambda escape: "\\ufffd" if escape[1] else escape[0], source)


def load_json(source: str) -> Any:
    """Raises `ValueError`."""
    return json.loads(without_half_pairs(source))


def parse_feed(text: str, recover: bool = True) -> tuple[etree._Element | None, str | None]:
    """The tree, and the limit that cut it short if one did."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, load_dtd=False, recover=recover, huge_tree=True
    )
    text = _AMPERSAND.sub(_escape, _DECLARATION.sub("", text))
    try:
        return etree.fromstring(text.encode(errors="replace"), parser), too_deep(parser)
    except etree.XMLSyntaxError:
        return None, None


def _escape(match: re.Match[str]) -> str:
    """Feeds are full of bare ampersands and HTML's entities, at which a parser drops text."""
    name = match[1]
    if match[0].startswith("<") or name == "apos":
        return match[0]
    return f"&#{name2codepoint[name]};" if name in name2codepoint else f"&amp;{match[0][1:]}"
