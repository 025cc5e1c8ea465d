"""Send what only the new model takes to it alone, where a call can be given other models too."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from registry.rules.rulebook import Action
from rewriters.flow.names import calls, scopes
from rewriters.flow.values import nodes
from rewriters.languages.document import Family
from rewriters.languages.editing import layout, statements
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.draft import Use
from rewriters.plan.parameters import guard_helpers
from rewriters.plan.parameters.homes import homes_for, is_pure, path_beside
from rewriters.plan.parameters.step import Guard, Step
from rewriters.requests.branches import Runs
from rewriters.requests.conditions import conditions_over
from rewriters.requests.object_request import ObjectRequest
from rewriters.requests.recognise import Visit
from rewriters.requests.request import Request

_ANY_OTHER_MODEL = "another-model"
_VARIABLES = {
    Family.PYTHON: ("model", "model_name", "chosen_model"),
    Family.JAVASCRIPT: ("model", "modelName", "modelId", "chosenModel"),
}

Askers = Mapping[tuple[object, ...], Sequence[tuple[Use, Visit]]]  # by the key of the change that they ask for


def guarded(steps: Sequence[Step], askers: Askers, needs_a_guard: Sequence[Step]) -> list[Step] | None:
    """Return all of one call's steps, with a guard on those that need one. None if one cannot be written."""
    names = {key: _spellings(own) for key, own in askers.items()}
    if not _each_name_has_one_request(askers):
        return None
    result = []
    for step in steps:
        own = names[step.change.key]
        with_guard = (_with_a_guard(step, own) or _by_its_model_object(step, own)) if step in needs_a_guard else step
        if not with_guard:
            return None
        result.append(with_guard)
    return result


def is_guarded_already(step: Step) -> bool:
    """Whether the program's own conditions keep what the step changes from other models."""
    spots = [entry.node for entry in step.change.spots]
    for other in _for_other_models(step):
        if other.branches and other.branches.runs(other.call) is Runs.NEVER:
            continue
        if not spots or any(other.runs(spot) is not Runs.NEVER for spot in spots):
            return False
    return True


def _for_other_models(step: Step) -> list[Request]:
    """The request for a model that the program has never heard of, and for the one that a variable may still name."""
    names = [_ANY_OTHER_MODEL, *([] if step.use.is_a_repair else [step.use.whole_texts[0]])]
    return [step.visit.for_model(name).request for name in names]


def _sent(use: Use, visit: Visit) -> str:
    return visit.as_sent(use.whole_texts[1])


def _spellings(askers: Sequence[tuple[Use, Visit]]) -> tuple[str, ...]:
    """A value can get to a request in two ways, as where code puts `models/` before a name that lacks it."""
    names = []
    for use, visit in askers:
        names.append(_sent(use, visit))
        origins = visit.request.flow.origins
        values = origins.of(visit.model)
        names += [use.whole_texts[1]] if use.sighting.node in values and use.sighting.is_whole else []
        for template in (one for one in nodes(values, Kind.TEMPLATE) if len(one.children) == 2):
            prefix, rest = template.children
            if prefix.kind is Kind.STRING and use.sighting.node in origins.of(rest):
                is_there = use.whole_texts[1].startswith(prefix.name)
                names += [] if is_there else [prefix.name + use.whole_texts[1]]
    return tuple(dict.fromkeys(names))


def _each_name_has_one_request(askers: Askers) -> bool:
    """Two models that become one cannot be told apart afterwards, so they must ask for the same changes."""
    asked: dict[tuple[str, str], set[object]] = defaultdict(set)
    for key, own in askers.items():
        for use, visit in own:
            asked[use.names[0], _sent(use, visit)].add(key)
    by_name: dict[str, set[object]] = {}
    return all(by_name.setdefault(name, keys) == keys for (_, name), keys in asked.items())


def _with_a_guard(step: Step, names: tuple[str, ...]) -> Step | None:
    visit, model = step.visit, step.visit.model
    is_an_object = isinstance(step.request, ObjectRequest)
    if not is_an_object and step.change.action is Action.ADD and (home := _existing_guard(step, names)):
        return replace(step, home=home)
    is_whole_name = not (visit.trail.is_reworded or visit.trail.is_extended or "{}" in visit.trail.prefix)
    if step.request.form.made_by and is_whole_name:
        from rewriters.plan.parameters.objects import object_edits

        return object_edits.with_a_guard_on_a_client(step, names)
    if not model or model.kind is Kind.STRING or not is_whole_name or step.use.sighting.written.is_url:
        return None
    if is_an_object:
        from rewriters.plan.parameters.objects import object_edits

        return object_edits.with_a_guard(step, model, names)
    if in_a_helper := _in_its_helper(step, model, names):
        return in_a_helper
    homes = _homes(step)
    if not homes or not all(map(_takes_a_spread, homes)):
        return None
    if is_plain(model):
        return replace(step, guard=Guard(model, names)) if all(_is_known_at(model, one) for one in homes) else None
    statement, variable = statements.statement_around(model), _free_name(model)
    is_near = statement is not None and all(_runs_from(statement, one) for one in homes)
    is_movable = is_pure(model) and "\n" not in model.text and not _is_in_parts(step.use, model)
    return replace(step, guard=Guard(model, names, variable)) if is_near and is_movable and variable else None


def _by_its_model_object(step: Step, names: tuple[str, ...]) -> Step | None:
    """Where a call is handed a library's model object, that object tells which model it is."""
    request, visit, attribute = step.request, step.visit, step.request.library.id_attribute
    given = [entry.value for entry in request.model_entries()]
    model = given[0] if len(given) == 1 else None
    is_whole_name = not (visit.trail.is_reworded or visit.trail.is_extended or "{}" in visit.trail.prefix)
    if not attribute or not visit.carrier or not model or model.contains(visit.carrier) or not is_whole_name:
        return None
    homes = _homes(step)
    if not homes or not all(home.contains(model) and _takes_a_spread(home) for home in homes):
        return None
    if is_plain(model):
        return replace(step, guard=Guard(model, names, attribute=attribute))
    statement, variable = statements.statement_around(model), _free_name(model)
    if not statement or not variable or "\n" in model.text or not _runs_first(model, statement):
        return None
    return replace(step, guard=Guard(model, names, variable, attribute))


def _runs_first(expression: Node, statement: Node) -> bool:
    """Whether it always runs, and before any other call of its statement, and so can move above that."""
    around = [one for one in expression.ancestors() if statement.contains(one)]
    is_conditional = any(one.kind in (Kind.CHOICE, Kind.FUNCTION, Kind.LOOP) for one in around)
    earlier = (one for one in statement.walk() if one.end <= expression.start)
    return not is_conditional and not any(one.kind in (Kind.CALL, Kind.ASSIGN) for one in earlier)


def _in_its_helper(step: Step, model: Node, names: tuple[str, ...]) -> Step | None:
    """Where the request has a helper for what depends on the model, the change is made there."""
    request = step.request
    arms = (one for one in request.fields(request.root).sources if request.runs(one) is Runs.ALWAYS)
    for arm in arms:
        tested = guard_helpers.model_of_helper(arm)
        if not tested or not guard_helpers.is_given(arm, model, request.call):
            continue
        if step.change.action is not Action.ADD and set(_homes(step)) == {arm}:
            return replace(step, guard=Guard(tested, names))
        if step.change.action is Action.ADD and _homes(step) == request.fields(request.root).containers:
            return replace(step, guard=Guard(tested, names), home=arm)
    return None


def _existing_guard(step: Step, names: tuple[str, ...]) -> Node | None:
    """An object of parameters that this model always gets, and no other does."""
    request, others = step.request, _for_other_models(step)
    path = step.path
    sources = request.fields(path[:-1]).sources
    objects = (one for one in sources if (one.kind is Kind.MAP and one.form != "merge") or is_a_dict_call(one))
    own = (one for one in objects if request.runs(one) is Runs.ALWAYS and _is_only_for(one, names, request))
    return next((one for one in own if all(other.runs(one) is Runs.NEVER for other in others)), None)


def _is_only_for(arm: Node, names: tuple[str, ...], request: Request) -> bool:
    """A test of a prefix or a list admits models that may reject the addition, and other calls may share a function."""
    tests = [test for test, wanted in conditions_over(arm) if wanted]
    parts = [node for test in tests for node in test.walk()]
    named = {node.name for node in parts if node.kind is Kind.STRING}
    is_by_id = bool(named) and named.issubset(names) and not any(node.kind is Kind.CALL for node in parts)
    return is_by_id and arm.enclosing(Kind.FUNCTION) is request.call.enclosing(Kind.FUNCTION)


def is_a_dict_call(node: Node) -> bool:
    return node.kind is Kind.CALL and calls.makes_map(node)


def _homes(step: Step) -> list[Node]:
    """The calls and objects that would get the conditional. There are none if a part of the step has no such place."""
    change, request = step.change, step.request
    if change.action is Action.ADD:
        homes, rest = homes_for(request, step.path)
        return [] if rest[0].startswith("#") else homes
    pairs = [entry for entry in change.spots if entry.node.kind is Kind.PAIR and entry.node.name and entry.value]
    stays_beside = change.action is not Action.RENAME or all(path_beside(step, one) for one in pairs)
    if len(pairs) < len(change.spots) or not stays_beside or change.rule.as_list:
        return []
    return [entry.node.parent for entry in pairs if entry.node.parent]


def _takes_a_spread(home: Node) -> bool:
    family = home.document.family
    is_a_container = home.kind is Kind.MAP or (home.kind is Kind.CALL and family is Family.PYTHON)
    return family in _VARIABLES and is_a_container and layout.has_brackets(home)


def is_plain(expression: Node) -> bool:
    """Whether it only reads a variable or its parts, and so can be written twice."""
    parts = (Kind.NAME, Kind.MEMBER, Kind.INDEX, Kind.STRING, Kind.CONSTANT)
    return all(node.kind in parts for node in expression.walk())


def _is_known_at(model: Node, home: Node) -> bool:
    """Whether the expression has, where the object is made, the value that the request is then given."""
    if home.contains(model):
        return True
    if home.document is not model.document or home.enclosing(Kind.FUNCTION) is not model.enclosing(Kind.FUNCTION):
        return False
    between = home.document.code.slice(min(home.end, model.end), max(home.start, model.start))
    names = (node for node in model.walk() if node.kind is Kind.NAME)
    settled = min(home.start, model.start)
    is_bound_before = all(one.end <= settled for name in names for one in scopes.bindings_of(name))
    is_in_its_scope = home.enclosing(Kind.BLOCK) is model.enclosing(Kind.BLOCK) or model.start > home.start
    return is_bound_before and is_in_its_scope and f"{model.text} =" not in between.replace("==", "")


def _runs_from(statement: Node, home: Node) -> bool:
    return statement.contains(home) and home.enclosing(Kind.FUNCTION) is statement.enclosing(Kind.FUNCTION)


def _is_in_parts(use: Use, model: Node) -> bool:
    return model.contains(use.sighting.node) and use.sighting.frame is not None


def _free_name(expression: Node) -> str:
    """A name for a new variable that nothing in its function, or at the top of its file, has.

    JavaScript cannot declare a name twice in a block, so there each expression gets its own, whichever fixes are taken.
    """
    document, scope = expression.document, expression.function_or_file
    given: dict[Node, str] = document.memo.setdefault((expression.enclosing(Kind.BLOCK), "new variables"), {})
    taken = given.values() if document.family is Family.JAVASCRIPT else ()
    for name in () if expression in given else _VARIABLES.get(document.family, ()):
        written = (node for node in document.around(name, scope) if node.kind is Kind.NAME and node.slot != "key")
        if name not in taken and not any(node.name == name for node in written):
            given[expression] = name
            break
    return given.get(expression, "")
