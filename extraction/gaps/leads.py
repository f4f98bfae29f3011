"""A record's links, ranked by how likely each is to hold its missing fields."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from extraction.grounding import letters
from extraction.vocabulary import mentions, normal, own_terms, topic_terms
from harvest.fields import Field

_DOCUMENT_TYPES = frozenset("pdf doc docx xls xlsx xlsm ods csv tsv txt zip".split())
_USELESS_TYPES = frozenset(
    "jpg jpeg png gif svg webp ico mp3 mp4 mov avi css js exe dmg ics rss ppt pptx".split()
)
_PROMISING = re.compile(
    r"guide|how.to.apply|call.for|detail|terms.of.ref|specification|fact.?sheet|prospectus|brochure|rules"
    r"|announcement|overview|instruction|programme|more.info|要項|要領|要綱|詳細|詳しく|概要|応募方法|申請方法"
    r"|手引|案内|募集|公募|仕様書|公告|チラシ"
)
_FORM = re.compile(r"\bforms?\b|template|checklist|様式|申請書|申込書|応募用紙|誓約書|ひな形")
_NEVER = re.compile(
    r"log.?(?:in|out|off)\b|sign.?(?:in|up|out)\b|privacy|cookie|\bshare\b|\bcart\b|basket|checkout|subscribe|sitemap"
    r"|\bdelete\b|accessibility|\bprint\b|last.year|\bprevious\b|\bpast\b|winners|awardees|^(?:back|next|home|top)\b"
    r"|ログイン|ログアウト|プライバシー|個人情報|サイトマップ|記入例|記載例|過去|昨年|前年|前回|採択結果|採択一覧|戻る|トップ"
)
_DIGITS = re.compile(r"\d+")

WORTH_A_REQUEST = 0.5


@dataclass(frozen=True)
class Lead:
    url: str
    text: str
    depth: int  # links from the record's own page or block
    position: int  # among the links of the page that offered it

    @cached_property
    def file_type(self) -> str:
        return PurePosixPath(urlsplit(self.url).path).suffix.lstrip(".").lower()

    @cached_property
    def is_document(self) -> bool:
        return self.file_type in _DOCUMENT_TYPES or bool(
            re.search(r"\b(?:pdf|docx?|xlsx?)\b", self.wording, re.A)
        )

    @cached_property
    def wording(self) -> str:
        """Its text and the end of its address."""
        path = unquote(urlsplit(self.url).path).rstrip("/").rpartition("/")[2]
        return normal(f"{self.text} {path.replace('_', ' ')}").strip()

    def kind(self, record_name: str) -> str:
        """What links of different records have in common when they lead to the same sort of page."""
        text = letters(self.text).replace(letters(record_name), "") if record_name else letters(self.text)
        return f"{_DIGITS.sub('', text)[:40]}.{self.file_type}"


def is_off_limits(lead: Lead, record_name: str) -> bool:
    """Actions, media, samples and earlier rounds. A record's own name may hold any word."""
    wording = lead.wording.replace(normal(record_name), "") if record_name else lead.wording
    return lead.file_type in _USELESS_TYPES or bool(_NEVER.search(wording))


def promise(
    lead: Lead, missing: Sequence[Field], record_name: str, record_url: str, is_shared: bool
) -> float:
    own = max(mentions(lead.wording, own_terms(field)) for field in missing)
    topical = any(mentions(lead.wording, topic_terms(field)) for field in missing)
    is_named = len(letters(record_name)) > 3 and letters(record_name) in letters(lead.text)
    is_beneath = lead.url.startswith(re.sub(r"(?:index)?\.\w+$", "", record_url))
    score = 1.0 + min(own, 2) + topical + 2 * bool(_PROMISING.search(lead.wording)) + 1.5 * is_named
    score += lead.is_document + is_beneath - 1.5 * is_shared - 1.4 * bool(_FORM.search(lead.wording))
    return score - 0.7 * (lead.depth - 1) - min(lead.position, 40) / 100
