"""The shop's pages: paginated cards, and product pages whose specification rows come and go."""

import random
from html import escape

from benchmarks.field.catalogue import Product

START = "/shop"
LABELS = {"sku": "Item code", "maker": "Brand", "released": "Available since", "recall": "Safety notice"}

_CARDS_A_PAGE = 20
_TOPICS = "delivery returns payment warranty stores careers press privacy terms contact".split()
_WORDS = "made to last with a smooth finish for daily use at home or away easy clean light strong".split()
_MENU = "".join(f'<li><a href="/help/{topic}">{topic.title()} information</a></li>' for topic in _TOPICS)
_STYLE = "".join(f".gap-{size}{{margin:{size}px;padding:{size}px}}" for size in range(40))
_EXTRAS = "".join(
    f'<li><a href="/help/{topic}">Voucher for {topic}</a> <span class="price">$4.00</span></li>'
    for topic in _TOPICS[:3]
)


def pages(products: list[Product]) -> dict[str, bytes]:
    """Every page by its address, built beforehand so that serving takes little from the tool being timed."""
    site = {product.path: _product_page(product) for product in products}
    for topic in _TOPICS:
        site[f"/help/{topic}"] = _frame(topic.title(), f"<h1>{topic.title()}</h1><p>{_prose(topic, 80)}</p>")
    for number, first in enumerate(range(0, len(products), _CARDS_A_PAGE), 1):
        site[f"{START}?page={number}"] = _listing_page(products, first, number)
    site[START] = site["/"] = site[f"{START}?page=1"]
    return site


def _listing_page(products: list[Product], first: int, number: int) -> bytes:
    cards = "".join(
        f'<div class="card"><h3><a href="{product.path}">{product.shown["title"]}</a></h3>'
        f"<p>{_prose(product.path, 12)}</p></div>"
        for product in products[first : first + _CARDS_A_PAGE]
    )
    is_last = first + _CARDS_A_PAGE >= len(products)
    pager = "" if is_last else f'<a class="next" href="{START}?page={number + 1}">Next</a>'
    total = f"<p>{len(products):,} results</p>"
    return _frame("Shop", f'<h1>Shop</h1>{total}<div class="grid">{cards}</div><nav>{pager}</nav>')


def _product_page(product: Product) -> bytes:
    title, price, rows = product.shown["title"], product.shown["price"], _specification(product)
    struck = f"<s>{product.old_price}</s> " if product.old_price else ""
    if product.redesigned:
        # As redesigns do, this one gives an old class a new meaning.
        offer = f'{struck}<b class="now">{price}</b><p class="price">$6.50 delivery</p>'
        facts = "<dl>" + "".join(f"<dt>{label}</dt><dd>{value}</dd>" for label, value in rows[::-1]) + "</dl>"
    else:
        offer = f'{struck}<span class="price">{price}</span>'
        cells = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in rows)
        facts = f"<table>{cells}</table>"
    article = f'<h1>{title}</h1><div class="offer">{offer}</div><p>{_prose(product.path, 150)}</p>{facts}'
    return _frame(title, f"<article>{article}</article><aside><h2>Add a gift</h2><ul>{_EXTRAS}</ul></aside>")


def _specification(product: Product) -> list[tuple[str, str]]:
    chance = random.Random(product.number)
    rows = [(label, escape(product.shown[name])) for name, label in LABELS.items() if name in product.shown]
    if chance.random() < 0.25:
        rows.insert(2, ("Next delivery", f"{chance.randint(1, 28)} March 2031"))
    if chance.random() < 0.35:
        rows.insert(0, ("Weight", f"{chance.randint(1, 40)} kg"))
    return rows


def _prose(seed: str, words: int) -> str:
    return " ".join(random.Random(seed).choices(_WORDS, k=words)).capitalize() + "."


def _frame(title: str, content: str) -> bytes:
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title} | Corner Shop</title>'
        f"<style>{_STYLE}</style><script>window.basket = [];</script></head><body>"
        f'<header><a href="/">Corner Shop</a><nav><ul>{_MENU}</ul></nav></header><main>{content}</main>'
        f"<footer><ul>{_MENU}</ul><p>{_prose('footer', 60)}</p></footer></body></html>"
    ).encode()
