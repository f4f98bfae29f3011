"""A reply's body. It is measured as it comes, and waits on disk if it is large."""

from collections.abc import Iterable
from functools import cached_property
from tempfile import SpooledTemporaryFile

from scrapy.exceptions import IgnoreRequest

from crawler.transport.limits import Limits
from extraction.documents.page import Page

GZIP_SIGNATURE = b"\x1f\x8b"

_KEPT_IN_MEMORY = 2**20
_HEAD_BYTES = 20_000
_BEFORE_JSON = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"
_PIECE = 2**20
# The bytes of memory that each takes, once it is parsed and searched for a list.
_PER_BYTE_OF_FILE, _PER_BYTE_OF_PAGE, _PER_TAG, _PER_VALUE = 3, 6, 600, 450


class Body:
    def __init__(
        self, limits: Limits, content_type: str = "", is_packed: bool = False, was_packed: bool = False
    ) -> None:
        self.limits, self.content_type = limits, content_type
        self.size, self.head = 0, b""
        self.file = SpooledTemporaryFile(_KEPT_IN_MEMORY)  # noqa: SIM115 (it lasts as long as the body)
        self._is_packed, self._was_packed = is_packed, was_packed

    @cached_property
    def is_file(self) -> bool:
        """As opposed to HTML, XML or JSON. Ask only once the head has come."""
        if self.head.lstrip(_BEFORE_JSON)[:1] in (b"{", b"[", b""):
            return False
        beginning = Page("", self.head, {"content-type": self.content_type})
        return self.head.startswith(GZIP_SIGNATURE) or beginning.kind == "file"

    def write(self, data: bytes) -> None:
        """Raises `TooLarge`."""
        self.size += len(data)
        if len(self.head) < _HEAD_BYTES:
            self.head += data[: _HEAD_BYTES - len(self.head)]
        self.check(self.size)
        try:
            self.file.write(data)
        except OSError as error:
            reason = f"it could not be kept in the temporary folder ({error.strerror}); TMPDIR names another"
            raise IgnoreRequest(reason) from None

    def check(self, size: int, is_whole: bool = False) -> None:
        """Raises `TooLarge` if this body may not reach that size, as far as can be told yet."""
        if size <= self.limits.page.most:
            return
        is_known = is_whole or len(self.head) == _HEAD_BYTES
        is_page = is_known and not self._is_packed and not self.is_file
        (self.limits.page if is_page else self.limits.file).check(size, self._was_packed)

    def fill(self, pieces: Iterable[bytes]) -> None:
        for piece in pieces:
            self.write(piece)

    def weigh(self) -> int:
        """Roughly the memory that reading it will take. Raises `TooLarge`."""
        self.check(self.size, is_whole=True)
        if self.size < _KEPT_IN_MEMORY // 4:
            return self.size
        if self.is_file:
            return self.size * _PER_BYTE_OF_FILE
        self.file.seek(0)
        pieces = iter(lambda: self.file.read(_PIECE), b"")
        parts = sum(piece.count(b"<") * _PER_TAG + piece.count(b",") * _PER_VALUE for piece in pieces)
        return self.size * _PER_BYTE_OF_PAGE + parts

    def read(self) -> bytes:
        self.file.seek(0)
        return self.file.read()

    def close(self) -> None:
        self.file.close()
