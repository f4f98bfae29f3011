"""Next pages worked out from addresses alone."""

import re
from urllib.parse import urlsplit

from crawler.paging import Step

_NUMBER = re.compile(r"(\d{1,9})")


def step_beyond(current_url: str, failed: Step) -> Step | None:
    """The page after one that failed, if the two addresses differ in one rising number."""
    ours, theirs = _NUMBER.split(current_url), _NUMBER.split(failed.url)
    if failed.method != "GET":
        return None
    if len(ours) == len(theirs):
        differing = [index for index, part in enumerate(theirs) if part != ours[index]]
        if len(differing) != 1 or differing[0] % 2 == 0:
            return None
        at, stride = differing[0], int(theirs[differing[0]]) - int(ours[differing[0]])
    else:  # a first page often has no number
        added = [index for index in range(1, len(theirs), 2) if theirs[index] == "2" and "2" not in ours]
        if len(added) != 1:
            return None
        at, stride = added[0], 1
    if stride <= 0:
        return None
    theirs[at] = str(int(theirs[at]) + stride).zfill(len(theirs[at]))
    return Step("".join(theirs), "skip", 0.3, ("the page after one that failed",))


def with_filter_restored(current_url: str, step: Step) -> Step:
    """The step with the query parameters that it lost put back."""
    target = urlsplit(step.url)
    pairs = {pair.partition("=")[0]: pair for pair in target.query.split("&") if pair.partition("=")[2]}
    lost = [
        pair
        for pair in urlsplit(current_url).query.split("&")
        if pair and pair.partition("=")[0] not in pairs
    ]
    url = target._replace(query="&".join([*lost, *pairs.values()])).geturl()
    return Step(url, step.kind, step.confidence, (*step.evidence, "with the filter restored"))


def same_shape(first_url: str, second_url: str) -> bool:
    """Two pages of one list have the same path but for numbers, or one extends the other's."""
    first, second = (_NUMBER.sub("", urlsplit(url).path).rstrip("/") for url in (first_url, second_url))
    return first == second or second.removeprefix(first).strip("/-_") in ("page", "p")
