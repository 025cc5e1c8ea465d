"""Name a model object's client at each of its calls, since the new SDK's calls are the client's own."""

import re

from rewriters.flow.names import scopes
from rewriters.languages.editing import layout, statements
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports.google import following
from rewriters.plan.ports.google.splicing import Pieces, Splicer, indent_at
from rewriters.plan.ports.port import CannotPortError, Port


class Clients:
    def __init__(self, port: Port, splicer: Splicer) -> None:
        self._port, self._splicer = port, splicer

    def at(self, call: Node, maker: Node, client: Node) -> Pieces:
        """`client` is what `getGenerativeModel` is called on."""
        cls = maker.enclosing(Kind.CLASS)
        is_in_the_class = cls is not None and cls.contains(call)
        if call.contains(client) or (client.kind is Kind.NAME and following.is_seen_from(client, call)):
            return [client, _assertion(client, call)]
        if is_in_the_class and client.text == f"this.{client.name}":
            return [client, _assertion(client, call)]
        statement = _declaration_of(maker)
        if client.kind is Kind.CALL and statement and statement.parent and statement.parent.contains(call):
            if len(_makers_in(statement.parent)) > 1:
                raise CannotPortError(client, "several clients are made here, and none has a name")
            name = following.free_name(("ai", "genAI"), [statement.parent])
            self._splicer.code_above(statement, [f"const {name} = ", client, following.semicolon(statement)])
            return [name]
        if client.kind is Kind.NAME and cls and is_in_the_class:
            return [self._kept_in(cls, maker, client)]
        if client.kind is Kind.NAME and call.document is not client.document:
            return [self._imported(client, call)]
        raise CannotPortError(call, "the model object's client cannot be reached from this call")

    def _kept_in(self, cls: Node, maker: Node, client: Node) -> str:
        """A client that was local to the constructor becomes a field."""
        statement, method = statements.statement_around(maker), maker.enclosing(Kind.FUNCTION)
        if not statement or not method or method.name != "constructor":
            raise CannotPortError(maker, "the model object's client cannot be reached from its calls")
        if any(cls.document.around(f"this.{client.name}", cls)):
            raise CannotPortError(client, f"the class has its own use for {client.name}")
        self._splicer.line_above(statement, f"this.{client.name} = {client.name}{following.semicolon(statement)}")
        if cls.document.language == "typescript":
            start = statements.start_with_comments(cls.all("body")[0])[0]
            field = f"{indent_at(method)}private {client.name}: GoogleGenAI{following.semicolon(statement)}\n"
            self._splicer.put(cls, start, start, field)
        return f"this.{client.name}"

    def _imported(self, client: Node, call: Node) -> str:
        """The client is exported beside the model, and joins an import that the calling file already has."""
        home, modules = client.document, self._port.analysis.origins.modules
        bindings = scopes.bindings_of(client)
        declaration = bindings[0].parent if len(bindings) == 1 else None
        imports = [one for one in call.document.imports if modules.resolve(one.name, call.document) == home.path]
        imports = [
            one
            for one in imports
            if one.form not in ("", "*") and not (one.parent or one).text.startswith("import type")
        ]
        if not imports or not declaration or declaration.kind is not Kind.ASSIGN or declaration.parent is not home.root:
            raise CannotPortError(call, "the model object's client cannot be imported into this file")
        if any(one.form == client.name for one in imports):
            return next((one.get("target") or one).name for one in imports if one.form == client.name)
        if following.free_name((client.name,), [call.document.root]) != client.name:
            raise CannotPortError(call, f"the name {client.name} has another meaning in this file")
        is_listed = re.search(rf"\bexport\s*\{{[^}}]*\b{client.name}\b", home.code.text)
        if not is_listed and not home.code.slice(*declaration.outer).startswith("export"):
            self._splicer.wrap(declaration, "export ")
        last = imports[-1]
        if last.form == "default":
            self._splicer.wrap(last, after=f", {{ {client.name} }}")
        else:
            indent = layout.indent_of(last)
            self._splicer.wrap(last, f"{client.name}, " if indent is None else f"{client.name},\n{indent}")
        return client.name


def _assertion(client: Node, call: Node) -> str:
    """A client that is declared as optional was known to be there only where the model object was made."""
    if client.document.language != "typescript" or call.contains(client) or client.outer != (client.start, client.end):
        return ""
    declared = rf"\b{re.escape(client.name)}(?:\?:|: *GoogleGenerativeAI *\| *(?:null|undefined))"
    return "!" if re.search(declared, client.document.code.text) else ""


def _declaration_of(maker: Node) -> Node | None:
    statement = maker.within(Kind.ASSIGN, "value")
    return statement if statement and statement is statements.statement_around(maker) else None


def _makers_in(block: Node) -> list[int]:
    return list(block.document.offsets("getGenerativeModel", block))
