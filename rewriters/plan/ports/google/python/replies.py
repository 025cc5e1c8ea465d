"""Make the code that reads a reply read the new SDK's."""

import re
from collections.abc import Mapping

from rewriters.flow.names import calls
from rewriters.flow.reach import Path
from rewriters.flow.values import ANY
from rewriters.languages.editing import layout, statements
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports import readers
from rewriters.plan.ports.google import following, objects
from rewriters.plan.ports.google.python.errors import handlers_around
from rewriters.plan.ports.google.python.work import Work, quoted
from rewriters.plan.ports.google.splicing import indent_at
from rewriters.plan.ports.port import CannotPortError

_CATCHES_ALL = r"except\s*:|\b(?:Base)?Exception\b"


def port_readers(work: Work, start: Node, shape: str, path: Path = ()) -> None:
    """`shape` names the table of the fields that the object at `path` keeps."""
    fields = work.tables["fields"][shape]
    _require_known_probes(work, start, path, fields)
    for read in _attributes(work, start, path):
        if read.name not in fields:
            raise CannotPortError(read, f"the new SDK's reply has no {read.name or 'keys'}")
        kind = fields[read.name]
        if read.slot == "target":
            raise CannotPortError(read, "the code changes the reply")
        if kind.startswith("."):
            work.splicer.rename(read, kind[1:])
        elif kind == "text":
            _or_else(work, read, quoted("", read)) if path else _raise_when_blocked(work, read)
        elif kind == "reason":
            _port_reason(work, read)
        elif kind == "optional":
            _read_carefully(work, read)
        elif kind.endswith("[]"):
            if read.within(Kind.LOOP, "value") or (read.slot == "arg" and read.parent and _is_len(read.parent)):
                _or_else(work, read, "[]")
            port_readers(work, read, kind[:-2], (ANY,))
        elif kind:
            port_readers(work, read, kind)


def _require_known_probes(work: Work, start: Node, path: Path, fields: Mapping[str, str]) -> None:
    """A test such as `hasattr(reply, "text")` must give what it gave."""
    for place in objects.follow(work.port, start, path).places:
        call = place.within(Kind.CALL, "arg")
        if call and calls.method_name(call) in ("hasattr", "getattr") and call.get("arg") is place:
            name = calls.positional(call)[1].name
            if fields.get(name, ".").startswith("."):
                raise CannotPortError(call, f"the new SDK's reply has no {name}")


def _is_len(call: Node) -> bool:
    return calls.method_name(call) == "len"


def _attributes(work: Work, start: Node, path: Path) -> list[Node]:
    if start.kind is not Kind.CALL:
        return objects.follow(work.port, start, path).members
    return [one for one in objects.whole_reply(work.port, start, path).members if one.name != "resolve"]


def port_reply(work: Work, call: Node, asks_to_stream: bool) -> bool:
    """Return whether the new call streams. A stream that is only waited for has no need to."""
    places = objects.follow(work.port, call).places
    loops = [one for one in places if one.within(Kind.LOOP, "value")]
    members = [one.parent for one in places if one.slot == "object" and one.parent]
    for member in (one for one in members if one.name == "resolve"):
        _remove_statement(work, member.parent or member)
    if not loops:
        if asks_to_stream and not members:
            raise CannotPortError(call, "the stream goes where it cannot be followed")
        port_readers(work, call, "reply")
        return False
    if whole := [one for one in members if one.name != "resolve"] or ([] if asks_to_stream else loops):
        raise CannotPortError(whole[0], "the reply is read both as a stream and as a whole")
    if any(not set(handlers_around(call)) <= set(handlers_around(loop)) for loop in loops):
        raise CannotPortError(call, "the new stream fails when it is read, which is outside this try")
    port_readers(work, call, "reply", (ANY,))
    return True


def _remove_statement(work: Work, call: Node) -> None:
    is_one_of_several = call.slot == "body" and call.parent and call.parent.children[1:]
    if not is_one_of_several or not (removal := statements.remove(call, work.port.why)):
        raise CannotPortError(call, "the new SDK's reply has no resolve")
    work.port.edits.append(removal)


def _or_else(work: Work, read: Node, fallback: str) -> None:
    if not _is_tested(read) and not _is_guarded(read):
        is_yielded = read.parent is not None and read.parent.name == "yield"
        before, after = ("", "") if is_yielded or readers.stands_alone(read) else ("(", ")")
        work.splicer.put(read, read.start, read.start, before)
        work.splicer.put(read, read.end, read.end, f" or {fallback}{after}")


def _is_tested(read: Node) -> bool:
    parent = read.parent
    is_a_condition = parent is not None and parent.name in ("if_statement", "elif_clause", "not_operator", "and", "&&")
    return is_a_condition or read.slot == "test" or bool(read.within(Kind.CHOICE) and parent and not parent.get("test"))


def _is_guarded(read: Node) -> bool:
    """Whether it is only reached when a test has found it to be there."""
    test = re.compile(rf"\b(?:if|and) {re.escape(read.text)}(?::| and\b| else\b)")
    return any(
        test.search(one.text) for one in read.ancestors() if one.name == "if_statement" or one.kind is Kind.CHOICE
    )


def _raise_when_blocked(work: Work, read: Node) -> None:
    """The old `text` raised ValueError where the new one is None. A handler that relied on that must still run."""
    heads = " ".join(one.text.partition("\n")[0] for one in handlers_around(read))
    fails_anyway = read.slot == "object" and "ValueError" not in heads
    if not re.search(f"ValueError|{_CATCHES_ALL}", heads) or fails_anyway or _is_tested(read) or _is_guarded(read):
        return
    statement, owner = statements.statement_around(read), read.get("object")
    if statement and owner and owner.kind is not Kind.NAME and _is_all_of(statement, read):
        _name_the_reply(work, statement, owner, read)
        return
    if not statement or not owner or owner.kind is not Kind.NAME:
        work.port.warn(read, work.tables["blocked_reply"])
        return
    siblings = statement.parent.children if statement.parent else []
    makers = (one for one in siblings if (target := one.get("target")) and target.text == owner.text)
    made = max((one.start for one in makers if one.start < statement.start), default=0)
    if not any(read.text in one.text for one in siblings if made < one.start < statement.start):
        work.splicer.line_above(statement, *_check_for_text(read.text, statement))


def _check_for_text(text: str, near: Node) -> list[str]:
    error = f"raise ValueError({quoted('The reply was blocked or has no text.', near)})"
    return [f"if {text} is None:", layout.indent_step(near, "    ") + error]


def _is_all_of(statement: Node, read: Node) -> bool:
    is_simple = statement.kind in (Kind.RETURN, Kind.ASSIGN) and statement.get("value") is read
    return is_simple and read.outer == (read.start, read.end)


def _name_the_reply(work: Work, statement: Node, reply: Node, read: Node) -> None:
    """`return ask().text` becomes an assignment, the check, and `return response.text`."""
    name = following.free_name(("response", "reply"), [statement.function_or_file])
    lines = ["", *_check_for_text(f"{name}.text", statement)]
    lines.append(f"{statement.document.code.slice(statement.start, read.start)}{name}.text")
    work.splicer.put(statement, statement.start, read.start, f"{name} = ")
    work.splicer.put(statement, reply.outer_end, read.end, f"\n{indent_at(statement)}".join(lines))


def _read_carefully(work: Work, read: Node) -> None:
    """A message that was empty is None."""
    if (member := read.within(Kind.MEMBER, "object")) and not _is_guarded(read):
        work.splicer.rebuild(member, ["getattr(", read, f", {quoted(member.name, read)}, None)"])


def _port_reason(work: Work, read: Node) -> None:
    """A finish reason was a number, and is a string."""
    for place in work.flow.reach(read).places:
        if place.slot == "object" and place.parent and place.parent.name != "name":
            raise CannotPortError(place, "the finish reason is read as a number")
        comparison = place.within(Kind.COMPARE)
        for number in (one for one in comparison.walk() if one.kind is Kind.CONSTANT) if comparison else ():
            if number.name.isdecimal() and not place.contains(number):
                if number.name not in work.tables["finish_reasons"]:
                    raise CannotPortError(number, "the finish reason is read as a number")
                work.splicer.replace(number, quoted(work.tables["finish_reasons"][number.name], number))
