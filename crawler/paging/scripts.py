"""Reads the short handlers that set a field and submit a form, or go to an address.

Nothing is run. One statement that is not understood gives the whole handler up to the browser.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from lxml.html import HtmlElement

from crawler.paging.forms import fields_of, form_of, form_step, is_submit
from crawler.paging.step import Step
from extraction.documents.page import Page

_DEEPEST_CALL = 3
_STRING = r"""(?:'[^'\n]*'|"[^"\n]*")"""
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?\*/", re.S)
_STATEMENT = re.compile(rf"""(?:{_STRING}|[^;\n'"])+""")
_ARGUMENT = re.compile(rf"(?:{_STRING}|[^,])+")
_TERM = re.compile(rf"(?:{_STRING}|[^+])+")
_PREFIX = re.compile(r"^(?:javascript:\s*|return\b\s*)+", re.I)
_HARMLESS = re.compile(
    r"|true|false|void\s*\(?0?\)?|\w+\.(?:preventDefault|stopPropagation|blur)\(\)|.*\.target\s*=.*"
)
_LOCATION = r"(?:(?:window|document|self|top|parent)\.)?location"
_GO = re.compile(rf"{_LOCATION}(?:(?:\.href)?\s*=(.+)|\.(?:assign|replace)\((.+)\))")
_SET_VALUE = re.compile(r"(.+?)\.(?:value\s*=(.+)|val\((.+)\))")
_SET_ACTION = re.compile(r"""(.+?)\.(?:action\s*=(.+)|attr\(\s*['"]action['"]\s*,(.+)\))""")
_SUBMIT = re.compile(r"(.+?)\.submit\(\s*\)")
_DECLARE = re.compile(r"(?:(?:var|let|const)\s+)?(\w+)\s*=(.+)")
_CALL = re.compile(r"(\w+)\s*\((.*)\)")
_OWN_VALUE = re.compile(r"\w+\.value|\w+(?:\.options)?\[\w*\.?selectedIndex\]\.value|\$\(this\)\.val\(\)")
_LAST_NAME = re.compile(r"""(?:([\w$:-]+)\]?['"]\s*[\])](?:\[0\])?|\[(\d+)\]|(\w+))$""")


class _Unreadable(Exception):
    pass


def script_step(
    page: Page, element: HtmlElement, script: str, changes: Mapping[str, Sequence[str]], value: str | None
) -> Step | None:
    """The request that a handler makes. `value` is that of the option chosen, if it is a drop-down's."""
    reader = _Reader(page, element, value, dict(changes))
    try:
        reader.read(script, {}, 0)
    except _Unreadable:
        return None
    form = form_of(page, element) if reader.step is None and is_submit(element) else None
    if form is not None and "return false" not in script:
        return form_step(page, form, reader.changes, element, reader.action)
    return reader.step


@dataclass
class _Reader:
    page: Page
    element: HtmlElement
    value: str | None
    changes: dict[str, Sequence[str]]
    action: str | None = None
    step: Step | None = None
    _aliases: dict[str, str] = field(default_factory=dict)  # variables that stand for a form or a field

    def read(self, script: str, variables: dict[str, str], depth: int) -> None:
        for statement in _STATEMENT.findall(_COMMENT.sub(r"\1", script)):
            if self.step is None:
                self._statement(_PREFIX.sub("", statement.strip()), variables, depth)

    def _statement(self, statement: str, variables: dict[str, str], depth: int) -> None:
        if re.match(r"(?:if|for|while|switch|else)\b", statement):
            raise _Unreadable
        if _HARMLESS.fullmatch(statement):
            return
        if match := _GO.fullmatch(statement):
            url = self.page.resolve(self._text(match[1] or match[2], variables))
            self.step = Step(url, "link") if url else None
        elif match := _SET_VALUE.fullmatch(statement):
            self.changes[self._field(match[1])] = [self._text(match[2] or match[3], variables)]
        elif match := _SET_ACTION.fullmatch(statement):
            self.action = self._text(match[2] or match[3], variables)
        elif match := _SUBMIT.fullmatch(statement):
            self.step = form_step(self.page, self._form(match[1]), self.changes, action=self.action)
        elif match := _DECLARE.fullmatch(statement):
            self._declare(match[1], match[2].strip(), variables)
        elif (match := _CALL.fullmatch(statement)) and depth < _DEEPEST_CALL:
            self._call(match[1], match[2], variables, depth)
        else:
            raise _Unreadable

    def _declare(self, name: str, expression: str, variables: dict[str, str]) -> None:
        try:
            variables[name] = self._text(expression, variables)
        except _Unreadable:
            variables.pop(name, None)
            self._aliases[name] = self._aliases.get(expression, expression)

    def _call(self, name: str, arguments: str, variables: dict[str, str], depth: int) -> None:
        definition = re.compile(
            rf"(?:function\s+{name}|\b{name}\s*=\s*function)\s*\(([^)]*)\)\s*\{{([^{{}}]*)\}}"
        )
        scripts = (each.text or "" for each in self.page.root.iter("script"))
        match = next(filter(None, (definition.search(text) for text in scripts if name in text)), None)
        if match is None:
            raise _Unreadable
        inner: dict[str, str] = {}
        for parameter, argument in zip(match[1].split(","), _ARGUMENT.findall(arguments), strict=False):
            scope = dict(variables)
            self._declare(parameter.strip(), argument.strip(), scope)
            if parameter.strip() in scope:
                inner[parameter.strip()] = scope[parameter.strip()]
        self.read(match[2], inner, depth + 1)

    def _text(self, expression: str, variables: dict[str, str]) -> str:
        terms = [term.strip() for term in _TERM.findall(expression)]
        texts = [self._term(term, variables) for term in terms]
        if len(texts) > 1 and all(text.isdecimal() for text in texts[:2]):
            raise _Unreadable  # a sum or a concatenation, depending on types that we do not track
        return "".join(texts)

    def _term(self, term: str, variables: dict[str, str]) -> str:
        if re.fullmatch(_STRING, term) and "\\" not in (text := term[1:-1].replace("\\/", "/")):
            return text
        if term.isdecimal() or term in variables:
            return variables.get(term, term)
        if self.value is not None and _OWN_VALUE.fullmatch(term):
            return self.value
        raise _Unreadable

    def _name(self, reference: str) -> str:
        reference = reference.strip()
        match = _LAST_NAME.search(self._aliases.get(reference, reference))
        if match is None:
            raise _Unreadable
        return match[1] or match[2] or match[3]

    def _field(self, reference: str) -> str:
        name = self._name(reference)
        for each in self.page.root.iter("input", "select"):
            if name in (each.get("name"), each.get("id")) and each.get("name"):
                return each.get("name", "")
        raise _Unreadable

    def _form(self, reference: str) -> HtmlElement:
        name, forms = self._name(reference), list(self.page.root.iter("form"))
        named = [form for n, form in enumerate(forms) if name in (form.get("name"), form.get("id"), str(n))]
        form = named[0] if named else form_of(self.page, self.element) if name == "form" else None
        if form is None or not set(self.changes) <= {each.get("name") for each in fields_of(self.page, form)}:
            raise _Unreadable
        return form
