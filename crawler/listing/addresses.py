"""Addresses that cannot be a record's own page, or that several records usually share."""

import re

_ACTION = re.compile(
    r"[/?&=_.-](?:log-?in|log-?out|sign[-_]?(?:in|up)|(?:un)?follow|share|sharer|add[-_]?to[-_]?\w+"
    r"|cart|basket"
    r"|checkout|wishlist|compare|favou?rites?|bookmark|vote|reply|subscribe)(?:\.\w{2,4})?(?:$|[/?&=#])",
    re.I,
)
_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|svg|avif|bmp|ico)(?:$|[?#])", re.I)
_SOCIAL = re.compile(
    r"https?://(?:[\w-]+\.)*(?:(?:twitter|x|facebook|instagram|linkedin|pinterest|tiktok)\.com|threads\.net"
    r"|bsky\.app|line\.me|t\.me|wa\.me|b\.hatena\.ne\.jp|getpocket\.com)(?:$|[/?])",
    re.I,
)
_GROUPING = re.compile(
    r"/(?:tags?|tagged|authors?|categor(?:y|ies)|labels?|genres?)/[^/]+/?$|[?&]"
    r"(?:tag|author|cat|category)=[^&]*$",
    re.I,
)


def may_be_own_page(url: str) -> bool:
    return not (_ACTION.search(url, len("https://")) or _PICTURE.search(url) or _SOCIAL.match(url))


def is_grouping_page(url: str) -> bool:
    """The page of a tag, an author or a category."""
    return _GROUPING.search(url) is not None
