"""A call to a model, seen without its language."""

import re
from collections.abc import Hashable, Iterable
from copy import copy
from dataclasses import replace
from functools import cached_property

from registry.libraries import CallForm, Libraries, Library
from registry.rules.view import Given, Param
from rewriters.diagnostics import Location
from rewriters.flow.backward.members import changes_among
from rewriters.flow.evidence import Evidence, Question, Topic
from rewriters.flow.flow import Flow
from rewriters.flow.names import calls
from rewriters.flow.reach import Path, Reach
from rewriters.flow.values import External, Value, is_nothing, nodes
from rewriters.languages.document import LINKED_BY_IMPORT, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.requests import callers, entries, option_changes
from rewriters.requests.branches import Branches, Runs
from rewriters.requests.entries import Entry, Fields
from rewriters.requests.renamed_values import names_taken_out

_TRUTH = {"true": True, "false": False}


class Request:
    is_an_object = False  # made of parts, and no call that is followed to its client and its reply

    def __init__(self, flow: Flow, libraries: Libraries, call: Node, form: CallForm, api: str, root: Path) -> None:
        self.flow = flow
        self.libraries = libraries
        self.call = call
        self.site = call  # where its parameters are given: the call itself, or one caller of its wrapper
        self.form = form
        self.api = api
        self.root = root  # the argument that holds the parameters
        self.evidence = Evidence(flow)  # the searches behind what is kept here
        self._params: dict[str, Param[Entry]] = {}
        self._paths: dict[object, list[Path]] = {}
        self._fields: dict[Path, Fields] = {}
        self.branches: Branches | None = None  # set where the request is seen as it is for one model
        self._for_any_model = self
        self._by_model: dict[tuple[object, ...], Request] = {}

    def for_model(self, model: Node, text: str, former_text: str, joined: tuple[Node, ...]) -> "Request":
        """The request as it is sent when the expression `model` holds `text`, by the program's own conditions."""
        general = self._for_any_model
        if (key := (model, text, former_text, joined)) not in general._by_model:
            general._by_model[key] = narrowed = copy(general)
            narrowed.__dict__.pop("unseen", None)
            narrowed._params, narrowed._fields = {}, {}
            narrowed.branches = Branches(self.flow.origins, model, text, former_text, joined, general.ids_of_models())
        return general._by_model[key]

    def ids_of_models(self) -> list[str]:
        """How code reads the ID of the library's model object that the call is handed, as in `model.modelId`."""
        attribute = self.library.id_attribute
        given = [entry.value for entry in self.model_entries()] if attribute else []
        return [f"{one.text}.{attribute}" for one in given if one and one.kind is not Kind.CALL]

    @cached_property
    def by_caller(self) -> list["Request"]:
        """One request for each caller of a `**kwargs` wrapper, if they can be told apart. Otherwise just this one."""
        is_plain = self.site is self.call and not self.root and not self.form.later
        found = callers.separate_callers(self.call, self.flow.origins) if is_plain else ()
        return [self.for_caller(caller) for caller in found] if found and not self.unseen else [self]

    def for_caller(self, caller: Node) -> "Request":
        request = Request(self.flow, self.libraries, self.call, self.form, self.api, self.root)
        request.site, request.evidence = caller, self.evidence
        return request

    @property
    def library(self) -> Library:
        return self.form.library

    @property
    def place(self) -> str:
        return self.call.place

    @property
    def location(self) -> Location:
        return self.call.location

    def follow(self, made: Node) -> Reach:
        """Find where the model object that a call makes goes."""
        return self.evidence.follow(made, (), Question(Topic.PARAMETERS))

    def aliases(self, made: Node) -> list[Node]:
        return list(self.follow(made).places)

    def spelling(self, name: str) -> str:
        """This library's own word for a parameter."""
        paths = self.paths(name) if name else []
        return paths[0][-1] if paths else name

    @cached_property
    def later_calls(self) -> list[Node]:
        """Calls on the object that this one makes, which add parameters of their own."""
        if calls.method_name(self.call) == "partial":
            return list(filter(None, (node.within(Kind.CALL, "callee") for node in self.aliases(self.call))))
        found: list[Node] = []
        for made in (sources := [self.call] if self.form.later else []):
            for node in self.aliases(made):
                method = node.within(Kind.MEMBER, "object")
                is_listed = (method.name if method else "()") in self.form.later
                call = (method or node).within(Kind.CALL, "callee") if is_listed else None
                if call and call not in found:
                    found.append(call)
                    sources += [call] if calls.method_name(call).startswith(self.libraries.signs.rebinding) else []
        return found

    def fields(self, path: Path) -> Fields:
        """The entries of the object at `path` in the call's arguments."""
        if path not in self._fields:
            origins = self.flow.origins
            if path:
                fields = Fields()
                for entry in self.fields(path[:-1]).named(path[-1]):
                    inner = entries.of_value(origins, entry.value)
                    is_later = not self.call.contains(entry.node) and any(
                        c.contains(entry.node) for c in self.later_calls
                    )
                    fields.absorb(Fields(inner.entries) if is_later else inner, entry.is_certain)
                    fields.containers += [] if is_later else inner.containers
            else:
                fields = entries.of_call(origins, self.call)
                if self.site is not self.call:
                    fields = callers.given_by(self.site, fields, self.call, origins)
                for call in self.later_calls:
                    later = entries.of_call(origins, call)
                    if self.root:  # the options are the last argument, however many come before
                        later.entries = [replace(entry, name=self.root[0]) for entry in later.entries[-1:]]
                    fields.absorb(later, is_certain=False)
            self._fields[path] = self._narrowed(fields) if self.branches else fields
        return self._fields[path]

    def runs(self, part: Node) -> Runs:
        """Whether a part of the request is sent for this model, once the call is made."""
        return self.branches.runs(part, apart_from=self.site) if self.branches else Runs.REGARDLESS

    def _narrowed(self, fields: Fields) -> Fields:
        def possible(parts: list[Node]) -> list[Node]:
            return [one for one in parts if self.runs(one) is not Runs.NEVER]

        kept = (entry for entry in fields.entries if self.runs(entry.node) is not Runs.NEVER)
        decided = [replace(entry, is_certain=True) if self.runs(entry.node) is Runs.ALWAYS else entry for entry in kept]
        keyed = {pair: name for pair in possible(fields.unseen) if (name := self._computed_key(pair))}
        decided += (Entry(name, pair, pair.get("value")) for pair, name in keyed.items())
        unseen = [one for one in possible(fields.unseen) if one not in keyed]
        return Fields(decided, possible(fields.containers), unseen, fields.sources)

    def _computed_key(self, pair: Node) -> str:
        """The one name that a key such as `[capName]` has for this model, if it has one."""
        values = self.flow.origins.of(pair.get("key")) if pair.kind is Kind.PAIR else ()
        possible = [one for one in values if not isinstance(one, Node) or self.runs(one) is not Runs.NEVER]
        names = nodes(tuple(possible), Kind.STRING)
        return names[0].name if len(names) == len(possible) == 1 else ""

    @cached_property
    def unseen(self) -> list[Node]:
        """Parts of the request that may hold any parameter."""
        holders = [self.root, *((*self.root, *name.split(".")) for name in (*self.form.under, *self._extras))]
        found = [self.fields(path) for path in holders]
        unseen = [
            node
            for one in found
            for node in (*one.unseen, *option_changes.changes(one, self.call, self.flow, self.evidence))
        ]
        if self.form.later:  # the call makes an object, whose attributes can be set afterwards
            aliases = self.aliases(self.call)
            unseen += [*(change.node for change in changes_among(aliases)), *filter(None, map(_changed_copy, aliases))]
        unseen += [
            entry.node for entry in self._named_models() if self._is_later(entry) and entry.node.kind is Kind.PAIR
        ]
        unseen += [entry.node for name in self.form.hides for entry in self.at((*self.root, name))]
        if self.root == ("#0",) and not self.form.endpoints:  # a Node SDK's options can replace the whole body
            unseen += [entry.node for entry in self.at(("#1", "body"))]
        return list(dict.fromkeys(unseen))

    @property
    def _extras(self) -> tuple[str, ...]:
        return (*self.form.extras, *self.library.extras)

    def paths(self, name: str) -> list[Path]:
        """Where this library takes a parameter, the usual place first. Empty when it cannot send it."""
        # Unless a form has several homes for them, every call of it takes its parameters in the same places.
        known = self._paths if len(self.form.under) > 1 else self.flow.project.memo
        if (found := known.get(key := (id(self.form), self.api, self.root, name))) is None:
            found = known[key] = self._find_paths(name)
        return found

    def _find_paths(self, name: str) -> list[Path]:
        if self.form.takes_no_parameters:
            return []
        head, dot, rest = name.partition(".")
        for key, tail in ((name, ""), (head, dot + rest)):
            for table in (self.form.params, self.library.params_by_api.get(self.api, {}), self.library.params):
                if key in table:
                    own = [path for spelling in table[key] for path in self._placed(spelling + self._cased(tail))]
                    return own + self._in_extras(name) if own else []
        wire = self._wire(name)
        spellings = dict.fromkeys([*map(self._cased, wire), *wire])
        return [path for spelling in spellings for path in self._placed(spelling)] + self._in_extras(name)

    def _wire(self, name: str) -> list[str]:
        return self.libraries.apis.get(self.api, {}).get(name, [name])

    def _in_extras(self, name: str) -> list[Path]:
        return [(*self.root, *f"{extra}.{wire}".split(".")) for extra in self._extras for wire in self._wire(name)]

    def passed_through(self, name: str) -> Path:
        """Where a parameter goes that the library is to send without knowing it. Empty if there is no such place."""
        holder = self.library.pass_through
        return (*self.root, *f"{holder}.{self._wire(name)[0]}".split(".")) if holder else ()

    def _cased(self, spelling: str) -> str:
        is_camel = self.library.camel_case or self.form.camel_case
        return re.sub(r"_([a-z])", lambda match: match[1].upper(), spelling) if is_camel else spelling

    def _placed(self, spelling: str) -> list[Path]:
        steps = tuple(spelling.lstrip("/").split("."))
        if spelling.startswith("/"):
            return [steps if steps[0].startswith("#") else (*self.root, *steps)]
        homes = sorted(self.form.under, key=lambda name: not self.fields(self.root).named(name))
        return [(*self.root, home, *steps) for home in homes] or [(*self.root, *steps)]

    def at(self, path: Path) -> list[Entry]:
        return self.fields(path[:-1]).named(path[-1])

    def param(self, name: str) -> Param[Entry]:
        if name not in self._params:
            self._params[name] = self.read(entry for path in self.paths(name) for entry in self.at(path))
        return self._params[name]

    def read(self, found: Iterable[Entry]) -> Param[Entry]:
        return Param(tuple(map(self._given, dict.fromkeys(found))))

    def _given(self, entry: Entry) -> Given[Entry]:
        values = self.flow.origins.of(entry.value)
        possible = [one for one in values if not isinstance(one, Node) or self.runs(one) is not Runs.NEVER]
        constants = [self._constant(value) for value in possible or [External("")]]
        known = tuple(constant for constant in constants if constant is not ...)
        is_certain = entry.is_certain and not option_changes.may_be_removed(entry, self.call, self.evidence)
        if entry.node.document.family not in LINKED_BY_IMPORT or self.is_an_object:
            return Given(entry, known, len(known) < len(constants), is_certain)
        never = names_taken_out(entry.value)
        left = tuple(one for one in known if one not in never)
        return Given(entry, left, len(known) < len(constants), is_certain, entry.value is not None, never)

    def _constant(self, value: Value) -> object:
        """`...` for a value that is not known."""
        if is_nothing(value):
            return None
        if isinstance(value, External):
            member = value.name.rpartition(".")[2]
            return member if member.isupper() and member.isalpha() else ...
        if not isinstance(value, Node) or (value.parent and value.parent.form == "update"):
            return ...
        is_empty = value.kind in (Kind.LIST, Kind.MAP) and not value.children
        if is_empty and not self.call.contains(value) and self.evidence.changes_to(value):
            return ...
        if value.kind is Kind.STRING:
            return value.name or None
        if value.kind is Kind.CONSTANT:
            try:
                return _TRUTH[value.name.lower()] if value.name.lower() in _TRUTH else float(value.name)
            except ValueError:
                return ...
        if value.kind is Kind.LIST and value.form != "comprehension":
            return tuple(item.name for item in value.children) or None
        return None if value.kind is Kind.MAP and not value.children else ...

    def model_paths(self) -> list[Path]:
        return [path for spelling in self.form.model for path in self._placed(f"/{spelling.lstrip('/')}")]

    def model_entries(self) -> list[Entry]:
        named = [entry for entry in self._named_models() if not self._is_later(entry)]
        is_in_url = self.form.endpoints and not named
        return [entry for key in ("#0", "url") for entry in self.at((key,))] if is_in_url else named

    def inheriting_models(self) -> list[Node]:
        """The models of other requests that are sent with this one's parameters too."""
        return []

    @property
    def shared_settings(self) -> Hashable:
        """The same for all the requests that are merged with one application's settings. None for any other."""
        return None

    def model_attributes(self) -> list[str]:
        """The names of the attributes that its model is read from, as `name` in `model=self.name`."""
        values = (entry.value for entry in self.model_entries())
        return [value.name for value in values if value and value.kind is Kind.MEMBER and not value.form]

    def _named_models(self) -> list[Entry]:
        return [entry for path in self.model_paths() if path != self.root for entry in self.at(path)]

    def _is_later(self, entry: Entry) -> bool:
        return any(entry.node.parent is call for call in self.later_calls)

    def takes_model_at(self, path: Path) -> bool:
        wanted = self.model_paths() + ([("#0",), ("url",), ("#1",), ("#0", "url")] if self.form.endpoints else [])
        return any(
            len(path) == len(one) and all(a == b or "*" in (a, b) for a, b in zip(path, one, strict=True))
            for one in wanted
        )


def _changed_copy(original: Node) -> Node | None:
    method = original.within(Kind.MEMBER, "object")
    call = method.within(Kind.CALL, "callee") if method and method.name in ("copy", "model_copy") else None
    return call if call and calls.keyword(call, "update") else None


def default_root(call: Node) -> Path:
    """JavaScript libraries take one object of parameters: the first argument, unless that is the model's name."""
    if call.document.family is not Family.JAVASCRIPT:
        return ()
    return ("#1",) if calls.first_text(call) is not None else ("#0",)
