"""Small pages with the usual furniture around their content."""

import json

from extraction.documents.page import Page

URL = "https://example.org/list/"
NAMES = ["Alder Works", "Birch Supply", "Cedar Foods", "Damson Press", "Elm Motors", "Fir Textiles"]
JAPANESE_NAMES = ["青葉工業", "石狩水産", "宇治製茶", "越後酒造", "近江織物", "加賀漆器"]

_MENU = "".join(f'<li><a href="/about/{n}">About our work, part {n}</a></li>' for n in range(15))


def page(content, beside="", body_class=""):
    return Page.from_text(
        URL,
        f'<html lang="en-GB"><head><title>Example</title></head><body class="{body_class}">'
        f'<header><nav><ul>{_MENU}</ul></nav></header><div class="page"><div class="content">{content}</div>'
        f"{beside}</div><footer><ul>{_MENU}</ul></footer></body></html>",
    )


def json_page(value):
    return Page.from_text(URL, json.dumps(value, ensure_ascii=False), "application/json")


def each(template, names=NAMES, start=0):
    """The template once for each name, with `{name}` and its number `{n}` filled in."""
    return "".join(template.format(name=name, n=n) for n, name in enumerate(names, start))


def text(block, role=None):
    wanted = (p for p in block.passages if (p.role == role if role else p.role != "context"))
    return " ".join(passage.text for passage in wanted)


def names_in(candidate, names=NAMES):
    """For each block, the names that it holds."""
    return [[name for name in names if name in text(block)] for block in candidate.blocks]


def one_each(names=NAMES):
    return [[name] for name in names]


CARD = '<div class="card"><h3><a href="/firm/{n}">{name}</a></h3><p>Founded in 19{n}0</p></div>'
ROW = '<tr><td><a href="/firm/{n}">{name}</a></td><td>L-10{n}</td><td>York</td></tr>'
HEADER = "<tr><th>Firm</th><th>Licence</th><th>Town</th></tr>"
