import struct
from shutil import which

import pytest

from extraction.documents.document import Link
from tests.files.reading import GRANTS, RECORDS, located, read, records, refusal, texts
from tests.support.files import docx, marked_up_docx, word_cell, word_paragraph


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def compound_file(stream_name, start=b""):
    """The container of the old Office formats, with one stream of eight sectors."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF

    def entry(name, kind, child, first, size):
        fields = (name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, free, free, child, first, size)
        return struct.pack("<64sHBB3I36xIQ", *fields)

    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H6x", 62, 3, 0xFFFE, 9, 6)
    header += struct.pack("<10I", 0, 1, 1, 0, 4096, end, 0, end, 0, 0)
    chains = struct.pack("<10I", 0xFFFFFFFD, end, *range(3, 10), end)
    directory = entry("Root Entry", 5, 1, end, 0) + entry(stream_name, 2, free, 2, 4096)
    return (
        header.ljust(512, b"\xff")
        + chains.ljust(512, b"\xff")
        + directory.ljust(512, b"\0")
        + start.ljust(4096)
    )


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Stands in for the converters, with no real one on the path."""
    cat = which("cat")
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(name, output, destination=""):
        (tmp_path / "output").write_bytes(output)
        (tmp_path / name).write_text(f"#!/bin/sh\n{cat} '{tmp_path}/output' {destination}\n")
        (tmp_path / name).chmod(0o755)

    return install


def test_paragraphs_and_cells_keep_their_place():
    file = read(docx(["募集要項", "", "概要"], [["実施団体", "北辰財団"], ["応募締切", "令和9年1月10日"]]))
    assert located(file)[:2] == [("paragraph 1", "募集要項"), ("paragraph 3", "概要")]
    last = file.document.passages[-1]
    assert (last.where, last.same_line) == ("table 1, row 2, column 2", True)
    assert (file.kind, file.rows, last.label) == ("docx", (), "")


def test_a_table_under_a_header_is_a_list():
    assert records(read(docx(["助成一覧"], GRANTS))) == RECORDS


def test_merged_cells_do_not_shift_columns():
    begins, continues = '<w:vMerge w:val="restart"/>', word_cell("", "<w:vMerge/>")
    rows = [
        word_cell("区分", begins) + word_cell("期間", '<w:gridSpan w:val="2"/>'),
        continues + word_cell("開始") + word_cell("終了"),
        word_cell("一般", begins) + word_cell("4月1日") + word_cell("5月1日"),
        continues + word_cell("6月1日") + word_cell("7月1日"),
    ]
    file = read(marked_up_docx("<w:tbl><w:tr>" + "</w:tr><w:tr>".join(rows) + "</w:tr></w:tbl>"))
    assert records(file)[1] == {"区分": "一般", "期間 / 開始": "6月1日", "期間 / 終了": "7月1日"}


def test_what_a_reader_sees_is_read_once():
    box = f"<w:txbxContent>{word_paragraph('必着')}</w:txbxContent>"
    body = (
        f"<w:sdt><w:sdtContent><w:p><w:r><w:ruby><w:rt>{run('しめきり')}</w:rt><w:rubyBase>{run('締切')}"
        f"</w:rubyBase></w:ruby></w:r><w:del>{run('4月')}</w:del><w:ins>{run('5月')}</w:ins>"
        '<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>'
        f"<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
        "</mc:AlternateContent></w:r></w:p></w:sdtContent></w:sdt>"
        f"<w:tbl><w:tr><w:tc><w:tbl><w:tr>{word_cell('inner')}</w:tr></w:tbl></w:tc></w:tr></w:tbl>"
    )
    assert texts(read(marked_up_docx(body))) == ["締切5月☑", "必着", "inner"]


def test_headings_and_links_are_marked():
    body = (
        f'<w:p><w:pPr><w:pStyle w:val="1"/></w:pPr>{run("応募方法")}</w:p>'
        f'<w:p><w:hyperlink r:id="link">{run("様式")}</w:hyperlink></w:p>'
    )
    style = '<w:style w:styleId="1"><w:name w:val="heading 1"/></w:style>'
    heading, line = read(marked_up_docx(body, style)).document.passages
    assert (heading.role, line.links) == ("heading", (Link("https://example.org/", "様式"),))


def test_locked_empty_and_broken_files_are_reported():
    assert "password" in refusal(compound_file("EncryptedPackage")).reason
    assert "password" in refusal(compound_file("WordDocument", bytes(11) + b"\1")).reason
    assert "not supported" in refusal(compound_file("PowerPoint Document")).reason
    assert "no text" in refusal(docx()).reason
    assert "damaged" in refusal(marked_up_docx("<w:p>")).reason


def test_an_old_word_file_asks_for_a_converter(install):
    assert "install antiword" in refusal(compound_file("WordDocument")).remedy


def test_an_old_word_file_is_read_through_antiword(install):
    book = (
        "<book><bookinfo><title>Untitled</title></bookinfo><chapter><para><emphasis>申請</emphasis>書</para>"
        "<para><informaltable><row><entry>\n締切\n</entry><entry>5月1日</entry></row></informaltable></para>"
        "</chapter></book>"
    )
    install("antiword", book.encode())
    file = read(compound_file("WordDocument"))
    assert (file.kind, texts(file)) == ("doc", ["申請書", "締切", "5月1日"])


def test_an_old_word_file_is_read_through_libreoffice(install):
    install("soffice", docx(["申請書"]), '> "$6/file.docx"')
    assert texts(read(compound_file("WordDocument"))) == ["申請書"]


@pytest.mark.skipif(not which("antiword") or bool(which("soffice")), reason="needs antiword alone")
def test_a_converters_refusal_is_passed_on():
    assert "antiword failed" in refusal(compound_file("WordDocument")).reason
