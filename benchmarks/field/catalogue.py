"""The shop's products: the right answers."""

import random
from dataclasses import dataclass
from datetime import date, timedelta

SCENARIOS = {
    "steady": "One design throughout",
    "redesign": "Product pages redesigned from halfway down the list",
}

_SYLLABLES = "ba ce di fo gu ha ke li mo nu pa re si to vu wa xe yo za ju".split()
_GOODS = "Kettle Lantern Satchel Trowel Stool Compass Blanket Teapot".split()
_MAKERS = ["Alderwick Ltd", "Brunnhof GmbH", "Chidori KK", "Dunmore & Hale"]
_PRODUCTS_TO_A_RECALL = 100


@dataclass(frozen=True)
class Product:
    number: int
    shown: dict[str, str]  # the fields that it has, as its page spells them
    old_price: str | None
    redesigned: bool

    @property
    def path(self) -> str:
        return f"/item/{self.number}"


def stock(count: int, scenario: str) -> list[Product]:
    """The same products for the same count. One in a hundred is recalled, none in the first tenth."""
    chance = random.Random(count)
    recalled = set(chance.sample(range(count // 10 + 1, count), max(1, count // _PRODUCTS_TO_A_RECALL)))
    products = []
    for number, code in enumerate(chance.sample(range(len(_SYLLABLES) ** 5), count)):
        cents = chance.randrange(500, 250_000)
        day = date(2020, 1, 1) + timedelta(chance.randrange(2000))
        shown = {
            "title": f"{_model_name(code)} {chance.choice(_GOODS)}",
            "price": _dollars(cents),
            "sku": f"SK{code:07d}",
            "maker": chance.choice(_MAKERS),
            "released": f"{day.day} {day:%B %Y}",
        }
        if number in recalled:
            shown["recall"] = f"RC-{chance.randrange(10**6):06d}"
        old_price = _dollars(cents * 5 // 4) if chance.random() < 0.15 else None
        products.append(Product(number, shown, old_price, scenario == "redesign" and number >= count // 2))
    return products


def _model_name(code: int) -> str:
    base = len(_SYLLABLES)
    return "".join(_SYLLABLES[code // base**place % base] for place in range(5)).title()


def _dollars(cents: int) -> str:
    return f"${cents / 100:,.2f}"
