"""Which assignments a name can see, and which uses an assignment reaches, within one file."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from registry.patterns import lazy_pattern
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind, Node, Skip, Unread

_TextTest = Callable[[bytes, int], object]  # of the code at an offset

_PATTERN_PARTS = (Kind.MAP, Kind.LIST, Kind.PAIR, Kind.SPREAD)
_SCOPES = (Kind.FUNCTION, Kind.CLASS, Kind.MODULE)
_DECLARES = lazy_pattern(rb"\b(?:def|class|type|import)\b")
_SHARING = [
    lazy_pattern(word + rb" ([\w\x80-\xff]+(?:[ \t]*[,;][^\n#]*)?)[ \t]*(?=[#\r\n]|\Z)")
    for word in (b"global", b"nonlocal")
]
# The start of a Python statement whose rest binds no name, unless with `:=`.
_BEFORE_PLAIN_READS = lazy_pattern(
    rb"(?:return|raise|assert) "
    rb"|(?!(?:if|while|for|with|match|case|try|else|elif)\b)(?:[\w.]++(?::[^=\n]++=| =) )?(?:await )?[\w.]++\("
)
_BRANCHING = (Kind.BLOCK, Kind.MODULE, Kind.CLASS)


def binder(name: Node) -> Node | None:
    """The assignment, parameter, import, loop or definition that gives this name a value."""
    node = name
    while node.parent and node.parent.kind in _PATTERN_PARTS and node.slot != "key":
        node = node.parent
    return node.parent if node.slot == "target" else None


def bindings_of(use: Node) -> list[Node]:
    memo = use.document.memo
    if (found := memo.get(use)) is None:
        scope = _visible_scope(use) if use.kind is Kind.NAME and not binder(use) else None
        found = memo[use] = _reaching(_bindings(scope, use.name), use.start, use, scope) if scope else []
    return found


def uses_of(binding: Node, followed_by: _TextTest | None = None) -> list[Node]:
    """`followed_by` saves parsing: in Python, it leaves out the uses whose next text fails it."""
    if not (scope := _variable_scope(binding)):
        return []
    document = binding.document
    followed_by = followed_by if document.family is Family.PYTHON else None
    if (uses := document.memo.get(key := (scope, binding.name, "uses", followed_by))) is None:
        uses = document.memo[key] = defaultdict(list)
        for use in _uses_in(scope, binding.name, followed_by):
            for seen in bindings_of(use):
                uses[seen].append(use)
    found: list[Node] = uses.get(binding, [])
    return found


def bindings_in(scope: Node, name: str) -> list[Node]:
    """What the name may hold once the module or class body has run."""
    return _reaching(_bindings(scope, name), scope.end + 1, scope, scope)


def unbound_uses(document: Document, name: str) -> list[Node]:
    return [use for use in _uses_in(document.root, name) if not bindings_of(use)]


def uses_after_star(star: Node, name: str) -> list[Node]:
    """Those that may read what a star import brings."""
    return [use for use in _uses_in(star.document.root, name) if is_overridden(bindings_of(use), star)]


def is_overridden(bindings: Iterable[Node], star: Node) -> bool:
    is_python = star.document.family is Family.PYTHON  # in JavaScript, a module's own export wins
    return all(is_python and one.start < star.start and scope_of(one).kind is Kind.MODULE for one in bindings)


def scope_of(binding: Node) -> Node:
    return _variable_scope(binding) or binding.document.root


def _variable_scope(binding: Node) -> Node | None:
    memo, key = binding.document.memo, (binding, "scope")
    if key not in memo:
        statement = binder(binding) if binding.kind is Kind.NAME else None
        declared = statement and _declared_in(binding, statement)
        holding = (scope for scope in binding.ancestors() if binding in _bindings(scope, binding.name))
        memo[key] = declared or (statement and next(holding, None))
    scope: Node | None = memo[key]
    return scope


def _names_at(offsets: Iterable[int], inside: Node, name: str, skip: Skip | None = None) -> Iterator[Node]:
    found = dict.fromkeys(inside.at(offset, skip) for offset in offsets)
    return (node for node in found if node.kind is Kind.NAME and node.name == name)


def _uses_in(scope: Node, name: str, followed_by: _TextTest | None = None) -> Iterator[Node]:
    document = scope.document
    offsets = document.offsets(name, scope)
    if document.family is Family.PYTHON:
        code = document.code.utf8
        offsets = (offset for offset in offsets if code[offset - 1 : offset] != b".")
        if followed_by:
            size = len(name.encode())
            offsets = (offset for offset in offsets if followed_by(code, offset + size))
        if scope.kind is Kind.CLASS:
            offsets = (offset for offset in offsets if not _is_in_a_method(scope, offset))
    return (node for node in _names_at(offsets, scope, name) if not binder(node))


def _is_in_a_method(cls: Node, offset: int) -> bool:
    """Known without reading the method's statements. Its class's names cannot be seen from there."""
    node = cls.at(offset, lambda statement: not statement.defines)
    return node.kind is Kind.BLOCK and node.within(Kind.FUNCTION) is not None


def _bindings(scope: Node, name: str) -> list[Node]:
    """In the order that they take effect."""
    document = scope.document
    owner = document.root
    if is_local := document.family is Family.PYTHON and name not in _shared_names(document):
        if scope.kind not in _SCOPES and scope.form != "comprehension":
            return []
        owner = scope
    elif document.family is Family.JAVASCRIPT:  # a bundle has thousands of functions with the same short names
        owner = (scope if scope.kind is Kind.FUNCTION else scope.enclosing(Kind.FUNCTION)) or owner
    if (found := document.memo.get((owner, name))) is None:
        found = document.memo[owner, name] = defaultdict(list)
        _gather(_own_targets(owner, name) if is_local else _names_at(document.offsets(name, owner), owner, name), found)
    bindings: list[Node] = found.get(scope, [])
    return bindings


def _own_targets(scope: Node, name: str) -> Iterator[Node]:
    """At least the names that a Python scope binds. Inner functions and plain reads are passed over as text."""
    code, word = scope.document.code.utf8, name.encode()
    size = len(word)

    def may_be_bound(offset: int) -> bool:
        if code[offset + size : offset + size + 1] in (b"(", b".", b"["):
            return bool(_DECLARES.search(code, code.rfind(b"\n", 0, offset) + 1, offset))
        return code[offset - 1 : offset] != b"."

    def cannot_bind(statement: Unread) -> bool:
        if statement.defines:
            return statement.defines != name
        start, end = statement.start_byte, statement.end_byte
        head = _BEFORE_PLAIN_READS.match(code, start, end)
        return head is not None and word not in head[0] and code.find(b":=", start, end) < 0

    return _names_at(filter(may_be_bound, scope.document.offsets(name, scope)), scope, name, cannot_bind)


def _gather(names: Iterable[Node], found: dict[Node, list[Node]]) -> None:
    reassigned = []
    for node in names:
        if not (statement := binder(node)):
            continue
        if scope := _declared_in(node, statement):
            found[scope].append(node)
        else:
            reassigned.append(node)
    for node in reassigned:
        found[_visible_scope(node) or node.document.root].append(node)
    for bindings in found.values():
        bindings.sort(key=_done_at)


def _shared_names(document: Document) -> frozenset[str]:
    """At least those that a Python file declares `global` or `nonlocal`."""
    if (names := document.memo.get("shared names")) is None:
        listed = (match for pattern in _SHARING for match in pattern.findall(document.code.utf8))
        names = document.memo["shared names"] = frozenset(
            re.findall(r"\w+", b" ".join(listed).decode(errors="replace"))
        )
    shared: frozenset[str] = names
    return shared


def _declared_in(name: Node, statement: Node) -> Node | None:
    """None when it assigns to a variable that was declared elsewhere."""
    while statement.kind is Kind.PARAM and statement.slot != "param" and (outer := binder(statement)):
        statement = outer
    is_python = name.document.family is Family.PYTHON
    if statement.form == "export":
        return name.document.root
    if statement.kind is Kind.LOOP and statement.parent and statement.parent.form == "comprehension":
        return statement.parent
    if statement.form == "block":
        return statement if statement.kind is Kind.LOOP else statement.enclosing(*_BRANCHING, Kind.LOOP)
    if statement.kind is Kind.ASSIGN and statement.form in ("", "update") and not is_python:
        return None
    scope = statement.enclosing(Kind.FUNCTION, Kind.CLASS, Kind.MODULE)
    if is_python and scope and scope.kind is Kind.FUNCTION and name.name in _shared_names(name.document):
        outside = rb"(?m)^[ \t]*(?:global|nonlocal) [^\n#]*\b%s\b" % re.escape(name.name.encode())
        if re.search(outside, name.document.code.utf8[scope.start : scope.end]):
            return None
    return scope


def _visible_scope(use: Node) -> Node | None:
    sees_fields = use.document.family is Family.OTHER_CODE
    below, in_function = use, False
    is_python = use.document.family is Family.PYTHON
    for scope in use.ancestors():
        if is_python and scope.kind not in _SCOPES and scope.form != "comprehension":
            below = scope
            continue
        # Defaults, annotations and decorators are worked out before their function exists.
        is_outside = scope.kind is Kind.FUNCTION and below.slot in ("param", "decorator")
        is_hidden = scope.kind is Kind.CLASS and not sees_fields and (in_function or not is_python)
        bindings = None if is_outside or is_hidden else _bindings(scope, use.name)
        # `x = x` in a class body reads the outer `x`.
        is_early = bindings and scope.kind is Kind.CLASS and not sees_fields and _done_at(bindings[0]) > use.start
        if bindings and not is_early:
            return scope
        in_function |= scope.kind is Kind.FUNCTION and not is_outside
        below = scope
    return None


def _done_at(binding: Node) -> int:
    statement = binder(binding)
    return statement.end if statement and statement.kind is Kind.ASSIGN else binding.end


def _reaching(bindings: list[Node], offset: int, use: Node, scope: Node) -> list[Node]:
    """The bindings that are not surely overwritten before `offset`."""
    if len(bindings) < 2:
        return bindings
    between = []
    for node in () if use is scope else use.ancestors():
        if node is scope:
            break
        between.append(node)
    if any(node.kind is Kind.FUNCTION for node in between):
        return bindings
    loop = next((node for node in reversed(between) if node.kind is Kind.LOOP), None)
    index = bisect_left(bindings, offset + 1, key=_done_at)
    reaching = []
    for position in range(index - 1, -1, -1):
        reaching.append(bindings[position])
        statement = binder(bindings[position])
        if statement and _always_runs_before(statement, use):
            if loop and loop.contains(statement):
                return reaching
            break
    for binding in bindings[index:]:
        is_local = binding.enclosing(Kind.FUNCTION) is use.enclosing(Kind.FUNCTION)
        if not reaching or (loop and loop.contains(binding)) or not is_local:
            reaching.append(binding)
        elif not loop and len(bindings) > 50:
            break
    return reaching


def _always_runs_before(statement: Node, use: Node) -> bool:
    if statement.kind is Kind.LOOP:
        return statement.contains(use)
    block = statement.parent
    is_plain = statement.kind is Kind.ASSIGN and statement.form != "update" and statement.get("value") is not None
    return is_plain and block is not None and block.kind in _BRANCHING and (block is use or block.contains(use))
