"""What a pair of URLs says about paging."""

import re
from functools import lru_cache
from typing import Literal
from urllib.parse import parse_qsl, unquote, urlsplit

Progress = Literal["successor", "paged", "backward", "unknown"]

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
_INCIDENTAL_NAME = re.compile(
    r"utm\w+|\w*clid|ga|gl|ref|referr?er|source|spm|\w*sess(?:ion)?(?:id)?|sid|cfid|cftoken|\w*token|csrf\w*"
    r"|nonce|t|ts|time(?:stamp)?|rnd|rand(?:om)?|qid|chash|submit|x|y|utf8|"
)
_PAGE_IN_PATH = re.compile(
    r"(?:(?<![a-z])(?:page|paged|pages|pg|p|pagina|seite)[/_=:-]?|(?:index|list|default)[_-]?)(\d{1,5})(?![\d-])",
    re.I,
)
_NUMBERED_END = re.compile(r"(.*?)[/_,-]?(\d{1,4})")
_FILE_ENDING = re.compile(r"(?:/(?:index|default))?(?:\.[a-z]{3,5})?/?$")
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d[/-]?(?:0[1-9]|1[0-2])(?:[/-]?[0-3]\d)?/?(?:$|&|\.html?)")
_DATE_NAME = re.compile(r"\w*(?:month|date|week|day)|ym|ymd")
_SESSION_IN_PATH = re.compile(r";\w*sess\w*=[^/?]*", re.I)
_NOT_A_NAME = re.compile(r"[^a-z0-9]")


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
def _parts(url: str) -> tuple[str, str, tuple[tuple[str, str], ...]]:
    parts = urlsplit(url)
    path = unquote(_SESSION_IN_PATH.sub("", parts.path), "latin-1").rstrip("/")
    query = parse_qsl(parts.query, keep_blank_values=True, encoding="latin-1")
    return parts.netloc.lower().removeprefix("www."), path, tuple(sorted(query))


def same_address(one: str, other: str) -> bool:
    return _parts(one) == _parts(other)


def address_key(url: str) -> object:
    """Equal for URLs that differ only in spelling."""
    return _parts(url)


def same_host(one: str, other: str) -> bool:
    return _parts(one)[0] == _parts(other)[0]


def page_number(url: str) -> int | None:
    _, path, query = _parts(url)
    for name, value in query:
        if counts_pages(name) and (number := whole_number(value)) is not None:
            return number
    found = _PAGE_IN_PATH.findall(path)
    return int(found[-1]) if found else None


def _offset(url: str) -> int | None:
    numbers = (whole_number(value) for name, value in _parts(url)[2] if counts_records(name))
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
        return "paged" if there - (here or 0) < 100 else "unknown"
    here, there = _offset(current), _offset(target)
    if there is not None and there != here:
        return "successor" if there > (here or 0) else "backward"
    fresh = set(_parts(target)[2]) - set(_parts(current)[2])
    if any(value and holds_cursor(name) for name, value in fresh):
        return "paged"
    return "successor" if _appends_two(current, target) else "unknown"


def _appends_two(current: str, target: str) -> bool:
    """`/news/` to `/news/2`, or `list.html` to `list_2.html`."""
    here, there = (_FILE_ENDING.sub("", _parts(url)[1], count=1) for url in (current, target))
    match = _NUMBERED_END.fullmatch(there)
    return bool(match and match[1] == here and int(match[2]) == 2)


def same_shape(one: str, other: str) -> bool:
    """The URLs differ only in their numbers."""

    def shape(url: str) -> str:
        host, path, query = _parts(url)
        return re.sub(r"\d+", "0", f"{host}{path}{query}")

    return shape(one) == shape(other)


def changes_date(current: str, target: str) -> bool:
    """The target is another day or month, as in a calendar."""
    _, path, query = _parts(target)
    fresh = set(query) - set(_parts(current)[2])
    if any(value and _DATE_NAME.fullmatch(plain_name(name)) for name, value in fresh):
        return True
    return path != _parts(current)[1] and bool(_DATE.search(path))


def drops_filter(current_url: str, next_url: str) -> bool:
    """The next URL lost or changed a query parameter that narrows the current list."""
    _, path, query = _parts(next_url)
    kept = {(_list_name(name), value) for name, value in query}
    in_path = set(re.split(r"[/:=]", path))
    for name, value in _parts(current_url)[2]:
        if not value or (_list_name(name), value) in kept or value in in_path or _is_no_filter(name, value):
            continue
        # A number that grows under a name we do not know is the position in the list.
        now, later = whole_number(value), whole_number(dict(query).get(name))
        if now is None or later is None or later <= now or _names_position(query, current_url):
            return True
    return False


def _list_name(name: str) -> str:
    return re.sub(r"\[\d*\]$", "", name).lower()


def _is_no_filter(name: str, value: str) -> bool:
    is_position = (counts_pages(name) or counts_records(name)) and whole_number(value) is not None
    is_incidental = _INCIDENTAL_NAME.fullmatch(plain_name(name))
    return bool(is_position or is_incidental or holds_cursor(name) or sets_size(name))


def _names_position(query: tuple[tuple[str, str], ...], current_url: str) -> bool:
    fresh = set(query) - set(_parts(current_url)[2])
    return any(counts_pages(name) or counts_records(name) for name, _ in fresh)
