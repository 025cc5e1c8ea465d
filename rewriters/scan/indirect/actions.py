"""Steps of a workflow that name no model, and so get their action's default."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from registry.actions import WorkflowAction, bundled_actions
from registry.index import Registry
from registry.patterns import lazy_pattern
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, report
from rewriters.languages.document import Document
from rewriters.languages.editing import layout
from rewriters.languages.nodes import Kind, Node
from rewriters.scan.sighting import Sighting, stand_in

_COMMIT = lazy_pattern(r"[0-9a-f]{40}")
_TAG_IN_COMMENT = lazy_pattern(r"#\s*(?:tag=|pin@)?([\w.-]+)")


class Actions:
    def __init__(self, analysis: Analysis) -> None:
        self._registry = analysis.registry

    @staticmethod
    def needles(registry: Registry) -> list[str]:
        return [f"{action.name}@" for action in bundled_actions()]

    def may_hold(self, code: bytes) -> bool:
        return b"uses" in code

    def find(self, document: Document) -> Iterator[Sighting]:
        for action in bundled_actions() if document.language == "yaml" else ():
            for node in dict.fromkeys(document.around(action.name)):
                written = self._registry.read(action.default_model)
                if written and _runs(node, action) and not _is_given_a_model(node, action):
                    sighting = stand_in(node, replace(written, platform=action.platform or written.platform))
                    sighting.is_default, sighting.set_by = True, action.set_by
                    sighting.diagnostics.append(
                        report(Code.DEFAULT_MODEL, sighting, source=action.source, library=action.name)
                    )
                    yield sighting


def _runs(value: Node, action: WorkflowAction) -> bool:
    """Whether this is a step's `uses`, at a release that has the default. A comment says which a commit is."""
    pair = value.within(Kind.PAIR, "value")
    name, _, ref = value.name.partition("@")
    if not pair or pair.name != "uses" or name != action.name:
        return False
    tag = _TAG_IN_COMMENT.search(value.document.code.slice(value.end, layout.end_of_line(value)))
    ref = tag[1] if tag and _COMMIT.fullmatch(ref) else ref
    return any(fnmatchcase(ref, pattern) for pattern in action.refs)


def _is_given_a_model(value: Node, action: WorkflowAction) -> bool:
    document, step, (section, key) = value.document, value.enclosing(Kind.MAP), action.set_by
    given = [one.get("value") for one in step.children if one.name == section] if step else []
    for inputs in filter(None, given):
        # An alias or a merge key may bring in any input.
        if inputs.kind is not Kind.MAP or any(one.kind is not Kind.PAIR or one.name == key for one in inputs.children):
            return True
    others = re.finditer(action.unless.encode(), document.code.utf8) if action.unless else ()
    return any(not document.is_comment(match.start()) for match in others)
