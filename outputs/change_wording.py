"""Changes in a few words, for the job summary and for notifications."""

from typing import Any

from harvest.changes import Change, ChangeKind
from harvest.job import Language
from harvest.summary import Changes
from outputs.values import as_text

KINDS: dict[Language, dict[ChangeKind, str]] = {
    "en": {"added": "Added", "changed": "Changed", "removed": "Removed"},
    "ja": {"added": "追加", "changed": "変更", "removed": "削除"},
}
_EMPTY: dict[Language, str] = {"en": "(empty)", "ja": "（空欄）"}
_COUNTS: dict[Language, str] = {
    "en": "{0.added:,} added, {0.changed:,} changed, {0.removed:,} removed",
    "ja": "追加 {0.added:,} 件、変更 {0.changed:,} 件、削除 {0.removed:,} 件",
}
_MOST_COLUMNS = 4
_LONGEST_VALUE = 80
_LEAD_IN = 20


def counts_in_words(counts: Changes, language: Language) -> str:
    return _COUNTS[language].format(counts)


def moment(time: str) -> str:
    return time[:16].replace("T", " ") + " UTC"


def differences(change: Change, language: Language) -> str:
    """`price: 3 → 4; place: (empty) → Kyoto`. Nothing for a record that was added or removed."""
    if change.kind != "changed":
        return ""
    shown = [
        f"{column}: {' → '.join(each or _EMPTY[language] for each in _sides(old, new))}"
        for column, old, new in change.values[:_MOST_COLUMNS]
    ]
    return "; ".join(shown + ["…"] * (len(change.values) > _MOST_COLUMNS))


def clipped(text: str, longest: int = _LONGEST_VALUE) -> str:
    line = " ".join(text.split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


def _sides(old: Any, new: Any) -> list[str]:
    """Long texts are shown from where they part, or both sides would look the same."""
    texts = [as_text(old), as_text(new)]
    same = next((at for at, (a, b) in enumerate(zip(*texts, strict=False)) if a != b), min(map(len, texts)))
    if max(map(len, texts)) > _LONGEST_VALUE and same > 2 * _LEAD_IN:
        texts = ["…" + text[same - _LEAD_IN :] for text in texts]
    return list(map(clipped, texts))
