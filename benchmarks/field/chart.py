"""Results as an SVG: a panel of bars for each measure, and a band of panels for each scenario."""

from collections.abc import Callable, Iterator
from html import escape
from typing import NamedTuple

from benchmarks.field.results import Result
from benchmarks.field.table import figure


class _Panel(NamedTuple):
    title: str
    unit: str
    value: Callable[[Result], float | None]
    decimals: int = 0


_PANELS = [
    _Panel("Time", "s, no model delay", lambda result: result.seconds, 1),
    _Panel("Time", "s, 1 s a call", lambda result: result.delayed_seconds, 1),
    _Panel("Peak memory", "MB", lambda result: result.megabytes),
    _Panel("Tokens", "a record, estimated", lambda result: result.tokens_a_record),
    _Panel("Wrong or missing", "cells, no warning", lambda result: result.score.silent),
]
_MARGIN, _NAMES, _PANEL, _BAR, _ROW, _HEADER, _GAP = 16, 250, 136, 78, 22, 72, 10
_WIDTH = 2 * _MARGIN + _NAMES + _PANEL * len(_PANELS)
# It paints its own ground, since a page's theme need not be the system's.
_STYLE = """
svg { --ground: #ffffff; --ink: #1f2328; --faint: #59636e; --bar: #9aa4af; --ours: #b45309 }
@media (prefers-color-scheme: dark) {
  svg { --ground: #0d1117; --ink: #f0f6fc; --faint: #9ea7b3; --bar: #636e7b; --ours: #f0a93b }
}
text { font: 13px system-ui, sans-serif; fill: var(--ink) }
.ground { fill: var(--ground) } .faint { fill: var(--faint); font-size: 12px }
.heading { font-size: 15px; font-weight: 600 } .strong { font-weight: 600 }
.bar { fill: var(--bar) } .ours { fill: var(--ours) }
"""


def svg(bands: dict[str, list[Result]]) -> str:
    """`bands` are results by heading. A measure has one linear scale in all of them."""
    finished = [result for results in bands.values() for result in results if not result.failure]
    longest = [max((panel.value(result) or 0 for result in finished), default=0) or 1 for panel in _PANELS]
    shapes: list[str] = []
    top = _MARGIN
    for heading, results in bands.items():
        shapes += _header(heading, top)
        top += _HEADER
        for before, result in zip([results[0], *results], results, strict=False):
            top += _GAP * (before.contender.mode != result.contender.mode)
            shapes += _row(result, top, longest)
            top += _ROW
        top += _MARGIN
    size = f'width="{_WIDTH}" height="{top}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {top}" {size} role="img">',
            "<title>Time, memory, tokens and silent errors of each tool. Shorter bars are better.</title>",
            f'<style>{_STYLE}</style><rect class="ground" {size} rx="6"/>',
            *shapes,
            "</svg>\n",
        ]
    )


def _header(heading: str, top: int) -> Iterator[str]:
    yield _text(_MARGIN, top + 14, heading, "heading")
    yield _text(_MARGIN, top + 58, "Shorter is better", "faint")
    for place, panel in enumerate(_PANELS):
        yield _text(_left(place), top + 42, panel.title, "strong")
        yield _text(_left(place), top + 58, panel.unit, "faint")


def _row(result: Result, top: int, longest: list[float]) -> Iterator[str]:
    is_ours, baseline = result.contender.tool == "ochibo", top + 12
    yield _text(_MARGIN, baseline, result.contender.name, "strong" if is_ours else "")
    for place, panel in enumerate(_PANELS):
        if result.failure:
            yield _text(_left(place), baseline, "failed", "faint")
            continue
        value = panel.value(result)
        width = max(1, _BAR * value / longest[place]) if value else 0
        kind = "ours" if is_ours else "bar"
        yield f'<rect class="{kind}" x="{_left(place)}" y="{top}" width="{width:.1f}" height="15"/>'
        yield _text(_left(place) + width + 5 * bool(width), baseline, figure(value, panel.decimals), "")


def _left(place: int) -> int:
    return _MARGIN + _NAMES + _PANEL * place


def _text(x: float, y: float, words: str, kind: str) -> str:
    return f'<text class="{kind}" x="{x:.1f}" y="{y}">{escape(words)}</text>'
