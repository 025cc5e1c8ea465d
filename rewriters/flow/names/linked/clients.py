"""Requests of the libraries that give the model to a client, and the options to each call on that client.

The call is the request. A client that cannot be traced, as one from dependency injection, may be any that is handed on.
"""

from collections.abc import Iterator

from registry.libraries import CallForm
from registry.patterns import lazy_pattern
from registry.request_types import request_types
from rewriters.files.kinds import is_test
from rewriters.flow.names import calls, scopes
from rewriters.flow.names.linked import linked_calls
from rewriters.flow.names.linked.fields import Fields
from rewriters.flow.names.linked.makers import all_makers
from rewriters.flow.names.linked.objects import Built, Objects
from rewriters.flow.names.linked.packages import Packages
from rewriters.languages import parts
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.parts import Part, Style

OPTIONS = "options"  # the part that a call's options are, and so what its row has for `under`
_GIVES_AN_ADDRESS = lazy_pattern(rb"\bEndpoint\s*=[^=>]|\bendpoint:|AzureOpenAIClient|ChatCompletion\([^;]*new Uri\(")
_MESSAGE = lazy_pattern(r"(?:new [\w.]*Message\b|[\w.]*Message\.Create\w+Message\b)(?!\s*\[)")
_DECLARED_AS_ONE = lazy_pattern(r"\b(?:string|\w*Message)\??\s+$")
_DECLARED_AS_MANY = lazy_pattern(r"(?:>|\[\])\??\s+$")
_MAKES_MANY = lazy_pattern(r"\[|new\s*(?:[\w.]*\s*\[|[\w.]*List<)|[\s\S]*\.To(?:List|Array)\(\)$")


class Clients:
    def __init__(self, names: Packages, fields: Fields, objects: Objects) -> None:
        self._names = names
        self._fields = fields
        self._objects = objects
        self._forms: dict[Node, CallForm | None] = {}
        self._clients: dict[tuple[CallForm, str], dict[Node, None]] = {}  # all that a file's calls could be made on
        self._by_model: dict[tuple[CallForm, str], dict[Node | None, list[Node]]] = {}

    def form_of(self, call: Node) -> CallForm | None:
        """None unless this call sends a request. From then on, `Objects` has its model and options as its parts."""
        if call not in self._forms:
            forms = (one for one in _forms_for(call) if calls.method_name(call) in one.names and calls.receiver(call))
            used = (one for one in forms if self._is_used(one, call) and self._clients_of(call, one))
            form = next(used, None)
            self._forms[call] = form = form if form and not linked_calls.callees(call, self._names) else None
            if form:
                self._objects.remember(self._built(call, form))
        return self._forms[call]

    def calls_given(self, model: Node) -> list[Node]:
        """The calls on the client whose model this value is."""
        client = (model.within(Kind.PAIR, "value") or model).within(Kind.CALL, "arg")
        forms = [one for one in _forms_for(model) if client and _model_of(client, one) is model]
        return list(dict.fromkeys(call for form in forms for call in self._calls_by_model(form, model).get(model, ())))

    def _calls_by_model(self, form: CallForm, near: Node) -> dict[Node | None, list[Node]]:
        if (key := (form, near.document.path)) not in self._by_model:
            found: dict[Node | None, list[Node]] = {}
            for call in filter(self.form_of, self._calls_named(form.names, near)):
                for model in self._objects.built(call).named("model"):
                    found.setdefault(model.value, []).append(call)
            self._by_model[key] = found
        return self._by_model[key]

    def models_read_by(self, member: Node) -> list[Node]:
        """What `client.Model` gives."""
        owner = member.get("object") if member.kind is Kind.MEMBER else None
        forms = (one for one in _forms_for(member) if member.name in (own.id_attribute for own in one.library.releases))
        if not owner or not (form := next(forms, None)):
            return []
        sent = (one for one in self._calls_named(form.names, member) if one.document is member.document)
        on_it = (one for one in sent if (client := calls.receiver(one)) and client.text == owner.text)
        own = filter(self.form_of, on_it)
        return [part.value for call in own for part in self._objects.built(call).named("model") if part.value]

    def endpoints_of(self, call: Node) -> list[Node]:
        """Where code may give this call's client another address than the provider's."""
        models = [part.node for part in self._objects.built(call).named("model")]
        paths = [*(one.document.path for one in models), *self._names.paths("OpenAIClient", call)]
        documents = self._names.project.documents(path for path in dict.fromkeys(paths) if not is_test(path))
        found = ((one, match.start()) for one in documents for match in _GIVES_AN_ADDRESS.finditer(one.code.utf8))
        return [document.at(start) for document, start in found if not document.is_comment(start)]

    def holds_one_message(self, value: Node, depth: int = 0) -> bool | None:
        """True for a text or a message, False for a list of them, and None if its type does not show."""
        if value.kind in (Kind.STRING, Kind.TEMPLATE) or _MESSAGE.match(value.text):
            return True
        if value.kind is Kind.LIST or _MAKES_MANY.match(value.document.code.slice(*value.outer)):
            return False
        field = self._fields.at(value)
        targets = self._fields.targets(field, value) if field else scopes.bindings_of(value)
        for target in targets if value.kind in (Kind.NAME, Kind.MEMBER) else ():
            code = target.document.code
            before = code.slice(code.line_span(code.line(target.start))[0], target.start)
            if _DECLARED_AS_ONE.search(before) or _DECLARED_AS_MANY.search(before):
                return bool(_DECLARED_AS_ONE.search(before))
            if depth < 2 and (statement := target.within(Kind.ASSIGN)) and (given := statement.get("value")):
                return self.holds_one_message(given, depth + 1)
        if value.kind is Kind.CALL:
            for function in linked_calls.callees(value, self._names):
                title = function.get("target") or function
                before = title.document.code.slice(function.start, title.start).replace("Task<string>", "string")
                if _DECLARED_AS_ONE.search(before) or _DECLARED_AS_MANY.search(before):
                    return bool(_DECLARED_AS_ONE.search(before))
        return True if calls.method_name(value) in ("ReadLine", "ToString", "Trim") else None

    def options_of(self, call: Node, form: CallForm) -> Node | None:
        """The argument by the row's name, or else the second, unless that is one more message."""
        second = next(iter(calls.positional(call)[1:]), None)
        is_a_message = second is not None and self.holds_one_message(second)
        return calls.keyword(call, form.options) or (None if is_a_message else second)

    def _built(self, call: Node, form: CallForm) -> Built:
        built = Built(call)
        clients = self._clients_of(call, form)
        for model in filter(None, (_model_of(client, form) for client in clients)):
            built.parts.append(Part("model", model, call, (model.start, model.start), model, Style.ITEM))
        built.unseen += self._calls_named(form.hides, call)
        options = self.options_of(call, form)
        if not options or options.text == "null":
            return built
        makers = self._makers(options)
        if not all(_is_of_the_rows_type(one, form) for one in makers):
            built.unseen.append(options)
            return built
        built.unseen += [] if makers else [options]
        # Those that the call's own function makes are alternatives, which its conditions choose between.
        are_near = any(one.enclosing(Kind.FUNCTION) is call.enclosing(Kind.FUNCTION) for one in makers)
        is_far = not self._objects.makers(options) or (makers and not are_near)
        for value in makers if makers and is_far else [options]:
            built.parts.append(Part(OPTIONS, value, call, (value.start, value.start), value, Style.ITEM))
        for own in map(self._objects.built, makers):
            own.parts += [one for one in self._added_to_lists(own) if one not in own.parts]
            built.unseen += (one.node for one in own.named("model_id"))
            built.unseen += (one for one in own.takers if self._clients_of(one, form) != clients)
        return built

    def _added_to_lists(self, options: Built) -> Iterator[Part]:
        """As in `options.Tools.Add(tool)`."""
        for target in options.variables:
            field = self._fields.at(target)
            for use in self._fields.reads(field, target).items if field else scopes.uses_of(target):
                member = use.within(Kind.MEMBER, "object")
                method = member.within(Kind.MEMBER, "object") if member else None
                call = method.within(Kind.CALL, "callee") if method and method.name.startswith("Add") else None
                if member and call:
                    key = (member.end - len(member.name), member.end)
                    yield Part(parts.wire_name(member.name), call, use, key, call.get("arg"), Style.STATEMENT)

    def _clients_of(self, call: Node, form: CallForm) -> list[Node]:
        if (key := (form, call.document.path)) not in self._clients:
            found = self._calls_named(form.made_by, call)
            self._clients[key] = dict.fromkeys(one for one in found if _model_of(one, form))
        every = self._clients[key]
        makers = self._makers(owner) if (owner := calls.receiver(call)) else []
        if makers and all(one in every for one in makers):
            return makers
        return [one for one in every if self._is_handed_on(one)]

    def _is_handed_on(self, client: Node) -> bool:
        """False for one that is only kept in a variable or a private field, to be called there."""
        built = self._objects.built(client)
        statement = client.within(Kind.ASSIGN, "value")
        if not statement or built.takers or built.variables[1:] or not (target := statement.get("target")):
            return True
        field = self._fields.at(target)
        uses = self._fields.reads(field, target).items if field else scopes.uses_of(target)
        methods = (use.within(Kind.MEMBER, "object") for use in uses)
        return any(not one or one.name.startswith("As") for one in methods)

    def _makers(self, expression: Node) -> list[Node]:
        return all_makers(expression, self._names, self._fields)

    def _is_used(self, form: CallForm, near: Node) -> bool:
        return any(self._names.paths(module, near) for module in form.library.modules)

    def _calls_named(self, names: tuple[str, ...], near: Node) -> list[Node]:
        """A library's, outside tests. `ChatClient client = new(...)` is among them."""
        words = (word for name in names for word in self._names.named(name, near).items)
        found = [word.within(Kind.CALL, "callee") for word in words]
        paths = dict.fromkeys(path for name in names for path in self._names.paths(name, near))
        for document in self._names.project.documents(paths):
            found += (one.within(Kind.CALL, "callee") for one in document.around("new") if one.name in names)
        own = (one for one in dict.fromkeys(found) if one and not is_test(one.document.path))
        return [one for one in own if not linked_calls.callees(one, self._names)]


def _forms_for(node: Node) -> list[CallForm]:
    rows = request_types(node.document.ecosystem) if node.document.language == "csharp" else ()
    return [one for one in rows if one.made_by]


def _is_of_the_rows_type(options: Node, form: CallForm) -> bool:
    """A base type lacks the row's fields. `new()` takes its type from its declaration, or from the call."""
    wanted = form.library.values[OPTIONS].split()[1].rpartition(".")[2]
    written = parts.written_type(options)
    if declaration := None if written else options.within(Kind.ASSIGN, "value"):
        code = options.document.code
        written = code.slice(code.line_span(code.line(declaration.start))[0], options.outer_start)
    return wanted in written or (not written and form.options == OPTIONS)


def _model_of(client: Node, form: CallForm) -> Node | None:
    if calls.method_name(client) not in form.made_by:
        return None
    return calls.keyword(client, "model", "modelId", "deploymentName") or next(iter(calls.positional(client)), None)
