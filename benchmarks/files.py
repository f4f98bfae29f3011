"""Reads every file under a folder, and prints what came of each: python -m benchmarks.files FOLDER"""

import argparse
import asyncio
import time
from contextlib import closing
from pathlib import Path

from extraction.documents.files import FileReader, Unreadable
from extraction.documents.page import Page


async def report(folder: Path) -> None:
    print(f"{'kind':5} {'passages':>8} {'characters':>10} {'rows':>5} {'seconds':>7}  file")
    with closing(FileReader(workers=1)) as reader:
        for path in sorted(each for each in folder.rglob("*") if each.is_file()):
            name, began = path.relative_to(folder), time.perf_counter()
            try:
                file = await reader.read(Page(path.resolve().as_uri(), path.read_bytes()))
            except Unreadable as failure:
                print(f"{'unreadable':39}  {name}: {failure}")
                continue
            passages, seconds = file.document.passages, time.perf_counter() - began
            characters = sum(len(passage.text) for passage in passages)
            counts = f"{file.kind:5} {len(passages):8} {characters:10} {len(file.rows):5} {seconds:7.2f}"
            print(f"{counts}  {name}", *file.problems, sep=" | ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    asyncio.run(report(parser.parse_args().folder))
