"""Seeded grammars of English and Japanese values, pages, feeds and job files, and their mutation."""

import json
import re

NUMBERS = "0 1 2 9 12 13 24 31 60 99 100 007 2026 9999 0000 1,000 1.234,5 １２ ２０２６ ² ① ½ ٣ 1e999".split()
NUMBERS += ["9" * 20, "9" * 400, "1" * 4400, "-1", "0.0", "nan", "inf"]
WORDS = (
    "of to and page Page results items Showing total Next next Previous Last more No found May Sept March "
    "am pm noon UTC JST GMT+9 T Z st th million k bn USD $ € £ ¥ % about up half twenty hundred yes no "
    "Deadline: a@example.org [at] https://example.org/ http://[ // www. mailto: javascript: "
    "令和 平成 元 R H 年 年度 月 日 末 時 分 半 午後 正午 (月) 万 億 兆 千 百 十 〇 一 二 九 円 "
    "件 件中 全 約 ページ 次へ 前へ 最後 もっと見る 該当なし "
    "締切： 【締切】 まで 以内 割 あり なし"
).split()
MARKS = [
    *"-/.,:;~()[]{}<>'\"\\&=?#+*|!@_～－、。：（）“”»›\t\n\r\u3000\xa0\u200b\u202e\x00\x0c\x85İßﷺ😀",
    "  ",
]
VALUES = [
    *"3 March 2026|Mar 3rd, 2026 at 5:30 pm EST|2026-03-04T17:00:00+09:00|04/03/26|1-3 May 2026".split("|"),
    *"令和8年3月4日(水) 午後5時30分|R8.3.4|二〇二六年十二月末日|2026年4月1日～5月31日 24時".split("|"),
    *"$1,234.50|up to £2.5 million|1 234,50 €|(1,200)|twenty-one|1億2,000万円|三千五百円|12.5%".split("|"),
    *"https://example.org/a?b=1|www.example.org|info [at] example.org|yes|該当なし".split("|"),
]
TOTALS = "Showing 1-20 of 345 results|Page 2 of 9|About 1,200 items|全 345 件中 1～20件|2 / 9 ページ".split(
    "|"
)
TOTALS += ["No results found", "該当する情報はありません"]
LINKS = "?page=2 /list/page/3/ list_2.html ?offset=20&limit=20 /2026/03/ ?q=鳥&p=2 # ?letter=B".split()
LINKS += ["javascript:go(2)", "javascript:__doPostBack('grid','Page$2')", "//example.org:80/x", "a.pdf"]
LABELS = "Next|次へ|2|3|»|Load more|もっと見る|2026|A|あ行|Last|次の20件|Older posts".split("|")
SCRIPTS = [
    "function go(n){document.f.page.value=n;document.f.submit()}",
    "function go(n){location.href='/list?page='+n}",
    "fetch('/api?page=2');addEventListener('scroll',more)",
]
TAGS = "div ul li table tr td th thead dl dt dd p span h1 h2 a form select option nav b br o:p button".split()
ATTRIBUTES = (
    "class id href colspan rowspan name value rel onclick data-page aria-label action src type".split()
)
KEYS = "items data total count next page per_page offset cursor has_more links url title id html 件数".split()
JOBS = [
    "start: https://example.org/list\nabout: 助成金\nfields:\n  title: name\n"
    "  締切: {type: date, required: true}\n  tags: {type: list, items: {enum: [a, b]}}\n"
    "budget: {calls: 5}\nexpect: {filled: {title: 90%}}\n",
    "start:\n- {url: 'https://example.org/', list: 'ul > li', next: '//a[@rel]', headers: {A: '${B}'}}\n"
    "allow: [example.com]\nkey: [a]\nschema:\n  $defs: {n: &n {type: integer, minimum: 0}}\n  required: [a]\n"
    "  properties:\n    a: {type: string, pattern: '^a+$'}\n    b: {$ref: '#/$defs/n'}\n"
    "    c: {allOf: [*n, {maximum: 9}]}\n    d: {anyOf: [{type: number, multipleOf: 0.1}, {type: 'null'}]}\n",
    '{"start": ["https://example.org/"], "fields": ["title", {"price": "number"}], "settings": {"A": 1}}',
]
YAML_WORDS = (
    "*n &n !!binary !!set !x ? --- <<: {} [] null true 1e999 file://[ $ref: '#' items: type: enum: "
    "const: not: properties: prefixItems: contains: required: patternProperties: "
    "oneOf: fields: object array \\ud800 %YAML"
).split()
ENVIRONMENT = "# 鍵\nexport FUZZ_KEY='sk-1'\nFUZZ_URL=\"http://${FUZZ_KEY}/v1\" # note\nFUZZ_NAME=落穂\n"
_TOKEN = re.compile(r"\d+|[A-Za-z$]+|.", re.S)


def token(rng):
    return rng.choice(rng.choice([NUMBERS, WORDS, MARKS]))


def mutated(rng, text, words=(), most=3):
    """With a few of its tokens replaced, dropped, repeated or added."""
    tokens = _TOKEN.findall(text) or [""]
    for _ in range(rng.randint(0, most)):
        at = rng.randrange(len(tokens))
        new = rng.choice(words) if words and rng.random() < 0.6 else token(rng)
        number = rng.choice(NUMBERS) if tokens[at].isdecimal() else new
        tokens[at] = rng.choice([new, number, number, "", tokens[at] * 3, tokens[at] + new, f" {new} "])
    return "".join(tokens)


def phrase(rng, samples=VALUES):
    if rng.random() < 0.7:
        return mutated(rng, rng.choice(samples))
    return rng.choice(["", " "]).join(token(rng) for _ in range(rng.randint(1, 8)))


def element(rng, depth=0):
    tag = rng.choice(TAGS)
    values = [*LINKS, *NUMBERS, "next", "pager", "current", "item", "hidden", "a:b"]
    attributes = "".join(f' {name}="{phrase(rng, values)}"' for name in rng.sample(ATTRIBUTES, 2))
    inner = [element(rng, depth + 1) for _ in range(rng.randrange(3) if depth < 3 else 0)]
    return f"<{tag}{attributes}>{phrase(rng, VALUES + LABELS)}{''.join(inner)}</{tag}>"


def data(rng, depth=0):
    if depth > 2 or (depth and rng.random() < 0.5):
        scalars = [None, True, 0, 2, -1, 20, 10**30, 2.5, float("inf"), float("nan"), "", "\ud800"]
        return rng.choice([*scalars, phrase(rng), phrase(rng, LINKS), rng.choice(NUMBERS), element(rng, 3)])
    if rng.random() < 0.3:
        return [{"title": f"Wren {n}", "url": phrase(rng, LINKS), "id": data(rng, 3)} for n in range(4)]
    return {key: data(rng, depth + 1) for key in rng.sample(KEYS, rng.randint(1, 5))}


def json_page(rng):
    return json.dumps(data(rng))


def feed(rng):
    item = "<item><title>{}</title><link>{}</link><content type='xhtml'>{}</content></item>"
    items = "".join(item.format(phrase(rng), phrase(rng, LINKS), element(rng, 2)) for _ in range(3))
    return mutated(rng, f'<?xml version="1.0"?><rss><channel>{items}</channel></rss>')


def html_page(rng):
    outer, row = rng.choice(
        [
            ("ul", '<li class="item"><a href="/b/{0}">Wren {0}</a> <span>{1}</span>{2}</li>'),
            ("table", '<tr><td><a href="/b/{0}">ミソサザイ {0}</a></td><td>{1}</td><td>{2}</td></tr>'),
            ("dl", "<dt>{1}</dt><dd>Wren {0} {2}</dd>"),
            ("div", "<h3>Wren {0}</h3><p>{1}</p>{2}"),
            ("p", '{1} <a href="/b/{0}">Wren {0}</a><br>'),
        ]
    )
    extra = rng.choice(["", element(rng, 2)])
    rows = "".join(row.format(n, phrase(rng), extra) for n in range(rng.randrange(7)))
    links = [f'<a href="{phrase(rng, LINKS)}">{phrase(rng, LABELS)}</a>' for _ in range(rng.randrange(4))]
    numbered = mutated(rng, "<b>1</b> <a href='?page=2'>2</a> <a href='?page=3'>3</a>", most=6)
    options = "".join(f"<option value='{rng.choice([n, token(rng)])}'>{n}" for n in range(1, 4))
    parts = [
        f"<p>{phrase(rng, TOTALS)}</p>",
        f"<div class=pager>{numbered}{' '.join(links)}</div>",
        f"<form name=f action='{phrase(rng, LINKS)}'><input name=q><select name=page>{options}</select>"
        "<button>次へ</button></form>",
        f"<script>{phrase(rng, SCRIPTS)}</script>",
        f"<script type='application/ld+json'>{json_page(rng)}</script>",
        f"<script>window.state = {json_page(rng)};</script>",
        f"<base href='{phrase(rng, LINKS)}'><meta charset='{rng.choice(['sjis', 'hex', token(rng)])}'>",
        element(rng),
    ]
    chosen = "".join(rng.sample(parts, rng.randint(1, 5)))
    return mutated(rng, f"<html><body><{outer}>{rows}</{outer}>{chosen}</body></html>")
