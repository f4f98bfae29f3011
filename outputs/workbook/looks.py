"""How cells look.

A mark is a tint and a typeface. Borders would stay behind when Excel sorts, and a sign in the number
format would end up in a CSV that is saved from the sheet.
"""

from typing import Any, Literal

from harvest.job import Language
from harvest.summary import Status

Mark = Literal["missing", "review", "corrected", "changed", "inferred"]

INK, ACCENT, RULE, ALARM = "#1F2933", "#2F5D50", "#C9D1CE", "#B3261E"
FONTS: dict[Language, dict[str, Any]] = {
    "en": {"font_name": "Calibri", "font_size": 11},
    "ja": {"font_name": "游ゴシック", "font_size": 10, "font_family": 3, "font_charset": 128},
}
MISSING_BORDER = {"border": 3, "border_color": ALARM}

# In order of weight: a cell shows the first that applies.
MARKS: dict[Mark, dict[str, Any]] = {
    "missing": {"pattern": 14, "fg_color": "#E9A29C", "bg_color": "#FDE7E5"},
    "review": {"bg_color": "#FFE9A3", "bold": True},
    "corrected": {"bg_color": "#E8DDF5", "bold": True, "italic": True},
    "changed": {"bg_color": "#D5EFD8", "underline": 2},
    "inferred": {"bg_color": "#DDEBF9", "italic": True},
}
_WRAPPED = {"text_wrap": True}
_HEADER = _WRAPPED | {"bold": True, "font_color": "#FFFFFF", "bg_color": ACCENT, "valign": "vcenter"}
_HEADLINE = _WRAPPED | {"bold": True, "font_size": 13, "valign": "vcenter", "align": "left", "indent": 1}
_STATUS_TINTS: dict[Status, str] = {
    "complete": "#D5EFD8",
    "unconfirmed": "#FFE9A3",
    "sample": "#DDEBF9",
    "incomplete": "#FAD4D0",
    "failed": "#FAD4D0",
}
LOOKS: dict[str, dict[str, Any]] = {
    "body": _WRAPPED,
    "left": _WRAPPED | {"align": "left"},
    "figure": {"align": "right", "indent": 1},  # clear of the next column's text
    "address": {"font_color": "#0B5CAD", "underline": 1},
    "quiet": _WRAPPED | {"font_color": "#5F6B76"},
    "label": {},
    "line": {"font_color": "#5F6B76"},
    "header": _HEADER,
    "figure header": _HEADER | {"align": "right", "indent": 2},  # clear of the filter's button
    "figure title": _HEADER | {"align": "right", "indent": 1},
    "value title": _HEADER | {"align": "left", "indent": 1},
    "title": _WRAPPED | {"bold": True, "font_size": 18, "font_color": ACCENT, "valign": "vcenter"},
    "heading": {"bold": True, "font_size": 12, "font_color": ACCENT, "bottom": 2, "bottom_color": ACCENT},
    **{status: _HEADLINE | {"bg_color": tint} for status, tint in _STATUS_TINTS.items()},
    "value": _WRAPPED | {"align": "left", "indent": 1},
    "lined": {"border": 7, "border_color": RULE},  # a tint hides the gridlines, and paper has none
    "centred": {"valign": "vcenter"},
    "ruled": {"top": 1, "top_color": ACCENT},
    "boxed": MISSING_BORDER,
    **{str(mark): look for mark, look in MARKS.items()},
}
