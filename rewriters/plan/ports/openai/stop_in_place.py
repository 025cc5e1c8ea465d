"""Cut the text inside the reply, on the line after the call. Whatever gets the reply then sees what it saw."""

from collections.abc import Sequence

from rewriters.flow.names import calls as call_names
from rewriters.flow.values import External
from rewriters.languages.document import Family
from rewriters.languages.editing import layout
from rewriters.languages.editing.text_writer import line_below
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports import calls, readers, turns
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.requests.request import Request

_NEW_NAME = "reply"


def is_possible(port: Port, call: Node) -> bool:
    """The finished reply must be given a name or returned, by a statement that has its own line."""
    statement = call.parent
    if not statement or call.slot != "value" or statement.slot != "body" or layout.indent_of(statement) is None:
        return False
    rest = call.document.code.slice(call.outer_end, layout.end_of_line(statement)).lstrip("; \t")
    if not statement.within(Kind.BLOCK) and not statement.within(Kind.MODULE):
        return False
    if (rest and not rest.startswith(("#", "//"))) or not _is_finished(port, call):
        return False
    if statement.kind is Kind.RETURN:
        is_taken = any(one.kind is Kind.NAME and one.name == _NEW_NAME for one in call.function_or_file.walk())
        return statement.text.startswith("return ") and not is_taken
    return statement.kind is Kind.ASSIGN and [one.kind for one in statement.all("target")] == [Kind.NAME]


def cut(port: Port, request: Request, stop: Node, texts: Sequence[Node] | None) -> None:
    """`texts` are the literals that `stop` stands for, or None if it is only known at run time."""
    call, statement = request.call, request.call.parent
    assert statement
    target, is_python = statement.get("target"), call.document.family is Family.PYTHON
    name = target.name if target else _NEW_NAME
    if texts is None and (not call.contains(stop) or not _can_be_repeated(stop, name)):
        raise CannotPortError(stop, "the stop text is only known at run time")
    message = ".".join((name, *calls.reply_root(request), "choices[0].message"))
    end = "" if is_python else ";" * call.document.code.slice(*statement.outer).endswith(";")
    if is_python:
        lines = _in_python(message, stop, texts, calls.is_on_the_old_python_sdk(request))
    else:
        is_optional = call.document.language == "typescript" and bool(calls.reply_root(request))
        lines = _in_javascript(message + "!" * is_optional, stop, texts, end)
    if not target:
        port.put(call, statement.start, statement.start + len("return"), f"{'' if is_python else 'const '}{name} =")
        lines.append(f"return {name}{end}")
    indent, newline = layout.indent_of(statement) or "", call.document.code.newline_at(call.start)
    port.edits.append(line_below(statement, newline.join(indent + line for line in lines), port.why))


def _is_finished(port: Port, call: Node) -> bool:
    if "await" in call.document.code.slice(call.outer_start, call.start):
        return True
    callees = port.analysis.origins.of(call.get("callee"))
    names = [one.name for one in callees if isinstance(one, External) and one.is_imported]
    is_known = call.document.family is Family.PYTHON and bool(names) and len(names) == len(callees)
    return is_known and call_names.method_name(call) == "create" and not any("Async" in name for name in names)


def _can_be_repeated(stop: Node, reply: str) -> bool:
    parts = stop.children if stop.kind is Kind.LIST and not stop.form else [stop]
    return all(map(turns.is_plain, parts)) and all(one.name != reply for one in stop.walk())


def _in_python(message: str, stop: Node, texts: Sequence[Node] | None, is_a_dictionary: bool) -> list[str]:
    written = [one.text for one in texts] if texts is not None else ["stop_text"]
    value = f"({message}.content or {readers.empty_text(stop)})" + "".join(f".partition({one})[0]" for one in written)
    # openai 0.x refuses to have an empty text assigned.
    line = f"{message}.update(content={value})" if is_a_dictionary else f"{message}.content = {value}"
    if texts is not None:
        return [line]
    given = stop.text
    listed = given if stop.kind is Kind.LIST else f"[{given}] if isinstance({given}, str) else {given} or []"
    return [f"for stop_text in {listed}:", layout.indent_step(stop, "    ") + line]


def _in_javascript(message: str, stop: Node, texts: Sequence[Node] | None, end: str) -> list[str]:
    written = [one.text for one in texts] if texts is not None else ["stopText"]
    cuts = "".join(f".split({one})[0]" for one in written)
    line = f"{message}.content = ({message}.content ?? {readers.empty_text(stop)}){cuts}{end}"
    if texts is not None:
        return [line]
    listed = stop.text if stop.kind is Kind.LIST else f"[{stop.text} ?? []].flat()"
    return [f"for (const stopText of {listed}) {{", layout.indent_step(stop, "  ") + line, "}"]
