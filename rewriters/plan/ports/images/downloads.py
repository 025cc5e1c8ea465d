"""Take out a Python download with its status check, since the reply holds the bytes."""

from collections import Counter

from rewriters.flow.names import calls, scopes
from rewriters.languages.editing import layout, statements
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports import library_names
from rewriters.plan.ports.images.ends import End
from rewriters.plan.ports.images.spelling import Speller
from rewriters.plan.ports.images.uploads import has_the_same_value_at
from rewriters.plan.ports.port import CannotPortError, Port

_STATEMENT_HOLDERS = (Kind.BLOCK, Kind.MODULE)
_NEW_NAME = "image_bytes"


class Download:
    def __init__(self, port: Port, speller: Speller, end: End) -> None:
        self._port, self._speller, self._call, self._url = port, speller, end.call, end.url
        self._parts = port.facts.tables["response"]
        self._code = end.call.document.code
        self._dropped: set[int] = set()  # lines
        self._outdents: Counter[int] = Counter()  # by line, in bytes

    def remove(self) -> None:
        assignment = self._call.within(Kind.ASSIGN, "value")
        name = assignment.get("target") if assignment else None
        if assignment and name and name.kind is Kind.NAME:
            self._remove_named(assignment, name)
        else:
            self._write_body(*self._body_read(self._call), self._speller.bytes_of(self._url, self._call))
        self._port.removed.append(self._call.get("callee") or self._call)
        self._remove_session()
        self._write_lines()

    def _remove_named(self, assignment: Node, name: Node) -> None:
        opened = _with_statement(assignment)
        statement = opened or assignment
        block, uses = statement.parent, scopes.uses_of(name)
        if not block or block.kind not in _STATEMENT_HOLDERS or layout.indent_of(statement) is None:
            raise CannotPortError(self._call, "the download is no statement of its own")
        if shared := [use for use in uses if scopes.bindings_of(use) != [name]]:
            raise CannotPortError(shared[0], "the download's variable is also used for something else")
        own_blocks = [block, *(opened.children[1:] if opened else ())]
        others = [use for use in uses if not self._remove_check(use, own_blocks)]
        reads = [self._body_read(use) for use in others if self._code.line(use.start) not in self._dropped]
        if len(reads) == 1 and has_the_same_value_at(self._url, reads[0][1]):
            self._write_body(*reads[0], self._speller.bytes_of(self._url, reads[0][1]))
            self._drop(statement.start, (opened.children[0] if opened else statement).end)
        else:
            new_name = name.name if library_names.bindings_named(name.document, _NEW_NAME) else _NEW_NAME
            end = self._code.utf8.index(b":", opened.children[0].end) + 1 if opened else statement.end
            self._speller.put(name, statement.start, end, f"{new_name} = {self._speller.bytes_of(self._url, name)}")
            for kind, read in reads:
                self._write_body(kind, read, new_name)
        if opened:
            self._outdent(opened.children[1], opened)

    def _body_read(self, response: Node) -> tuple[str, Node]:
        """What kind of part is taken of the response, and the expression that gives it."""
        taken, found, node = "", None, response
        while outer := node.within(Kind.MEMBER, "object") or node.within(Kind.CALL, "callee"):
            taken, node = taken + ("()" if outer.kind is Kind.CALL else f".{outer.name}"), outer
            is_sized = outer.kind is Kind.CALL and outer.all("arg")
            for kind in ("pieces",) if is_sized else ("bytes", "stream", "pieces"):
                found = (kind, node) if taken[1:] in self._parts[kind] else found
        has_more = found and found[1].within(Kind.MEMBER, "object")
        if not found or has_more:
            raise CannotPortError(response, "the code uses more of the download than its bytes and its status")
        return found

    def _write_body(self, kind: str, read: Node, image: str) -> None:
        if kind == "stream":
            image = f"{library_names.spelled(self._port, read, 'io', 'BytesIO')}({image})"
        if kind != "pieces":
            is_awaited = read.kind is Kind.CALL  # `await response.read()`, and not `(await get()).content`
            self._speller.put(read, *(read.outer if is_awaited else (read.start, read.end)), image)
            return
        loop = read.within(Kind.LOOP, "value")
        piece = loop.get("target") if loop else None
        work = loop.all("body")[0].children if loop and loop.slot == "body" and len(loop.all("body")) == 1 else []
        while len(work) == 1 and work[0].name == "if_statement" and len(work[0].children) == 2:
            work = work[0].children[1].children if piece and work[0].children[0].text == piece.text else []
        is_a_write = len(work) == 1 and work[0].kind is Kind.CALL and calls.method_name(work[0]) == "write"
        if not loop or not piece or not is_a_write or [one.text for one in work[0].all("arg")] != [piece.text]:
            raise CannotPortError(read, "the download is read piece by piece")
        before = self._code.slice(work[0].outer_start, work[0].all("arg")[0].start)
        self._speller.put(read, loop.start, work[0].end, f"{before}{image})")

    def _remove_check(self, use: Node, own_blocks: list[Node]) -> bool:
        """Remove the status check that this is part of, and keep the branch of a good download."""
        member = use.within(Kind.MEMBER, "object")
        if not member:
            return False
        call = member.within(Kind.CALL, "callee")
        if call and f"{member.name}()" in self._parts["checks"] and call.parent in own_blocks:
            self._drop(call.start, call.end)
            return True
        test, is_good = self._test_around(member)
        statement = test.parent if test else None
        if not statement or statement.name != "if_statement" or statement.parent not in own_blocks:
            return False
        _, body, *rest = statement.children
        if any(one.name != "else_clause" for one in rest):
            return False
        kept = body if is_good else rest[0].children[0] if rest else None
        if not kept:
            self._drop(statement.start, statement.end)
            return True
        header_end = (test or statement).end if is_good else rest[0].start
        self._drop(statement.start, header_end)
        if is_good and rest:
            self._drop(rest[0].start, statement.end)
        self._outdent(kept, statement)
        return True

    def _test_around(self, member: Node) -> tuple[Node | None, bool]:
        """The condition on the status, and whether a good download passes it."""
        parent = member.parent
        if parent and member.name in self._parts["truths"]:
            return (parent, False) if parent.name == "not_operator" else (member, True)
        is_compared = parent and parent.kind is Kind.COMPARE and parent.name in ("==", "!=")
        if parent and is_compared and member.name in self._parts["codes"] and parent.children[1].name == "200":
            return parent, parent.name == "=="
        return None, False

    def _remove_session(self) -> None:
        """A session that was opened for this download alone goes too."""
        owner = calls.receiver(self._call)
        for name in scopes.bindings_of(owner) if owner else ():
            opened = _with_statement(name.parent) if name.parent else None
            if opened and scopes.uses_of(name) == [owner]:
                self._drop(opened.start, opened.children[0].end)
                self._outdent(opened.children[1], opened)

    def _drop(self, start: int, end: int) -> None:
        first, last = self._code.line(start), self._code.line(end - 1)
        inside = self._call.document.root.at(start)
        around = next((one for one in (inside, *inside.ancestors()) if one.start <= start and end <= one.end), inside)
        if self._code.slice(self._code.line_span(first)[0], start).strip() not in ("", "await"):
            raise CannotPortError(inside, "the download shares a line with other code")
        if self._code.slice(end, self._code.line_span(last)[1]).lstrip().startswith(";"):
            raise CannotPortError(inside, "the download shares a line with other code")
        self._dropped.update(range(first, last + 1))
        self._port.removed += (one for one in around.walk() if start <= one.start and one.end <= end)

    def _outdent(self, block: Node, statement: Node) -> None:
        """Move a block out to the indent of the statement that held it."""
        inner, outer = layout.indent_of(block.children[0]), layout.indent_of(statement)
        has_a_long_text = any(one.kind is Kind.STRING and "\n" in one.text for one in block.walk())
        if inner is None or outer is None or has_a_long_text:
            raise CannotPortError(block, "the code under the download cannot be moved out of its block")
        first = self._code.line(statements.start_with_comments(block.children[0])[0])
        while self._code.slice(*self._code.line_span(first - 1)).lstrip().startswith("#"):
            first -= 1
        for line in range(first, self._code.line(block.end - 1) + 1):
            if self._code.slice(*self._code.line_span(line)).startswith(inner):
                self._outdents[line] += len(inner) - len(outer)

    def _write_lines(self) -> None:
        code, document = self._code, self._call.document
        rewritten = [edit for edit in self._port.edits if edit.path == document.path]
        for line in sorted({*self._dropped, *self._outdents}):
            start, end = code.line_span(line)
            if any(edit.start < document.to_file(start) < edit.end for edit in rewritten):
                continue
            if line in self._dropped:
                self._port.put(self._call, start, min(end + len(code.newline_at(end)), len(code.utf8)), "")
            else:
                self._port.put(self._call, start, start + self._outdents[line], "")


def _with_statement(assignment: Node) -> Node | None:
    """The `with` statement that opens this and nothing else."""
    item = assignment.parent
    clause = item.parent if item and item.name == "with_item" else None
    return clause.parent if clause and len(clause.children) == 1 else None
