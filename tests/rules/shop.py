"""Products, and the many ways in which a site may set them out."""

import json
import random
from datetime import date, datetime, timedelta

from tests.support.sites import page

PROPERTIES = {
    "title": {"type": "string"},
    "price": {"type": "number", "description": "current price"},
    "code": {"type": "string", "description": "stock code"},
    "maker": {"type": "string"},
    "launched": {"type": "string", "format": "date"},
    "warning": {"type": "string", "description": "safety warning reference"},
}
LABELS = {"price": "Cost", "code": "Item no.", "maker": "Built by", "launched": "Since", "warning": "Notice"}
_MAKERS = ["Tanner Works", "Quill Brothers", "Ember Mill", "Kestrel Forge"]


def products(count, seed=0, warned=()):
    rng = random.Random(seed)
    made = []
    for n in range(count):
        day = date(2021, 1, 1) + timedelta(rng.randrange(1500))
        name = "".join(chr(97 + int(digit)) for digit in f"{n:04d}")
        made.append(
            {
                "title": f"Lantern {name.title()}z",
                "price": f"${rng.randrange(1000, 9900) / 100:.2f}",
                "code": f"P{n:05d}-{rng.randrange(10, 99)}",
                "maker": rng.choice(_MAKERS),
                "launched": f"{day.day} {day:%B %Y}",
                "warning": f"W-{n:04d}" if n in warned else None,
            }
        )
    return made


def typed(product):
    launched = product["launched"] and datetime.strptime(product["launched"], "%d %B %Y").date().isoformat()
    return product | {"price": product["price"] and float(product["price"][1:]), "launched": launched}


def pairs(product, labels=LABELS):
    return [(labels[name], product[name]) for name in labels if product[name]]


def as_table(rows):
    return (
        "<table>"
        + "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in rows)
        + "</table>"
    )


def as_terms(rows):
    return "<dl>" + "".join(f"<dt>{label}:</dt><dd>{value}</dd>" for label, value in rows) + "</dl>"


def as_sentences(rows):
    return "".join(f'<p class="fact">{label}: {value}</p>' for label, value in rows)


def as_boxes(rows):
    return "".join(
        f'<div><div class="k">{label}</div><div class="v">{value}</div></div>' for label, value in rows
    )


def as_bare_items(rows):
    return "<ul>" + "".join(f"<li>{value}</li>" for _, value in rows) + "</ul>"


def as_one_line(rows):
    return f'<p class="line">{" | ".join(value for _, value in rows)}</p>'


def as_spans(rows):
    return (
        "<p>"
        + " ".join(f'<span class="{label[:2].lower()}">{value}</span>' for label, value in rows)
        + "</p>"
    )


def as_linked_data(rows):
    return f'<script type="application/ld+json">{json.dumps({"@type": "Product", **dict(rows)})}</script>'


STYLES = [as_table, as_terms, as_sentences, as_boxes, as_bare_items, as_one_line, as_spans, as_linked_data]


def product_page(product, style=as_table, rows=None, extra="", blurb="A steady light for long evenings."):
    facts = style(pairs(product) if rows is None else rows)
    return page(f'<h1>{product["title"]}</h1><p class="blurb">{blurb}</p>{facts}{extra}', "Shop")
