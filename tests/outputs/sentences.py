"""Finds the sentences that the source gives to certain names, so that none goes untranslated."""

import ast
import re
from itertools import product
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOUBTING = (
    *(f"extraction/{name}" for name in ("reading", "values", "gaps", "rules")),
    "pipelines/validate.py",
    "outputs/corrections/overlay.py",
)
DOUBT_NAMES = re.compile(r"(?i)doubt|review|^(Cell|Parsed|order_of|_UNTIED|_ECHOED|CUT_SHORT|UNCONFIRMED)$")


def sentences_in(places, names):
    """Each as the texts that it may come to. A sentence is assigned to, passed to or returned by a name."""
    found = set()
    for path in (each for place in places for each in [ROOT / place, *(ROOT / place).rglob("*.py")]):
        if path.is_file() and _may_hold(text := path.read_text("utf-8"), names):
            nodes = list(ast.walk(ast.parse(text)))
            known = {}
            for node in nodes:
                if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                    known.setdefault(node.targets[0].id, []).append(node.value)
            for given in (each for node in nodes for each in _given(node, names)):
                found |= {_texts(each, known) for each in _strings(given)}
    return {texts for texts in found if texts[0].count(" ") > 2}


def _may_hold(text, names):
    return any(map(names.search, set(re.findall(r"\w+", text))))


def _given(node, names):
    if (isinstance(node, ast.Assign) and names.search(ast.unparse(node.targets[0]))) or (
        isinstance(node, ast.keyword) and names.search(node.arg or "")
    ):
        yield node.value
    elif isinstance(node, ast.Call) and names.search(ast.unparse(node.func)):
        yield from node.args
    elif isinstance(node, ast.FunctionDef) and names.search(node.name):
        yield from (each.value for each in ast.walk(node) if isinstance(each, ast.Return) and each.value)


def _strings(node):
    if isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", None), str):
        yield node
    else:
        for child in ast.iter_child_nodes(node):
            yield from _strings(child)


def _texts(node, known, depth=0):
    if isinstance(node, ast.Constant):
        return (node.value,)
    return tuple(map("".join, product(*(_fillings(part, known, depth) for part in node.values))))


def _fillings(part, known, depth):
    if isinstance(part, ast.Constant):
        return [part.value]
    values = known.get(part.value.id, []) if isinstance(part.value, ast.Name) else [part.value]
    spelled = (each for value in values for each in _strings(value) if depth < 2)
    return [
        "7",
        "7 things",
        "the schema does not allow it: 7",
        *(text for each in spelled for text in _texts(each, known, depth + 1)),
    ]
