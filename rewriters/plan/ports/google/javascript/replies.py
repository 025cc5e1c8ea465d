"""Make the code that reads a result read the new SDK's, which has no wrapper around the reply."""

import re

from rewriters.flow.reach import Path
from rewriters.flow.values import ANY
from rewriters.languages.editing import layout
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports import readers
from rewriters.plan.ports.google import objects
from rewriters.plan.ports.google.splicing import Splicer
from rewriters.plan.ports.port import CannotPortError, Port


class Replies:
    def __init__(self, port: Port, splicer: Splicer) -> None:
        self._port, self._splicer = port, splicer
        self._tables = port.facts.tables

    def of_a_request(self, call: Node, is_streamed: bool) -> None:
        wrapper = "stream" if is_streamed else "response"
        for read in self._reads(call, ()):
            if read.name != wrapper:
                why = "the reply is read both as a stream and as a whole"
                raise CannotPortError(read, why if is_streamed else f"the new SDK's result has no {read.name}")
            self._unwrap(read)
        for read in self._reads(call, (wrapper, ANY) if is_streamed else (wrapper,)):
            if read.name in ("text", "functionCalls"):
                self._as_a_property(read)
            elif read.name not in self._tables["reply_fields"]:
                raise CannotPortError(read, f"the new SDK's reply has no {read.name}")
            elif read.name != "promptFeedback":
                self._assert_present(read)

    def of_a_count(self, call: Node) -> None:
        for read in self._reads(call, ()):
            self._assert_present(read)

    def of_an_embedding(self, call: Node) -> None:
        for read in self._reads(call, ()):
            if read.name != "embedding" or read.kind is not Kind.MEMBER or read.form:
                raise CannotPortError(read, "the embedding is taken by a pattern or a key")
            self._splicer.rename(read, "embeddings![0]" if _is_typed(read) else "embeddings[0]")
        for read in self._reads(call, ("embedding",)):
            self._assert_present(read)

    def _reads(self, call: Node, path: Path) -> list[Node]:
        """Each member, or pair of a pattern, that takes something from the object at `path`."""
        found = objects.whole_reply(self._port, call, path)
        pairs = (pair for pattern in found.patterns for pair in pattern.children)
        return [*(one for one in found.members if one.name not in ("then", "catch", "finally")), *pairs]

    def _unwrap(self, read: Node) -> None:
        if owner := read.get("object"):
            is_awaited = read.document.code.slice(read.outer_start, read.start).strip() == "await"
            if is_awaited:
                self._splicer.put(read, read.outer_start, read.start, "")
            self._splicer.put(read, _start_of_a_repeated_test(read, owner) or owner.outer_end, read.end, "")
            return
        pattern, name = read.parent, read.get("value")
        if not pattern or pattern.children[1:] or not name or name.kind is not Kind.NAME:
            raise CannotPortError(read, "the result is taken apart by a pattern")
        self._splicer.replace(pattern, name.name)

    def _as_a_property(self, read: Node) -> None:
        """The old `text()` gave an empty string where the new `text` is undefined."""
        call = read.within(Kind.CALL, "callee")
        if not call:
            raise CannotPortError(read, f"{read.name} is used without being called")
        choice = call.within(Kind.CHOICE, "option")
        has_a_fallback = call.slot == "test" or (choice and not choice.get("test") and choice.get("option") is call)
        is_awaited = call.document.code.slice(call.outer_start, call.start).strip() == "await"
        if is_awaited:
            self._splicer.put(call, call.outer_start, call.start, "")
        if read.name != "text" or has_a_fallback:
            self._splicer.rebuild(call, [read])
            return
        is_alone = readers.stands_alone(call) or (is_awaited and call.slot in ("value", "arg"))
        before, after = ("", "") if is_alone else ("(", ")")
        self._splicer.rebuild(call, [before, read, f" ?? {readers.empty_text(read)}{after}"])

    def _assert_present(self, read: Node) -> None:
        """The new types make optional what the old ones promised."""
        if not _is_typed(read):
            return
        if read.kind is not Kind.MEMBER:
            raise CannotPortError(read, "a part of the reply whose type becomes optional is taken by a pattern")
        name, owners = read.name, self._tables["now_optional"]
        is_indexed = name == "candidates" and read.slot == "object"  # legal while the model object was `any`
        if (name in owners or is_indexed) and not read.document.code.slice(read.end, read.end + 2).startswith(
            ("!", "?.")
        ):
            is_careful = "?." in read.text and read.slot != "object"
            self._splicer.put(read, read.end, read.end, "" if is_careful else "!")
        flow = self._port.analysis.flow
        for place in flow.reach(read, (ANY,) if name in ("candidates", "parts") else ()).places:
            inner = place.within(Kind.MEMBER, "object")
            if inner and inner.slot != "callee" and inner.name in owners:
                self._assert_present(inner)


def _start_of_a_repeated_test(read: Node, owner: Node) -> int | None:
    """In `!result || !result.response`, the second test would become the first again."""
    code, name = read.document.code, re.escape(owner.text)
    before = re.search(rf"(?:!{name}( \|\| !)|[( ]{name}( && ))\Z", layout.line_before(read))
    if not before or not code.slice(read.end, read.end + 3).startswith((")", before[before.lastindex or 0][:3])):
        return None
    return read.start - len(before[before.lastindex or 0])


def _is_typed(node: Node) -> bool:
    return node.document.language == "typescript"
