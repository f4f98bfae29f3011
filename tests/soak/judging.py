"""Whether a run's outputs tell the truth about what they lack."""

import json
from urllib.parse import urlsplit


def lies_of(outcome, clean_bytes, struck_targets, is_model_struck):
    """What the outputs lack or have wrong without saying so, and what they blame without cause."""
    summary = outcome.summary
    if outcome.code == 1:
        return [] if summary["status"] == "failed" and summary["reasons"] else ["exit 1 with no reason"]
    if (outcome.out / "records.json").read_bytes() == clean_bytes:
        return []
    failed = {failure["url"] for failure in summary["failures"]}
    lies = [
        f"{url} is blamed, and never failed"
        for url in failed
        if not is_model_struck and _target(url) not in struck_targets and not _is_beside(url, struck_targets)
    ]
    clean = {record["name"]: record for record in json.loads(clean_bytes)}
    got = {record["name"]: record for record in outcome.records}
    if len(got) < len(outcome.records) or got.keys() - clean.keys():
        lies.append(f"rows that the site does not have: {[*(got.keys() - clean.keys())] or 'repeats'}")
    if clean.keys() - got.keys() and not (outcome.code == 3 and failed):
        lies.append(f"{len(clean.keys() - got.keys())} rows are missing")
    if [name for name in clean if name in got] != [name for name in got if name in clean]:
        lies.append("the rows are out of order")
    excused = {(gap["id"], gap["field"]) for gap in outcome.gaps if _names_its_cause(gap, summary)}
    for name in clean.keys() & got.keys():
        for field, value in got[name].items():
            if value != clean[name][field] and not (value is None and (got[name]["_id"], field) in excused):
                lies.append(f"{name}: {field} is {value!r}, not {clean[name][field]!r}")
    return lies


def _target(url):
    parts = urlsplit(url)
    return f"{parts.path}?{parts.query}".rstrip("?")


def _is_beside(url, struck_targets):
    """A page answers for the requests of its own scripts."""
    return _target(url) == "/" and any(target.startswith("/api") for target in struck_targets)


def _names_its_cause(gap, summary):
    """A model service that keeps failing stops the run, and the records not yet read say so."""
    if summary["stopped_by"] == "error" and "the run stopped" in (gap["detail"] or ""):
        return True
    return "could not be read" in gap["reason"] and bool(gap["detail"])
