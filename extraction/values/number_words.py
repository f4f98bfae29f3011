"""English numbers in words, rewritten as digits."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_VALUES = {word: value for value, word in enumerate(_SMALL)} | {
    word: 10 * value for value, word in enumerate(_TENS, 2)
}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(_SMALL[1:10])}))?|{'|'.join(_SMALL)})\b"
_BELOW_1000 = rf"{_BELOW_100}(?: hundred(?: (?:and )?{_BELOW_100})?)?"
_SCALE = rf" (?:{'|'.join(_SCALES)})\b"
_NUMBER = re.compile(rf"\b{_BELOW_1000}(?:{_SCALE},? (?:and )?{_BELOW_1000}){{0,3}}(?:{_SCALE})?")
_FRACTION = re.compile(r"\b(?:half|halves|thirds?|quarters?|fifths?|point)\b")


def with_digits_for_words(text: str) -> str:
    return text if _FRACTION.search(text) else _NUMBER.sub(_digits, text)


def _digits(match: re.Match[str]) -> str:
    total = group = 0
    for word in re.findall("[a-z]+", match[0]):
        if word in _SCALES:
            total, group = total + group * _SCALES[word], 0
        else:
            group = group * 100 if word == "hundred" else group + _VALUES.get(word, 0)
    return str(total + group)
