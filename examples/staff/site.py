"""The staff directory of a fictional observatory. Its names are drawn at random from two word lists."""

import random
from dataclasses import dataclass
from datetime import date, timedelta

_GIVEN = "Ada Bram Chiyo Dara Emre Fumi Goro Hana Idris Jun Kaia Leif Mio Nadia Omar Pia Ren Sora".split()
_FAMILY = (
    "Alder Birch Cedar Hazel Juniper Kashiwa Kusunoki Larch Maple Momiji Rowan Sugi Tsubaki Willow".split()
)
_ROLES = ["Astronomer", "Senior Astronomer", "Telescope Operator", "Optical Engineer", "Archivist", "Guide"]
_INTERESTS = ["variable stars", "comets", "solar flares", "mirror coatings", "old star charts"]
_PAGE_SIZE = 20

HEADCOUNT = 240


@dataclass(frozen=True)
class Person:
    name: str
    role: str
    email: str | None
    joined: date
    reviewed: date  # a second date on the page, for a careless reader to take
    interest: str

    @property
    def path(self) -> str:
        return "/staff/" + self.name.lower().replace(" ", "-")


def people(count: int) -> list[Person]:
    rng = random.Random(1)
    names = sorted(rng.sample([(family, given) for given in _GIVEN for family in _FAMILY], count))
    return [
        Person(
            name=f"{given} {family}",
            role=rng.choice(_ROLES),
            email=f"{given}.{family}@observatory.example".lower() if rng.random() < 0.8 else None,
            joined=date(2005, 1, 1) + timedelta(rng.randrange(7000)),
            reviewed=date(2025, 1, 1) + timedelta(rng.randrange(600)),
            interest=rng.choice(_INTERESTS),
        )
        for family, given in names
    ]


def known_values(count: int = HEADCOUNT) -> list[dict[str, object]]:
    """What a right harvest holds."""
    return [
        {"name": p.name, "role": p.role, "email": p.email, "joined": p.joined.isoformat()}
        for p in people(count)
    ]


def pages(count: int = HEADCOUNT) -> dict[str, bytes]:
    staff = people(count)
    site = {person.path: _profile(person) for person in staff}
    for number, first in enumerate(range(0, len(staff), _PAGE_SIZE), 1):
        site[f"/staff?page={number}"] = _listing(staff[first : first + _PAGE_SIZE], number, len(staff))
    site["/"] = site["/staff"] = site["/staff?page=1"]
    return site


def _listing(shown: list[Person], number: int, total: int) -> bytes:
    first = (number - 1) * _PAGE_SIZE
    cards = "".join(f'<li class="person"><h2><a href="{p.path}">{p.name}</a></h2></li>' for p in shown)
    more = f'<a href="/staff?page={number + 1}">Next</a>' if first + len(shown) < total else ""
    count = f"<p>Showing {first + 1}–{first + len(shown)} of {total}</p>"
    return _page("Staff", f"<h1>Staff</h1>{count}<ul>{cards}</ul><p>{more}</p>")


def _profile(person: Person) -> bytes:
    facts = {
        "Role": person.role,
        "Profile checked": f"{person.reviewed.day} {person.reviewed:%B %Y}",
        "Joined": f"{person.joined.day} {person.joined:%B %Y}",
        "Email": person.email and f'<a href="mailto:{person.email}">{person.email}</a>',
    }
    terms = "".join(f"<dt>{label}</dt><dd>{value}</dd>" for label, value in facts.items() if value)
    return _page(
        person.name, f"<h1>{person.name}</h1><p>Interested in {person.interest}.</p><dl>{terms}</dl>"
    )


def _page(title: str, main: str) -> bytes:
    menu = "".join(
        f'<li><a href="/">{word}</a></li>' for word in ("Home", "Visit", "Research", "Staff", "News")
    )
    return f"""<!doctype html><html lang="en-GB"><head><meta charset="utf-8">
<title>{title} | Example Observatory</title></head><body><header><nav><ul>{menu}</ul></nav></header>
<main>{main}</main>
<footer>A fictional site. Write to office@observatory.example.</footer></body></html>""".encode()
