"""Calls that are known to send no request. They are known by what they resolve to, and not by their last names."""

import re
from collections.abc import Iterable
from enum import Enum, auto

from registry.libraries import Libraries
from registry.patterns import lazy_pattern
from registry.platforms import words_of
from rewriters.flow.backward.origins import Origins
from rewriters.flow.gaps import Gap, GapKind
from rewriters.flow.names import calls, scopes
from rewriters.flow.names.linked import go_flags
from rewriters.flow.reach import Arrival, Reach
from rewriters.flow.values import Change, External, Reordered, Value, Values, is_inside, is_nothing
from rewriters.languages import parts
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node
from rewriters.requests import entries

_LITERALS = (Kind.STRING, Kind.TEMPLATE, Kind.PATTERN, Kind.LIST, Kind.MAP, Kind.CALL, Kind.MODULE)
_RAISING = ("raise_statement", "throw_statement")
_AS_TEXT = ("__repr__", "__str__", "toString")
_BUILT_IN_ERROR = lazy_pattern(r"\w*(?:Error|Exception)")


class Sink(Enum):
    SHOWS = auto()  # what it is given goes no further in the program
    STORES = auto()  # what it is given may come back, as a value that cannot be traced
    KEEPS = auto()  # likewise, but it stays in the program's own code: a table's key, an error, a result nobody takes


class Sinks:
    def __init__(self, origins: Origins, libraries: Libraries) -> None:
        self._origins = origins
        self._libraries = libraries
        self._names = libraries.sinks

    def of(self, call: Node) -> Sink | None:
        """Return None for a call that may do anything with what it is given."""
        if re.search(self._names.logger, calls.dotted(call.get("callee"))) or _is_raised(call):
            return Sink.SHOWS
        if call.document.language == "go" and (go_flags.is_a_definition(call) or self._shows_in_go(call)):
            return Sink.SHOWS
        if call.document.family is Family.OTHER_CODE:
            return Sink.SHOWS if re.fullmatch(self._names.by_name, calls.method_name(call)) else None
        callees = self._callees(call)
        if _all_inside(callees, self._names.shows) or self._is_built_in(call, callees) or calls.option_name(call):
            return Sink.SHOWS
        is_markup = call.form == "element" and calls.method_name(call).islower()
        if is_markup or _all_inside(callees, (*self._names.shows, *self._names.stores)) or self._answers_a_user(call):
            return Sink.STORES
        return None

    def _shows_in_go(self, call: Node) -> bool:
        """`Sprintf` counts where it makes a sentence, and so no address, command or body."""
        name, text = calls.dotted(call.get("callee")), calls.first_text(call) or ""
        is_a_sentence = name == "fmt.Sprintf" and " " in text and not re.search(r"[{]|--model|://", text)
        return is_a_sentence or bool(re.search(self._names.in_go, name))

    def of_a_record(self, arrival: Arrival, reach: Reach) -> Sink | None:
        """Return None unless the value gets to this call only as a field of a record, such as a log entry."""
        pairs = filter(None, (place.within(Kind.PAIR, "value") for place in reach.places))
        if not any(self._is_a_record(pair.within(Kind.MAP)) for pair in pairs):
            return None  # which saves reading all that the call is given
        call, (first, *inside) = arrival.call, arrival.path
        holders = entries.of_call(self._origins, call).named(first)
        for key in inside:
            holders = [one for holder in holders for one in entries.of_value(self._origins, holder.value).named(key)]
        owners = [one.node.within(Kind.MAP) for one in holders if one.value in reach.places]
        return Sink.STORES if owners and all(map(self._is_a_record, owners)) else None

    def _is_a_record(self, table: Node | None) -> bool:
        keys = {item.name for item in table.children} if table else set()
        return not keys.isdisjoint(self._names.record_keys) and keys.isdisjoint(self._libraries.signs.request_keys)

    def asks_about_a_model(self, call: Node) -> bool:
        callees = self._callees(call)
        names = [one.name for one in callees if isinstance(one, External) and one.is_imported]
        return 0 < len(names) == len(callees) and all(name.endswith(self._names.asks_about) for name in names)

    def is_lookup(self, call: Node) -> bool:
        """Whether it asks a library for a model's tokenizer or price."""
        if calls.method_name(call) in self._libraries.tokenizer_calls:
            return True
        if call.document.family is Family.OTHER_CODE:
            return self.sounds_like_a_lookup(calls.method_name(call))
        callees = self._callees(call)
        names = (one.name for one in callees if isinstance(one, External))
        return _all_inside(callees, self._libraries.lookup_packages) and all(map(self.sounds_like_a_lookup, names))

    def sounds_like_a_lookup(self, name: str) -> bool:
        return not self._libraries.lookup_words.isdisjoint(words_of(name))

    def of_gap(self, gap: Gap) -> Sink | None:
        """Return None unless the syntax where the value was lost only holds on to it."""
        at = gap.at
        if gap.why is GapKind.OPEN_CALLERS:
            is_kept = at.name in _AS_TEXT or self._is_never_called(at)
            return Sink.STORES if self._is_a_handler(at) else Sink.KEEPS if is_kept else None
        if gap.why is GapKind.READ_BY_NAME and at.document.is_linked_by_name:
            return None if self._is_beside_a_prompt(at) else Sink.STORES
        if gap.why is not GapKind.UNREAD_SYNTAX:
            return None
        is_a_key = (at.kind is Kind.INDEX and at.slot == "target") or _is_a_row_of_a_variable(at)
        if is_a_key or at.name in _RAISING:
            return Sink.KEEPS
        is_given_a_field = at.slot == "object" and at.parent is not None and at.parent.slot in ("target", "callee")
        return Sink.STORES if is_given_a_field and _all_inside(self._origins.of(at), self._names.stores) else None

    def _is_beside_a_prompt(self, holder: Node) -> bool:
        """A field that no code reads is serialised, in an answer or a saved record, unless its object is a request."""
        objects, part = self._origins.objects, parts.part_at(holder) or parts.giving(holder)
        makers = objects.makers(part.owner) if part else [*filter(None, [holder.parent])]
        names = {one.name for made in makers for one in objects.built(made).parts}
        return not makers or not names.isdisjoint([*self._libraries.signs.request_keys, "file"])

    def _is_never_called(self, function: Node) -> bool:
        """A library may call the methods of a class that extends one of its own."""
        cls = function.within(Kind.CLASS)
        lineage = self._origins.lineage(cls) if cls else ()
        bases = (value for one in lineage for base in one.all("base") for value in self._origins.of(base))
        return not self._origins.callers(function).is_open and all(isinstance(one, Node) for one in bases)

    def _is_a_handler(self, function: Node) -> bool:
        """Whether a listed framework calls it, and so takes what it returns."""
        marks = (mark.get("callee") or mark for mark in function.all("decorator"))
        registering = function.within(Kind.CALL, "arg")
        callers = [*marks, *([registering.get("callee")] if registering else [])]
        return any(_all_inside(self._origins.of(one), self._names.stores) for one in callers)

    def _callees(self, call: Node) -> Values:
        return () if calls.is_of_a_string(call) else self._origins.of(call.get("callee"))

    def _is_built_in(self, call: Node, callees: Values) -> bool:
        """Whether it is one of the language's own errors, tests or look-ups."""
        name, owner = calls.method_name(call), calls.receiver(call)
        if not owner:
            is_undefined = all(isinstance(one, External) and not one.is_imported for one in callees)
            return is_undefined and bool(_BUILT_IN_ERROR.fullmatch(name))
        if name in self._names.tests:
            # `package.test(model)` is that package's own function.
            return not any(isinstance(one, External) and one.is_imported and not one.calls for one in callees)
        owners = self._origins.of(owner) if name in self._names.tests_of_literals else ()
        return bool(owners) and all(map(_is_a_literal, owners))

    def _answers_a_user(self, call: Node) -> bool:
        """Whether it is a method of what a framework gives to a handler, as in `res.status(200).json(...)`."""
        root = calls.receiver(call)
        while root and (inner := root.get("object") or root.get("callee")):
            root = inner
        bindings = scopes.bindings_of(root) if root else []
        return bool(bindings) and all(map(self._comes_from_a_framework, bindings))

    def _comes_from_a_framework(self, binding: Node) -> bool:
        param = binding.within(Kind.PARAM)
        function = param.within(Kind.FUNCTION) if param else None
        if not param or not function:
            return False
        is_typed = _all_inside(self._origins.of(param.get("type")), self._names.stores)
        # A decorated function's parameters can be anything that the framework injects, a client among them.
        return is_typed or (function.slot == "arg" and self._is_a_handler(function))


def _all_inside(values: Values, names: Iterable[str]) -> bool:
    possible = [one for one in values if not is_nothing(one) and not isinstance(one, Change)]
    return bool(possible) and all(
        isinstance(one, External) and any(is_inside(one.name, name) for name in names) for one in possible
    )


def _is_a_literal(value: Value) -> bool:
    if isinstance(value, External):
        return not value.is_imported and value.name in ("Map()", "Set()", "set()")
    return (
        is_nothing(value)
        or isinstance(value, Change | Reordered)
        or (isinstance(value, Node) and value.kind in _LITERALS)
    )


def _is_a_row_of_a_variable(node: Node) -> bool:
    return node.kind is Kind.PAIR and node.parent is not None and node.parent.within(Kind.ASSIGN, "value") is not None


def _is_raised(call: Node) -> bool:
    return call.parent is not None and call.parent.name in _RAISING
