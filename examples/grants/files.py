"""Builders of small PDF, Word, Excel and ZIP files."""

import io
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from html import escape

import xlsxwriter

OFFICE = "http://schemas.openxmlformats.org"
_RELATION = f"{OFFICE}/officeDocument/2006/relationships"
_CODECS = {"UniJIS-UCS2": "utf-16-be", "90ms-RKSJ": "cp932", "EUC": "euc_jp", "Identity": "utf-16-be"}


def pdf(*pages_of_lines: Sequence[str]) -> bytes:
    """A page for each list of lines, Japanese or English."""
    return drawn_pdf(
        *("".join(shown(line, 50, 800 - 14 * n) for n, line in enumerate(lines)) for lines in pages_of_lines)
    )


def shown(text: str, x: float, y: float, size: float = 10, cmap: str = "UniJIS-UCS2") -> str:
    """The instructions that draw some text."""
    return f"BT /F {size} Tf {x} {y} Td <{text.encode(_CODECS[cmap], 'surrogatepass').hex()}> Tj ET\n"


def drawn_pdf(
    *pages: str,
    cmap: str = "UniJIS-UCS2-H",
    collection: str = "Japan1",
    page_entries: str = "",
    size: tuple[int, int] = (595, 842),
) -> bytes:
    """A page for each run of instructions. The font, /F, is a standard Japanese one."""
    name = "/HeiseiKakuGo-W5"
    descriptor = f"<</Type/FontDescriptor/FontName{name}/Flags 4/FontBBox[0 -120 1000 880]/ItalicAngle 0>>"
    glyphs = (
        f"<</Type/Font/Subtype/CIDFontType0/BaseFont{name}/W[1 100 500 231 389 500]"
        f"/FontDescriptor{descriptor}/CIDSystemInfo<</Registry(Adobe)/Ordering({collection})/Supplement 2>>>>"
    )
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 {size[0]} {size[1]}]>>",
        f"<</Type/Font/Subtype/Type0/BaseFont{name}/Encoding/{cmap}/DescendantFonts[{glyphs}]>>",
    ]
    for drawing in pages:
        contents = f"/Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>{contents}{page_entries}>>")
        objects.append(f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream")
    file, offsets = io.StringIO(), []
    file.write("%PDF-1.5\n")
    for number, source in enumerate(objects, 1):
        offsets.append(f"{file.tell():010} 00000 n \n")
        file.write(f"{number} 0 obj\n{source}\nendobj\n")
    start, count = file.tell(), len(objects) + 1
    file.write(f"xref\n0 {count}\n0000000000 65535 f \n{''.join(offsets)}")
    file.write(f"trailer\n<</Root 1 0 R/Size {count}>>\nstartxref\n{start}\n%%EOF\n")
    return file.getvalue().encode("ascii")


def docx(paragraphs: Iterable[str] = (), table_rows: Sequence[Sequence[str]] = ()) -> bytes:
    rows = "".join(f"<w:tr>{''.join(map(word_cell, row))}</w:tr>" for row in table_rows)
    return marked_up_docx(
        "".join(map(word_paragraph, paragraphs)) + (f"<w:tbl>{rows}</w:tbl>" if rows else "")
    )


def word_paragraph(text: str) -> str:
    return f'<w:p><w:r><w:t xml:space="preserve">{escape(text)}</w:t></w:r></w:p>'


def word_cell(text: str, properties: str = "") -> str:
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{word_paragraph(text)}</w:tc>"


def marked_up_docx(body: str, styles: str = "", link: str = "https://example.org/") -> bytes:
    """`link` is the target of the hyperlink whose id is `link`."""
    spaces = (
        f'xmlns:w="{OFFICE}/wordprocessingml/2006/main" xmlns:r="{_RELATION}" '
        f'xmlns:mc="{OFFICE}/markup-compatibility/2006"'
    )
    relations = (
        f'<Relationships xmlns="{OFFICE}/package/2006/relationships"><Relationship {{}}/></Relationships>'
    )
    main = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    return archive(
        {
            "[Content_Types].xml": f'<Types xmlns="{OFFICE}/package/2006/content-types">'
            f'<Override PartName="/word/document.xml" ContentType="{main}"/></Types>',
            "_rels/.rels": relations.format(
                f'Id="a" Type="{_RELATION}/officeDocument" Target="word/document.xml"'
            ),
            "word/_rels/document.xml.rels": relations.format(
                f'Id="link" Type="{_RELATION}/hyperlink" Target="{link}" TargetMode="External"'
            ),
            "word/document.xml": f"<w:document {spaces}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {spaces}>{styles}</w:styles>",
        }
    )


def xlsx(rows: Iterable[Sequence[object]], **more_sheets: Iterable[Sequence[object]]) -> bytes:
    """The first sheet is Sheet1. Dates become real dates, and web addresses become links."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as workbook:
        workbook.set_properties({"created": date(2025, 1, 1)})  # so that the same rows give the same bytes
        for name, sheet_rows in {"Sheet1": rows, **more_sheets}.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(sheet_rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def archive(members: Mapping[str, bytes | str], encoding: str = "utf-8") -> bytes:
    """A ZIP. With `cp932`, its names are stored as Japanese Windows stores them."""

    class Member(zipfile.ZipInfo):
        def _encodeFilenameFlags(self) -> tuple[bytes, int]:
            return self.filename.encode(encoding), self.flag_bits | (0x800 if encoding == "utf-8" else 0)

    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as zipped:
        for name, content in members.items():
            zipped.writestr(Member(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()
