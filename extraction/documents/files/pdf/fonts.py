"""The characters and widths that a font gives to the bytes of a string."""

import re
from typing import Any
from unicodedata import normalize

from pypdf.generic._font import Font

from extraction.documents.files.symbols import symbol

UNKNOWN = "\ufffd"
Glyph = tuple[str, float, bool]  # its text, its width in ems, and whether word spacing follows it

# Printing from a browser or a Mac turns ligatures and kanji into look-alikes that no search would find.
_LOOK_ALIKES = {
    code: normalize("NFKC", chr(code)) for code in (*range(0x2F00, 0x2FD6), *range(0xFB00, 0xFB07))
}
_LOOK_ALIKES |= dict(
    zip(map(ord, "⺟⺠⻁⻄⻑⻘⻝⻣⻤⻨⻩⻫⻭⻯⻲"), "母民虎西長青食骨鬼麦黄斉歯竜亀", strict=True)
)
_NO_CHARACTER = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_COLLECTIONS = ("Japan1", "GB1", "CNS1", "Korea1")


class Typeface:
    def __init__(self, resource: Any) -> None:
        self._font = Font.from_font_resource(resource)
        self._glyphs: dict[tuple[str, int], Glyph] = {}
        self._is_composite = resource.get("/Subtype") == "/Type0"
        encoding = resource["/Encoding"] if self._is_composite else ""
        self._cmap = str(encoding if isinstance(encoding, str) else encoding.get("/CMapName", "")).lstrip("/")
        self.is_vertical = self._cmap == "V" or self._cmap.endswith("-V")
        self._collection = ""
        if self._is_composite:
            descendant = resource["/DescendantFonts"][0].get_object()
            self._font.character_widths["default"] = float(entry(descendant, "/DW", 1000))
            self._collection = str(entry(entry(descendant, "/CIDSystemInfo", {}), "/Ordering", ""))

    def glyphs(self, shown: bytes) -> list[Glyph]:
        return [self._glyphs.get(key) or self._learn(*key) for key in self._codes(shown)]

    def _codes(self, shown: bytes) -> list[tuple[str, int]]:
        """Each glyph's code for pypdf (empty if pypdf cannot decode it), and its number in the font."""
        if not self._is_composite:
            return [(chr(byte), byte) for byte in shown]
        numbers = self._numbers_by_cmap(shown)
        if numbers is None:
            pairs = (int.from_bytes(shown[at : at + 2]) for at in range(0, len(shown), 2))
            return [(chr(number), number) for number in pairs]
        if not self._is_unicode:
            return [("", number) for number in numbers]
        codes = self._font.decode(shown)
        return list(zip(codes, numbers if len(numbers) == len(codes) else [0] * len(codes), strict=True))

    @property
    def _is_unicode(self) -> bool:
        return "-UCS2" in self._cmap or "-UTF16" in self._cmap

    def _numbers_by_cmap(self, shown: bytes) -> list[int] | None:
        """pypdf knows few of Adobe's CMaps, and none of their glyph numbers; pdfminer ships them all."""
        if not self._cmap or self._cmap.startswith("Identity"):
            return None
        from pdfminer.cmapdb import CMapDB

        try:
            return list(CMapDB.get_cmap(self._cmap).decode(shown))
        except CMapDB.CMapNotFound:
            self._cmap = ""
            return None

    def _learn(self, code: str, number: int) -> Glyph:
        font = self._font
        if not self._is_composite or self._is_unicode or code in font.character_map:
            text = "".join(font.get_unicode_characters(code)) if font.interpretable else UNKNOWN
        else:
            text = self._from_collection(number)
        text = _NO_CHARACTER.sub(UNKNOWN, symbol(font.name, text)).translate(_LOOK_ALIKES)
        width = 1.0 if self.is_vertical else float(font.get_text_width(chr(number))) / 1000
        glyph = self._glyphs[code, number] = (text, width, number == 32 and not self._is_composite)
        return glyph

    def _from_collection(self, number: int) -> str:
        if self._collection not in _COLLECTIONS:
            return UNKNOWN
        from pdfminer.cmapdb import CMapDB

        try:
            return CMapDB.get_unicode_map(f"Adobe-{self._collection}", self.is_vertical).get_unichr(number)
        except KeyError:
            return UNKNOWN


def entry(dictionary: Any, key: str, default: Any) -> Any:
    """Unlike `get`, indexing follows an indirect reference."""
    return dictionary[key] if key in dictionary else default  # noqa: SIM401
