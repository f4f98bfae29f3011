"""Web and e-mail addresses."""

import re
from urllib.parse import unquote, urlsplit

from extraction.values.outcome import Parsed, Unparsable
from extraction.values.spelling import normalised, shown

_URL = re.compile(r"(?:https?://|(?<![\w.@/-])www\.)[^\s<>\"「」（）、。]+", re.IGNORECASE)
_WHOLE_URL = re.compile(r"https?://[^\s<>\"]+", re.IGNORECASE)
_BARE_HOST = re.compile(r"(?:[a-z\d-]+\.)+(?:com|org|net|edu|gov|info|io|jp|uk|de|fr|eu)(?:/\S*)?", re.I)
_CLOSERS = {")": "(", "]": "["}

_AT = re.compile(
    r" ?[\[({<【] ?(?:at|@|アット(?:マーク)?) ?[\])}>】] ?| @ ?|@ |_at_|-at-| ?アットマーク ?", re.I
)
_DISGUISED_AT = re.compile(r" at |(?<=[a-z\d]) ?[★☆●○◎■□◆◇#*] ?(?=[a-z\d])", re.IGNORECASE)
_DOT = re.compile(r" ?[\[({<] ?(?:dot|\.|ドット) ?[\])}>] ?| dot ", re.IGNORECASE)
_EMAIL = re.compile(
    r"(?<![\w.%+-])\w[\w.%+'-]{0,63}@(?:[a-z\d][a-z\d-]{0,62}\.)+[a-z][a-z\d-]*[a-z\d]", re.I | re.ASCII
)


def parse_url(text: str) -> Parsed:
    if _WHOLE_URL.fullmatch(text):
        return Parsed(_checked(text))  # a link, whose last character may well be a bracket or a stop
    if _BARE_HOST.fullmatch(text):
        return Parsed(_checked(f"https://{text}"))
    found = _URL.findall(text) or _URL.findall(normalised(text))
    urls = list(dict.fromkeys(_without_punctuation(url) for url in found))
    if not urls:
        raise Unparsable(f"no http(s) address in {shown(text)}")
    url = _checked(urls[0] if _WHOLE_URL.match(urls[0]) else f"https://{urls[0]}")
    return Parsed(url, f"the text holds {len(urls)} addresses; the first was taken" if urls[1:] else None)


def parse_email(text: str) -> Parsed:
    plain = normalised(text)
    if plain.lower().startswith("mailto:"):
        plain = unquote(plain[len("mailto:") :].partition("?")[0])
    found = _EMAIL.findall(plain) or _EMAIL.findall(plain := _DOT.sub(".", _AT.sub("@", plain)))
    doubt = None
    if not found:
        found = _EMAIL.findall(_DISGUISED_AT.sub("@", plain))
        # "Apply at example.org" has the same shape as "ann at example.org".
        if " at " in plain.lower() and not _DOT.search(text):
            doubt = 'the word "at" was read as @'
    addresses = list(dict.fromkeys(address for address in found if ".." not in address))
    if not addresses:
        raise Unparsable(f"no e-mail address in {shown(text)}")
    if len(addresses) > 1:
        doubt = f"the text holds {len(addresses)} addresses; the first was taken"
    return Parsed(addresses[0], doubt)


def _without_punctuation(url: str) -> str:
    url = url.rstrip(".,;:!?'")
    if url[-1] in _CLOSERS and url.count(url[-1]) > url.count(_CLOSERS[url[-1]]):
        return url[:-1].rstrip(".,;:!?'")
    return url


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.hostname and parts.port != 0 and url.isprintable():
            return url
    except ValueError:
        pass
    raise Unparsable(f"{shown(url)} is not a valid address")
