"""A request in a language that is linked by name. It is an object there, with the parts that code gives it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from registry.libraries import CallForm, Libraries
from registry.patterns import lazy_pattern
from registry.platforms import words_of
from registry.request_types import PLAIN, UNKNOWN_TYPE
from registry.rules.view import Given, Param
from rewriters.flow.flow import Flow
from rewriters.flow.names import scopes
from rewriters.flow.names.linked.objects import Built
from rewriters.flow.reach import Path
from rewriters.flow.values import External, Unknown, Value, is_nothing, nodes
from rewriters.languages import parts
from rewriters.languages.nodes import RECEIVER, Kind, Node
from rewriters.languages.parts import Part
from rewriters.requests import entries, nulls
from rewriters.requests.branches import Runs
from rewriters.requests.conditions import conditions_over
from rewriters.requests.entries import Entry, Fields
from rewriters.requests.request import Request

_NUMBER = lazy_pattern(r"(\d[\d_]*\.?\d*)_?(?:[fFdDlLmM]|[uif]\d+)?")
_KINDS_OF_THINKING = ("between_tools", "enabled", "adaptive", "disabled")
_ENUMS = ("response_format", "format", "quality", "size", "type")
_OFTEN_CHANGED = (
    "max_output_tokens",
    "temperature",
    "top_p",
    "top_k",
    "frequency_penalty",
    "presence_penalty",
    "stop_sequences",
    "reasoning_effort",
)
_LEVELS = ("none", "minimal", "low", "medium", "high", "xhigh")


class ObjectRequest(Request):
    """`call` is the literal or call that makes the object. Its parts go by their names on the wire."""

    is_an_object = True

    def __init__(self, flow: Flow, libraries: Libraries, call: Node, form: CallForm, api: str) -> None:
        super().__init__(flow, libraries, call, form, api, ())
        self.built = flow.origins.objects.built(call)
        self._parts: dict[Node, tuple[Built, Part]] = {}

    @cached_property
    def by_caller(self) -> list[Request]:
        return [self]

    @cached_property
    def later_calls(self) -> list[Node]:
        return []

    @cached_property
    def unseen(self) -> list[Node]:
        holders = [(), *((name,) for name in (*self.form.under, *self._extras))]
        hiding = (entry.node for name in self.form.hides for entry in self.at((name,)))
        return [*(node for path in holders for node in self.fields(path).unseen), *hiding, *self._overrides()]

    def _overrides(self) -> Iterator[Node]:
        """Which model object such options go to is not followed."""
        objects = self.flow.origins.objects
        for name in self.library.overridden_by:
            for made in objects.made_as(name, self.call):
                yield from (part.node for part in objects.built(made).named(*_OFTEN_CHANGED))

    def takes_model_at(self, path: Path) -> bool:
        return path == ("model",)

    def can_add(self) -> bool:
        return self.form is not UNKNOWN_TYPE

    def key_for(self, name: str) -> str:
        return name

    def part_of(self, entry: Entry) -> tuple[Built, Part] | None:
        """The part behind an entry, with the object that has it."""
        return self._parts.get(entry.node)

    def is_inherited(self, built: Built) -> bool:
        """Whether other requests get this object's parts too, and this one can override them."""
        return False

    def objects_at(self, path: Path) -> list[Built]:
        if not path:
            return [self.built]
        objects = self.flow.origins.objects
        values = (entry.value for entry in self.at(path) if entry.value)
        return [objects.built(made) for value in values for made in objects.makers(value)]

    def fields(self, path: Path) -> Fields:
        if path not in self._fields:
            self._fields[path] = fields = Fields()
            for built in (found := self.objects_at(path)):
                own = self._fields_of(built)
                fields.absorb(own, is_certain=len(found) == 1)
                fields.containers += own.containers
            for entry in () if found else self.at(path):  # a list, or something that is made out of sight
                fields.absorb(entries.of_value(self.flow.origins, entry.value))
        return self._fields[path]

    def param(self, name: str) -> Param[Entry]:
        found = super().param(name)
        if name != "thinking.type" or found.is_given or self.form is PLAIN:
            return found
        return Param(tuple(map(self._kind_of_thinking, self.param("thinking").spots)))

    def _kind_of_thinking(self, entry: Entry) -> Given[Entry]:
        """A library has a method or a type for each kind, as in `enabledThinking(1024)`."""
        value = entry.value if entry.value is not entry.node else None
        made = self.flow.origins.objects.makers(value) if value and value.kind is Kind.NAME else []
        words = "_".join(words_of(" ".join([entry.name, *(one.text for one in (value, *made) if one)])))
        kinds = [kind for kind in _KINDS_OF_THINKING if kind in words][:1]
        return Given(entry, tuple(kinds), not kinds, entry.is_certain)

    def _fields_of(self, built: Built) -> Fields:
        found: list[Entry] = []
        for part in built.parts:
            self._parts[part.node] = built, part
            runs = self.runs(part.node)
            if runs is Runs.NEVER:
                continue
            is_beside = part.node.enclosing(Kind.FUNCTION) is built.made.enclosing(Kind.FUNCTION)
            is_certain = is_beside and (runs is Runs.ALWAYS or not self._is_conditional(part, built))
            if is_certain:
                found = [entry for entry in found if entry.name != part.name]
            if (value := self._chosen(part.value)) and not self._is_left_out(value):
                found.append(Entry(part.name, part.node, value, is_certain))
        fields = Fields(found, sources=[built.made])
        self._add_merged(fields, built)
        for node in built.unseen:
            spread = self._spread(node) if node.kind is Kind.SPREAD else None
            inner = self.flow.origins.objects.makers(spread) if spread else []
            if self.form is PLAIN or self.library.takes_any_keyword:  # a call's table cannot be seen
                inner = [] if any(made.kind is Kind.CALL for made in inner) else inner
            for made in inner:
                fields.absorb(self._fields_of(self.flow.origins.objects.built(made)), is_certain=len(inner) == 1)
            is_empty = spread is not None and spread.kind in (Kind.LIST, Kind.CHOICE) and not spread.children
            fields.unseen += [] if inner or is_empty or self.runs(node) is Runs.NEVER else [node]
        return fields

    def _add_merged(self, fields: Fields, built: Built) -> None:
        """A table that is merged in for one of several calls is not certain to be sent."""
        merges = {one.enclosing(Kind.CALL) for one in built.merged}
        for source in (one for one in built.merged if self.runs(one) is not Runs.NEVER):
            tables = self._tables_in(self._chosen(source) or source)
            is_conditional = any(
                test.parent and not test.parent.contains(built.made) for test, _ in conditions_over(source)
            )
            is_certain = len(tables) == 1 and not built.given_to[1:] and not is_conditional
            others = [self.flow.origins.objects.built(made) for made in tables]
            if not others or any(one.named("model") or one.made.kind is Kind.CALL for one in others):
                fields.unseen.append(source)
                continue
            for other in others:
                merged = [one for one in other.merged if one.enclosing(Kind.CALL) not in merges]
                own = replace(other, unseen=[one for one in other.unseen if one not in merges], merged=merged)
                fields.absorb(self._fields_of(own), is_certain)

    def _tables_in(self, source: Node) -> list[Node]:
        """A parameter's tables count if each is written at its call or as its default, and so serves nothing else."""
        origins = self.flow.origins
        if not any(one.within(Kind.PARAM) for one in scopes.bindings_of(source)):
            return origins.objects.makers(source)
        values = origins.of(source)
        given = [one for one in nodes(values, Kind.MAP, Kind.LIST) if one.slot == "arg" or one.within(Kind.PARAM)]
        return given if len(given) == len(values) else []

    def _spread(self, spread: Node) -> Node | None:
        return self._chosen(spread.get("value"))

    def _is_conditional(self, part: Part, built: Built) -> bool:
        around = (one for one in part.node.ancestors() if not one.contains(built.made) and one.form != RECEIVER)
        is_nested = any(one.kind in (Kind.BLOCK, Kind.LOOP, Kind.CASE, Kind.FUNCTION) for one in around)
        tests = (test for test, _ in conditions_over(part.node) if test.parent and test.parent.contains(part.node))
        return is_nested or any(test.parent and not test.parent.contains(built.made) for test in tests)

    def _chosen(self, value: Node | None) -> Node | None:
        """The arm of a conditional that this model gets, if that can be told."""
        while value and value.kind is Kind.CHOICE and value.get("test"):
            possible = [one for one in value.all("option") if self.runs(one) is not Runs.NEVER]
            if len(possible) != 1:
                break
            value = possible[0].get("option") if _is_only_a_value(possible[0]) else possible[0]
        return value

    def _is_left_out(self, value: Node) -> bool:
        if value.text == "null" and nulls.are_sent(self.built, self.flow.origins) is False:
            return True
        return bool(self.library.unset) and (value.text == self.library.unset or is_nothing(value))

    def _given(self, entry: Entry) -> Given[Entry]:
        values = self.flow.origins.of(entry.value) or (External(""),)
        constants = [_named_after(entry.name, value) or self._constant(value) for value in values]
        known = tuple(one for one in constants if one is not ...)
        return Given(entry, known, len(known) < len(constants), entry.is_certain)

    def _constant(self, value: Value) -> object:
        if isinstance(value, Node) and value.kind is Kind.CONSTANT and (number := _NUMBER.fullmatch(value.name)):
            amount = float(number[1].replace("_", ""))
            return None if not amount and self.library.unset == "0" else amount
        is_empty = isinstance(value, Node) and value.kind in (Kind.LIST, Kind.MAP) and not value.children
        if is_empty:  # it is filled afterwards
            return ...
        return _level(value) or super()._constant(value)


def _is_only_a_value(arm: Node) -> bool:
    return arm.kind is Kind.BLOCK and len(arm.children) == 1


def _named_after(key: str, value: Value) -> str:
    """The word that a Go library's constant stands for, as in `openai.CreateImageQualityHD`."""
    name = value.node.text if isinstance(value, Unknown) else value.name if isinstance(value, External) else ""
    word = key.rpartition("_")[2].title()
    found = re.fullmatch(rf"\w+\.[A-Z]\w*{word}([A-Z\d]\w*)", name) if key in _ENUMS else None
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", found[1]).lower() if found else ""


def _level(value: Value) -> str:
    """The word that a library's enum stands for, as in `ReasoningEffort.LOW` and `ReasoningEffort.of("low")`."""
    if isinstance(value, Unknown):
        return _last_word(value.node.text)
    if not isinstance(value, External):
        return ""
    arguments = [parts.bare(one) for call in value.calls[-1:] for one in call.all("arg")]
    is_converted = len(arguments) == 1 and arguments[0].kind is Kind.STRING
    return _last_word(f"{value.name} {arguments[0].name}" if is_converted else value.name)


def _last_word(written: str) -> str:
    words = words_of(written)
    return words[-1] if {"effort", "level"} & set(words) and words[-1] in _LEVELS else ""
