"""What a pair of URLs says about paging."""

import re
from functools import lru_cache
from string import punctuation
from typing import Literal
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

Progress = Literal[
    "successor",  # the page number or offset moves on
    "paged",  # it names some page, or carries a cursor
    "stepped",  # a small number with no known name grows by one
    "backward",
    "unknown",
]

_PAGE_NAME = re.compile(
    r"p|pg|pn|pno|pgno|pnum|cp|seite|pagina|sayfa|strona|paging|pager|pagen\d+|b?paged?\d*"
    r"|(?!per|.*(?:per|home|max|total|last))\w*page(?:no|nr|num|number|index|idx|id|cnt)?"
)
_OFFSET_NAME = re.compile(
    r"\w*offset|skip|from|(?:limit)?start(?:at|row|index|no|num|pos|record|position|rank)?|first(?:result|row)?|st"
)
_CURSOR_NAME = re.compile(
    r"\w*cursor\w*|(?:starting|search|page)?after(?:id)?|before|(?:next|page|nextpage|continuation|pagination)token"
    r"|continu(?:e|ation)|marker|maxid|sinceid|lastid|next|scrollid|updatedmax"
)
_SIZE_NAME = re.compile(r"limit|rows|num|count|size|\w*perpage|\w*pagesize|maxresults|take|top|length|per")
_PAGE_IN_PATH = re.compile(
    r"(?:(?<![a-z])(?:page|paged|pages|pg|p|pagina|seite)[/_=:-]?|(?:index|list|default)[_-]?)(\d{1,5})(?![\d-])",
    re.I,
)
_NUMBERED_END = re.compile(r"(.*?)[/_,-]?(\d{1,4})")
_FILE_ENDING = re.compile(r"(?:/(?:index|default))?(?:\.[a-z]{3,5})?/?$")
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d[/-]?(?:0[1-9]|1[0-2])(?:[/-]?[0-3]\d)?/?(?:$|&|\.html?)")
_DATE_NAME = re.compile(r"\w*(?:month|date|week|day)|ym|ymd|year|nendo")
_SESSION_IN_PATH = re.compile(r";\w*sess\w*=[^/?]*", re.I)
_NOT_A_NAME = re.compile(r"[^a-z0-9]")
_NUMBER = re.compile(r"(\d+)")
_LARGEST_STEP = 100


def plain_name(name: str) -> str:
    """`page_no`, `pageNo` and `page[no]` are one name."""
    return _NOT_A_NAME.sub("", name.lower())


def counts_pages(name: str) -> bool:
    return bool(_PAGE_NAME.fullmatch(plain_name(name)))


def counts_records(name: str) -> bool:
    return bool(_OFFSET_NAME.fullmatch(plain_name(name)))


def holds_cursor(name: str) -> bool:
    return bool(_CURSOR_NAME.fullmatch(plain_name(name)))


def sets_size(name: str) -> bool:
    return bool(_SIZE_NAME.fullmatch(plain_name(name)))


def whole_number(value: object) -> int | None:
    text = str(value)
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 16 else None


@lru_cache(maxsize=256)
def parts_of(url: str) -> tuple[str, str, tuple[tuple[str, str], ...]]:
    """Host, path and query, equal for URLs that differ only in spelling."""
    parts = urlsplit(url if url.isascii() else quote(url, punctuation, errors="replace"))
    path = unquote(_SESSION_IN_PATH.sub("", parts.path), "latin-1").rstrip("/")
    query = parse_qsl(parts.query, keep_blank_values=True, encoding="latin-1")
    return parts.netloc.lower().removeprefix("www."), path, tuple(sorted(query))


def same_address(one: str, other: str) -> bool:
    return parts_of(one) == parts_of(other)


def same_host(one: str, other: str) -> bool:
    return parts_of(one)[0] == parts_of(other)[0]


def page_number(url: str) -> int | None:
    _, path, query = parts_of(url)
    for name, value in query:
        if counts_pages(name) and (number := whole_number(value)) is not None:
            return number
    found = _PAGE_IN_PATH.findall(path)
    return int(found[-1]) if found else None


def _offset(url: str) -> int | None:
    numbers = (whole_number(value) for name, value in parts_of(url)[2] if counts_records(name))
    return next((number for number in numbers if number is not None), None)


def progress(current: str, target: str) -> Progress:
    """How `target` stands to `current`, judging by the URLs alone."""
    here, there = page_number(current), page_number(target)
    if there is not None and there != here:
        if here is not None and there < here:
            return "backward"
        if there in ((1, 2) if here is None else (here + 1,)):
            return "paged" if here is None and there == 1 else "successor"
        # A large number out of nowhere is an article's, as in WordPress's `?p=1234`.
        return "paged" if there - (here or 0) < _LARGEST_STEP else "unknown"
    if there is None and (here or 0) > 1 and same_list(current, target, strictly=True):
        return "backward"
    here, there = _offset(current), _offset(target)
    if there is not None and there != here:
        return "successor" if there > (here or 0) else "backward"
    fresh = set(parts_of(target)[2]) - set(parts_of(current)[2])
    if any(value and holds_cursor(name) for name, value in fresh):
        return "paged"
    if _appends_two(current, target):
        return "successor"
    return "stepped" if _steps_by_one(current, target) else "unknown"


def position(url: str) -> int | None:
    """The page number or else the offset, to compare URLs of one list."""
    number = page_number(url)
    return _offset(url) if number is None else number


def same_list(current: str, target: str, strictly: bool = False) -> bool:
    """The URLs agree but for their place in the list. Unless `strictly`, the target may add parameters."""

    def identity(url: str) -> tuple[str, set[tuple[str, str]]]:
        _, path, query = parts_of(url)
        path = _PAGE_IN_PATH.sub("", _FILE_ENDING.sub("", path, count=1)).rstrip("/_-")
        is_place = (counts_pages, counts_records, sets_size)
        return path, {(k, v) for k, v in query if v and not (v.isdecimal() and any(f(k) for f in is_place))}

    (path, query), (other_path, other_query) = identity(current), identity(target)
    if path != other_path and not _appends_two(current, target):
        return False
    return query == other_query if strictly else query <= other_query


def _appends_two(current: str, target: str) -> bool:
    """`/news/` to `/news/2`, or `list.html` to `list_2.html`."""
    here, there = (_FILE_ENDING.sub("", parts_of(url)[1], count=1) for url in (current, target))
    match = _NUMBERED_END.fullmatch(there)
    return bool(match and match[1] == here and int(match[2]) == 2)


def _steps_by_one(current: str, target: str) -> bool:
    here, there = (
        _NUMBER.split(f"{path}?{urlencode(query)}") for _, path, query in map(parts_of, (current, target))
    )
    changed = [(old, new) for old, new in zip(here, there, strict=False) if old != new]
    if len(here) != len(there) or len(changed) != 1:
        return False
    old, new = map(whole_number, changed[0])
    return old is not None and new == old + 1 and old < _LARGEST_STEP


def changes_date(current: str, target: str) -> bool:
    """The target is another day or month, as in a calendar."""
    _, path, query = parts_of(target)
    fresh = set(query) - set(parts_of(current)[2])
    if any(value and _DATE_NAME.fullmatch(plain_name(name)) for name, value in fresh):
        return True
    return path != parts_of(current)[1] and bool(_DATE.search(path))
