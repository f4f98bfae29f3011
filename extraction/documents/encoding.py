"""Bytes to text, for pages that declare their encoding rightly, wrongly or not at all."""

import re

from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding, read_bom

# Sites that declare the plain encoding use its vendor extensions (①, ㈱) all the same.
_WIDER = {"euc_jp": "euc_jis_2004", "iso2022_jp": "iso2022_jp_ext"}
_JIS_RUN = re.compile(rb"\x1b(\$[@B]|\([BJI])([^\x1b]*)")
_HIGH_BIT = bytes(byte | 0x80 if 0x20 < byte < 0x7F else byte for byte in range(256))
_HALF_WIDTH = re.compile("[｡-ﾟ]")
_ISO_2022_ESCAPE = re.compile(rb"\x1b\$[@B]")
_JAPANESE = re.compile(r"[ぁ-ヿ一-鿿、-〕！-～]")
_KANA_OR_RUN = re.compile(r"[ぁ-ヿ]{2}|[一-鿿]{3}")
_NO_LATIN_WORD = re.compile(rb"(?:[\x80-\x9f\xa1-\xff][\x40-\x7e]?){6}")
_SERVER_DEFAULT = "cp1252"


def decode(body: bytes, content_type: str = "") -> tuple[str, str]:
    """The text and its encoding, by byte-order mark, header, `<meta>` and last by sniffing."""
    marked, mark = read_bom(body)
    if marked and mark:
        return body[len(mark) :].decode(marked, "replace"), marked
    if body.isascii() and _ISO_2022_ESCAPE.search(body):
        return _JIS_RUN.sub(_as_euc, body).decode(_WIDER["euc_jp"], "replace"), "iso2022_jp"
    declared = [http_content_type_encoding(content_type), html_body_declared_encoding(body)]
    # Any bytes pass for Latin-1, and servers claim it by default, so it is believed last.
    specific = [name for name in declared if name and name != _SERVER_DEFAULT and "utf-16" not in name]
    order = [*specific, "utf-8"] if body.isascii() else ["utf-8", *specific]
    for name in order:
        if (text := _cleanly(body, name)) is not None:
            # EUC-JP passes for Shift_JIS, as a stream of half-width kana.
            is_suspect = name == "cp932" and 3 * len(_HALF_WIDTH.findall(text)) > _beyond_ascii(text)
            return (is_suspect and _as_japanese(body)) or (text, name)
    if "utf-8" in declared:
        text = body.decode(errors="replace")
        if 3 * text.count("\ufffd") <= _beyond_ascii(text):
            return text, "utf-8"
    if japanese := _as_japanese(body):
        return japanese
    is_western = (_SERVER_DEFAULT in declared or "utf-8" in declared) and not _NO_LATIN_WORD.search(body)
    name = _SERVER_DEFAULT if is_western else _sniff(body)
    return body.decode(name, "replace"), name


def _as_euc(run: re.Match[bytes]) -> bytes:
    """Python's own ISO-2022-JP lacks ① and ㈱."""
    if run[1] == b"(I":
        return b"".join(bytes([0x8E, byte]) for byte in run[2].translate(_HIGH_BIT))
    return run[2].translate(_HIGH_BIT) if run[1].startswith(b"$") else run[2]


def _beyond_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))


def _cleanly(body: bytes, encoding: str) -> str | None:
    """The text, if at most a stray character is broken, as when a teaser is cut in mid-character."""
    for name in filter(None, (encoding, _WIDER.get(encoding))):
        try:
            return body.decode(name)
        except UnicodeDecodeError:
            continue
    text = body.decode(_WIDER.get(encoding, encoding), "replace")
    return text if text.count("\ufffd") * 25 <= _beyond_ascii(text) else None


def _as_japanese(body: bytes) -> tuple[str, str] | None:
    """Statistical sniffers mistake short Japanese pages for Chinese or Korean, so these go first."""
    for name in ("euc_jp", "cp932"):
        text = _cleanly(body, name)
        if text and _KANA_OR_RUN.search(text):
            beyond_ascii = _beyond_ascii(text)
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
