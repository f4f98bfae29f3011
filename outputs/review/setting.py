"""What the page's scripts need to know of the job and the run."""

from collections.abc import Mapping
from typing import Any, get_args

from harvest.entries import digest
from harvest.fields import Field
from harvest.job import Language
from harvest.records import GapReason, Method
from outputs import words
from outputs.result import Result
from outputs.review.phrases import phrases
from outputs.values import as_text


def setting(result: Result, language: Language, left_out: Mapping[str, int]) -> dict[str, Any]:
    job, titles = result.job, words.headers(result.job)
    return {
        "run": result.run_id,
        # Browsers give all local files one store, so a page's edits are kept under this name.
        "key": digest([each.url for each in job.start], result.run_id, result.summary.started_at),
        "columns": [_column(column, titles[column.path]) for column in job.columns],
        "wanted": sorted(result.wanted),
        "leftOut": left_out,
        "phrases": phrases(language),
        "methods": {each: words.method_name(each, language) for each in get_args(Method)},
        "gapReasons": {each: words.gap_reason(each, language) for each in get_args(GapReason)},
    }


def _column(field: Field, title: str) -> dict[str, Any]:
    is_nested = field.item is not None and field.item.kind in ("object", "list")
    choices = [True, False] if field.kind == "boolean" else field.choices
    return {
        "path": field.path,
        "title": title,
        "description": field.description,
        "kind": "json" if is_nested else field.kind,
        "choices": list(map(as_text, choices)),
    }
