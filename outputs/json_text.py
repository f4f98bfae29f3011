"""JSON that people can read and every parser accepts."""

import json
from typing import Any

from outputs.values import utf8

_LINE = json.JSONEncoder(ensure_ascii=False, allow_nan=False)
_INDENTED = json.JSONEncoder(ensure_ascii=False, allow_nan=False, indent=2)


def json_line(value: Any) -> bytes:
    text = _encode(_LINE, value)
    # JSON allows these unescaped, but some readers of lines split at them.
    return utf8(text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085"))


def json_indented(value: Any) -> bytes:
    return utf8(_encode(_INDENTED, value))


def _encode(encoder: json.JSONEncoder, value: Any) -> str:
    try:
        return encoder.encode(value)
    except ValueError:  # JSON has no infinity or NaN, so they become text
        return encoder.encode(json.loads(json.dumps(value), parse_constant=str))
