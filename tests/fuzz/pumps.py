"""Inputs that grow. What stands in «...» is repeated, and § there is the number of the repetition."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Pump:
    target: str
    template: str
    size: int

    def text(self, times):
        def repeated(part):
            return "".join(part[1].replace("§", str(n)) for n in range(1, times + 1))

        return re.sub("«(.*?)»", repeated, self.template, flags=re.S)


_RUNS = [*'1 a.-/(\n\u3000あ一１<&"', "1,", "1 ", "a ", "a-", "a=", "1件"]
_ROWS = "<ul>" + "".join(f"<li><a href=/b/{n}>Wren number {n}</a> 3 May 2026</li>" for n in range(3))
_PLACES = {
    "values": ["@", "1@x", "2026年@日"],
    "grounding": ["@", "Date@x"],
    "html": [
        _ROWS + "<li><a href=/b/9>Wren @!</a> @!</li></ul><p>Showing 1@x of 9</p><h2>@!</h2>",
        _ROWS + "</ul><p class=pager><b>1</b> <a href='/list/@!?page=2&x=@!'>2</a><a href='?@!'>Next</a>",
        _ROWS + "</ul><div class='@!' id='@!' style='@!'><a class='@!' title='@!' href=/n>Next</a></div>",
        "<form name=f><a href=# onclick='go(@!'>Next</a></form><script>function go(n){@!}</script>",
        "<p>Loading</p><script>var state = @!</script><iframe src='@!'></iframe>",
        "<table><tr><td>@!<td>@!<tr><td>Wren<td>1<tr><td>Tit<td>2</table>",
    ],
    "json": ['{"items": [{"title": "@!", "url": "/@!"}, {"title": "b"}], "next": "@!", "@!": 1}'],
    "feed": ["<rss><channel><item><title>@!</title><link>@!</link></item></channel></rss>"],
    "address": ["/@!?page=1", "?page=@!"],
    "text-file": ["@!", "name,date\nWren,@!\nTit,2"],
    "env": ["@!", "FUZZ=@!"],
}
_JOB = "start: https://example.org/\n"
_STRUCTURES = {
    "html": [
        "<ul>«<li><a href=/b/§>Wren §</a> <span>3 May 2026</span></li>»</ul>",
        "<table><tr><th>Name<th>締切«<tr><td><a href=/b/§>Wren §</a><td>令和8年3月4日»</table>",
        "<table>«<tr><th>Name §<th>Date»</table>",
        "<table>«<tr><td rowspan=9999>Wren §<td>x»</table>",
        "<table><tr>«<th>Name §»<tr>«<td>Wren §»<tr>«<td>Tit §»</table>",
        "<table>«<tr><td colspan=2>Group §<tr><td>Wren §<td>1»</table>",
        "<div>«<table><tr><th>Name<td>Wren §<tr><th>Date<td>2026-03-04</table>»",
        "<dl>«<dt>2026-03-04<dd><a href=/b/§>Wren §</a>»</dl>",
        "<div>«<h2>Wren §</h2><p>Seen on 3 May 2026</p>»</div>",
        "<div>«<h2>Year §</h2><ul><li><a href=/a/§>Wren §</a><li><a href=/b/§>Tit §</a></ul>»</div>",
        "<p>«3 May 2026 <a href=/b/§>Wren §</a><br>»</p>",
        "<p>«<a href=?page=§>§</a> »</p>",
        "<p>«<a href=?page=§>Next</a> »</p>",
        "<p>«<a href=/§/>2026年</a> »</p>",
        "<div>«<div class=pager><b>1</b><a href=?p§=2>2</a><a href=?p§=3>3</a></div>»",
        "<div>«<button onclick=more(§)>Load more</button>»",
        "<div>«<p>Showing 1-20 of § results</p>»",
        "<div>«<p>No results found</p>»",
        "<div>«<x§ class=c§>Wren</x§>»</div>",
        "<div>«<div class='item k§ x§y'><b>Wren §</b> seen</div>»</div>",
        "<form>«<input name=a§ value=1><label for=a§>q</label>»<input name=q><button>Next</button></form>",
        "<div>«<form><input type=hidden name=page value=§><button>次へ</button></form>»",
        "<form><select name=page onchange=submit()>«<option>§»</select></form>",
        '<div>«<script type=application/ld+json>{"name": "Wren §"}</script><h1>Wren §</h1>»',
        "<a href=javascript:f1(2)>Next</a><script>«function f§(n){f§(n);var a§={»</script>",
        "<div>«<div>Wren § »",
        "<div>«<font><a href=/b/§>Wren §</a><br>»",
        "<div>«<span class=a>Wren §</span><span class=b>»",
        "<div>«<ul class=menu><li><a href=/b/§>Wren §</a><li>»",
        "<div>«<table><tr><td>Wren §<td>»",
        "<ul>«<li><b>Wren §»</ul>",
        "<table><tr>«<td><font>Wren §»</table>",
        "<a href=/b>«<p>Wren §</p>»</a>",
    ],
    "json": [
        '{"items": [«{"title": "Wren §", "url": "/b/§"},» {}], "total": 9}',
        '[«{"key§": "Wren §"},» {}]',
        '{«"key§": [{"title": "a"}, {"title": "b"}],» "next": null}',
        '{«"§": {"title": "Wren §"},» "page": 1}',
        '«{"data": [»1«]}»',
    ],
    "feed": [
        "<rss><channel>«<item><title>Wren §</title></item>»</channel></rss>",
        "<rss><channel><item>«<a>§»«</a>»</item></channel></rss>",
        "<sitemapindex>«<sitemap><loc>/§.xml</loc></sitemap>»</sitemapindex>",
    ],
    "address": ["?«a§=§&»page=1", "«/§»"],
    "text-file": [
        "name,date\n«Wren §,2026-03-04\n»",
        "«a§,»\n«§,»\n«§,»",
        'a,b\n«"Wren §,1\n»',
        "«Title §\n»a,b\n1,2",
    ],
    "job": [
        _JOB + "fields: [«f§, »]",
        _JOB + "fields: [«f§, »]\nkey: [«g§, »]",
        _JOB + "fields: [a]\n«key§: 1\n»",
        _JOB + "fields: {a: «{fields: {a: »x«}}»}",
        _JOB + "schema: {$defs: {«d§: {}, »}, properties: {«f§: {$ref: '#/$defs/d§'}, »}}",
        _JOB + "schema: {allOf: [«{properties: {f§: {}}}, »]}",
        _JOB + "schema: {properties: {«f§: {}, »}, required: [«g§, »]}",
    ],
    "env": ["«FUZZ_§=${FUZZ_1}\n»"],
    "rules-file": ["format: 1\nsites: [«{start: a§}, »]", "«[»"],
}


def _placed(target, place, run):
    run = run.replace("\n", "\\n").replace('"', '\\"') if target == "json" else run
    # Values are refused beyond a thousand characters.
    return Pump(target, place.replace("@", f"«{run}»"), 120 // len(run) if target == "values" else 1500)


PUMPS = [
    _placed(target, place, run) for target, places in _PLACES.items() for place in places for run in _RUNS
]
PUMPS += [Pump(target, each, 500) for target, templates in _STRUCTURES.items() for each in templates]
PUMPS += [
    Pump("job", place.replace("@", f"«{run}»"), 1500)
    for place in (_JOB + "fields: [a]\nabout: a@!", "fields: [a]\nstart: [{url: 'a@!', list: 'a@!'}]")
    for run in (" ", "a", "a.", "\n", "\t", "\u3000", "://", "(")
]
PUMPS += [
    Pump("rule-learning", each, 40)
    for each in ("«<p>Note §: text</p>»", "«<p>Tanner Works</p>»", "«a | »", "«<a href=/§>§</a>»")
]
