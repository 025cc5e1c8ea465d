"""Make handlers of `google.api_core.exceptions` catch what the new SDK raises."""

from collections.abc import Mapping, Sequence

from rewriters.flow.names import scopes
from rewriters.languages.document import Family
from rewriters.languages.editing import layout
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports.google import following
from rewriters.plan.ports.google.python import names
from rewriters.plan.ports.google.python.work import Work
from rewriters.plan.ports.google.splicing import indent_at
from rewriters.plan.ports.port import CannotPortError

_MODULE = "google.api_core.exceptions"


def handlers_around(node: Node) -> list[Node]:
    """The `except` clauses, in its own function, that an error there would meet."""
    found: list[Node] = []
    for above in node.ancestors():
        if above.kind is Kind.FUNCTION:
            break
        if above.name == "try_statement" and above.children[0].contains(node):
            found += _clauses(above)
    return found


def _clauses(statement: Node) -> list[Node]:
    return [one for one in statement.children if one.name == "except_clause"]


def port_handlers(work: Work) -> None:
    documents = following.documents_with(work.port, "api_core", Family.PYTHON)
    imported = [one for document in documents for one in names.imports_of(document, _MODULE)]
    found = {one.node: one.name for each in imported for one in names.references(each, _MODULE, ())}
    if found:
        _require_no_other_raiser(work, next(iter(found)))
    work.imports.old += imported
    for statement in dict.fromkeys(_clause_of(work, node, name).parent for node, name in found.items()):
        clauses = _clauses(statement) if statement else []
        by_code = [
            one for one in clauses if any(found.get(node) in work.tables["error_codes"] for node in _caught(one))
        ]
        chained = clauses[clauses.index(by_code[0]) :] if by_code else []
        for node in (node for one in clauses if one not in chained for node in _caught(one) if node in found):
            work.splicer.replace(node, _new_class(work, found[node], node))
        if chained:
            _chain(work, chained, found)


def _require_no_other_raiser(work: Work, at: Node) -> None:
    for module in work.tables["also_raise"]:
        for document in following.documents_with(work.port, module.rpartition(".")[2], Family.PYTHON):
            if not set(names.imports_of(document, module)) <= set(work.imports.old):
                raise CannotPortError(at, f"its handlers of api_core's errors may also serve {module}")


def _clause_of(work: Work, node: Node, name: str) -> Node:
    clause = next((one for one in node.ancestors() if one.name == "except_clause"), None)
    if not clause or node not in _caught(clause):
        raise CannotPortError(node, "an error class of the old SDK is used outside an except clause")
    if name not in work.tables["error_codes"] and name not in work.tables["error_classes"]:
        raise CannotPortError(node, f"the port has no equal for {name}")
    alias = _alias(clause)
    for member in (use.within(Kind.MEMBER, "object") for use in (scopes.uses_of(alias) if alias else ())):
        if member and clause.contains(member) and member.name not in work.tables["error_fields"]:
            raise CannotPortError(member, f"the new SDK's errors have no {member.name}")
    return clause


def _caught(clause: Node) -> list[Node]:
    head = clause.children[0]
    classes = head.get("value") or head if head.kind is Kind.ASSIGN else head
    return [] if head.kind is Kind.BLOCK else classes.children if classes.kind is Kind.LIST else [classes]


def _alias(clause: Node) -> Node | None:
    return clause.children[0].get("target") if clause.children[0].kind is Kind.ASSIGN else None


def _new_class(work: Work, old: str, near: Node) -> str:
    return f"{work.imports.module('errors', near)}.{work.tables['error_classes'].get(old, 'APIError')}"


def _chain(work: Work, clauses: Sequence[Node], found: Mapping[Node, str]) -> None:
    """One class stands for many codes, and a `raise` would skip the later clauses. So they become branches of one."""
    first, last = clauses[0], clauses[-1]
    aliases = {alias.name for alias in map(_alias, clauses) if alias}
    if len(aliases) > 1 or any(layout.indent_of(one.children[-1]) is None for one in clauses):
        raise CannotPortError(first, "its handlers must be joined, and are not written alike")
    error = (
        aliases.pop()
        if aliases
        else following.free_name(("error", "api_error"), [first.enclosing(Kind.FUNCTION) or first])
    )
    caught = [node for one in clauses for node in _caught(one)]
    is_only_ours = all(map(_caught, clauses)) and all(node in found for node in caught)
    is_wide = not _caught(last) or any(
        one.name in ("KeyboardInterrupt", "SystemExit", "BaseException") for one in caught
    )
    base = _new_class(work, "", first) if is_only_ours else "BaseException" if is_wide else "Exception"
    step = layout.indent_step(first, "    ")
    inner = indent_at(first) + step
    has_an_else = not _caught(last) or [one.text for one in _caught(last)] == [base]
    for clause in clauses:
        test = _test(work, clause, found, error, is_only_ours)
        head = "else" if clause is last and has_an_else else f"{'if' if clause is first else 'elif'} {test}"
        opening = f"except {base} as {error}:\n{inner}" if clause is first else step
        head_end = clause.children[0].outer_end if _caught(clause) else clause.start + len("except")
        work.splicer.put(clause, clause.start, head_end, opening + head)
        _indent(work, clause, step)
    if not has_an_else:
        end = layout.end_of_line(last)
        work.splicer.put(last, end, end, f"\n{inner}else:\n{inner}{step}raise")


def _test(work: Work, clause: Node, found: Mapping[Node, str], error: str, is_ours: bool) -> str:
    known = work.tables["error_codes"]
    codes = list(dict.fromkeys(str(known[found[one]]) for one in _caught(clause) if found.get(one) in known))
    others = [one for one in _caught(clause) if found.get(one) not in known]
    tests = [
        f"isinstance({error}, {_new_class(work, found[one], one) if one in found else one.text})" for one in others
    ]
    if codes:
        has_the_code = f"{error}.code in ({', '.join(codes)})" if codes[1:] else f"{error}.code == {codes[0]}"
        is_of_the_api = "" if is_ours else f"isinstance({error}, {_new_class(work, '', clause)}) and "
        tests.append(is_of_the_api + has_the_code)
    return " or ".join(tests)


def _indent(work: Work, clause: Node, step: str) -> None:
    """The lines inside a string stay as they are."""
    code = clause.document.code
    for line in range(code.line(clause.start) + 1, code.line(layout.end_of_line(clause)) + 1):
        start, end = code.line_span(line)
        node = clause.at(start)
        is_in_a_string = any(one.kind is Kind.STRING or one.form == "interpolated" for one in (node, *node.ancestors()))
        if code.slice(start, end).strip() and not is_in_a_string:
            work.splicer.put(clause.document.root, start, start, step)
