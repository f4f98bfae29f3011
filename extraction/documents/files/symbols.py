"""Dingbat fonts. Forms tick their boxes with these, so the character decides the answer."""

import re

_MEANINGS = {
    "wingdings2": dict(zip("\x50\x52\x53\x54\xa3\x97\xa2", "✓☑☒☒☐•■", strict=True)),
    "wingdings": dict(zip("\xfc\xfe\xfd\xa8\x6f\x71\x6c\x6e\x75\x9f\xa7\xd8", "✓☑☒☐☐☐●■◆•▪➢", strict=True)),
    "symbol": {"\xb7": "•"},
}


def symbol(font: str, character: str) -> str:
    """What a dingbat shows, whether given by its own code or by its private-use alias."""
    family = re.search("wingdings[23]?|symbol", re.sub(r"\W|#20", "", font).lower())
    if not family or len(character) != 1:
        return character
    code = character if ord(character) >> 8 != 0xF0 else chr(ord(character) & 0xFF)
    return _MEANINGS.get(family[0], {}).get(code, character)
