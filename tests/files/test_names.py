from urllib.parse import quote

import pytest

from extraction.documents.files import read_file
from extraction.documents.page import Page


def name(address, disposition=""):
    return read_file(
        Page(f"https://example.org/{address}", b"text", {"content-disposition": disposition})
    ).name


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "euc_jp"])
@pytest.mark.parametrize("expected", ["募集要項.pdf", "予定表.xlsx", "様式1 申請書.doc", "お知らせ.pdf"])
def test_japanese_names_are_readable(encoding, expected):
    escaped, raw = quote(expected, encoding=encoding), expected.encode(encoding).decode("latin-1")
    assert name(f"files/{escaped}?v=2") == expected
    assert name(f"get.php?file={escaped}&v=2") == expected
    assert name("get", f'attachment; filename="{raw}"') == expected
    assert name("get", f"attachment; filename=x.pdf; filename*={encoding}''{escaped}") == expected


def test_other_spellings_and_fallbacks():
    assert name("get", 'inline; filename="=?UTF-8?B?6KaB6aCF?=.pdf"') == "要項.pdf"
    assert name("get", "attachment; filename=../../a.pdf") == "a.pdf"
    assert name("r%E9sum%E9.pdf") == "résumé.pdf"
    assert name("") == "example.org"
