"""Find the code that spells a parameter or a field on an object which may be one that went out of sight.

Where there is none, a gap in the search for that object hides nothing: this is the assumption `nothing-to-find`.
"""

import re
from collections.abc import Iterator

from rewriters.flow.names import calls
from rewriters.flow.reach import Path, Reach
from rewriters.flow.values import External, Unknown, Value
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node
from rewriters.requests.recognise import Recogniser
from rewriters.requests.request import Request

_LONGEST_CALL = 600


class Spelled:
    """`start` is where the object is made, and `reach` is what the search for it did find."""

    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser = recogniser
        self._project = recogniser.flow.project
        self._offsets: dict[tuple[str, Family], list[tuple[str, int]]] = {}

    def readers(self, field: Path, start: Node, reach: Reach) -> Iterator[Node]:
        """Find the reads of a key or attribute, and of the position that follows it in `field`."""
        name, position = re.escape(field[0]), rf"(?:\?\.)?\[{field[1]}\]" if field[1:] else ""
        # JavaScript can also take it out by a pattern, as in `const { url } = image`.
        before = r"""[."'{, ]""" if start.document.family is Family.JAVASCRIPT else r"""[."']"""
        spelled = self._spelled(rf"""{name}(?<={before}{name})\b["']?[\])]?{position}""", field[0], start)
        reads = filter(None, map(_as_a_read, spelled))
        found = {*reach.places, *reach.passages}
        return (read for read, owner in reads if owner not in found and self._may_be(owner, start))

    def givers(
        self, request: Request, names: frozenset[str], start: Node, reach: Reach, is_stopped: bool
    ) -> Iterator[Node]:
        """Find the keywords and assignments that give one of these parameters to a model object or to options."""
        is_a_model_object = request.form.later and start.kind is Kind.CALL and not calls.makes_map(start)
        methods = request.form.later if is_a_model_object else ("update",)
        called = "|".join(filter(str.isidentifier, methods))
        for name in sorted(names):
            assigned = rf"""{name}(?<=[."']{name})(?:["']\])?\s*=(?!=)"""
            passed = rf"\.(?:{called})\([^;]{{0,{_LONGEST_CALL}}}?\b(?={name}[\"']?\s*[=:])"
            given = [
                (node, node.get("object")) for node in map(_as_a_target, self._spelled(assigned, name, start)) if node
            ]
            given += filter(
                None, (_as_a_keyword(node, methods) for node in self._spelled(passed, name, start, at_end=True))
            )
            for node, owner in given:
                # What a later call returns is the reply, and its methods are not the model object's.
                in_a_later_call = (call.contains(node) or owner.contains(call) for call in request.later_calls if owner)
                is_seen = owner in reach.places or any(in_a_later_call)
                if not is_seen and self._may_be(owner, start):
                    yield node
        # A method can add to the request by its name alone, as `bind_tools` does. Only a stop leaves one unread.
        signs = request.libraries.signs
        adding = (
            one for one in methods if one in (*request.form.forcing, *signs.structuring) or "tools" in one.lower()
        )
        for method in adding if is_stopped else ():
            for node in self._spelled(rf"{method}\(", method, start):
                if node.get("object") not in reach.places and self._may_be(node.get("object"), start):
                    yield node

    def _spelled(self, pattern: str, word: str, near: Node, at_end: bool = False) -> Iterator[Node]:
        """Find each match in the application's code outside tests. A file is parsed only when its turn comes."""
        project, family = self._project, near.document.family
        if (pattern, family) not in self._offsets:
            sign, code = re.compile(pattern.encode()), project.code(family)
            paths = (path for path in project.matching(sign, [word], family) if not project.is_bundle(path))
            self._offsets[pattern, family] = [
                (path, match.end() if at_end else match.start())
                for path in paths
                for match in sign.finditer(code[path])
            ]
        for path, offset in self._offsets[pattern, family]:
            document = None if project.applications.are_apart(path, near.document.path) else project.document(path)
            inner = document.from_file(offset) if document else None
            if document and inner is not None and not document.is_comment(inner):
                yield document.at(inner)

    def _may_be(self, owner: Node | None, start: Node) -> bool:
        values = self._recogniser.flow.origins.of(owner)
        return owner is not None and (not values or any(self._may_come_from(value, start) for value in values))

    def _may_come_from(self, value: Value, start: Node) -> bool:
        """False for an object that is known to be another, such as another request's reply."""
        if isinstance(value, External):
            return start in value.calls or not any(map(self._recogniser.request, value.calls))
        return isinstance(value, Unknown) or value is start


def _as_a_read(word: Node) -> tuple[Node, Node] | None:
    """The expression that reads this name, and the object that it is read from."""
    member = word if word.kind is Kind.MEMBER else word.within(Kind.MEMBER, "key")
    if member and member.slot not in ("target", "callee") and (owner := member.get("object")):
        return member, owner
    getter = word.within(Kind.CALL, "arg")
    if getter and word.kind is Kind.STRING and calls.is_getter(getter):
        return getter, calls.receiver(getter) or calls.positional(getter)[0]
    pair = word.enclosing(Kind.PAIR)
    pattern = pair.parent if pair and pair.name == word.name else None
    if pair and pattern and pattern.slot == "target" and pattern.parent:
        return pair, pattern.parent.get("value") or pattern
    return None


def _as_a_target(word: Node) -> Node | None:
    member = word if word.kind is Kind.MEMBER else word.within(Kind.MEMBER, "key")
    return member if member and member.slot == "target" else None


def _as_a_keyword(word: Node, methods: tuple[str, ...]) -> tuple[Node, Node | None] | None:
    """The keyword or key, and the object whose method it is given to."""
    pair = word if word.kind is Kind.PAIR else word.within(Kind.PAIR, "key")
    takes_a_table = word.document.family is not Family.PYTHON or "update" in methods
    argument = pair.within(Kind.MAP) if pair and takes_a_table else None
    call = (argument or pair).within(Kind.CALL, "arg") if pair else None
    return (pair, calls.receiver(call)) if pair and call and calls.method_name(call) in methods else None
