"""The markup before and after the data, with styles and scripts inlined."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template

from harvest.job import Language
from outputs.result import Result
from outputs.review.overview import overview
from outputs.review.phrases import phrases
from outputs.values import utf8

_STYLES = ("theme.css", "page.css", "grid.css", "panel.css")
# They share one scope, and `main.js` starts the page.
_SCRIPTS = tuple(
    f"{name}.js" for name in "dom data checks edits marks view grid proof editor panel toolbar main".split()
)


def opening(result: Result, language: Language) -> bytes:
    style = _joined(_STYLES)
    policy = (
        f"default-src 'none'; script-src {_hash(_joined(_SCRIPTS))}; style-src {_hash(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    own_words = {f"say_{name}": escape(text) for name, text in phrases(language).items()}
    parts = own_words | overview(result, language)
    return utf8(
        Template(_joined(("page.html",))).substitute(parts, language=language, policy=policy, style=style)
    )


def closing() -> bytes:
    return f'<script type="module">{_joined(_SCRIPTS)}</script>\n</body>\n</html>\n'.encode()


@cache
def _joined(names: tuple[str, ...]) -> str:
    return "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
