"""Weighs every control that may lead on against where it leads and what surrounds it."""

from collections.abc import Iterator
from dataclasses import replace

from crawler.paging.addresses import changes_date, position, progress, same_host, same_list
from crawler.paging.controls import Candidate, ancestors, is_disabled
from crawler.paging.dropdowns import dropdown_candidates
from crawler.paging.links import labelled_candidates
from crawler.paging.numbers import NumberedPager, numbered_pagers
from crawler.paging.step import Step
from crawler.paging.successors import successor_candidates
from crawler.paging.surroundings import (
    in_article_navigation,
    in_calendar,
    in_carousel,
    in_entry_form,
    in_pager,
    in_sidebar,
)
from crawler.paging.targets import address_of, step_of
from extraction.documents.page import Page

BELIEVED = 0.5

# A label that many controls share belongs to the records, as "read more" does.
_MOST_ALIKE = 6
_MOST_PAGERS = 12

Sign = tuple[float, str]


def weighed(page: Page) -> list[tuple[Candidate, Step | None]]:
    """Each candidate with its request, if it has a readable one; the best first."""
    pagers = list(numbered_pagers(page))
    pagers = [pager for pager in pagers if len(pagers) <= _MOST_PAGERS or _pages_this_list(page, pager)]
    numbered = [pager.following for pager in pagers if pager.following]
    found = []
    candidates = _uncommon([*labelled_candidates(page), *numbered, *dropdown_candidates(page)])
    # Where the page shows its own number, that is better evidence than its URL.
    if not any(pager.is_sure and pager.following for pager in pagers):
        candidates += successor_candidates(page)
    for candidate in candidates:
        if is_disabled(candidate.element):
            continue
        step = step_of(page, candidate.element)
        signs = [*_signs_in_request(page, candidate, step), *_signs_around(page, candidate, step, pagers)]
        score = candidate.score + sum(weight for weight, _ in signs)
        evidence = candidate.evidence + tuple(why for weight, why in signs if weight > 0)
        found.append((replace(candidate, score=score, evidence=evidence), step))
    return sorted(found, key=lambda each: -each[0].score)


def _pages_this_list(page: Page, pager: NumberedPager) -> bool:
    """Among many pagers, most belong to single records."""
    url = address_of(page, pager.following.element) if pager.following else None
    return in_pager(pager.container) if url is None else same_list(page.url, url)


def _uncommon(candidates: list[Candidate]) -> list[Candidate]:
    alike: dict[tuple[str, ...], list[Candidate]] = {}
    for candidate in candidates:
        alike.setdefault(candidate.evidence, []).append(candidate)
    return [
        candidate
        for group in alike.values()
        for candidate in (
            group if len(group) <= _MOST_ALIKE else [each for each in group[-2:] if in_pager(each.element)]
        )
    ]


def _leads_by_number(page: Page, step: Step | None) -> bool:
    return step is not None and progress(page.url, step.url) in ("successor", "paged")


def _signs_in_request(page: Page, candidate: Candidate, step: Step | None) -> Iterator[Sign]:
    if step is None:
        return
    if not same_host(page.url, step.url):
        yield -0.35, "another host"
    if step.kind == "form" and in_entry_form(candidate.element):
        yield -0.35, "sends a form that is not a search"
    if step.method == "POST":
        is_numbered = candidate.kind == "number" or bool(_position(step))
        yield 0.3 if is_numbered else 0.25, f"sends a {step.kind}"
        return
    match progress(page.url, step.url):
        case "successor":
            yield 0.35, "the URL counts on"
        case "paged":
            yield 0.2 + 0.1 * (candidate.kind == "more"), "the URL names a page"
        case "backward":
            yield -0.25, "the URL counts back"
        case _ if changes_date(page.url, step.url):
            yield -0.35, "another date"
        case "stepped":
            yield 0.25, "a number in the URL grows by one"


def _position(step: Step) -> int | None:
    posted = position(f"?{step.body.decode('latin-1')}") if step.kind == "form" else None
    return position(step.url) if posted is None else posted


def _signs_around(
    page: Page, candidate: Candidate, step: Step | None, pagers: list[NumberedPager]
) -> Iterator[Sign]:
    element = candidate.element
    if in_pager(element):
        yield 0.2, "in a pager"
    if not _leads_by_number(page, step):
        if in_carousel(element) or in_calendar(element):
            yield -0.6, "in a carousel or calendar"
        if in_article_navigation(element):
            yield -0.3, "between articles"
        if in_sidebar(element) and not in_pager(element):
            yield -0.1, "in a sidebar"
    if candidate.kind == "number":
        return
    around = ancestors(element, 3)
    for pager in pagers:
        if pager.container in around or pager.container.getparent() in around[:2]:
            yield from _signs_beside_numbers(page, candidate, step, pager)
            break


def _signs_beside_numbers(
    page: Page, candidate: Candidate, step: Step | None, pager: NumberedPager
) -> Iterator[Sign]:
    if pager.following is None:
        yield 0.1, "beside page numbers"
        return
    numbered = step_of(page, pager.following.element)
    if step is None or numbered is None or _lands_alike(step, numbered):
        yield 0.25, "beside page numbers"
    elif pager.is_sure and skips(step, numbered):
        yield -1, "skips the next number"
    elif pager.is_sure and candidate.score < BELIEVED:
        yield -0.3, "leads elsewhere than the next number"


def _lands_alike(step: Step, other: Step) -> bool:
    return step == other or (_position(step) is not None and _position(step) == _position(other))


def skips(step: Step, other: Step) -> bool:
    """It lands further on in the list than `other` does."""
    far, near = _position(step), _position(other)
    return far is not None and near is not None and far > near
