"""Credentials from `.env` files."""

import io
import os
import re
from collections.abc import Iterable
from pathlib import Path

from dotenv import load_dotenv
from dotenv.parser import parse_stream

from harvest.errors import JobError
from harvest.job_file.saved_text import read_saved_text

_FULL_WIDTH_EQUALS = re.compile(r"^([^=＝\n]*)＝", re.MULTILINE)
_SMART_QUOTED = re.compile(r"^([^=\n]*=[^\S\n]*)[“”‘’]([^\n']*)[“”‘’]", re.MULTILINE)


def load_environment(folders: Iterable[Path]) -> None:
    """Reads `.env` in each folder. The real environment wins, then the earlier folder."""
    for folder in folders:
        path = folder / ".env"
        # A folder of that name is somebody's virtual environment.
        if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises in a folder that cannot be searched)
            text = _SMART_QUOTED.sub(r"\1'\2'", _FULL_WIDTH_EQUALS.sub(r"\1=", read_saved_text(path)))
            _check_lines(text, path)
            load_dotenv(stream=io.StringIO(text), override=False)


def _check_lines(text: str, path: Path) -> None:
    """A skipped line would send the job to another model without a word. Its text may be a secret."""
    for binding in parse_stream(io.StringIO(text)):
        if binding.error or "=" in (binding.key or "") or (binding.key or "").endswith(":"):
            statement = binding.original.string
            line = binding.original.line + statement[: -len(statement.lstrip())].count("\n")
            raise JobError(f"{path}:{line}: this line cannot be read. Write it as NAME=value.")
