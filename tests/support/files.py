"""Builders of small files: those of the grants example, and one that only tests need."""

from collections.abc import Sequence

from examples.grants.files import (
    OFFICE,
    archive,
    docx,
    drawn_pdf,
    marked_up_docx,
    pdf,
    shown,
    word_cell,
    word_paragraph,
    xlsx,
)

__all__ = [
    "OFFICE",
    "archive",
    "docx",
    "drawn_pdf",
    "drawn_table",
    "marked_up_docx",
    "pdf",
    "shown",
    "word_cell",
    "word_paragraph",
    "xlsx",
]


def drawn_table(
    rows: Sequence[Sequence[str]], ruled: bool = True, top: float = 780, width: float = 130
) -> str:
    """The instructions that draw a table, a column at a time. A cell may hold two lines."""
    drawing = ""
    for column in range(len(rows[0])):
        for number, row in enumerate(rows):
            x, y = 40 + width * column, top - 30 * number
            drawing += f"{x} {y} {width} -30 re S\n" * ruled
            lines = enumerate(row[column].splitlines(), 1)
            drawing += "".join(shown(line, x + 4, y - 12 * n) for n, line in lines)
    return drawing
