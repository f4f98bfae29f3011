"""Figures as people read them."""

from harvest.summary import ModelUse
from harvest.verdict import plural


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def spending(use: ModelUse) -> str:
    if use.cost_usd is None:
        return f"{plural(use.calls, 'model call')}, price unknown"
    digits = 4 if 0 < use.cost_usd < 1 else 2
    return f"{plural(use.calls, 'model call')}, ${use.cost_usd:.{digits}f}"
