"""What the walk works out from addresses alone."""

import re
from dataclasses import dataclass, replace
from datetime import date
from urllib.parse import unquote, urlsplit

from crawler.paging import Step, drops_filter
from crawler.paging.addresses import changes_date, page_number, parts_of, position
from extraction.documents.page import Page

_NUMBER = re.compile(r"(\d{1,9})")
_YEAR = re.compile(r"(?<!\d)((?:19|2\d)\d\d)(?:\d\d){0,2}(?!\d)")
_YEAR_NAME = re.compile(
    r"(?<!\d)(?:19|20)\d\d(?!\d)|(?<![a-z])(?:r|h|reiwa|heisei|令和|平成) ?\d{1,2}(?!\d)|nendo|year=", re.I
)
_FILE_NAME = re.compile(r"(?:/(?:index|default))?\.\w{3,5}$")
_YEARS_AHEAD = 3


@dataclass(frozen=True)
class Numbering:
    """The addresses of a list's pages, where they differ in one rising number."""

    before: str
    digits: str  # of the next page
    after: str
    stride: int

    @classmethod
    def between(cls, current_url: str, step: Step) -> "Numbering | None":
        if step.method != "GET":
            return None
        ours, theirs = _NUMBER.split(current_url), _NUMBER.split(step.url)
        if len(ours) == len(theirs):
            places = [at for at, part in enumerate(theirs) if part != ours[at]]
            if len(places) != 1 or places[0] % 2 == 0:
                return None
            stride = int(theirs[places[0]]) - int(ours[places[0]])
        else:  # a first page often has no number
            number = position(step.url) or 2
            places = [at for at in range(1, len(theirs), 2) if int(theirs[at]) == number][-1:]
            stride = 1 if number <= 2 or page_number(step.url) else number - (number % 5 == 1)
        if not places or stride <= 0:
            return None
        at = places[0]
        return cls("".join(theirs[:at]), theirs[at], "".join(theirs[at + 1 :]), stride)

    def step_beyond(self, pages: int) -> Step:
        digits = str(int(self.digits) + pages * self.stride).zfill(len(self.digits))
        return Step(f"{self.before}{digits}{self.after}", "skip", 0.3, ("a page beyond a dead end",))

    def pages_linked_beyond(self, page: Page) -> int:
        """How far past the next page this page's links go."""
        pattern = re.compile(rf"{re.escape(self.before)}(\d{{1,9}}){re.escape(self.after)}(?:#.*)?")
        urls = (page.resolve(link.get("href")) for link in page.root.iter("a"))
        numbers = [int(match[1]) for url in urls if url and (match := pattern.fullmatch(url))]
        return max((max(numbers, default=0) - int(self.digits)) // self.stride, 0)


def with_filter_restored(current_url: str, step: Step) -> Step:
    """The step with the query parameters that it lost put back."""
    target = urlsplit(step.url)
    pairs = [pair for pair in target.query.split("&") if pair.partition("=")[2]]
    names = {pair.partition("=")[0] for pair in pairs}
    given = urlsplit(current_url).query.split("&")
    lost = [
        pair
        for pair in given
        if pair.partition("=")[0] not in names and drops_filter(f"http://a/?{pair}", "http://a/")
    ]
    if not lost:
        return step
    url = target._replace(query="&".join([*lost, *pairs])).geturl()
    return replace(step, url=url, evidence=(*step.evidence, "with the filter restored"))


def has_filter(url: str) -> bool:
    return drops_filter(url, url.partition("?")[0])


def same_shape(first_url: str, second_url: str) -> bool:
    """Two pages of one list have the same path but for numbers, or one extends the other's."""
    first, second = _stem(first_url), _stem(second_url)
    return first == second or second.removeprefix(first).strip("/-_") in ("page", "p")


def widens_path(current_url: str, next_url: str) -> bool:
    """As from `/birds/waders/page/3` to `/birds/page/4`."""
    ours, theirs = (set(_stem(url).split("/")) - {"", "page", "p"} for url in (current_url, next_url))
    return theirs < ours


def lies_under(url: str, other_url: str, by_folder: bool = False) -> bool:
    """`url` is a part of what `other_url` shows, or with `by_folder` of the folder of that file."""
    path, other = parts_of(url)[1], parts_of(other_url)[1]
    is_file = _FILE_NAME.search(other)
    root = other.rpartition("/")[0] if by_folder and is_file else _FILE_NAME.sub("", other)
    return path.startswith(root) and not drops_filter(other_url, url)


def names_a_year(text: str) -> bool:
    return bool(_YEAR_NAME.search(unquote(text)))


def is_far_in_the_future(current_url: str, next_url: str) -> bool:
    """A calendar with a recurring event goes on for ever."""
    _, path, query = parts_of(next_url)
    years = map(int, _YEAR.findall(" ".join([path, *(value for _, value in query)])))
    is_ahead = any(_YEARS_AHEAD < year - date.today().year < 2 * _YEARS_AHEAD for year in years)
    return is_ahead and changes_date(current_url, next_url)


def _stem(url: str) -> str:
    return _NUMBER.sub("", _FILE_NAME.sub("", urlsplit(url).path)).rstrip("/")
