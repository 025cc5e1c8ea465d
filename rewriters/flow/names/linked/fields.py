"""Fields, constants and a package's variables, in the languages that are linked by name.

Objects are not told apart: what is written to a field of one may be read from that field of any other of its type.
"""

from collections.abc import Iterator

from registry.patterns import lazy_pattern
from registry.records import record
from rewriters.flow.gaps import Found
from rewriters.flow.names import calls, scopes
from rewriters.flow.names.linked import linked_calls, packages
from rewriters.flow.names.linked.packages import Packages
from rewriters.languages import parts
from rewriters.languages.nodes import Kind, Node

_GETTER = lazy_pattern(r"get([A-Z]\w*)")
_CONSTANT = lazy_pattern(r"\b(?:const|final|readonly|static|val)\b")
_STATIC = lazy_pattern(r"\b(?:const|static)\b")


@record
class Field:
    name: str
    owner: str | None  # the type that declares it, "" at the top of a package, and None if that does not show

    def may_be(self, other: "Field") -> bool:
        return self.name == other.name and (self.owner == other.owner or None in (self.owner, other.owner))


class Fields:
    def __init__(self, names: Packages) -> None:
        self._names = names

    def at(self, node: Node) -> Field | None:
        """The repository's field that a name, a member or a call of a getter stands for."""
        if (key := (node, "field", self)) not in (memo := node.document.memo):
            memo[key] = self._find(node)
        found: Field | None = memo[key]
        return found

    def _find(self, node: Node) -> Field | None:
        if node.kind is Kind.NAME:
            return self._of_a_name(node)
        if node.kind is Kind.MEMBER and not node.form and node.slot != "callee":
            return self._on(node.get("object"), node.name, node)
        if node.kind is not Kind.CALL or node.all("arg") or not calls.receiver(node):
            return None
        name = calls.method_name(node)
        getter = _GETTER.fullmatch(name)
        is_generated = not linked_calls.callees(node, self._names)
        return self._on(calls.receiver(node), _lowered(getter[1]) if getter else name, node) if is_generated else None

    def _of_a_name(self, node: Node) -> Field | None:
        name = node.name.lstrip("@")
        bindings = [node] if packages.is_shared(node) or _is_a_declaration(node) else _bindings(node)
        if shared := next(filter(packages.is_shared, bindings), None):
            return Field(name, self._names.owner_of(node if name != node.name else shared))
        is_a_variable = node.document.language == "php" and node.text.startswith("$") and "::" not in node.text
        if bindings or is_a_variable or node.slot in ("callee", "type"):
            return None
        owners = self._owners(name, node)
        if node.document.language in ("go", "rust"):  # a bare name is never a field there
            return Field(name, "") if "" in owners else Field(name, None) if owners and name.isupper() else None
        cls = node.enclosing(Kind.CLASS)
        return Field(name, cls.name if cls and cls.name in owners else None) if owners else None

    def _on(self, owner: Node | None, name: str, near: Node) -> Field | None:
        declaring = self._owners(name, near)
        if not owner or not declaring:
            return None
        if near.document.language == "go" and owner.kind is Kind.NAME and not _bindings(owner):
            if self._names.folder_of(owner.name, near.document):
                return Field(name, "") if "" in declaring else None
            if not self._names.declarations(owner.name, owner):
                return None  # a library's package
        types = self._names.types_of(owner)
        if types is not None and not types:
            return None
        own = declaring & types if types else set()
        return Field(name, own.pop() if len(own) == 1 else None)

    def _owners(self, name: str, near: Node) -> set[str]:
        return {self._names.owner_of(one) for one in self._names.declarations(name, near)}

    def given(self, value: Node) -> Field | None:
        """The field that a literal's entry, a generated setter or a generated constructor gives this value to."""
        if (call := (value.within(Kind.PAIR, "value") or value).within(Kind.CALL, "arg")) and (
            callees := linked_calls.callees(call, self._names)
        ):
            return next((self._by_argument(one, call, value) for one in callees if one.kind is Kind.CLASS), None)
        part = parts.giving(value)
        if not part or part.is_quoted or part.node.kind is Kind.ASSIGN:
            return None
        if part.node.kind is Kind.CALL:
            name = part.written_key.removeprefix(part.verb)
            return self._on(part.owner, _lowered(name), value) or self._on(part.owner, name, value)
        is_a_record = part.owner.kind is Kind.MAP and value.document.language not in ("ruby", "php")
        if part.owner.kind is Kind.CLASS:  # an attribute's default
            return Field(part.node.name, part.owner.name)
        is_anonymous = part.owner.text.startswith("new")
        return self._on(part.owner, part.node.name, value) if is_a_record and not is_anonymous else None

    def _by_argument(self, cls: Node, call: Node, value: Node) -> Field | None:
        if pair := value.within(Kind.PAIR, "value"):
            return Field(pair.name, cls.name)
        names, arguments = positional_fields(cls, len(call.all("arg"))), call.all("arg")
        return Field(names[arguments.index(value)].name, cls.name) if len(names) > arguments.index(value) else None

    def reads(self, field: Field, near: Node) -> Found[Node]:
        found = [self._names.named(name, near) for name in (field.name, f"get{_raised(field.name)}")]
        words = (word.within(Kind.CALL, "callee") or word for one in found for word in one.items)
        readers = (word for word in words if word.slot not in ("target", "type"))
        gaps = tuple(gap for one in found for gap in one.gaps)
        return Found(tuple(one for one in readers if (own := self.at(one)) and own.may_be(field)), gaps)

    def targets(self, field: Field, near: Node) -> list[Node]:
        """Where it is declared, and where it is assigned to."""
        words = (word for word in self._names.named(field.name, near).items if word.slot == "target")
        assigned = (word for word in words if word.parent and word.parent.kind in (Kind.ASSIGN, Kind.PARAM))
        return [one for one in assigned if (own := self.at(one)) and own.may_be(field)]

    def values_given(self, field: Field, near: Node) -> Iterator[Node]:
        """What literals, generated setters and generated constructors give it."""
        spellings = dict.fromkeys([field.name, *(verb + _raised(field.name) for verb in ("set", "with"))])
        words = (word for name in spellings for word in self._names.named(name, near).items)
        found = (parts.part_at(word.parent) for word in words if word.parent)
        values = [part.value for part in found if part and part.value]
        for cls in self._names.classes_named(field.owner or "", near):
            values += (one for call in linked_calls.callers(cls, self._names).items for one in calls.positional(call))
        return (one for one in dict.fromkeys(values) if (own := self.given(one)) and own.may_be(field))

    def is_closed(self, field: Field, near: Node) -> bool:
        """Whether only code that is in sight can set it. A library may fill any other field from a file."""
        declared = [one for one in self.targets(field, near) if packages.is_shared(one)]
        return bool(declared) and all(map(_is_set_in_sight, declared))


def positional_fields(cls: Node, count: int) -> list[Node]:
    """The fields that a generated constructor with this many parameters takes, in order."""
    statements = (one for one in cls.all("body") if one.kind is Kind.ASSIGN)
    fields = [one for one in statements if not _STATIC.search(_modifiers(one))]
    required = [one for one in fields if "final" in _modifiers(one).split() and not one.get("value")]
    return [target for one in (required if len(required) == count else fields) if (target := one.get("target"))]


def _is_set_in_sight(target: Node) -> bool:
    statement = target.parent
    if not statement or statement.all("decorator") or statement.kind is Kind.PARAM:
        return False
    if not target.enclosing(Kind.CLASS) or target.name.isupper():
        return statement.get("value") is not None
    is_private = target.name.startswith("@") or (target.document.language == "go" and target.name[0].islower())
    modifiers = _modifiers(statement)
    is_a_parameter = target.document.language == "kotlin" and target.enclosing(Kind.CLASS, Kind.BLOCK) is not None
    is_fixed = bool(_CONSTANT.search(modifiers)) and (
        not is_a_parameter or "private" in modifiers or "const" in modifiers
    )
    return is_private or is_fixed


def _modifiers(statement: Node) -> str:
    """All that its line says before the name."""
    code, target = statement.document.code, statement.get("target") or statement
    return code.slice(code.line_span(code.line(target.start))[0], target.start)


def _is_a_declaration(name: Node) -> bool:
    statement = scopes.binder(name)
    return statement is not None and (statement.kind is not Kind.ASSIGN or statement.form in ("block", "declare"))


def _bindings(name: Node) -> list[Node]:
    """Also for the target of an assignment, which the variable's declaration is among."""
    return scopes.bindings_in(scopes.scope_of(name), name.name) if scopes.binder(name) else scopes.bindings_of(name)


def _raised(name: str) -> str:
    return name[:1].upper() + name[1:]


def _lowered(name: str) -> str:
    return name[:1].lower() + name[1:]
