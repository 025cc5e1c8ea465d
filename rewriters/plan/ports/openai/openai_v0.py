"""The calls of openai 0.x for Python, in a project whose SDK is 1.0 or later. The module serves as the client."""

from collections.abc import Iterator, Sequence

from rewriters.diagnostics import Code
from rewriters.files.kinds import is_test
from rewriters.flow.names import calls as call_names
from rewriters.flow.names import scopes
from rewriters.languages.document import Document, Family
from rewriters.languages.editing.changes import Change, Remove, Rename
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports.openai import openai_v0_replies
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.requests import entries
from rewriters.results import Fix


def port_application(port: Port, notices: Sequence[Fix]) -> None:
    if any(one.code is Code.OLD_RELEASE_IN_USE for notice in notices for one in notice.diagnostics):
        return  # a project that is pinned to 0.x keeps its SDK
    project, own = port.analysis.project, {notice.lead.path for notice in notices}
    near = (path for path in project.holding("openai", Family.PYTHON) if path in own or not is_test(path))
    for document in project.documents(one for one in near if not project.applications.are_apart(one, port.at.path)):
        for module in _uses_of_the_module(port, document):
            if member := module.within(Kind.MEMBER, "object"):
                _move_member(port, module, member)
        for old, new in port.facts.tables["error_attributes"].items() if document.holds("openai.error") else ():
            for read in (one for one in document.around(old) if one.kind is Kind.MEMBER and one.name == old):
                port.put(read, read.end - len(old), read.end, new)


def _uses_of_the_module(port: Port, document: Document) -> Iterator[Node]:
    tables = port.facts.tables
    for one in document.imports_with("openai"):
        target, (package, _, inner) = one.get("target"), one.name.partition(".")
        if package != "openai" or not target:
            continue
        if inner == "error" and one.form and tables["errors"].get(one.form) == [one.form] and one.parent:
            start = one.parent.start + one.parent.text.index(".error")
            port.put(one, start, start + len(".error"), "")
        elif inner.partition(".")[0] in tables["gone"] or one.form in (*tables["gone"], *_resources(port)):
            raise CannotPortError(one, "it imports a name that is gone")
        elif one.form in ("", "."):
            yield from scopes.uses_of(target)


def _resources(port: Port) -> set[str]:
    return {name.partition(".")[0] for name in port.facts.calls}


def _move_member(port: Port, module: Node, member: Node) -> None:
    inner = member.within(Kind.MEMBER, "object")
    if member.name == "error" and inner:
        _move_error(port, module, inner)
    elif member.name in port.facts.tables["errors"]:
        _move_error(port, module, member)
    elif member.name == "api_base":
        _move_address(port, member)
    elif member.name in _resources(port):
        _move_call(port, module, member, inner)
    elif member.name in port.facts.tables["gone"]:
        raise CannotPortError(member, f"openai.{member.name} has no simple match")


def _move_error(port: Port, module: Node, error: Node) -> None:
    names = port.facts.tables["errors"].get(error.name)
    is_old = error.get("object") is not module
    if not is_old and error.name != "InvalidRequestError":
        return  # the module has such a name in both releases
    if not names or error.slot == "callee":
        raise CannotPortError(error, f"{error.name} has no simple match here")
    text = ", ".join(f"{module.text}.{name}" for name in names)
    port.put(error, error.start, error.end, text if len(names) == 1 or error.within(Kind.LIST) else f"({text})")


def _move_address(port: Port, member: Node) -> None:
    """The module's own address needs a slash at its end."""
    statement = member.within(Kind.ASSIGN, "target")
    value = statement.get("value") if statement else None
    if not value:
        raise CannotPortError(member, "the code reads api_base")
    port.put(member, member.end - len(member.name), member.end, "base_url")
    if value.kind is Kind.STRING:
        port.put(value, *value.inner, value.name.rstrip("/") + "/")
    else:
        before, after = ("", "") if value.kind in (Kind.NAME, Kind.MEMBER, Kind.CALL) else ("(", ")")
        port.wrap(value, before, f'{after}.rstrip("/") + "/"')


def _move_call(port: Port, module: Node, resource: Node, method: Node | None) -> None:
    call = method.within(Kind.CALL, "callee") if method else None
    if not method or not call:
        raise CannotPortError(resource, "a call of the old SDK is handed on as a value")
    is_async = f"{resource.name}.{method.name}" not in port.facts.calls and method.name.startswith("a")
    old = f"{resource.name}.{method.name[is_async:]}"
    if old not in port.facts.calls:
        raise CannotPortError(call, f"{resource.name}.{method.name} has no simple match")
    own_key = next((one for one in call.all("arg") if one.kind is Kind.PAIR and one.name == "api_key"), None)
    key = own_key.text if own_key else f"api_key={module.text}.api_key"
    address = f", base_url={module.text}.base_url" if port.analysis.project.holding(".api_base", Family.PYTHON) else ""
    client = f"{'Async' * is_async}OpenAI({key}{address})." if is_async or own_key else ""
    port.put(call, resource.end - len(resource.name), method.end, client + port.facts.calls[old])
    if client:
        port.warn(call, port.facts.tables["own_client"])
    port.calls.append(call)
    _move_parameters(port, call, port.facts.tables["by_position"].get(old, []), own_key)
    openai_v0_replies.move_readers(port, call)


def _move_parameters(port: Port, call: Node, by_position: list[str], own_key: Node | None) -> None:
    given = call_names.positional(call)
    if given[len(by_position) :]:
        raise CannotPortError(given[-1], "it is given an argument by position")
    for name, argument in zip(by_position, given, strict=False):
        port.put(argument, argument.outer_start, argument.outer_start, f"{name}=")
    fields = entries.of_call(port.analysis.origins, call)
    if fields.unseen:
        raise CannotPortError(fields.unseen[0], "some of its options are only known at run time")
    renamed = port.facts.tables["renamed"]
    if own_key:
        port.change(call, [Remove(own_key, port.why)])
    for entry in (one for one in fields.entries if one.node is not own_key):
        if entry.name in port.facts.tables["of_the_client"]:
            raise CannotPortError(entry.node, f"{entry.name} now belongs to a client, and not to a call")
        if entry.name in renamed:
            changes: list[Change] = [Rename(entry.node, renamed[entry.name], port.why)]
            port.change(entry.node, changes)
