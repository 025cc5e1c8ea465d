"""Give the calls that send a request one more functional option, such as `option.WithJSONSet(key, value)`."""

from collections.abc import Sequence

from registry.records import record
from rewriters.languages.editing.changes import Add, Spelled
from rewriters.languages.editing.writer import CannotWriteError, edits_of
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.writers import go_imports, go_statements
from rewriters.languages.writers.changes import ObjectChange, PartChange
from rewriters.languages.writers.go import WRITER
from rewriters.source import Edit


@record
class _Option:
    text: str
    change: PartChange


def add(change: ObjectChange, template: str, sender: Node) -> list[Edit]:
    """`template` begins with the package of the option, inside the object's own module."""
    package, _, call = template.partition(".")
    why, sample = " ".join(dict.fromkeys(one.why for one in change.changes)), WRITER.sample(change)
    name, imports = go_imports.subpackage(package, change.made, sender, why)
    options = []
    for one in change.changes:
        key = WRITER.key_text(change, one.name, sample).removeprefix(sample.verb)
        options.append(
            _Option(f"{name}.{call.format(key=one.name, Key=key, value=WRITER.value_text(one.value, sample))}", one)
        )

    if sender.all("arg")[-1].kind is Kind.SPREAD:
        return [*imports, *_appended(options, change, sender, why)]
    if not any(one.change.models for one in options):
        return [*imports, *edits_of(WRITER.change_items([Add(sender, Spelled(one.text), why) for one in options]))]
    if any(one.kind is Kind.CALL and one.text.startswith(f"{name}.") for one in sender.all("arg")):
        raise CannotWriteError(sender, "the call has options of its own, which no list can follow")
    variable = go_statements.free_name(sender, ("options", "requestOptions"))
    kind = "RequestOption" if package == "option" else "CallOption"
    return [
        *imports,
        _above(sender, [f"var {variable} []{name}.{kind}", *_appends(options, variable, change, sender)], why),
        *edits_of(WRITER.change_items([Add(sender, Spelled(f"{variable}..."), why)])),
    ]


def _appended(options: Sequence[_Option], change: ObjectChange, sender: Node, why: str) -> list[Edit]:
    listed = sender.all("arg")[-1].children[0]
    is_named_here = change.tested is not None and change.model != WRITER.model_text(change.tested)
    if listed.kind is not Kind.NAME or is_named_here:
        raise CannotWriteError(sender, "its options are made out of sight")
    return [_above(sender, _appends(options, listed.name, change, sender), why)]


def _appends(options: Sequence[_Option], variable: str, change: ObjectChange, sender: Node) -> list[str]:
    lines = []
    for one in options:
        line, tested = f"{variable} = append({variable}, {one.text})", change.tested
        if not one.change.models:
            lines.append(line)
            continue
        if not tested or tested.enclosing(Kind.FUNCTION) is not sender.enclosing(Kind.FUNCTION):
            raise CannotWriteError(sender, "the model is not known where the request is sent")
        lines += [f"if {WRITER.test_text(change.model, one.change.models, sender)} {{", f"\t{line}", "}"]
    return lines


def _above(sender: Node, lines: Sequence[str], why: str) -> Edit:
    statement = go_statements.statement_around(sender)
    start = statement.outer_start
    return sender.document.edit(start, start, go_statements.lines([*lines, ""], statement).lstrip(), why)
