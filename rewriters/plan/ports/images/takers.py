"""Find the row of the port's table for a call that is given an image's URL."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import field
from fnmatch import fnmatchcase
from typing import Any

from registry.records import record
from rewriters.flow.names import calls
from rewriters.flow.reach import Arrival
from rewriters.flow.values import Change, External, is_nothing
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Node
from rewriters.plan.ports.port import Port
from rewriters.requests.pins import pins_holding


@record
class Taker:
    """The table's own comment describes each key."""

    at: Sequence[str]
    does: str = "keep"
    resolved: str = ""
    written: str = ""
    library: str = ""
    package: str = ""
    since: str = ""
    below: str = ""
    sign: str = ""
    write: str = "$bytes"
    key: str = ""
    imports: Mapping[str, str] = field(default_factory=dict)
    sends: Sequence[Mapping[str, Any]] = ()
    reads: Sequence[str] = ()
    is_an_answer: bool = False


def taker_of(port: Port, arrival: Arrival, is_markup: bool) -> Taker | None:
    call, path = arrival.call, ".".join(arrival.path)
    rows = [Taker(**row) for row in port.facts.tables["python" if _is_python(call.document) else "javascript"]]
    fitting = [
        one
        for one in rows
        if (one.is_an_answer or (one.does == "markup") == is_markup)
        and any(fnmatchcase(path, pattern) for pattern in one.at)
        and _is_called(port, one, call)
    ]
    if any(one.library for one in fitting):
        libraries = _libraries_at(port, call.document, {one.library for one in fitting if one.library})
        fitting = [one for one in fitting if libraries == ({one.library} if one.library else set())]
    return next((one for one in fitting if _is_for_the_release(port, one, call)), None)


def resolves_to(port: Port, node: Node | None, pattern: str) -> bool:
    values = [one for one in port.analysis.origins.of(node) if not is_nothing(one) and not isinstance(one, Change)]
    return bool(values) and all(isinstance(one, External) and re.fullmatch(pattern, one.name) for one in values)


def _is_python(document: Document) -> bool:
    return document.family is Family.PYTHON


def _is_called(port: Port, taker: Taker, call: Node) -> bool:
    callee = call.get("callee")
    if taker.resolved:
        return resolves_to(port, callee, taker.resolved)
    return bool(re.search(rf"(?:^|\.)(?:{taker.written})$", calls.dotted(callee)))


def _libraries_at(port: Port, document: Document, candidates: set[str]) -> set[str]:
    """Several libraries share their methods' names, and a handler's file need not import its own."""

    def is_imported(module: str, paths: Sequence[str]) -> bool:
        name = re.escape(module)
        pattern = rf"(?m)^\s*(?:from|import) {name}\b" if _is_python(document) else rf"""(?:from |\()["']{name}["'/]"""
        return any(re.search(pattern, one.code.text) for one in port.analysis.project.documents(paths))

    own = {module for module in candidates if is_imported(module, [document.path])}
    return own or {module for module in candidates if is_imported(module, _files_with(port, document, module))}


def _files_with(port: Port, document: Document, text: str) -> list[str]:
    project = port.analysis.project
    holding = project.holding(text, document.family)
    return [path for path in holding if not project.applications.are_apart(path, document.path)]


def _is_for_the_release(port: Port, taker: Taker, call: Node) -> bool:
    if not taker.package:
        return True
    is_held_below = bool(pins_holding(call, taker.package, taker.since or taker.below, port.analysis.manifests))
    if taker.since:
        return not is_held_below
    return is_held_below or bool(taker.sign and _files_with(port, call.document, taker.sign))
