"""Error and log-in pages that are served as if all were well."""

import re

from extraction.documents.document import Document
from extraction.vocabulary import normal

_COMPLAINT = re.compile(
    r"not (?:be )?found|(?:cannot|can.t|couldn.t) (?:be )?f(?:ou|i)nd|no longer (?:available|exists)"
    r"|does(?: not|n.t) exist|access denied|^(?:40[34]|50[03]|forbidden)\b|^(?:server )?error\W*(?:$|\d|\|)"
    r"|an error (?:has )?occurred|something went wrong|(?:session|link) (?:has )?expired|under maintenance"
    r"|(?:temporarily|service) unavailable|^(?:please )?(?:log|sign) ?in\b"
    r"|見つかりません|存在しません|削除され(?:た|ました)|^エラー|エラーが発生|表示できません|メンテナンス中"
    r"|アクセス(?:権|でき)|^ログイン|ログインして|公開(?:期間)?[はをが]終了"
)
_OPENING_PASSAGES = 3
_LONGEST_PAGE = 1000
_LONGEST_COMPLAINT = 120


def complaint_of(document: Document) -> str | None:
    """What the page says is wrong, if that is all that it says."""
    if sum(len(passage.text) for passage in document.passages if not passage.links) > _LONGEST_PAGE:
        return None
    opening = [passage.text for passage in document.passages if not passage.links][:_OPENING_PASSAGES]
    said = (text for text in opening if len(text) <= _LONGEST_COMPLAINT and _COMPLAINT.search(normal(text)))
    return next((f'an error page came in its place ("{text}")' for text in said), None)
