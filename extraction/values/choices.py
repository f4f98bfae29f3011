"""Values out of a fixed set: booleans and the members of an enum."""

import re
from collections.abc import Sequence
from typing import Any

from extraction.values.outcome import Ambiguous, Parsed, Unparsable
from extraction.values.spelling import folded, shown

_YES = "yes y true 1 on available required 有 有り あり ある はい 可 可能 要 必要 対応 該当 対象"
_YES_MARKS = "○ ◯ 〇 ◎ ● ✓ ✔ ☑ ✅ ⭕"
_NO = "no n false 0 off none unavailable 無 無し なし ない いいえ 不可 否 不要 非対応 非該当 対象外"
_NO_MARKS = "× ✕ ✖ ✗ ✘ ☐ ❌"
_TRUTH = {
    **dict.fromkeys([*_YES.split(), *_YES_MARKS.split()], True),
    **dict.fromkeys([*_NO.split(), *_NO_MARKS.split(), "not available", "not required"], False),
}
_REMARK = re.compile(r" ?[(,、。※]| - ")
_LABELLED = re.compile(r"[^\x00-\x7f]{1,12}?(あり|有り|なし|無し)")
_MOST_CHOICES_SHOWN = 8


def parse_boolean(text: str) -> Parsed:
    plain = folded(text).replace("\ufe0f", "")
    for part in (plain, plain.rpartition(":")[2]):
        word = _REMARK.split(part.strip(), maxsplit=1)[0].rstrip(".!")
        if labelled := _LABELLED.fullmatch(word):
            word = labelled[1] if not re.search("あり|有|なし|無", word[:-2]) else word
        if word in _TRUTH:
            return Parsed(_TRUTH[word])
    raise Unparsable(f"{shown(text)} is neither yes nor no; x-mode: infer lets the model judge it")


def parse_choice(text: str, choices: Sequence[Any]) -> Parsed:
    if text in choices:
        return Parsed(text)
    wanted = _comparable(text)
    matches = [choice for choice in choices if _comparable(str(choice)) == wanted]
    if len(matches) == 1:
        return Parsed(matches[0])
    listed = ", ".join(map(str, (matches or choices)[:_MOST_CHOICES_SHOWN]))
    if matches:
        raise Ambiguous(f"{shown(text)} may be any of: {listed}")
    raise Unparsable(f"{shown(text)} is not one of: {listed}{', …' if choices[_MOST_CHOICES_SHOWN:] else ''}")


def _comparable(text: str) -> str:
    return re.sub(r"[ _]|(?<=[^\W\d])-(?=[^\W\d])", "", folded(text).casefold())
