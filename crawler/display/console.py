"""The terminal. Everything goes to standard error, which leaves standard output to `-O -:json`."""

import os
import re
from functools import cache

from rich.console import Console
from rich.text import Text

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


@cache
def console() -> Console:
    return Console(stderr=True, soft_wrap=True, force_terminal=False if os.environ.get("CI") else None)


def plain(text: str, style: str = "") -> Text:
    """Page text can hold markup and escape codes; here it stays text."""
    return Text(_CONTROL.sub(" ", text), style)


def say(text: str, style: str = "") -> None:
    console().print(plain(text, style))
