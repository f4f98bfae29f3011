"""Next-page detection on labelled real pages: `python -m benchmarks.next_links FOLDER`.

The folder holds `labels.jsonl` and the pages that it names. A third of the sites, chosen by a hash of
the host name, is held out: its pages are scored but never listed, so that nobody tunes on them.
"""

import argparse
import json
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from statistics import median
from time import process_time
from typing import Any
from urllib.parse import unquote, urlsplit

from crawler.paging import next_steps
from extraction.documents.page import Page


@dataclass(frozen=True)
class Outcome:
    file: str
    given: str | None
    wanted: list[str]
    seconds: float

    @property
    def is_right(self) -> bool:
        return self.given is not None and _address(self.given) in map(_address, self.wanted)


def _address(url: str) -> tuple[str, str, list[str]]:
    parts = urlsplit(unquote(url))
    return parts.netloc.lower(), parts.path.rstrip("/"), sorted(parts.query.replace("+", " ").split("&"))


def is_held_out(url: str) -> bool:
    host = (urlsplit(url).hostname or "").removeprefix("www.")
    return sha256(host.encode()).digest()[0] % 3 == 0


def detect(folder: Path, label: dict[str, Any]) -> Outcome:
    markup = (folder / label["file"]).read_bytes().decode(label["encoding"], "replace").lstrip("\ufeff")
    page = Page.from_text(label["url"], markup)
    _ = page.root  # parsing is not timed
    began = process_time()
    steps = next_steps(page)
    seconds = process_time() - began
    given = steps[0].url if steps and steps[0].method == "GET" else None
    return Outcome(label["file"], given, label["next"], seconds)


def figure(outcomes: list[Outcome]) -> str:
    right = sum(each.is_right for each in outcomes)
    given = sum(each.given is not None for each in outcomes)
    wanted = sum(bool(each.wanted) for each in outcomes)
    return (
        f"F1 {2 * right / max(given + wanted, 1):.3f} on {len(outcomes)} pages "
        f"({right} right of {given} given, {wanted} labelled), "
        f"median {1000 * median(each.seconds for each in outcomes):.1f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tuning", action="store_true", help="score the tuning sites only, and list misses")
    arguments = parser.parse_args()
    lines = (arguments.folder / "labels.jsonl").read_text("utf-8").split("\n")
    labels = [json.loads(line) for line in lines if line]
    labels = [each for each in labels if not each["warnings"] and (each["next"] or each["kind"] == "none")]
    tuning = [detect(arguments.folder, each) for each in labels if not is_held_out(each["url"])]
    print(f"tuning:   {figure(tuning)}")
    if arguments.tuning:
        for each in tuning:
            if not each.is_right and (each.given or each.wanted):
                print(f"{each.file}: gave {each.given}, wanted {each.wanted}")
        return
    held_out = [detect(arguments.folder, each) for each in labels if is_held_out(each["url"])]
    print(f"held out: {figure(held_out)}\nall:      {figure(tuning + held_out)}")


if __name__ == "__main__":
    main()
