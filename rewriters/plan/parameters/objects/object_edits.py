"""Turn the steps that the rules ask for into changes to a request that is an object, and have them spelled."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import cast

from registry.request_types import OWN_TYPE, PLAIN, UNKNOWN_TYPE
from registry.rules.rulebook import Action
from rewriters.diagnostics import Code
from rewriters.flow.names import scopes
from rewriters.flow.names.linked.objects import Built
from rewriters.languages import parts
from rewriters.languages.choose import object_writer_of
from rewriters.languages.editing import statements
from rewriters.languages.editing.changes import Keep, Spelled, Value
from rewriters.languages.editing.writer import Cannot, CannotWriteError, Written
from rewriters.languages.json_text.jq_replies import read_the_text_block
from rewriters.languages.json_text.read import TextNode
from rewriters.languages.json_text.write import change_text
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.writers.changes import ObjectChange, PartChange
from rewriters.plan.draft import Draft
from rewriters.plan.parameters.objects import client_edits, go_option_edits, merged_options, own_type_edits
from rewriters.plan.parameters.step import Guard, Step, nested
from rewriters.requests import nulls
from rewriters.requests.object_request import ObjectRequest
from rewriters.requests.object_view import first_item_readers
from rewriters.source import Edit

_NEW_VARIABLES = ("model", "modelName", "chosenModel")


def write(draft: Draft, steps: Sequence[Step]) -> None:
    """Take all of one request's steps, or those of all the requests that have one of the application's own types."""
    for step in (one for one in steps if one.change.action is Action.READ_TEXT_BLOCKS):
        for node in first_item_readers(step.request.call.document, "content"):
            in_jq = read_the_text_block(node, step.why)
            draft.edits += in_jq
            draft.diagnostics += [] if in_jq else [step.report(Code.REPLY_BLOCK, node)]
    changing = [one for one in steps if one.change.action is not Action.READ_TEXT_BLOCKS]
    draft.changes += (step.as_work(Code.CHANGE_BY_HAND) for step in changing)
    written = _written(changing) if changing else []
    if not isinstance(written, Cannot):
        draft.edits += written
        return
    stuck = [step for step in changing if isinstance(_written([step]), Cannot)] or changing
    draft.diagnostics += (step.as_work(Code.PARAMETER_NOT_WRITABLE) for step in stuck)


def with_a_guard(step: Step, model: Node, names: tuple[str, ...]) -> Step | None:
    """None if the language or the library has no way to write it."""
    model = parts.bare(model)
    is_read_again = _is_plain(model) or _tests_the_request(step)
    variable = "" if is_read_again else _free_name(model)
    statement = statements.statement_around(model)
    is_in_text = isinstance(step.request.call, TextNode)
    if not is_read_again and (is_in_text or not variable or not statement or "\n" in model.text):
        return None
    guarded = replace(step, guard=Guard(model, names, variable))
    return None if isinstance(_written([guarded]), Cannot) else guarded


def with_a_guard_on_a_client(step: Step, names: tuple[str, ...]) -> Step | None:
    guarded = replace(step, guard=client_edits.guard_for(step, names))
    return guarded if guarded.guard and not isinstance(_written([guarded]), Cannot) else None


def _tests_the_request(step: Step) -> bool:
    made = step.request.call
    is_an_object = step.request.form is not OWN_TYPE and not isinstance(made, TextNode)
    return is_an_object and object_writer_of(made.document).idioms.tests_the_request


def _is_plain(model: Node) -> bool:
    """Whether it only reads variables, fields and getters, and so can be written twice."""
    if model.document.language == "shell":
        return "$(" not in model.document.code.slice(*model.outer) and model.kind is not Kind.CALL
    reads = (Kind.NAME, Kind.MEMBER, Kind.INDEX, Kind.STRING, Kind.CONSTANT)
    return all(one.kind in reads or (one.kind is Kind.CALL and not one.all("arg")) for one in model.walk())


def _free_name(model: Node) -> str:
    scope = model.enclosing(Kind.CLASS, Kind.FUNCTION) or model.document.root
    words = (one for name in _NEW_VARIABLES for one in model.document.around(name, scope))
    taken = {one.name for one in words if one.kind is Kind.NAME}
    # A function cannot declare a name twice, so each expression gets its own, whichever fixes are taken.
    given: dict[Node, str] = model.document.memo.setdefault((scope, "new variables"), {})
    taken.update(given.values())
    return given.setdefault(model, next((name for name in _NEW_VARIABLES if name not in taken), ""))


def _written(steps: Sequence[Step]) -> Written:
    request = cast(ObjectRequest, steps[0].request)
    if request.form is OWN_TYPE:
        return own_type_edits.written(steps)
    by_object: dict[Node, list[PartChange]] = defaultdict(list)
    edits: list[Edit] = []
    try:
        options = [step for step in steps if go_option_edits.is_an_option(step)]
        edits += go_option_edits.edits(options) if options else []
        for step in (one for one in steps if one not in options):
            for built, change in _changes(step, cast(ObjectRequest, step.request)):
                by_object[built.made].append(change)
                edits += merged_options.needed_for(step, built, change)
    except CannotWriteError as error:
        return error.answer
    guard = next((step.guard for step in steps if step.guard), None)
    declared = _declarations(guard.model, request) if guard else ""
    for made, changes in by_object.items():
        built = request.flow.origins.objects.built(made)
        is_guarded = any(one.models for one in changes)
        if guard and is_guarded and made.enclosing(Kind.FUNCTION) is not guard.model.enclosing(Kind.FUNCTION):
            return Cannot(made, "the model is not known where this object is made")
        if isinstance(made, TextNode):
            in_text = change_text(
                ObjectChange(made, built.parts, changes, is_plain=True), guard.model if guard else None
            )
            if isinstance(in_text, Cannot):
                return in_text
            edits += in_text
            continue
        writer = object_writer_of(made.document)
        model = writer.model_text(guard.model) if guard else ""
        model = writer.variable_text(guard.variable) if guard and guard.variable else model
        model += f".{guard.attribute}" if guard and guard.attribute else ""
        variable = next((one for one in built.variables[:1] if one.document is made.document), None)
        model = "" if _tests_the_request(steps[0]) else model
        is_plain = request.form is PLAIN or request.library.takes_any_keyword
        spelled = " ".join(one.value.text for one in changes if isinstance(one.value, Spelled))
        imports = _imports(steps, spelled) if made.document is request.call.document or request.form.made_by else {}
        are_sent = nulls.are_sent(built, request.flow.origins) if guard and is_plain else None
        whole = ObjectChange(
            made, built.parts, changes, is_plain, variable, model, request.library.unset, are_sent, declared=declared
        )
        whole = replace(whole, links=request.form.later, tested=guard.model if guard else None, reads=built.reads)
        lacks_options = bool(request.form.made_by) and made is request.call
        answers = [
            client_edits.new_options(request, changes, model) if lacks_options else writer.change_object(whole),
            *(writer.add_import(made.document, name, why) for name, why in imports.items()),
        ]
        for answer in answers:
            if isinstance(answer, Cannot):
                return answer
            edits += answer
    return edits


def _declarations(model: Node, request: ObjectRequest) -> str:
    origins = request.flow.origins
    field = origins.fields.at(model)
    targets = origins.fields.targets(field, model) if field else scopes.bindings_of(model)
    return "\n".join(one.parent.text for one in targets if one.parent)


def _changes(step: Step, request: ObjectRequest) -> Iterator[tuple[Built, PartChange]]:
    change, models = step.change, step.guard.names if step.guard else ()
    if change.action is not Action.DROP and (request.form is UNKNOWN_TYPE or not request.paths(step.written_param)):
        raise CannotWriteError(request.call, "its type has no such field on record")
    if change.action is Action.ADD:
        depth = next(one for one in range(len(step.path) - 1, -1, -1) if request.objects_at(step.path[:one]))
        if request.form is PLAIN and step.path[depth + 1 :] and request.at(step.path[: depth + 1]):
            raise CannotWriteError(request.call, "the table that it belongs in is made out of sight")
        for built in request.objects_at(step.path[:depth]):
            yield built, PartChange(None, request.key_for(step.path[depth]), _new_value(step, depth), step.why, models)
    for entry in change.spots:
        if not (found := request.part_of(entry)) or not found[1].value:
            raise CannotWriteError(entry.node, "it is not a part of the request's own object")
        built, part = found
        value: Value | None = None if change.action is Action.DROP else Keep(part.value or entry.node)
        value = value if change.value is None else _new_value(step, len(step.path) - 1)
        name = request.key_for(step.path[-1]) if change.action is Action.RENAME else part.name
        if change.action is Action.RENAME and value is not None and request.form is PLAIN:
            depth = next(one for one in range(len(step.path) - 1, -1, -1) if request.objects_at(step.path[:one]))
            if built not in request.objects_at(step.path[:depth]):
                raise CannotWriteError(entry.node, "it would have to move to another table")
            name, *inside = map(request.key_for, step.path[depth:])
            value = nested(tuple(inside), value)
        if isinstance(change.value, Mapping) and part.name != step.path[-1]:  # such as `enabledThinking(1024)`
            is_spare = any(one.name == step.path[-1] for one in change.spots)
            name, value = (name, None) if is_spare else (step.path[-1], value)
        if change.value is None or not request.is_inherited(built):
            yield built, PartChange(part, name, value, step.why, models)
        elif not request.built.named(name):
            yield request.built, PartChange(None, name, value, step.why, models)


def _new_value(step: Step, depth: int) -> Value:
    """The value of the key at this depth of the step's path, as its library spells it."""
    value, path = cast(Value, step.change.value), step.path
    if step.request.form is PLAIN or step.request.library.takes_any_keyword or path[0] in step.request.form.extras:
        return nested(tuple(map(cast(ObjectRequest, step.request).key_for, path[depth + 1 :])), value)
    word = str(value.get("type") if isinstance(value, Mapping) else value)
    key, templates = ".".join(path[: depth + 1]), step.request.library.values
    if template := templates.get(f"{key}={word}") or templates.get(key):
        literal = json.dumps(word if isinstance(value, Mapping) else value)
        return Spelled(template.replace("{}", literal).replace("{Word}", word.title()).replace("{WORD}", word.upper()))
    if isinstance(value, Mapping) or path[depth + 1 :]:
        raise CannotWriteError(step.request.call, "the library's spelling of this value is not on record")
    return value


def _imports(steps: Sequence[Step], spelled: str) -> dict[str, str]:
    """Each with its reason. Of a row's several imports, only those that the new values name are needed."""
    needs = [(step, step.written_param) for step in steps if step.change.value is not None]
    needs += ((step, step.guard.attribute) for step in steps if step.guard)
    needed: dict[str, str] = {}
    for step, key in needs:
        written = step.request.library.imports.get(key, "")
        names = [written] if written.startswith("#pragma") else written.split()
        used = (name for name in names if len(names) == 1 or re.search(rf"\b{name.rpartition('.')[2]}\b", spelled))
        needed |= dict.fromkeys(used, step.why)
    return needed
