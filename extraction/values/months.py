"""Month names: English by our own table, other languages through dateparser."""

import re
from functools import lru_cache

_NAMES = "january february march april may june july august september october november december".split()
MONTH_OF_NAME = {"sept": 9} | {
    spelling: number for number, name in enumerate(_NAMES, 1) for spelling in (name, name[:3])
}
MONTH = rf"(?<![^\W\d])(?:{'|'.join(sorted(MONTH_OF_NAME, key=len, reverse=True))})(?![^\W\d])"

# Trying all of dateparser's two hundred languages takes seconds; the page's own is always tried first.
_COMMON_LANGUAGES = "de fr es it pt nl sv da nb fi pl cs hu ro ru uk tr el id ar".split()
_WORD = r"[^\s\d!-@\[-`{-~\u3000-\uffff]{3,14}+"
_PLACE_OF_A_MONTH = re.compile(
    rf"(?<!\d)(?P<day>\d\d?)(?:er|o|st|nd|rd|th)?+\.? ?(?:de )?(?P<word>{_WORD})\.?"
    r"(?:,? (?:del? )?(?=\d{4}(?!\d))|(?= ?(?:-|bis|au|al|tot) ?\d))"
    rf"|(?<=\d{{4}}\. )(?P<after_year>{_WORD})(?= \d)"
)
_MOST_LOOKUPS = 4


def with_english_months(text: str, language: str) -> str:
    """Only the month's name goes to dateparser, so it cannot guess an order or fill in from today."""

    def english(match: re.Match[str]) -> str:
        word = match["word"] or match["after_year"]
        month = MONTH_OF_NAME.get(word) or _month_of_foreign_name(word, language)
        return f"{match['day'] or ''} {_NAMES[month - 1]} ".lstrip() if month else match[0]

    return _PLACE_OF_A_MONTH.sub(english, text, count=_MOST_LOOKUPS)


@lru_cache(maxsize=1024)
def _month_of_foreign_name(word: str, language: str) -> int | None:
    from dateparser.data import language_order
    from dateparser.date import DateDataParser

    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "DATE_ORDER": "DMY"}
    own = [language] if language in language_order else []
    for languages in filter(None, (own, _COMMON_LANGUAGES)):
        parser = DateDataParser(languages=languages, settings=settings)
        found = [parser.get_date_data(f"{day} {word} 2001").date_obj for day in (15, 28)]
        # A weekday or a number word also parses, but does not keep the day and the year.
        if [(date.year, date.day) for date in found if date] == [(2001, 15), (2001, 28)]:
            return int(found[0].month)
    return None
