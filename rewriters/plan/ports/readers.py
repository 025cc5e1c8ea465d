"""Find all the code that reads a part of a reply, and make it read another."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from registry.records import record
from rewriters.files.kinds import is_test
from rewriters.flow.gaps import Gap, GapKind
from rewriters.flow.names import calls
from rewriters.flow.reach import Path, Reach
from rewriters.flow.values import External, is_nothing
from rewriters.languages.document import Family
from rewriters.languages.editing import layout
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.requests import destinations

_TESTING = ("if_statement", "elif_clause", "not_operator", "unary_expression", "assert_statement")
_WHY_LOST = {
    GapKind.OPEN_CALLERS: "the reply is returned to callers that cannot all be seen",
    GapKind.UNKNOWN_CALL: "the reply is given to code that cannot be seen",
}


class Spelling(Enum):
    ATTRIBUTE = auto()  # choice.text
    SUBSCRIPT = auto()  # choice["text"]
    GETTER = auto()  # choice.get("text")
    PATTERN = auto()  # const { text } = choice


@record
class Read:
    key: str
    node: Node  # the expression that gives the value, or the pair of a pattern
    spelling: Spelling
    owner: Node  # the expression that it is read from, or the pattern


def reads_of(port: Port, start: Node, path: Path) -> list[Read]:
    """Every read of a key of the object at `path` inside `start`. A port needs them all, so a gap ends it."""
    reach = whole_reach(port, start, path)
    found = [read for place in reach.places for read in _reads_from(place)]
    patterns = (one for one in reach.holders if one.kind is Kind.MAP)
    found += (Read(item.name, item, Spelling.PATTERN, one) for one in patterns for item in one.children)
    for read in found:
        if not read.key:
            raise CannotPortError(read.node, "the reply is read by a key that is only known at run time")
    return found


def whole_reach(port: Port, start: Node, path: Path) -> Reach:
    reach = port.analysis.flow.reach(start, path)
    for gap in destinations.of_object(reach, port.analysis.recogniser).gaps_in_code:
        if gap.at not in port.handled and not _is_a_plain_read(gap, reach):
            raise lost_reply(gap)
    return reach


def lost_reply(gap: Gap) -> CannotPortError:
    return CannotPortError(gap.at, _WHY_LOST.get(gap.why, "the reply goes where it cannot be followed"))


def _is_a_plain_read(gap: Gap, reach: Reach) -> bool:
    return any(read.node is gap.at for owner in gap.at.walk() if owner in reach.places for read in _reads_from(owner))


def _reads_from(owner: Node) -> Iterator[Read]:
    access = owner.parent
    if not access or owner.slot != "object":
        return
    call = access.within(Kind.CALL, "callee")
    if call and access.name == "get" and not access.form:
        yield Read(calls.first_text(call) or "", call, Spelling.GETTER, owner)
    elif not call:
        yield Read(access.name, access, Spelling.SUBSCRIPT if access.form else Spelling.ATTRIBUTE, owner)


def reads_named(port: Port, start: Node, path: Path, key: str) -> list[Read]:
    """Those of one key. Other calls whose replies get to the same reads become the port's partners."""
    found = [read for read in reads_of(port, start, path) if read.key == key]
    if tests := [one for one in tests_for(port, start, path, key) if one not in port.handled]:
        raise CannotPortError(tests[0], f"the code asks whether the reply has {key}")
    for read in found:
        if read.node.slot == "target" or (read.node.parent and read.node.parent.name == "delete_statement"):
            raise CannotPortError(read.node, "the code changes the reply")
        port.partners.update(one for one in _requests_behind(port, read.owner) if one is not start)
    return found


def tests_for(port: Port, start: Node, path: Path, key: str) -> list[Node]:
    """The strings in `"key" in reply`, `hasattr(reply, "key")` and the like."""
    users = (place.parent for place in port.analysis.flow.reach(start, path).places if place.slot in ("operand", "arg"))
    return [one for user in users if user for one in user.children if one.kind is Kind.STRING and one.name == key]


def _requests_behind(port: Port, owner: Node) -> Iterator[Node]:
    source = owner.parent.get("value") if owner.slot == "target" and owner.parent else owner
    for value in port.analysis.origins.of(source):
        made = value.calls if isinstance(value, External) else ()
        yield from (one for one in made if port.analysis.recogniser.request(one) and not is_test(one.document.path))


def redirect(port: Port, read: Read, steps: Sequence[str], may_be_missing: bool = False) -> None:
    """Read `steps` where the code read one key, in the spelling that it used."""
    node, quote = read.node, layout.quote_near(read.node)
    if read.spelling is Spelling.PATTERN:
        value = node.text if node.form == "shorthand" else node.text.partition(":")[2].strip()
        port.put(node, node.start, node.end, ": { ".join(steps) + f": {value}" + " }" * (len(steps) - 1))
    elif read.spelling is Spelling.GETTER:
        asked = calls.positional(node)[0]
        quote = asked.text[-1]
        port.put(node, *asked.inner, f"{quote}, {{}}).get({quote}".join(steps))
    else:
        is_python = node.document.family is Family.PYTHON
        is_careful = not is_python and (may_be_missing or "?." in node.document.code.slice(read.owner.end, node.end))
        last = f".get({quote}{steps[-1]}{quote})" if may_be_missing and is_python else ""
        key = node.get("key") if read.spelling is Spelling.SUBSCRIPT else None
        first, *rest = steps[:-1] if last else steps
        if key:
            more = "".join(f"[{step if step.isdecimal() else layout.quoted(step, key.text[-1])}]" for step in rest)
            port.put(node, key.inner[0], node.end, f"{first}{key.text[-1]}]{more}{last}")
        else:
            dot = "?." if is_careful else "."
            more = "".join(f"[{step}]" if step.isdecimal() else dot + step for step in rest)
            port.put(node, node.end - len(read.key), node.end, first + more + last)


def or_else(port: Port, read: Read, fallback: str) -> None:
    """Give a value that may now be null a fallback, unless the code has one already."""
    node = read.node
    if read.spelling is Spelling.PATTERN:
        raise CannotPortError(node, "a part of the reply that can be empty is taken by a pattern")
    choice = node.within(Kind.CHOICE, "option")
    if is_tested_for_truth(node) or (choice and choice.get("option") is node and not choice.get("test")):
        return
    operator = "or" if node.document.family is Family.PYTHON else "??"
    if node.document.code.slice(node.end, node.outer_end) == "!":  # the code vouches for the value
        return
    before, after = ("", "") if stands_alone(node) else ("(", ")")
    port.wrap(node, before, f" {operator} {fallback}{after}")


def stands_alone(node: Node) -> bool:
    """Whether any expression could take its place without brackets."""
    code = node.document.code
    before, after = code.slice(node.outer_start, node.start), code.slice(node.end, node.outer_end)
    if before or after:
        return before.rstrip().endswith(("(", "{")) and after.lstrip().startswith((")", "}"))
    return node.slot in ("value", "arg", "item") and node.parent is not None and node.parent.kind is not Kind.SPREAD


def is_tested_for_truth(node: Node) -> bool:
    parent = node.parent
    if parent and parent.kind is Kind.CHOICE and node.slot == "option" and parent.get("test") is not parent.children[0]:
        return parent.form == "fallback" and is_tested_for_truth(parent)
    if parent and parent.kind is Kind.CHOICE and node.slot == "option":  # the right of an `and`, or an arm
        return len(parent.all("option")) == 1 and is_tested_for_truth(parent)
    is_a_condition = parent is not None and (parent.name in _TESTING or parent.kind is Kind.LOOP)
    return node.slot == "test" or (is_a_condition and node.slot == "body" and node.kind is not Kind.BLOCK)


def null_test_of(node: Node) -> Node | None:
    """The comparison in `node is None` and its kin."""
    parent = node.parent
    is_a_test = parent is not None and (parent.kind is Kind.COMPARE or parent.name in ("is", "is not"))
    return parent if parent and is_a_test and any(map(is_nothing, parent.children)) else None


def is_only_tested(node: Node) -> bool:
    return is_tested_for_truth(node) or null_test_of(node) is not None


def comparisons_of(port: Port, value: Node) -> Iterator[tuple[Node, Node]]:
    """Each comparison or case that tests this value, with the string that it is tested against."""
    for place in port.analysis.flow.reach(value).places:
        switch = place.within(Kind.SWITCH, "test")
        for test in switch.all("case") if switch else filter(None, [place.within(Kind.COMPARE)]):
            others = (one for operand in test.all("operand") if operand is not place for one in operand.walk())
            yield from ((test, one) for one in others if one.kind is Kind.STRING)


def empty_text(near: Node) -> str:
    return layout.quoted("", layout.quote_near(near))
