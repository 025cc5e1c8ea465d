"""An object and all that code gives it, in the languages that are linked by name."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from registry.patterns import lazy_pattern
from rewriters.files.kinds import is_test
from rewriters.flow.names import calls, scopes
from rewriters.flow.names.linked import bound_settings, go_options, linked_calls
from rewriters.flow.names.linked.fields import Field, Fields, positional_fields
from rewriters.flow.names.linked.packages import Packages
from rewriters.languages import parts, wire_types
from rewriters.languages.document import Document
from rewriters.languages.nodes import RECEIVER, Kind, Node
from rewriters.languages.parts import Part, Style

_DEEPEST = 3
_FINISHES = lazy_pattern(r"(?i)build|unwrap|expect|clone|to_?builder|mutate")
_DECODES = lazy_pattern(r"Unmarshal|Decode|(?:Should)?Bind|BodyParser")
_MERGES = lazy_pattern(
    r"(?i)put_?all|set_?all|(?:deep_|reverse_)?merge!?|update|extend|array_(?:merge|replace)\w*|copy"
)


@dataclass
class Built:
    made: Node  # the literal or call that makes the object
    parts: list[Part] = field(default_factory=list)  # in the order in which they are given
    unseen: list[Node] = field(default_factory=list)  # code that may give it any part
    variables: list[Node] = field(default_factory=list)  # the names that it is given, its own function's first
    takers: list[Node] = field(default_factory=list)  # the libraries' calls that are given it
    reads: list[Node] = field(default_factory=list)  # the members by which code reads its fields back
    merged: list[Node] = field(default_factory=list)  # the expressions for other tables, whose parts it gets too
    given_to: list[tuple[Node, str]] = field(default_factory=list)  # libraries' calls, each with its keyword or `#0`

    def named(self, *names: str) -> list[Part]:
        return [part for part in self.parts if part.name in names and part.value]


class Objects:
    def __init__(self, names: Packages, fields: Fields) -> None:
        self._names = names
        self._fields = fields
        self._built: dict[Node, Built] = {}

    def built(self, made: Node) -> Built:
        if made not in self._built:
            self._built[made] = built = Built(made)
            if made.kind is Kind.PAIR and (section := bound_settings.section_of(made)):
                built.parts += section.parts
                return built
            if made.kind is Kind.CLASS:
                built.parts += self._parts_of_a_type(made)
                return built
            self._add_earlier_links(built, made)
            self._add_items(built, made)
            self._follow(built, made, 0)
            if cls := self.class_of(made):
                on_the_wire = {parts.wire_name(one.name): one.wire for one in wire_types.fields_of(cls)}
                built.parts = [
                    replace(one, name=on_the_wire[one.name]) for one in built.parts if one.name in on_the_wire
                ]
        return self._built[made]

    def remember(self, built: Built) -> None:
        """For an object whose parts are not given to it as they are to others."""
        self._built[built.made] = built

    def _parts_of_a_type(self, cls: Node) -> Iterator[Part]:
        """Each field that any code sets stands for all that it can be given."""
        for one in wire_types.fields_of(cls):
            target, shared = one.declaration.get("target"), Field(one.name, cls.name)
            is_set = one.value or self._fields.targets(shared, cls)[1:] or any(self._fields.values_given(shared, cls))
            if target and is_set:
                value = one.value if one.is_computed else target
                yield Part(one.wire, one.declaration, cls, (target.start, target.end), value, Style.STATEMENT)

    def _add_earlier_links(self, built: Built, made: Node) -> None:
        """The call that names the model may stand anywhere in its chain."""
        link = calls.receiver(made) if made.kind is Kind.CALL else None
        while link and link.kind is Kind.CALL:
            if (part := parts.part_at(link)) and part.verb:
                built.parts.insert(0, part)
            link = calls.receiver(link)

    def _add_items(self, built: Built, made: Node) -> None:
        cls = self.class_of(made)
        fields = positional_fields(cls, len(made.all("arg"))) if cls and made.kind is Kind.CALL else []
        if options := go_options.parts_given_to(made):
            built.parts += options
            built.unseen += go_options.unseen_in(made)
            return
        is_a_copy = made.kind is Kind.CALL and calls.method_name(made).partition("<")[0].endswith("HashMap")
        for index, item in enumerate([made] if made.form == RECEIVER else made.all("item") or made.all("arg")):
            if item.form == RECEIVER:
                self._add_block(built, item)
            elif is_a_copy and item.kind is not Kind.CONSTANT:
                built.unseen.append(item)
            elif item.kind is Kind.PAIR and (part := parts.part_at(item)):
                built.parts.append(part)
            elif item.kind in (Kind.PAIR, Kind.SPREAD):
                built.unseen.append(item)
            elif made.kind is Kind.CALL:
                name = parts.wire_name(fields[index].name) if index < len(fields) else f"#{index}"
                built.parts.append(Part(name, item, made, (item.start, item.start), item, Style.ITEM))

    def _add_block(self, built: Built, block: Node) -> None:
        for node in block.walk():
            if (part := parts.part_at(node)) and part.owner is block:
                is_open = node.kind is Kind.CALL and parts.has_a_computed_key(node)
                built.unseen += [node] if is_open else []
                built.parts += [] if is_open else [part]

    def _follow(self, built: Built, holder: Node, depth: int) -> None:
        """`holder` is an expression that stands for the object."""
        parent = holder.parent
        if not parent or depth > _DEEPEST:
            return
        if holder.slot == "object":
            self._add_access(built, parent, depth)
        elif holder.slot == "option":
            self._follow(built, parent, depth)
        elif parent.kind is Kind.ASSIGN and holder.slot == "value" and (target := parent.get("target")):
            self._follow_variable(built, target, depth)
        elif parent.kind is Kind.RETURN and (function := parent.enclosing(Kind.FUNCTION)):
            for call in linked_calls.callers(function, self._names).items:
                self._follow(built, call, depth + 1)
        elif holder.slot == "value" and parent.kind is Kind.PAIR and parent.slot == "arg" and parent.parent:
            built.takers.append(parent.parent)
            self._follow_keyword(built, parent.name, parent.parent, depth)
        elif holder.slot == "arg":
            self._follow_argument(built, holder, parent, depth)
        elif parent.kind is Kind.OTHER and parent.name == "method_reference":  # `cap.ifPresent(builder::maxTokens)`
            built.unseen += [] if parent.text.lower().endswith(("message", "messages")) else [parent]
        elif parent.kind is Kind.TEMPLATE and holder.text.partition("(")[0].lower().endswith("mapof"):
            built.unseen += (one for one in parent.children if one is not holder)  # Kotlin adds two maps with `+`
        elif parent.kind is Kind.SPREAD and parent.parent and _has_plain_tables(holder):
            self._follow_spread(built, parent, parent.parent, depth)
        elif holder.within(Kind.PAIR, "value") and parent.parent and parent.document.language == "go":
            self._follow_field(built, parent.parent, parent.name, depth)

    def _follow_keyword(self, built: Built, keyword: str, call: Node, depth: int) -> None:
        functions = linked_calls.callees(call, self._names)
        built.given_to += [] if functions else [(call, keyword)]
        for param in (one for function in functions for one in function.all("param") if one.name == keyword):
            if target := param.get("target"):
                self._follow_variable(built, target, depth + 1)

    def _follow_spread(self, built: Built, spread: Node, container: Node, depth: int) -> None:
        """A table without the model is only a source for the one that has it."""
        if not built.named("model"):
            return
        for item in (one for one in container.children if one.slot in ("item", "arg") and one is not spread):
            if item.kind is Kind.PAIR and (part := parts.part_at(item)):
                built.parts.append(part)
            else:
                built.unseen.append(item)
        if container.kind is Kind.CALL:
            built.given_to.append((container, "#0"))
        else:
            self._follow(built, container, depth)

    def _follow_merge(self, built: Built, holder: Node, call: Node, depth: int) -> None:
        if built.named("model") or holder is built.made:
            built.merged += (one for one in (calls.receiver(call), *call.all("arg")) if one and one is not holder)
            self._follow(built, call, depth)
        else:
            built.unseen.append(call)

    def _follow_field(self, built: Built, outer: Node, name: str, depth: int) -> None:
        """A literal inside another is changed as `outer.Name.Field = value`."""
        statement = outer.within(Kind.ASSIGN, "value")
        for use in scopes.uses_of(target) if statement and (target := statement.get("target")) else ():
            if (member := use.within(Kind.MEMBER, "object")) and member.name == name:
                self._follow(built, member, depth)

    def _follow_variable(self, built: Built, target: Node, depth: int) -> None:
        if target in built.variables:
            return
        built.variables.append(target)
        shared = self._fields.at(target)
        for use in self._fields.reads(shared, target).items if shared else scopes.uses_of(target):
            self._follow(built, use, depth + bool(shared))

    def _follow_argument(self, built: Built, argument: Node, call: Node, depth: int) -> None:
        functions = [one for one in linked_calls.callees(call, self._names) if one.kind is Kind.FUNCTION]
        position = call.all("arg").index(argument)
        if not functions and _is_a_plain_merge(call):
            self._follow_merge(built, argument, call, depth)
            return
        built.given_to += [] if functions else [(call, f"#{position}")]
        for param in (one for function in functions for one in function.all("param")[position : position + 1]):
            if target := param.get("target"):
                self._follow_variable(built, target, depth + 1)
        if not functions:
            _add_taker(built, call)
        if (part := parts.part_at(call)) and part.owner is argument:
            built.parts.append(part)
        elif not functions and (_MERGES.fullmatch(calls.method_name(call)) or _puts_out_of_sight(call)):
            built.unseen.append(call)
        elif calls.method_name(call).partition("<")[0].endswith(("Map", "JSONObject")):  # a copy that can be changed
            self._follow(built, call, depth)

    def _add_access(self, built: Built, access: Node, depth: int) -> None:
        user = access.parent
        built.reads += [access] if access.kind is Kind.MEMBER and access.slot not in ("callee", "target") else []
        if not user or (access.slot not in ("callee", "target") and calls.method_name(user) != "unset"):
            return
        is_a_call = access.slot == "callee"
        if is_a_call and _is_a_plain_merge(user):
            self._follow_merge(built, access.get("object") or access, user, depth)
            return
        given = user.get("arg") if is_a_call else None
        if given and given.form == RECEIVER:
            self._add_block(built, given)
        elif given and given.kind is Kind.FUNCTION and access.name == "also":
            for name in given.document.around(next((one.name for one in given.all("param")), "it"), given):
                self._follow(built, name, depth)
        elif access.kind is Kind.INDEX or (
            is_a_call and (_MERGES.fullmatch(access.name) or _puts_out_of_sight(user) or parts.has_a_computed_key(user))
        ):
            built.unseen.append(user)
        elif (part := parts.part_at(user)) and part not in built.parts:
            built.parts.append(part)
        if is_a_call and user.document.language == "go" and not go_options.is_an_option(user):
            _add_taker(built, user)  # its result is a reply, since Go's libraries have no builders
        elif is_a_call and _is_a_link(user) and not _gives_a_child(user):
            self._follow(built, user, depth)

    def makers(self, expression: Node, depth: int = 0) -> list[Node]:
        """The literals and calls that make the object which this expression stands for."""
        expression = parts.bare(expression)
        if depth > 2 * _DEEPEST:
            return []
        if expression.kind is Kind.MAP or _is_an_empty_array(expression):
            return [expression]
        if expression.form == RECEIVER and (call := expression.parent):
            return [expression] if _gives_a_child(call) else self.makers(call, depth)
        if expression.kind is Kind.CALL:
            return self._makers_of_a_call(expression, depth)
        if expression.kind is Kind.NAME and not self._fields.at(expression):
            statements = filter(None, (one.within(Kind.ASSIGN, "target") for one in scopes.bindings_of(expression)))
            values = [value for statement in statements if (value := statement.get("value"))]
        else:
            values = expression.all("option")
        return [made for value in values for made in self.makers(value, depth + 1)]

    def _makers_of_a_call(self, call: Node, depth: int) -> list[Node]:
        owner = calls.receiver(call)
        functions = [one for one in linked_calls.callees(call, self._names) if one.kind is Kind.FUNCTION]
        if functions and functions[0].name not in calls.CONSTRUCTORS:
            results = (
                one for function in functions for one in function.walk((Kind.FUNCTION,)) if one.kind is Kind.RETURN
            )
            values = [value for result in results for value in result.all("value")]
            found = [made for value in values for made in self.makers(value, depth + 1)]
            return found or (self.makers(owner, depth) if owner and owner.kind is Kind.CALL else [])
        if not owner and _is_a_plain_merge(call) and (first := call.get("arg")):
            return self.makers(first, depth)
        is_a_link = _is_a_link(call) and not _gives_a_child(call)
        is_a_type = owner is not None and owner.kind is not Kind.CALL and not scopes.bindings_of(owner)
        return self.makers(owner, depth) if owner and is_a_link and not is_a_type else [call]

    def class_of(self, made: Node) -> Node | None:
        """The repository's own type of the object."""
        if made.kind is Kind.CLASS:
            return made
        written = parts.written_type(made)
        if written == "Self" and (cls := made.enclosing(Kind.CLASS)):
            written = cls.name
        if not self._names.is_own_type(written, made.document):
            return None
        return self._class_named(written.rpartition(".")[2], made)

    def _class_named(self, name: str, near: Node) -> Node | None:
        with_fields = filter(wire_types.fields_of, self._names.classes_named(name, near))
        return min(with_fields, key=lambda one: one.document is not near.document, default=None)

    def made_as(self, name: str, near: Node) -> list[Node]:
        """Each `Name.builder()` and `new Name()` of a library's type in one application, outside its tests."""
        documents = self._names.project.documents(path for path in self._names.paths(name, near) if not is_test(path))
        words = (word for document in documents for word in document.around(name))
        found = ((word.within(Kind.MEMBER, "object") or word).within(Kind.CALL, "callee") for word in words)
        return [made for made in found if made and not self.class_of(made)]

    def literals_of(self, cls: Node) -> list[Node]:
        """All that make an object of this type."""
        words = (
            node
            for name in (cls.name, "Self")
            for document in self._documents_naming(cls)
            for node in document.around(name)
        )
        made = (word.within(Kind.CALL, "callee") or word for word in words)
        return [one for one in dict.fromkeys(made) if one.kind in (Kind.MAP, Kind.CALL) and self.class_of(one) is cls]

    def _documents_naming(self, cls: Node) -> Iterator[Document]:
        return self._names.project.documents(self._names.paths(cls.name, cls))


def _puts_out_of_sight(call: Node) -> bool:
    """Kotlin's `with(body) { put(...) }` and its kin, whose blocks are not read as parts."""
    blocks = (one for one in call.all("arg") if one.kind is Kind.FUNCTION)
    return calls.method_name(call) in ("with", "run", "let") and any("put(" in one.text for one in blocks)


def _is_a_link(call: Node) -> bool:
    return bool(call.all("arg") or _FINISHES.fullmatch(calls.method_name(call))) or parts.is_a_switch(call)


def _has_plain_tables(node: Node) -> bool:
    return node.document.language in ("ruby", "php")


def _is_a_plain_merge(call: Node) -> bool:
    return _has_plain_tables(call) and bool(_MERGES.fullmatch(calls.method_name(call)))


def _is_an_empty_array(node: Node) -> bool:
    """In PHP, it may be given keys afterwards."""
    return node.kind is Kind.LIST and not node.children and node.document.language == "php"


def _add_taker(built: Built, call: Node) -> None:
    if call not in built.takers:
        built.takers.append(call)
        built.parts += go_options.parts_given_to(call)
        built.unseen += [call] if call.document.language == "go" and _DECODES.match(calls.method_name(call)) else []


def _gives_a_child(call: Node) -> bool:
    """As `putArray("messages")` and `get("tools")` do, where a builder's methods give the builder."""
    name = calls.method_name(call)
    return name.startswith(("get", "Get", "putArray", "putObject", "putJson"))
