"""A made-up site of several listing pages, with a page for each record."""

from tests.support.sites import cards, facts, page


def catalogue(records, size=10, total=True, pager=None, footer=lambda: ""):
    """At /birds. `pager(number, last)` adds to the next link."""

    def site(asked):
        if asked.path.startswith("/bird/"):
            number, row = map(int, asked.path[6:].split("-"))
            return facts(records[(number - 1) * size + row])
        if asked.path != "/birds":
            return None
        number, last = int(asked.args.get("page", 1)), -(-len(records) // size)
        listed = cards(records[(number - 1) * size : number * size], f"/bird/{number}-{{}}")
        stated = f"<p>{len(records)} results</p>" * total
        more = f'<a href="?page={number + 1}">Next</a>' * (number < last)
        numbers = pager(number, last) if pager else ""
        return page(f"<h1>Birds</h1>{stated}{listed}<div>{numbers} {more}</div>{footer()}")

    return site
