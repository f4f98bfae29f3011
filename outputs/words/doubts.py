"""The reasons to check a cell. The ledger holds them in English, so they are recognised by their wording."""

import re
from functools import cache, lru_cache

from harvest.job import Language
from outputs.words.japanese_doubts import DOUBTS


def doubt(review_text: str, language: Language) -> str:
    """Wording that is not known passes through."""
    return _in_japanese(review_text) if language == "ja" and review_text else review_text


@lru_cache(maxsize=1024)
def _in_japanese(text: str) -> str:
    for pattern, japanese in _patterns():
        if match := pattern.fullmatch(text):
            return japanese.format(*match.groups())
    return text


@cache
def _patterns() -> list[tuple[re.Pattern[str], str]]:
    return [
        (re.compile("(.*?)".join(map(re.escape, english.split("{}"))), re.DOTALL), japanese)
        for english, japanese in DOUBTS.items()
    ]
