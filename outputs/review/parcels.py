"""Data inside the page: compressed JSON in script elements that a browser does not run."""

import json
import zlib
from base64 import b64encode
from typing import Any, BinaryIO

from outputs.values import utf8

_ENCODE = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode
_EFFORT = 3  # more takes twice the time to save a tenth


class Parcels:
    """Base64 holds no markup, so no text of a site can end its element."""

    def __init__(self, file: BinaryIO) -> None:
        self.size = 0
        self._file = file

    def write(self, kind: str, content: Any) -> None:
        packed = b64encode(zlib.compress(utf8(_ENCODE(content)), _EFFORT))
        self._file.write(b'<script type="text/plain" data-kind="%s">%s</script>\n' % (kind.encode(), packed))
        self.size += len(packed)
