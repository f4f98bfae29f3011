import pytest

from extraction.documents.files.symbols import symbol


@pytest.mark.parametrize(
    ("font", "character", "shown"),
    [("ABCDEF+Wingdings 2", "\uf052", "☑"), ("Wingdings-Regular", "\xa8", "☐"), ("MS-Mincho", "R", "R")],
)
def test_a_ticked_box_is_told_from_an_empty_one(font, character, shown):
    assert symbol(font, character) == shown
