import pytest

from tests.support.server import redirect
from tests.support.sites import birds, page, table
from tests.walking.pagers import index, number_of, window
from tests.walking.walking import walk

BIRDS = birds(45)
SECRET = "s3cret & <long>"
PLACES = "<select name='place'><option>Heath</option><option>Marsh</option></select>"
LOGIN = '<h1>Sign in</h1><form method="post" action="{}"><input type="password" name="password"></form>'


@pytest.fixture(autouse=True)
def secret(monkeypatch):
    monkeypatch.setenv("BIRD_SECRET", SECRET)


def search(method):
    def site(asked):
        form = f'<form method="{method}">{PLACES}<button>Search</button></form>{index("ABCD")}'
        if "place" not in asked.args:
            return page(form if asked.path == "/birds" else table(BIRDS))
        found, number = [bird for bird in BIRDS if bird["place"] == asked.args["place"]], number_of(asked)
        more = f'<a href="?place=Marsh&page={number + 1}">Next</a>' * (10 * number < len(found))
        return page(form + table(window(found, number)) + more)

    return site


@pytest.mark.parametrize("method", ["get", "post"])
def test_a_search_form_is_sent_first_and_its_results_are_paged(method):
    walked = walk(search(method), BIRDS, form={"place": "Marsh"})
    assert walked.holds(BIRDS[::3]) and walked.is_clean


def test_an_empty_form_is_sent_with_its_defaults():
    assert walk(search("get"), BIRDS, form={}).targets[1] == "/birds?place=Heath"


def test_a_value_that_fits_no_option_is_explained_without_its_secret():
    reason = walk(search("post"), BIRDS, form={"place": "${BIRD_SECRET}"}).failures["/birds"]
    assert 'no option "${BIRD_SECRET}"' in reason and SECRET not in reason


@pytest.mark.parametrize(
    "form",
    [
        LOGIN.format("/in").replace("post", "get"),
        LOGIN.format("http://birds.example/in"),
        LOGIN.format("//x.example"),
    ],
)
def test_a_secret_goes_neither_into_a_url_nor_over_plain_http_nor_to_another_site(form):
    walked = walk({"/birds": page(form)}, BIRDS, form={"password": "${BIRD_SECRET}"})
    assert walked.targets == ["/birds"] and "${BIRD_SECRET}" in walked.failures["/birds"]


@pytest.mark.parametrize(("password", "stop"), [("${BIRD_SECRET}", "last_page"), ("wrong", "login_required")])
def test_a_login_that_ends_on_a_welcome_page_goes_back_to_the_list(password, stop):
    session = []

    def site(asked):
        if asked.args.get("password") == SECRET:
            session.append(True)
            return redirect("/welcome")
        if asked.path == "/birds":
            return page(table(BIRDS)) if session else redirect("/in")
        return page(LOGIN.format("/in") if asked.path == "/in" else "<h1>Welcome</h1>")

    assert walk(site, BIRDS, form={"password": password}).stop == stop


def test_a_form_that_a_script_draws_calls_for_the_browser():
    site = {"/birds": page('<div id="app"></div><script src="/app.js"></script>')}
    assert walk(site, BIRDS, form={"place": "Marsh"}).stop == "browser_needed"
