"""Figures as people read them."""

from harvest.summary import ModelUse
from harvest.verdict import plural

_BAR_WIDTH = 20


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def download(done: int, total: int) -> str:
    if total < 10_000_000:  # the weights' size is not known yet
        return f"[{'-' * _BAR_WIDTH}]"
    filled = min(_BAR_WIDTH * done // total, _BAR_WIDTH)
    return f"[{'#' * filled}{'-' * (_BAR_WIDTH - filled)}] {done // 10**6:,} of {total // 10**6:,} MB"


def spending(use: ModelUse) -> str:
    if use.cost_usd is None:
        return f"{plural(use.calls, 'model call')}, price unknown"
    return f"{plural(use.calls, 'model call')}, {dollars(use.cost_usd)}"


def dollars(amount: float) -> str:
    if 0 < amount < 0.0001:
        return "under $0.0001"
    return f"${amount:.{4 if 0 < amount < 1 else 2}f}"
