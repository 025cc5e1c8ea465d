"""Turn `configure`, which set global state, into a client that each call can reach."""

from collections.abc import Iterator, Mapping, Sequence

from rewriters.flow.names import scopes
from rewriters.languages.document import Document
from rewriters.languages.editing import layout, statements
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports.google import following, objects
from rewriters.plan.ports.google.python.work import Work, quoted
from rewriters.plan.ports.google.splicing import Group, Pieces
from rewriters.plan.ports.port import CannotPortError

_NAMES = ("client", "gemini_client", "genai_client")


class Clients:
    """A client closes its connection when it is collected, so it must live as long as its chats and streams."""

    def __init__(self, work: Work, configures: Sequence[Node], users: Sequence[Node], lasting: Sequence[Node]) -> None:
        """`users` are the calls that need a client. `lasting` are those of them whose result goes on using it."""
        self._work, self._configures, self._users, self._lasting = work, configures, users, lasting
        self._names: dict[Node, str] = {}
        self._globals: dict[Document, str] = {}
        self._made_late: set[Document] = set()  # those files whose global client a function makes
        self._late_users: set[Node] = set()
        for document in dict.fromkeys(one.document for one in configures):
            self._place(document)
        for document in dict.fromkeys(one.document for one in users if one not in self._names):
            self._borrow(document) if configures else self._make_default(document)
        for call in lasting:
            if slot := _session_slot(call):
                self._keep_in_session(slot, self._names[call])

    def at(self, call: Node) -> str:
        return self._names[call]

    def is_made_late(self, call: Node) -> bool:
        """Whether working out the call's own model object may be what makes the client."""
        return call in self._late_users

    def _place(self, document: Document) -> None:
        configures, users = _in(document, self._configures), _in(document, self._users)
        for call in configures:
            if call.slot != "body" or layout.indent_of(call) is None:
                raise CannotPortError(call, "configure is not a statement of its own")
        functions = [call.enclosing(Kind.FUNCTION) for call in configures]
        borrowers = [one.document.root for one in self._users if not _in(one.document, self._configures)]
        cls, streamlit = _class_of(configures[0]), self._streamlit_in(document)
        if users and all(functions) and not borrowers and all(self._can_be_local(one, configures) for one in users):
            name = following.free_name(_NAMES, filter(None, functions))
        elif cls and not borrowers and all(_class_of(one) is cls for one in (*configures, *users)):
            self._require_to_last(users, cls)
            name = "self." + following.free_name(_NAMES, [cls, *self._work.origins.lineage(cls)])
        elif streamlit and any(map(_is_cached, filter(None, functions))):
            self._lift(configures, users)
            return
        elif streamlit and not all(_runs_with_its_users(one, users) for one in configures):
            name = f"{streamlit}.session_state.{following.free_name(_NAMES[1:], [document.root])}"
        else:
            name = following.free_name(_NAMES, [document.root, *borrowers])
            self._declare_global(name, configures, users)
        self._names |= dict.fromkeys(users, name)
        for call in configures:
            made: Pieces = [f"{name} = ", self._construction(call, call)]
            self._work.splicer.rebuild(call, [call.text, "\n", *made] if self._work.keeps_configure else made)

    def _streamlit_in(self, document: Document) -> str:
        """Its name, in a script that it runs anew for each click. `configure` outlived a run, and globals do not."""
        bindings = (one.get("target") for one in document.imports_with("streamlit") if one.name == "streamlit")
        whole = next((one for one in bindings if one and one.parent and not one.parent.form), None)
        return whole.name if whole and not self._work.origins.modules.importers(document, "") else ""

    def _lift(self, configures: Sequence[Node], users: Sequence[Node]) -> None:
        """A function whose result is cached does not run again, so the client is made above it."""
        call, root = configures[0], configures[0].document.root
        given = self._work.arguments(call, "configure").values()
        read = (one for value in given for one in value.walk() if one.kind is Kind.NAME and one.slot != "key")
        is_known_above = all(
            one.start < call.start and scopes.scope_of(one) is root for name in read for one in scopes.bindings_of(name)
        )
        has_company = call.parent is not None and bool(call.parent.children[1:]) and not self._work.keeps_configure
        removal = statements.remove(call, self._work.port.why)
        if configures[1:] or not is_known_above or not has_company or not removal:
            raise CannotPortError(call, "the client would be lost when Streamlit runs the script again")
        name = following.free_name(_NAMES, [root])
        self._work.port.edits.append(removal)
        self._put_above(call, [f"{name} = ", self._construction(call, call)])
        self._names |= dict.fromkeys(users, name)

    def _can_be_local(self, user: Node, configures: Sequence[Node]) -> bool:
        earlier = (one for one in configures if one.start < user.start and _is_surely_run(one, user))
        functions = filter(None, (one.enclosing(Kind.FUNCTION) for one in earlier))
        return any(function.contains(user) and self._stays_in(user, function) for function in functions)

    def _stays_in(self, user: Node, scope: Node) -> bool:
        if user not in self._lasting or _session_slot(user):
            return True
        reach = self._work.flow.reach(user)
        is_stored = scope.kind is Kind.FUNCTION and any(one.kind is not Kind.NAME for one in reach.holders)
        return not is_stored and all(scope.contains(one) and not one.within(Kind.RETURN) for one in reach.places)

    def _require_to_last(self, users: Sequence[Node], scope: Node) -> None:
        for user in (one for one in users if not self._stays_in(one, scope)):
            raise CannotPortError(user, "a chat or stream would outlive its client, which then closes")

    def _declare_global(self, name: str, configures: Sequence[Node], users: Sequence[Node]) -> None:
        functions = dict.fromkeys(filter(None, (call.enclosing(Kind.FUNCTION) for call in configures)))
        for function in functions:
            self._work.splicer.line_above(_first_statement(function), f"global {name}")
            if _returns_a_model(function) and not _is_cached(function):
                following.doubt(self._work.port, function, self._work.tables["made_again"])
            for user in (one for one in users if one in self._lasting):
                self._require_to_last([user], user.function_or_file)
        if any(call.enclosing(Kind.FUNCTION, Kind.CLASS) not in (None, *functions) for call in configures):
            raise CannotPortError(configures[0], "configure is called in the body of a class")
        self._globals[configures[0].document] = name
        if functions:
            self._made_late.add(configures[0].document)
            self._late_users.update(users)
        if not any(one.parent is one.document.root for one in configures):
            first = min((*configures, *users), key=lambda one: one.start) if functions else configures[0]
            self._put_above(first, [f"{name} = None"])

    def _put_above(self, node: Node, line: Pieces) -> None:
        top = next(one for one in (node, *node.ancestors()) if one.parent is node.document.root)
        start, blank_lines = statements.start_with_comments(top)
        self._work.splicer.code_at(top, start, [*line, "\n" * blank_lines])

    def _borrow(self, document: Document) -> None:
        """The client comes from a module that the file imports already, so that no new cycle of imports can arise."""
        users = _in(document, self._users)
        for imported in document.imports:
            binding = imported.get("target")
            if binding and all(map(scopes.scope_of(binding).contains, users)) and self._take_from(imported, users):
                return
        self._make_anew(users)

    def _take_from(self, imported: Node, users: Sequence[Node]) -> bool:
        modules, binding = self._work.origins.modules, imported.get("target") or imported
        inner = modules.resolve(f"{imported.name.removesuffix('.')}.{imported.form}", imported.document)
        is_a_module = imported.form in ("", ".") or inner is not None
        path = inner or modules.resolve(imported.name, imported.document)
        if not (home := next((one for one in self._globals if one.path == path), None)):
            return False
        name = self._globals[home]
        if is_a_module:
            name = f"{imported.name if imported.form == '.' else binding.name}.{name}"
        elif home in self._made_late:  # importing the name would copy the None that it starts as
            name = f"{self._import_whole(imported)}.{name}"
        else:
            indent = layout.indent_of(imported)
            self._work.splicer.wrap(imported, f"{name}, " if indent is None else f"{name},\n{indent}")
        self._names |= dict.fromkeys(users, name)
        self._late_users.update(users if home in self._made_late else ())
        return True

    def _import_whole(self, imported: Node) -> str:
        package, dot, module = imported.name.rpartition(".")
        if not module or not imported.parent:
            raise CannotPortError(imported, "it relies on a configure in another file, whose client it cannot import")
        name = following.free_name((module, f"{module}_module"), [imported.document.root])
        package += dot if not package.strip(".") else ""
        line = f"from {package} import {module}" if dot else f"import {module}"
        self._work.splicer.line_above(imported.parent, line if name == module else f"{line} as {name}")
        return name

    def _make_anew(self, users: Sequence[Node]) -> None:
        """A key from the environment can be read again where it is needed, by when the environment has been loaded."""
        configure, *others = {one.text: one for one in self._configures}.values()
        given = self._work.arguments(configure, "configure").values()
        is_portable = all(one.kind is Kind.STRING or _is_from_the_environment(one) for one in given)
        is_secret = any(one.kind is Kind.STRING and one.parent and one.parent.name == "api_key" for one in given)
        for user in users:
            function, statement = user.enclosing(Kind.FUNCTION), statements.statement_around(user)
            if others or is_secret or not is_portable or not function or not statement:
                raise CannotPortError(user, "it relies on a configure in another file, whose client it cannot import")
            self._require_to_last([user], function)
            self._names[user] = following.free_name(_NAMES, [function])
            self._work.splicer.code_above(statement, [f"{self._names[user]} = ", self._construction(configure, user)])
        if any(map(_is_from_the_environment, given)):
            self._work.port.imports.append((users[0].document, "os"))

    def _make_default(self, document: Document) -> None:
        """With no `configure`, both SDKs read the key from the environment."""
        users, name = _in(document, self._users), following.free_name(_NAMES, [document.root])
        first = min(users, key=lambda one: one.start)
        if any(one.document is document and one.enclosing(Kind.FUNCTION) for one in self._work.imports.old):
            raise CannotPortError(first, "the old SDK is imported in a function and never configured")
        self._put_above(first, [f"{name} = ", self._construction(None, first)])
        self._names |= dict.fromkeys(users, name)

    def _keep_in_session(self, slot: Node, name: str) -> None:
        """Streamlit runs the script anew for each message, which drops the client that the chat was made with."""
        if slot.parent and (session := slot.get("object")):
            self._work.splicer.line_above(slot.parent, f"{session.text}.{slot.name}_client = {name}")

    def _construction(self, call: Node | None, near: Node) -> Group:
        given, tables = self._work.arguments(call, "configure") if call else {}, self._work.tables
        items: list[Pieces] = [[f"{key}=", given[key]] for key in tables["client_arguments"] if key in given]
        for key, value in tables["client_defaults"].items():
            default = f"{key}={quoted(value, near) if isinstance(value, str) else value}"
            items += [] if key in given else [[default]]
        http: list[Pieces] = []
        if tables["api_version"]:
            http.append([f"{quoted('api_version', near)}: {quoted(tables['api_version'], near)}"])
        http += ([f"{quoted('base_url', near)}: ", *address] for address in _addresses(given))
        if http:
            items.append(["http_options=", Group("{", http, "}")])
        return Group(f"{self._work.imports.module('genai', near)}.Client(", items, ")")


def _addresses(given: Mapping[str, Node]) -> Iterator[Pieces]:
    """The old SDKs took a bare host as well as a URL."""
    options = given.get("client_options")
    if options and (options.kind is not Kind.MAP or any(pair.name != "api_endpoint" for pair in options.children)):
        raise CannotPortError(options, "the port has no equal for these client_options")
    for address in filter(None, map(following.value_of, options.children) if options else [given.get("api_endpoint")]):
        is_a_host = address.kind is Kind.STRING and "://" not in address.name
        yield [quoted(f"https://{address.name}", address) if is_a_host else address]


def _is_cached(function: Node) -> bool:
    return any("cache" in one.text for one in function.all("decorator"))


def _runs_with_its_users(configure: Node, users: Sequence[Node]) -> bool:
    return not configure.enclosing(Kind.FUNCTION) and all(_is_surely_run(configure, one) for one in users)


def _returns_a_model(function: Node) -> bool:
    """Such a function is likely to be called for each request."""
    values = filter(None, (one.get("value") for one in function.walk() if one.kind is Kind.RETURN))
    bindings = (binding for value in values for binding in scopes.bindings_of(value) or [value])
    return any("GenerativeModel(" in (one.parent or one).text for one in bindings)


def _session_slot(made: Node) -> Node | None:
    """The target in `st.session_state.chat = ...`."""
    assignment = made.within(Kind.ASSIGN, "value")
    target = assignment.get("target") if assignment else None
    return target if target and objects.is_of_a_session(target) else None


def _is_from_the_environment(value: Node) -> bool:
    """Whether it means the same in any file that imports `os`."""
    names = {one.name for one in value.walk() if one.kind is Kind.NAME and one.slot != "key"}
    return names == {"os"}


def _in(document: Document, found: Sequence[Node]) -> list[Node]:
    return [one for one in found if one.document is document]


def _is_surely_run(configure: Node, user: Node) -> bool:
    """Whether no `if` holds the one without the other."""
    return all(one.contains(user) or one.name != "if_statement" for one in configure.ancestors())


def _class_of(node: Node) -> Node | None:
    """The class whose instance `self` is, there."""
    methods = (one for one in node.ancestors() if one.kind is Kind.FUNCTION and one.within(Kind.CLASS))
    method = next(methods, None)
    first = method.get("param") if method else None
    return method.parent if method and first and first.name == "self" else None


def _first_statement(function: Node) -> Node:
    body = (function.get("body") or function).children
    return body[1] if body[0].kind is Kind.STRING else body[0]
