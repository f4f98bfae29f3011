"""Signs that a list which seems to have ended holds more than the site has served."""

from crawler.paging.replies import Reply
from crawler.walking.addresses import Numbering
from crawler.walking.notices import page_of_pages, withheld
from crawler.walking.pages import Ending
from crawler.walking.trail import Trail
from harvest.stops import Stop
from harvest.verdict import plural

_CLOSING_TAGS = ("rss>", "feed>", "RDF>", "urlset>", "sitemapindex>")


def doubt_about(trail: Trail, ending: Ending) -> tuple[Stop, str] | None:
    """The stop that is nearer the truth, and the reason to give for the last page."""
    page, blocks = ending.last.page, () if trail.is_unsplit else ending.last.blocks
    if page.kind == "xml" and not any(tag in page.text[-2000:] for tag in _CLOSING_TAGS):
        return Stop.PAGE_FAILED, "it is cut off before its end"
    notice = withheld(page, blocks, trail.size)
    if notice and (notice.stop == Stop.CAPPED or not trail.matches_total):
        return notice.stop, f"the site says: {notice.quote}"
    if trail.matches_total or trail.ends_on_a_short_page:
        return None
    if page.kind == "json":
        return _unreachable_reply(trail, ending)
    if unserved := _pages_linked_in_vain(ending):
        return Stop.CAPPED, f"it links to {plural(unserved, 'later page')}, but the next has no new records"
    place = page_of_pages(page, blocks)
    if place and trail.pages == place[0] < place[1]:
        advice = "no next page was found; set `next:` in the start entry"
        reason = "the next has no new records" if ending.dead_end else advice
        return (
            Stop.CAPPED if ending.dead_end else Stop.PAGE_FAILED,
            f"it is page {place[0]} of {place[1]}, but {reason}",
        )
    return None


def _pages_linked_in_vain(ending: Ending) -> int:
    """A window of numbers that slides on for ever promises nothing."""
    end = ending.dead_end
    numbering = Numbering.between(ending.last.page.url, end.step) if end else None
    if numbering is None or end is None or end.page is None:
        return 0
    linked = numbering.pages_linked_beyond(ending.last.page)
    return linked + 1 if linked and numbering.pages_linked_beyond(end.page) <= linked else 0


def _unreachable_reply(trail: Trail, ending: Ending) -> tuple[Stop, str] | None:
    reply = Reply(ending.last.page.json)
    has_pages_left = bool(reply.page and reply.page_count and trail.pages == reply.page[1] < reply.page_count)
    points_on = reply.has_more or any(value for _, value in reply.pointers)
    if has_pages_left or (points_on and trail.pages == 1 and ending.stop != Stop.EMPTY_PAGE):
        return Stop.PAGE_FAILED, "it says that there is more, but no request for it gave new records"
    return None
