"""Every gap says truly why it is one."""

import io

import pytest
from pypdf import PdfWriter

from extraction.model.protocol import ReadingFailed
from harvest.halting import Halted
from tests.gaps.searching import SITE, Redirect, may, own_pages, page, search
from tests.support.files import archive, pdf

NAMES = ["Otter Fellowship"]


def locked_pdf():
    writer, file = PdfWriter(clone_from=io.BytesIO(pdf(["1 May 2027"]))), io.BytesIO()
    writer.encrypt("secret")
    writer.write(file)
    return file.getvalue()


def test_not_stated_lists_what_was_read(say):
    gap = search(own_pages(NAMES, ("/a", say.apply)) | {"/a": page(say.apply)}, NAMES).gap()
    assert (gap.reason, gap.tried) == ("not_stated", (f"{SITE}/g/0", f"{SITE}/a"))


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (None, "HTTP 404"),
        (locked_pdf(), "locked with a password"),
        (pdf(["x"])[:200], "damaged"),
        (b"{\\rtf1 x}", "not supported"),
        (archive({"a.txt": "Soon", "b.pdf": locked_pdf()}), "b.pdf: it is locked"),
        (page("Welcome", "<p>News of 9 May 2027</p>"), "a web page came in place of the file"),
        (Redirect("/list"), "leads back to the list"),
    ],
    ids=["dead", "locked", "damaged", "unsupported", "member", "web page", "redirected"],
)
def test_a_file_that_cannot_be_read_is_named_and_fails_nothing(body, said):
    run = search(own_pages(NAMES, ("/a.pdf", "Guidelines")) | {"/a.pdf": body, "/list": page("All")}, NAMES)
    assert (run.gap().reason, run.failures) == ("unreadable", {})
    assert run.gap().detail.startswith(f"{SITE}/a.pdf: ") and said in run.gap().detail


@pytest.mark.parametrize("path", ["/a.pdf", "/download?id=1", "/apply"])
def test_an_error_page_is_not_read_as_the_document(say, path):
    run = search(own_pages(NAMES, (path, say.guidelines)) | {path: page(say.not_found, say.day(9))}, NAMES)
    assert run.gap().reason == "unreadable" and say.not_found in run.gap().detail


def test_an_error_page_in_place_of_a_records_own_pdf_is_a_failure(say):
    run = search({"/0.pdf": page(say.not_found)}, NAMES, ["/0.pdf"])
    assert run.gap().reason == "unreadable" and list(run.failures) == [f"{SITE}/0.pdf"]


def test_a_link_that_ends_at_the_home_page_is_dead():
    site = own_pages(NAMES, ("/a", "How to apply")) | {"/a": Redirect("/"), "/": page("Hi", "9 May 2027")}
    assert "home page" in search(site, NAMES).gap().detail


def test_the_search_goes_on_past_a_dead_link():
    site = own_pages(NAMES, ("/a.pdf", "Guidelines"), ("/b.pdf", "Annex")) | {"/b.pdf": pdf(["1 May 2027"])}
    run = search(site, NAMES)
    assert run.values() == may(1) and "deadline" not in run.records[0].gaps


def test_a_rejected_value_names_its_source_and_hides_no_dead_link():
    site = own_pages(NAMES, ("/a.pdf", "Guidelines"), ("/b.pdf", "Annex")) | {"/a.pdf": pdf(["31 June 2027"])}
    gap = search(site, NAMES).gap()
    assert gap.reason == "rejected" and gap.detail.startswith(f"{SITE}/a.pdf") and "b.pdf: HTTP" in gap.detail


@pytest.mark.parametrize(
    ("bounds", "said"),
    [({"steps": 0}, "steps (0)"), ({"steps": 1}, "steps (1)"), ({"depth": 1}, "depth (1)")],
)
def test_a_bound_is_named(bounds, said):
    site = own_pages(NAMES, ("/a", "How to apply")) | {"/a": page("Apply", ("/b.pdf", "Guidelines"))}
    gap = search(site, NAMES, gaps=bounds).gap()
    assert gap.reason == "bound_reached" and said in gap.detail


def test_a_bound_that_left_nothing_worth_opening_is_not_blamed():
    site = own_pages(NAMES, ("/a", "How to apply")) | {
        "/a": page("Apply", ("/f", "FAQ"), ("/g/0", "Details"))
    }
    assert search(site, NAMES, gaps={"depth": 1, "steps": 1}).gap().reason == "not_stated"


def test_a_promising_page_on_another_site_is_named_and_opened_only_when_allowed(say):
    url = "https://portal.example/otter"
    site = own_pages(NAMES, (url, say.apply)) | {url: page(say.apply, say.closes(1))}
    run = search(site, NAMES)
    assert (run.gap().reason, run.fetched) == ("bound_reached", ["/g/0"]) and url in run.gap().detail
    assert search(site, NAMES, allow=["portal.example"]).values() == may(1)


@pytest.mark.parametrize(
    ("trouble", "reason"), [(ReadingFailed("no answer"), "unreadable"), (Halted(), "bound_reached")]
)
def test_a_reading_that_was_not_made_is_never_called_not_stated(trouble, reason):
    site = own_pages(NAMES, ("/a.pdf", "Guidelines")) | {"/a.pdf": pdf(["x"]), ("reading", "/a.pdf"): trouble}
    run = search(site, NAMES)
    assert (run.gap().reason, run.gap().tried[-1]) == (reason, f"{SITE}/a.pdf")
    assert bool(run.failures) == (reason == "unreadable")


def test_a_dead_link_that_many_records_share_is_requested_once(say):
    run = search(own_pages(say.names, ("/all.pdf", say.schedule)), say.names)
    assert run.fetched.count("/all.pdf") == 1 and run.gap(2).reason == "unreadable"
