"""The reasons to check a cell. The ledger holds them in English, so they are recognised by their wording."""

import re
from functools import cache, lru_cache

from harvest.job import Language
from outputs.words.japanese_doubts import DOUBTS, GAP_DETAILS, PARTS

_NEXT_PART = re.compile(r"; (?!add its host)")


def doubt(review_text: str, language: Language) -> str:
    """Wording that is not known passes through."""
    return _in_japanese(review_text) if language == "ja" and review_text else review_text


def gap_detail(detail: str, language: Language) -> str:
    """A `Gap.detail`, part by part."""
    if language != "ja" or not detail:
        return detail
    return "; ".join(map(_in_japanese, _NEXT_PART.split(detail)))


@lru_cache(maxsize=1024)
def _in_japanese(text: str) -> str:
    for pattern, japanese in _patterns():
        if match := pattern.fullmatch(text):
            return japanese.format(*(PARTS.get(part, part) for part in match.groups()))
    return text


@cache
def _patterns() -> list[tuple[re.Pattern[str], str]]:
    return [
        (re.compile("(.*?)".join(map(re.escape, english.split("{}"))), re.DOTALL), japanese)
        for english, japanese in (DOUBTS | GAP_DETAILS).items()
    ]
