"""A saved file as the page that it once was."""

import re
from mimetypes import guess_type
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from crawler.walking.arrivals import unpacked
from extraction.documents.page import Page

_SAVED_FROM = re.compile(r"<!--\s*saved from url=\(\d+\)\s*(https?://.*?)\s*-->", re.I)
_SEARCHED = 20_000  # characters


def is_web_address(given: str) -> bool:
    return given.lower().startswith(("http://", "https://"))


def path_of(given: str) -> Path:
    return Path(url2pathname(urlsplit(given).path) if given.startswith("file:") else given).expanduser()


def saved_page(path: Path) -> Page:
    """Its address is the one that the browser noted in it, else its own. Raises `OSError`."""
    headers = {"content-type": guess_type(path.name)[0] or ""}
    page = unpacked(Page(path.resolve().as_uri(), path.read_bytes(), headers))
    noted = _SAVED_FROM.search(page.text[:_SEARCHED]) if page.kind in ("html", "xml") else None
    if noted:
        page.url = noted[1]
    return page
