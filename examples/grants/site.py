"""The calls of a fictional Japanese foundation. Each states its deadline and amount in a different place."""

from dataclasses import dataclass
from datetime import date

from examples.grants.files import docx, pdf, xlsx


@dataclass(frozen=True)
class Grant:
    slug: str
    title: str
    deadline: date | None
    amount: int  # in units of 10,000 yen

    @property
    def terms(self) -> list[tuple[str, str]]:
        day = self.deadline
        closing = [("応募締切", f"令和{day.year - 2018}年{day.month}月{day.day}日")] if day else []
        return [("募集開始", "令和8年11月2日"), *closing, ("助成上限額", f"{self.amount}万円")]


_ON_ITS_PAGE = Grant("satoyama", "里山保全活動助成", date(2027, 1, 15), 50)
_ON_A_SUB_PAGE = Grant("tanada", "棚田再生研究助成", date(2027, 1, 29), 120)
_IN_A_PDF = Grant("zairai", "在来作物調査助成", date(2027, 2, 12), 200)
_IN_A_WORD_FILE = Grant("mingu", "民具記録出版助成", date(2027, 2, 26), 80)
_IN_THE_SCHEDULE = Grant("tameike", "ため池生態調査助成", date(2027, 3, 12), 150)
_WITH_NO_DEADLINE = Grant("wakate", "若手農業者研修助成", None, 30)
_GRANTS = [_ON_ITS_PAGE, _ON_A_SUB_PAGE, _IN_A_PDF, _IN_A_WORD_FILE, _IN_THE_SCHEDULE, _WITH_NO_DEADLINE]
_NOT_LISTED = Grant("suisha", "水車修復技術助成", date(2026, 12, 4), 300)


def known_values() -> list[dict[str, object]]:
    """What a right harvest holds."""
    return [
        {"title": g.title, "deadline": g.deadline and g.deadline.isoformat(), "amount": g.amount * 10_000}
        for g in _GRANTS
    ]


def pages() -> dict[str, bytes]:
    entries = "".join(f'<li><a href="/josei/{g.slug}/">{g.title}</a></li>' for g in _GRANTS)
    listing = _page("助成一覧", f"<p>全{len(_GRANTS)}件</p><ul>{entries}</ul>")
    schedule = {"/josei/nittei.xlsx": "募集日程（Excel）"}
    return {
        "/": listing,
        "/josei/": listing,
        "/josei/satoyama/": _own_page(_ON_ITS_PAGE, {}, _table(_ON_ITS_PAGE)),
        "/josei/tanada/": _own_page(_ON_A_SUB_PAGE, {"oubo.html": "応募方法"}),
        "/josei/tanada/oubo.html": _page("応募方法", _table(_ON_A_SUB_PAGE)),
        "/josei/zairai/": _own_page(_IN_A_PDF, {"youkou.pdf": "募集要項（PDF）"}),
        "/josei/zairai/youkou.pdf": pdf(
            [f"{_IN_A_PDF.title} 募集要項", "各地に伝わる作物の調査を支援します。"],
            [f"{label}：{value}" for label, value in _IN_A_PDF.terms],
        ),
        "/josei/mingu/": _own_page(_IN_A_WORD_FILE, {"youkou.docx": "募集要項（Word）"}),
        "/josei/mingu/youkou.docx": docx([f"{_IN_A_WORD_FILE.title} 募集要項"], _IN_A_WORD_FILE.terms),
        "/josei/tameike/": _own_page(_IN_THE_SCHEDULE, schedule),
        "/josei/wakate/": _own_page(_WITH_NO_DEADLINE, schedule, _table(_WITH_NO_DEADLINE)),
        "/josei/nittei.xlsx": xlsx(
            [
                ["助成名", "応募締切", "助成上限額"],
                *(
                    [g.title, g.deadline, f"{g.amount}万円"]
                    for g in (_NOT_LISTED, _IN_THE_SCHEDULE, _IN_A_PDF)
                ),
            ]
        ),
        "/josei/shinsei.docx": docx(
            ["申請書（記入例）"], [("提出日", "令和8年4月1日"), ("申請額", "10万円")]
        ),
    }


def _own_page(grant: Grant, links: dict[str, str], terms: str = "") -> bytes:
    links = links | {"/josei/shinsei.docx": "申請書様式（Word）"}
    items = "".join(f'<li><a href="{url}">{text}</a></li>' for url, text in links.items())
    return _page(grant.title, f"<p>掲載日：2026年10月1日</p>{terms}<ul>{items}</ul>")


def _table(grant: Grant) -> str:
    rows = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in grant.terms)
    return f"<table>{rows}</table>"


def _page(title: str, main: str) -> bytes:
    return f"""<!doctype html><html lang="ja"><head><meta charset="utf-8">
<title>{title} | みのり財団</title></head><body><nav><a href="/josei/">助成一覧</a></nav>
<main><h1>{title}</h1>{main}</main><footer>架空の財団のサイトです。</footer></body></html>""".encode()
