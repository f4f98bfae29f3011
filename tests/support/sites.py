"""Pieces of made-up sites."""

from html import escape

_MENU = "".join(
    f'<li><a href="/about/{w}">{w.title()}</a></li>' for w in "history visit news shop jobs press".split()
)
BIRD_FIELDS = {"name": "name of the bird", "ring": "ring number", "place": "where it was ringed"}


def page(main, title="Ringing station", head=""):
    return (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{escape(title)}</title>{head}</head><body>'
        f"<header><nav><ul>{_MENU}</ul></nav></header><main>{main}</main>"
        f'<footer><ul>{_MENU}</ul><a href="https://social.example/station">Follow us</a></footer>'
        "</body></html>"
    )


def birds(count):
    """Records in which no name or ring is part of another."""
    kinds, places = ["Wren", "Dunlin", "Osprey", "Linnet", "Avocet"], ["Marsh", "Dunes", "Heath"]
    return [
        {"name": f"{kinds[n % 5]} {n:04d}x", "ring": f"R-{7000 + 3 * n}-B", "place": places[n % 3]}
        for n in range(count)
    ]


def rows(records):
    cells = ("".join(f"<td>{escape(value or '')}</td>" for value in record.values()) for record in records)
    return "".join(f"<tr>{each}</tr>" for each in cells)


def table(records, headers=("Bird", "Tag", "Site")):
    head = "".join(f"<th>{header}</th>" for header in headers)
    return f'<table><thead><tr>{head}</tr></thead><tbody id="rows">{rows(records)}</tbody></table>'


def cards(records, path="/bird/{}"):
    """Only the first field, linked to the record's own page by its place in the list."""
    names = [escape(next(iter(record.values()))) for record in records]
    items = (
        f'<li class="card"><h3><a href="{path.format(n)}">{name}</a></h3></li>'
        for n, name in enumerate(names)
    )
    return f"<ul>{''.join(items)}</ul>"


def facts(record):
    name, *rest = record.items()
    pairs = "".join(f"<dt>{label.title()}</dt><dd>{escape(value)}</dd>" for label, value in rest if value)
    return page(f"<h1>{escape(name[1])}</h1><dl>{pairs}</dl>", name[1])


def paged_table(records, size=10, total=None):
    """A site with a next link, at /birds. `total` is what it states; False states none."""

    def site(asked):
        if asked.path != "/birds":
            return None
        number = int(asked.args.get("page", 1))
        stated = "" if total is False else f"<p>{total or len(records)} results</p>"
        more = f'<a href="?page={number + 1}">Next</a>' * (number * size < len(records))
        return page(f"<h1>Birds</h1>{stated}{table(records[(number - 1) * size : number * size])}{more}")

    return site


def with_own_pages(records, own_page=facts):
    """A site of one listing page, at /birds, and a page for each record."""

    def site(asked):
        if asked.path == "/birds":
            return page(f"<h1>Birds</h1><p>{len(records)} results</p>{cards(records)}")
        return own_page(records[int(asked.path[6:])]) if asked.path.startswith("/bird/") else None

    return site
