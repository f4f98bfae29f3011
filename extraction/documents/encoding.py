"""Bytes to text, for pages that declare their encoding rightly, wrongly or not at all."""

import re

from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding, read_bom

# Sites that declare the plain encoding use its vendor extensions (①, ㈱) all the same.
_WIDER = {"euc_jp": "euc_jis_2004", "iso2022_jp": "iso2022_jp_ext"}
_ISO_2022_ESCAPE = re.compile(rb"\x1b\$[@B]")
_JAPANESE = re.compile(r"[ぁ-ヿ一-鿿、-〕！-～]")
_KANA_OR_RUN = re.compile(r"[ぁ-ヿ]{2}|[一-鿿]{3}")
_SERVER_DEFAULT = "cp1252"


def decode(body: bytes, content_type: str = "") -> tuple[str, str]:
    """The text and its encoding, by byte-order mark, header, `<meta>` and last by sniffing."""
    marked, mark = read_bom(body)
    if marked and mark:
        return body[len(mark) :].decode(marked, "replace"), marked
    if body.isascii() and _ISO_2022_ESCAPE.search(body):
        return body.decode("iso2022_jp_ext", "replace"), "iso2022_jp"
    declared = [http_content_type_encoding(content_type), html_body_declared_encoding(body)]
    # Any bytes pass for Latin-1, and servers claim it by default, so it is believed last.
    specific = [name for name in declared if name and name != _SERVER_DEFAULT and "utf-16" not in name]
    order = [*specific, "utf-8"] if body.isascii() else ["utf-8", *specific]
    for name in order:
        if (text := _cleanly(body, name)) is not None:
            return text, name
    if japanese := _as_japanese(body):
        return japanese
    name = _SERVER_DEFAULT if _SERVER_DEFAULT in declared else _sniff(body)
    return body.decode(name, "replace"), name


def _cleanly(body: bytes, encoding: str) -> str | None:
    """The text, if at most a stray character is broken, as when a teaser is cut in mid-character."""
    for name in filter(None, (encoding, _WIDER.get(encoding))):
        try:
            return body.decode(name)
        except UnicodeDecodeError:
            continue
    text = body.decode(_WIDER.get(encoding, encoding), "replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return text if text.count("\ufffd") * 25 <= beyond_ascii else None


def _as_japanese(body: bytes) -> tuple[str, str] | None:
    """Statistical sniffers mistake short Japanese pages for Chinese or Korean, so these go first."""
    for name in ("euc_jp", "cp932"):
        text = _cleanly(body, name)
        if text and _KANA_OR_RUN.search(text):
            beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
            kana = len(re.findall("[ぁ-ヿ]", text))
            if len(_JAPANESE.findall(text)) > 0.7 * beyond_ascii and (kana or beyond_ascii < 200):
                return text, name
    return None


def _sniff(body: bytes) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(body)
    best = matches.best()
    # Single-byte encodings are hard to tell apart; the commonest wins a close call.
    close = [match for match in matches if best and match.chaos <= best.chaos + 0.02]
    if best is None or any(_SERVER_DEFAULT in match.could_be_from_charset for match in close):
        return _SERVER_DEFAULT
    return best.encoding
