"""Undoes a reply's `Content-Encoding` a piece at a time, so that a bomb stops at the limit."""

import sys
import time
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from gzip import BadGzipFile, GzipFile
from typing import Any

import brotli  # type: ignore[import-untyped]
from scrapy.exceptions import ResponseDataLossError

from crawler.transport.bodies import Body
from crawler.transport.limits import TooLarge

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["codings_of", "unpack", "zstd"]

_PIECE = 2**16
_MOST_CODINGS = 4
_MOST_SECONDS = 10  # of the processor; a stream of empty blocks takes time and no room


class _Source:
    def __init__(self, body: Body) -> None:
        body.file.seek(0)
        self.head, self._file = body.head, body.file
        self._deadline = time.process_time() + _MOST_SECONDS

    def read(self, size: int = _PIECE) -> bytes:
        if time.process_time() > self._deadline:
            raise TooLarge(f"decompressing it takes more than {_MOST_SECONDS} seconds")
        return self._file.read(size)

    def seekable(self) -> bool:
        return False


def codings_of(header_values: Iterable[bytes]) -> list[bytes]:
    """In the order of undoing, up to the first that is unknown, such as a charset put there by mistake."""
    known = []
    for name in reversed(b",".join(header_values).lower().split(b",")):
        if (name := name.strip()) in _DECODERS:
            known.append(name)
        elif name not in (b"", b"identity"):
            break
    return known


def unpack(body: Body, codings: list[bytes], may_be_cut: bool = False) -> Body:
    """A new body, for the caller to close. Raises `TooLarge`, `ResponseDataLossError` or `BadGzipFile`."""
    if len(codings) > _MOST_CODINGS:
        raise TooLarge(f"it is compressed more than {_MOST_CODINGS} times over")
    coding, *inner = codings
    unpacked = Body(body.limits, body.content_type, is_packed=bool(inner), was_packed=True)
    try:
        # Closed at once, or a refusal's traceback would keep the decoder's window.
        with closing(_pieces(body, coding, may_be_cut)) as pieces:
            unpacked.fill(pieces)
    except BaseException:
        unpacked.close()
        raise
    if not inner:
        return unpacked
    with closing(unpacked):
        return unpack(unpacked, inner, may_be_cut)


def _pieces(body: Body, coding: bytes, may_be_cut: bool) -> Generator[bytes, None, None]:
    try:
        yield from _DECODERS[coding](_Source(body)) if body.size else ()
    except EOFError:
        if not may_be_cut:
            raise ResponseDataLossError from None
    except (BadGzipFile, zlib.error, brotli.error, zstd.ZstdError):
        raise BadGzipFile(f"the reply's {coding.decode()} compression is damaged") from None


def _gzip(source: Any) -> Iterator[bytes]:
    with GzipFile(fileobj=source, mode="rb") as file:
        has_begun = False
        try:
            while piece := file.read1(_PIECE):
                has_begun = True
                yield piece
        except BadGzipFile:  # browsers forgive a wrong checksum, and litter after the end
            if not has_begun:
                raise


def _deflate(source: _Source) -> Iterator[bytes]:
    # Some servers leave out zlib's header.
    has_header = source.head[0] & 0x0F == zlib.DEFLATED and int.from_bytes(source.head[:2]) % 31 == 0
    decoder = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
    while not decoder.eof:
        data = decoder.unconsumed_tail or source.read()
        piece = decoder.decompress(data, _PIECE)
        if not (data or piece or decoder.eof):
            raise EOFError
        yield piece


def _brotli(source: _Source) -> Iterator[bytes]:
    decoder, piece = brotli.Decompressor(), b""
    while not decoder.is_finished():
        is_hungry = not piece and decoder.can_accept_more_data()
        data = source.read() if is_hungry else b""
        if is_hungry and not data:
            raise EOFError
        yield (piece := decoder.process(data, output_buffer_limit=_PIECE))


def _zstd(source: Any) -> Iterator[bytes]:
    with zstd.ZstdFile(source) as file:
        while piece := file.read1(_PIECE):
            yield piece


_DECODERS: dict[bytes, Callable[[Any], Iterator[bytes]]] = {
    b"gzip": _gzip,
    b"x-gzip": _gzip,
    b"deflate": _deflate,
    b"br": _brotli,
    b"zstd": _zstd,
}
