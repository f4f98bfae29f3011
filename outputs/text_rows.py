"""A short cut through XlsxWriter for rows of ordinary text, which are most of a workbook.

Its own path costs several times as much for each cell. This relies on its `constant_memory` mode, where
rows go to a file in order, and on two of its private methods.
"""

import re
from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

_NEEDS_CARE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_x")
_SURELY_FITS = 16_000


def write_text_row(worksheet: Any, row: int, values: Sequence[Any]) -> bool:
    """False, with nothing written, unless every value is text that needs no special treatment."""
    if len(values) > len(ascii_uppercase) or set(map(type, values)) != {str}:
        return False
    whole = "".join(values)
    if len(whole) > _SURELY_FITS or _NEEDS_CARE.search(whole):
        return False
    if "&" in whole or "<" in whole or ">" in whole:
        values = [text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;") for text in values]
    number = str(row + 1)
    cells = [
        f'<c r="{letter}{number}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
        for letter, text in zip(ascii_uppercase, values, strict=False)
        if text
    ]
    worksheet._write_single_row(row)  # flushes the row before
    worksheet._check_dimensions(row, len(values) - 1)
    worksheet.fh.write(f'<row r="{number}">{"".join(cells)}</row>')
    return True
