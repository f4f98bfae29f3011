"""Whether the next URL still asks for the same list."""

import re

from crawler.paging.addresses import (
    counts_pages,
    counts_records,
    holds_cursor,
    parts_of,
    plain_name,
    sets_size,
    whole_number,
)

_INCIDENTAL_NAME = re.compile(
    r"utm\w+|\w*clid|ga|gl|ref|referr?er|spm|(?:php|j|asp)?sess(?:ion)?(?:id)?|cfid|\w*token|csrf\w*"
    r"|nonce|timestamp|rnd|rand(?:om)?|qid|chash|submit|x|y|utf8|"
)
# These name a session or a moment on some sites and a section or topic on others; the length tells.
_INCIDENTAL_IF_LONG = re.compile(r"sid|t|ts|time")
_FILTER_NAME = re.compile(
    r"q|s|query|search|key\w*|word|\w*(?:id|year|nendo|cat|category|type|tag|code|pref|area)"
)
_COUNTER = re.compile(r"(.*?)(\d{1,15})")
_OPAQUE = re.compile(r"(?=.*\d)[\w=+/-]{16,}", re.ASCII)
_LONG = 10


def drops_filter(current_url: str, next_url: str) -> bool:
    """The next URL lost or changed a query parameter that narrows the current list."""
    before, (_, path, after) = parts_of(current_url)[2], parts_of(next_url)
    kept = {(_list_name(name), value) for name, value in after}
    fresh = dict(set(after) - set(before))
    names_position = any(counts_pages(name) or counts_records(name) for name in fresh)
    in_path = set(re.split(r"[/:=]", path))
    for name, value in before:
        if not value or (_list_name(name), value) in kept or _is_no_filter(name, value):
            continue
        if name not in fresh and value in in_path and not value.isdecimal():
            continue
        if names_position or not _moves_on(name, value, fresh.get(name, "")):
            return True
    return False


def _list_name(name: str) -> str:
    return re.sub(r"\[\d*\]$", "", name).lower()


def _is_no_filter(name: str, value: str) -> bool:
    plain = plain_name(name)
    if _INCIDENTAL_NAME.fullmatch(plain) or (_INCIDENTAL_IF_LONG.fullmatch(plain) and len(value) >= _LONG):
        return True
    is_counter = counts_pages(name) or counts_records(name) or sets_size(name)
    return holds_cursor(name) or (is_counter and whole_number(value) is not None)


def _moves_on(name: str, before: str, after: str) -> bool:
    """A number that grows, or a token that changes, under an unknown name is the place in the list."""
    if _FILTER_NAME.fullmatch(plain_name(name)):
        return False
    if _OPAQUE.fullmatch(before) and _OPAQUE.fullmatch(after):
        return True
    old, new = _COUNTER.fullmatch(before), _COUNTER.fullmatch(after)
    return bool(old and new and old[1] == new[1] and int(new[2]) > int(old[2]))
