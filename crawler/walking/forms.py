"""Submitting a start entry's `form`, without letting its secrets out."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from crawler.paging import FormMismatch, Step, submit_form
from crawler.paging.addresses import same_host
from extraction.documents.page import Page
from harvest.credentials import REFERENCE, expand

Values = Mapping[str, str | tuple[str, ...]]


def filled_form(page: Page, form: Values, start_url: str) -> Step:
    """Raises `FormMismatch`, whose message holds no secret."""
    texts = [text for value in form.values() for text in ([value] if isinstance(value, str) else value)]
    references = [found[0] for text in texts for found in REFERENCE.finditer(text)]
    values = {name: expand(v) if isinstance(v, str) else tuple(map(expand, v)) for name, v in form.items()}
    try:
        step = submit_form(page, values)
    except FormMismatch as error:
        message = str(error)
        for reference in references:
            message = message.replace(expand(reference), reference)
        raise FormMismatch(message) from None
    if references:
        _check_is_safe(step, references[0], start_url)
    return step


def _check_is_safe(step: Step, reference: str, start_url: str) -> None:
    ours, theirs = urlsplit(start_url), urlsplit(step.url)
    if not same_host(start_url, step.url) or theirs.scheme not in (ours.scheme, "https"):
        raise FormMismatch(
            f"The form would send {reference} to {theirs.scheme}://{theirs.netloc}, which is not the start "
            "URL's own site. Log in with a browser, and give `storage_state`."
        )
    if step.method == "GET":
        raise FormMismatch(
            f"The form would put {reference} in a URL, and URLs are logged and exported. "
            "If it is no secret, write the value in the job; otherwise use `headers` or `cookies`."
        )
