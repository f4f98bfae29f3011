"""Which links are opened, and in what order."""

import pytest

from tests.gaps.searching import SITE, may, own_pages, page, search
from tests.support.files import docx, pdf, xlsx


def test_a_deadline_two_links_away_is_found_with_its_source(say):
    site = own_pages(say.names, ("/news/{}", "2026"), ("/a/{}", say.apply))
    for n in range(3):
        site[f"/a/{n}"] = page(say.apply, (f"/files/{n}.pdf", say.guidelines))
        site[f"/files/{n}.pdf"] = pdf([say.guidelines], [say.closes(n + 1)])
    run = search(site, say.names)
    assert (run.values(), run.reviews) == (may(1, 2, 3), [])
    evidence = run.cell().evidence[0]
    assert evidence.url == f"{SITE}/files/0.pdf" and "page 2" in evidence.where
    assert not any(path.startswith("/news") for path in run.fetched)
    assert [step[1:] for step in run.steps if step[0].row == 0][-1] == (
        "open",
        evidence.url,
        "found deadline",
    )


def test_only_missing_fields_are_asked_for(say):
    site = own_pages(say.names[:1], "<p>£500</p>", ("/a.docx", say.guidelines))
    run = search(site | {"/a.docx": docx([say.closes(1)])}, say.names[:1], required=["deadline", "amount"])
    assert [list(q.schema["properties"]) for q in run.questions if q.purpose == "gap"] == [["deadline"]]
    assert run.values() == may(1)


def test_opaque_links_to_extensionless_downloads_are_read(say):
    site = own_pages(say.names, ("/get?id={}", say.here))
    site |= {"/get?id=0": pdf([say.closes(1)]), "/get?id=1": docx([say.closes(2)])}
    run = search(site | {"/get?id=2": xlsx([[say.deadline, say.day(3)]])}, say.names)
    assert (run.values(), run.reviews) == (may(1, 2, 3), [])


@pytest.mark.parametrize(("path", "text"), [("a.pdf", "here"), ("f/81", "download"), ("f/82", "guidelines")])
def test_an_attachment_on_another_host_is_read_and_not_crawled_from(say, path, text):
    url = f"https://cdn.example/{path}"
    site = own_pages(say.names[:1], (url, getattr(say, text)))
    site[url] = pdf([say.closes(1), "https://cdn.example/more.pdf"])
    run = search(site, say.names[:1], required=["deadline", "amount"])
    assert (run.values(), run.fetched) == (may(1), ["/g/0", url])


@pytest.mark.parametrize(
    "text", ["Next steps", "Print version (PDF)", "Design in brief", "トップランナー枠の詳細"]
)
def test_words_that_only_resemble_actions_do_not_bar_a_link(text):
    site = own_pages(["Otter Fellowship"], ("/g/0/x", text)) | {"/g/0/x": page("x", "<p>1 May 2027</p>")}
    assert search(site, ["Otter Fellowship"]).values() == may(1)


def test_actions_and_pictures_are_never_opened():
    links = [("/out", "Log out"), ("/c", "Add to cart"), ("/p.jpg", "Deadline poster"), ("/l", "ログイン")]
    assert search(own_pages(["Otter Fund"], *links), ["Otter Fund"]).fetched == ["/g/0"]


def test_a_records_name_may_hold_any_word():
    name = "Past & Present Fund"
    site = own_pages([name], ("/past-present-fund.pdf", f"{name} guidelines"))
    assert search(site | {"/past-present-fund.pdf": pdf(["1 May 2027"])}, [name]).values() == may(1)


def test_an_extension_wins_and_the_earlier_date_is_kept_for_review(say):
    site = own_pages(say.names[:1], ("/g.pdf", say.guidelines), ("/n", say.extended))
    site |= {"/g.pdf": pdf([say.closes(1), "£500"]), "/n": page(say.extended, f"<p>{say.closes(20)}</p>")}
    cell = search(site, say.names[:1], required=["deadline", "amount"]).cell()
    assert [cell.value, cell.rivals[0].value] == may(20, 1)
    assert f"Sources disagree: {SITE}/g.pdf" in cell.review


def test_a_file_that_contradicts_the_own_page_marks_the_cell(say):
    site = own_pages(say.names[:1], f"<p>{say.closes(1)}</p>", ("/g.pdf", say.guidelines))
    run = search(
        site | {"/g.pdf": pdf([say.closes(9), "£500"])}, say.names[:1], required=["deadline", "amount"]
    )
    assert [run.cell().value, run.cell().rivals[0].value] == may(1, 9) and run.cell().review


def test_an_own_page_may_be_a_pdf(say):
    site = {"/0.pdf": pdf([say.names[0], say.closes(1)]), "/1.pdf": pdf([say.names[1], "-"])}
    run = search(site, say.names[:2], ["/0.pdf", "/1.pdf"])
    assert run.values() == may(1, None)
    assert (run.gap(1).reason, run.gap(1).tried) == ("not_stated", (f"{SITE}/1.pdf",))


def many(count, stated_from):
    names = [f"Fund {n}" for n in range(count)]
    site = own_pages(names, ("/d/{}.pdf", "Leaflet"))
    site |= {f"/d/{n}.pdf": pdf(["1 May 2027" if n >= stated_from else "Soon"]) for n in range(count)}
    return search(site, names)


def test_a_field_that_is_never_stated_stops_costing_requests_and_says_so():
    run = many(48, stated_from=48)
    assert sum(path.endswith(".pdf") for path in run.fetched) == 8 + 3
    assert [run.gap(n).reason for n in (0, 40)] == ["not_stated", "bound_reached"]
    assert "never gave it" in run.gap(40).detail and "`deadline`" in run.warnings.pop()


def test_links_that_begin_to_pay_further_down_are_taken_up_again():
    assert many(40, stated_from=10).values()[15:] == may(1) * 25


def test_a_kind_of_link_that_pays_is_opened_first():
    names = [f"Fund {n}" for n in range(16)]
    site = own_pages(names, ("/a/{}", "Overview"), ("/b/{}.pdf", "Annex"))
    for n in range(16):
        site |= {f"/a/{n}": page("Overview"), f"/b/{n}.pdf": pdf(["1 May 2027"])}
    run = search(site, names)
    assert run.values() == may(1) * 16 and sum(path.startswith("/a/") for path in run.fetched) == 8


def test_of_a_long_document_the_likely_passage_is_sent_first(say):
    filler = ["The trustees met in the old hall." if say.code == "en" else "理事会は旧講堂で開かれた。"] * 40
    site = own_pages(say.names[:1], ("/g.pdf", say.guidelines))
    site["/g.pdf"] = pdf(*[filler] * 50, [say.closes(1)], *[filler] * 9)
    run = search(site, say.names[:1])
    [sent] = [question.messages[1]["content"] for question in run.questions if question.purpose == "gap"]
    assert run.values() == may(1) and sent.count(filler[0]) < 60 * 40 / 10


def test_a_deadline_in_prose_outranks_other_dates():
    others = [
        [f"2026年{month}月1日に理事会が開かれ、前期の報告が承認された。"] * 40 for month in range(1, 13)
    ]
    site = own_pages(["海洋研究助成"], ("/g.pdf", "募集要項"))
    site["/g.pdf"] = pdf(["海洋研究助成"], *others, ["申請書は2027年5月1日までに事務局へ提出してください。"])
    first = next(q for q in search(site, ["海洋研究助成"]).questions if q.purpose == "gap")
    assert "2027年5月1日" in first.messages[1]["content"]


@pytest.mark.parametrize(
    ("label", "disagrees"),
    [("Closing date", True), ("応募締切", True), ("Deadline for questions", False), ("質問締切", False)],
)
def test_a_usual_label_for_the_field_can_contradict_it_and_another_cannot(label, disagrees):
    site = own_pages(["Otter Fund"], "<p>1 May 2027</p>", ("/g.pdf", "Guidelines"))
    site["/g.pdf"] = pdf([f"{label}: 9 May 2027", "£500"])
    assert bool(search(site, ["Otter Fund"], required=["deadline", "amount"]).cell().rivals) == disagrees
