"""The markup of a list, and the ways of spreading it over requests, to be combined freely."""

import json

from tests.support.server import Answer
from tests.support.sites import page, table


def as_json(value, **headers):
    return Answer(json.dumps(value), type="application/json", headers=headers)


def window(records, number, size=10):
    return records[(number - 1) * size : number * size]


def number_of(asked):
    return int(asked.args.get("page") or 1)


def next_link(number, label="Next"):
    return f'<a href="?page={number + 1}">{label}</a>'


def page_numbers(number, numbers):
    links = (f"<b>{n}</b>" if n == number else f'<a href="?page={n}">{n}</a>' for n in numbers)
    return f"<div>{' '.join(links)}</div>"


def index(labels, href="/birds/{}", current=None):
    links = (f"<b>{e}</b>" if e == current else f'<a href="{href.format(e)}">{e}</a>' for e in labels)
    return f"<p>{' '.join(links)}</p>"


def except_page(number, answer, site):
    return lambda asked: answer if asked.args.get("page") == str(number) else site(asked)


def _each(template, holder="{}"):
    return lambda records: holder.format("".join(template.format(**record) for record in records))


MARKUPS = {
    "table": table,
    "cards": _each(
        '<div class="card"><h3><a href="/bird/{ring}">{name}</a></h3><p>{ring}</p><span>{place}</span></div>',
        '<div class="grid">{}</div>',
    ),
    "items": _each("<li>{name} ({ring}), ringed at {place}</li>", "<ul>{}</ul>"),
    "terms": _each('<dt>{ring}</dt><dd><a href="/bird/{ring}">{name}</a> {place}</dd>', "<dl>{}</dl>"),
    "headings": _each("<h2>{name}</h2><p>足環 {ring}、場所は {place} です。</p>", "<section>{}</section>"),
    "articles": _each("<article><h2>{name}</h2><ul><li>{ring}</li><li>{place}</li></ul></article>"),
}


def _by_links(pager, clamp=lambda number, last: number):
    def paging(records, size, show):
        last = max(-(-len(records) // size), 1)

        def site(asked):
            number = number_of(asked)
            return show(window(records, clamp(number, last), size), pager(number, last))

        return site

    return paging


def by_offset(records, size, show):
    def site(asked):
        at = int(asked.args.get("offset", 0))
        more = f'<a href="?offset={at + size}">次の{size}件</a>' * (at + size < len(records))
        return show(records[at : at + size], more)

    return site


def by_drop_down(records, size, show):
    def site(asked):
        number, numbers = number_of(asked), range(1, -(-len(records) // size) + 1)
        options = "".join(f'<option value="{n}"{" selected" * (n == number)}>{n}</option>' for n in numbers)
        form = f'<form><select name="page" onchange="this.form.submit()">{options}</select></form>'
        return show(window(records, number, size), form)

    return site


def by_posted_form(records, size, show):
    def site(asked):
        number = number_of(asked) if asked.method == "POST" else 1
        form = f'<form method="post"><input type="hidden" name="page" value="{number + 1}">'
        more = f'{form}<input type="submit" value="次へ"></form>' * (number * size < len(records))
        return show(window(records, number, size), more)

    return site


def by_postback(records, size, show):
    def site(asked):
        number = int(asked.args.get("__EVENTARGUMENT", "Page$1")[5:])
        if number > 1 and asked.args.get("__VIEWSTATE") != f"state{number - 1}":
            return Answer("Invalid viewstate", 500)
        fields = {"__VIEWSTATE": f"state{number}", "__EVENTTARGET": "", "__EVENTARGUMENT": ""}
        hidden = "".join(f'<input type="hidden" name="{k}" value="{v}">' for k, v in fields.items())
        link = f"""<a href="javascript:__doPostBack('grid','Page${number + 1}')">Next</a>"""
        form = f'<form method="post">{hidden}{link * (number * size < len(records))}</form>'
        return show(window(records, number, size), form)

    return site


PAGINGS = {
    "next": _by_links(lambda number, last: next_link(number) * (number < last)),
    "numbers": _by_links(lambda number, last: page_numbers(number, range(1, last + 1))),
    "sliding": _by_links(lambda n, last: page_numbers(n, range(max(n - 2, 1), min(n + 2, last) + 1))),
    "offset": by_offset,
    "drop-down": by_drop_down,
    "posted": by_posted_form,
    "postback": by_postback,
    "repeating": _by_links(lambda number, last: next_link(number, "次へ"), min),
    "self-link": _by_links(lambda number, last: next_link(min(number, last - 1))),
    "wrapping": _by_links(lambda number, last: next_link(number % last)),
    "furniture": _by_links(lambda number, last: next_link(number)),
}


def paged(paging, records, size=10, markup="table", above="", below=""):
    def show(shown, pager):
        return page(f"<h1>Birds</h1>{above}{MARKUPS[markup](shown) if shown else ''}{pager}{below}")

    site = PAGINGS[paging](records, size, show)
    return lambda asked: site(asked) if asked.path.startswith("/birds") else None


def indexed(lists, paging="next", size=10, markup="table", front="", counted=False):
    """An index at /birds, which leads to a paged list for each key."""

    def site(asked):
        key = asked.path.removeprefix("/birds/")
        if key not in lists:
            return page(f"<h1>Birds</h1>{front}{index(lists)}") if asked.path == "/birds" else None
        above = index(lists, current=key) + f"<p>{len(lists[key])} results</p>" * counted
        return paged(paging, lists[key], size, markup, above)(asked)

    return site


def api(kind, records, size=10):
    def site(asked):
        number = number_of(asked)
        at = int(asked.args.get("offset") or asked.args.get("cursor", "c0")[1:]) or (number - 1) * size
        shown, has_more = records[at : at + size], at + size < len(records)
        link = {"Link": f'<{asked.path}?page={number + 1}>; rel="next"'} if has_more else {}
        return {
            "page": as_json({"page": number, "total_pages": -(-len(records) // size), "items": shown}),
            "offset": as_json({"offset": at, "total": len(records), "result": {"rows": shown}}),
            "cursor": as_json({"data": shown, "next_cursor": f"c{at + size}" if has_more else None}),
            "header": as_json(shown, **link),
        }[kind]

    return site
