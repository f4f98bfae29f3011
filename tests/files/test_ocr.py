import subprocess
import zlib
from shutil import which

import pytest

from extraction.documents.files import read_file
from extraction.documents.page import Page
from tests.files.reading import URL, located, read, refusal
from tests.support.files import drawn_pdf, shown

needs_ocr = pytest.mark.skipif(
    not (which("tesseract") and which("pdftoppm")), reason="needs Tesseract and Poppler"
)
PICTURE = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q"
SIZE = (900, 120)


def rendered(text, *options):
    page = drawn_pdf(shown(text, 20, 55, 14), size=SIZE)
    return subprocess.run(["pdftoppm", "-r", "216", *options, "-"], input=page, capture_output=True).stdout


def scanned(text):
    width, height = (3 * side for side in SIZE)
    pixels = zlib.compress(rendered(text, "-gray")[-width * height :]).hex()
    return f"q 900 0 0 120 0 0 cm BI /W {width} /H {height} /CS /G /BPC 8 /F [/AHx /Fl] ID {pixels}> EI Q"


@needs_ocr
def test_only_the_scanned_page_is_marked_as_ocr():
    file = read(drawn_pdf(shown("Guide", 20, 50), scanned("The deadline is 31 March 2027"), size=SIZE))
    assert located(file) == [("page 1", "Guide"), ("page 2 (OCR)", "The deadline is 31 March 2027")]


@needs_ocr
def test_a_japanese_image_is_read_without_spaces():
    languages = subprocess.run(["tesseract", "--list-langs"], capture_output=True).stdout
    fonts = which("fc-list") and subprocess.run(["fc-list", ":lang=ja"], capture_output=True).stdout
    if b"jpn" not in languages or not fonts:
        pytest.skip("needs Tesseract's Japanese data and a Japanese font")
    file = read(rendered("申請の期限は3月31日です", "-png"))
    assert (file.kind, located(file)) == ("image", [("page 1 (OCR)", "申請の期限は3月31日です")])


def test_scans_are_named_when_tesseract_is_absent(monkeypatch):
    monkeypatch.setenv("PATH", "")
    (problem,) = read(drawn_pdf(shown("Guide", 50, 700), PICTURE, PICTURE)).problems
    assert problem.startswith("pages 2-3: it is a picture of text")
    assert "install Tesseract" in problem
    assert "install Tesseract" in refusal(drawn_pdf(PICTURE)).remedy
    assert "install Tesseract" in refusal(b"\x89PNG\r\n\x1a\n").remedy


def test_a_slow_scan_gives_way_to_the_pages_after_it(tmp_path, monkeypatch):
    for name, script in {"tesseract": "echo eng", "pdftoppm": f"exec {which('sleep')} 60"}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("extraction.documents.files.pdf.pages._SHARE_KEPT_FROM_OCR", 0.99)
    file = read_file(Page(URL, drawn_pdf(PICTURE, shown("Guide", 50, 700))), seconds=30)
    assert located(file) == [("page 2", "Guide")]
    assert "time ran out" in file.problems[0]
