"""Links to this very URL with its page number moved on, whatever their label says.

They cover unlabelled images, languages with no word list, and blogs whose "previous" is page 2.
"""

import re
from collections.abc import Iterator

from crawler.paging.addresses import page_number, progress, same_list
from crawler.paging.controls import Candidate, controls_of
from extraction.documents.page import Page

_LONGEST_LABEL = 25
_ARTICLE_ID = re.compile(r"[?&](?:p|page_id)=\d{3}")
_MOST_TRIED = 30


def successor_candidates(page: Page) -> Iterator[Candidate]:
    if _ARTICLE_ID.search(page.url):
        return
    wanted = (page_number(page.url) or 1) + 1
    mention = re.compile(
        rf"(?:page|[?&/_-]p|pg|seite|pagina|index)[a-z_]{{0,7}}[=/_-]?{wanted}(?![\w-])", re.I
    )
    mentioning = [
        control.element
        for control in controls_of(page)
        if len(control.label) <= _LONGEST_LABEL
        and str(wanted) in (href := control.element.get("href", ""))
        and mention.search(href)
    ]
    for element in mentioning[:_MOST_TRIED] + mentioning[_MOST_TRIED:][-_MOST_TRIED:]:
        url = page.resolve(element.get("href"))
        if not url or "page_id=" in url or not same_list(page.url, url, strictly=True):
            continue
        if progress(page.url, url) == "successor":
            yield Candidate(element, "address", 0.15, (f"a link to page {wanted}",))
            return
