from urllib.parse import parse_qsl

import pytest

from crawler.paging import FormMismatch, next_steps, script_control, submit_form
from extraction.documents.page import Page

URL = "https://example.org/list"


def page_of(markup):
    return Page.from_text(URL, f"<html><body>{markup}</body></html>")


def posted(markup, selector=None):
    step = next_steps(page_of(markup), selector)[0]
    assert step.method == "POST"
    return dict(parse_qsl(step.body.decode(), keep_blank_values=True))


def web_form(content):
    return f"""<form method="post" action="./list"><input type="hidden" name="__VIEWSTATE" value="a+b=">
    <input type="hidden" name="__EVENTTARGET"><input type="submit" name="find" value="Find">
    {content}</form>"""


def grid_pager(*cells):
    def cell(text, page=None):
        link = f"""<a href="javascript:__doPostBack('c$grid','Page${page}')">{text}</a>"""
        return f"<td>{link if page else f'<span>{text}</span>'}</td>"

    return web_form(f"<table><tr>{''.join(cell(*each) for each in cells)}</tr></table>")


def test_a_postback_carries_the_state_and_no_button():
    assert posted(grid_pager((1,), (2, 2), ("...", 11))) == {
        "__VIEWSTATE": "a+b=",
        "__EVENTTARGET": "c$grid",
        "__EVENTARGUMENT": "Page$2",
    }


def test_an_ellipsis_opens_the_next_window_of_a_grid():
    assert posted(grid_pager(("...", 8), (9, 9), (10,), ("...", 11)))["__EVENTARGUMENT"] == "Page$11"


def test_an_arrow_is_the_next_postback_and_a_double_one_after_it_is_not():
    arrow = """<a href="javascript:__doPostBack('grid','{}')">{}</a>"""
    row = arrow.format("a", "&gt;") + arrow.format("b", "&gt;&gt;")
    for markup in (row, f'<p class="pager">{row}</p>'):
        (step,) = next_steps(page_of(web_form(markup)))
        assert step.body.endswith(b"__EVENTARGUMENT=a")


def test_the_last_page_of_a_grid_has_no_step():
    assert next_steps(page_of(grid_pager(("...", 10), (11, 11), (12, 12), (13,)))) == []


@pytest.mark.parametrize(
    "control",
    [
        """<a href='javascript:WebForm_DoPostBackWithOptions(new WebForm_PostBackOptions("c$on", "", true,
        "", "", false, true))'>次へ</a>""",
        """<input type="image" src="a.gif" alt="Next" onclick="__doPostBack('c$on','');return false;">""",
        r"""<select name="c$on" onchange="setTimeout('__doPostBack(\'c$on\',\'\')', 0)" aria-label="Page">
        <option selected>1<option>2</select>""",
    ],
)
def test_other_spellings_of_a_postback(control):
    assert posted(web_form(control))["__EVENTTARGET"] == "c$on"


def test_a_selector_may_name_a_submit_button():
    assert posted(web_form(""), "[name=find]")["find"] == "Find"


def test_a_next_button_sends_the_defaults_of_its_form():
    markup = """<form method="post"><input type="hidden" name="at" value="1"><input name="off" disabled>
    <input type="checkbox" name="open" checked><input type="checkbox" name="closed">
    <select name="sort"><option>new<option selected value="az">A-Z</select>
    <input type="submit" name="go" value="前へ"><input type="submit" name="go" value="次へ"></form>"""
    assert posted(markup) == {"at": "1", "open": "on", "sort": "az", "go": "次へ"}


def test_a_get_form_replaces_the_query_of_its_action():
    markup = (
        '<form action="?old=1"><input name="q" value="a b"><button name="page" value="2">Next</button></form>'
    )
    assert next_steps(page_of(markup))[0].url == f"{URL}?q=a+b&page=2"


def test_form_data_is_in_the_encoding_of_the_page():
    markup = '<meta charset="shift_jis"><form method="post"><input name="q" value="①"><button>次へ</button>'
    page = Page(URL, markup.encode("cp932"), {"content-type": "text/html"})
    assert next_steps(page)[0].body == b"q=%87%40"


def scripted(body):
    return f"""<script>function goPage(n) {{ {body} }}</script><a href="javascript:goPage(2)">次へ</a>
    <form name="f" id="search" method="post"><input type="hidden" name="no" id="pageNo" value="1"></form>"""


@pytest.mark.parametrize(
    "body",
    [
        "document.f.no.value = n; document.f.submit();",
        "var form = document.forms[0] // the search\n form.elements['no'].value = n\n form.submit()",
        "document.getElementById('pageNo').value=n;document.forms['f'].submit();return false",
        "$('#pageNo').val(n); $('#search').submit();",
    ],
)
def test_a_handler_that_sets_a_field_and_submits_is_read(body):
    assert posted(scripted(body)) == {"no": "2"}
    assert script_control(page_of(scripted(body))) is None


@pytest.mark.parametrize(
    "body",
    [
        "document.f.no.value = n + 1; document.f.submit();",
        "sign(); document.f.no.value = n; document.f.submit();",
        "if (ready) document.f.no.value = n; document.f.submit();",
        "document.f.other.value = n; document.f.submit();",
        "goPage(n)",
    ],
)
def test_any_other_handler_is_left_to_the_browser(body):
    assert next_steps(page_of(scripted(body))) == []
    assert script_control(page_of(scripted(body))).kind == "next"


SEARCH = page_of("""<form action="/site"><input name="q"></form>
<form action="/find"><input type="hidden" name="token" value="t"><label for="k">Keyword:</label>
<input id="k" name="word"><table><tr><th>都道府県</th><td><select name="pref"><option value="">すべて
<option value="13">東京都</select></td></tr></table>
<label><input type="checkbox" name="kind" value="g" checked>Grant</label>
<label><input type="checkbox" name="kind" value="p">Prize</label>
<label><input type="checkbox" name="open" value="y"> Open only</label>
<input type="submit" name="do" value="Clear"><input type="submit" name="do" value="Search"></form>""")


@pytest.mark.parametrize(
    ("values", "query"),
    [
        ({"word": "sea"}, "word=sea&pref=&kind=g"),
        ({"k": "sea"}, "word=sea&pref=&kind=g"),
        ({"Keyword": "sea", "都道府県": "東京都"}, "word=sea&pref=13&kind=g"),
        ({"kind": ("Grant", "p")}, "word=&pref=&kind=g&kind=p"),
        ({"Open only": "true", "kind": ()}, "word=&pref=&open=y"),
    ],
)
def test_a_search_is_filled_in_by_name_id_or_label(values, query):
    assert submit_form(SEARCH, values).url == f"https://example.org/find?token=t&{query}&do=Search"


@pytest.mark.parametrize(
    ("page", "values", "message"),
    [
        (SEARCH, {"keywords": "sea", "pref": "13"}, 'no control "keywords". The nearest is "keyword"'),
        (SEARCH, {"pref": "東京"}, 'no option "東京". The nearest is "東京都"'),
        (page_of("<p>Hello</p>"), {"q": "a"}, "has no form"),
    ],
)
def test_a_mismatch_names_what_is_nearest(page, values, message):
    with pytest.raises(FormMismatch, match=message):
        submit_form(page, values)


def test_a_multipart_form_is_sent_as_one():
    step = submit_form(
        page_of('<form method="post" enctype="multipart/form-data"><input name="q">'), {"q": "海"}
    )
    assert step.content_type.startswith("multipart/form-data; boundary=")
    assert 'name="q"\r\n\r\n海\r\n'.encode() in step.body
