"""LangChain's `OpenAI` class, which calls Completions and gives strings, to `ChatOpenAI`, which gives messages."""

from rewriters.languages.document import Family
from rewriters.languages.editing.changes import Add, Change, Pair, Remove
from rewriters.languages.nodes import Kind
from rewriters.plan.ports import calls
from rewriters.plan.ports.langchain import class_name
from rewriters.plan.ports.langchain.results import Results
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.requests.pins import pins_holding
from rewriters.requests.request import Request


def port_call(port: Port, request: Request) -> None:
    calls.require_all_in_view(request)
    port.calls.append(request.call)
    old = class_name.import_of(port, request.call)
    lowest = port.facts.tables["lowest"]
    if pins := pins_holding(request.call, "langchain", lowest, port.analysis.manifests):
        raise CannotPortError(pins[0], f"the new code is known to run only on langchain {lowest} or later")
    class_name.rename(port, old)
    _change_options(port, request, old.facts["key"])
    Results(port, request, old.facts["parser"]).follow(request.call)
    calls.warn_of_other_models(port, request)


def _change_options(port: Port, request: Request, model_key: str) -> None:
    tables, changes = port.facts.tables, list[Change]()
    for name in (*tables["dropped"], *tables["no_equal"]):
        if entry := calls.own_entry(port, request, name):
            given, idle_values = request.read([entry]), tables["no_equal"].get(name)
            if idle_values is not None and (given.is_open or not {None, *idle_values}.issuperset(given.constants)):
                raise CannotPortError(entry.node, f"a chat model has nothing like {name}")
            changes.append(Remove(entry.node, port.why))
    cap = request.param("max_tokens")
    if float(tables["no_cap"]) in cap.constants:
        entry = calls.own_entry(port, request, request.spelling("max_tokens"))
        if not entry or cap.is_open or len(cap.constants) > 1:
            raise CannotPortError(request, "its cap may be one that a chat model rejects")
        changes.append(Remove(entry.node, port.why))
    elif not cap.is_given:
        port.warn(request, tables["without_a_cap"])
    if not request.model_entries():
        changes.append(_default_written_out(port, request, model_key))
    if changes:
        port.change(request.call, changes)


def _default_written_out(port: Port, request: Request, key: str) -> Add:
    """The two classes have different defaults, and the planner has to find the same model again."""
    call, default = request.call, request.form.default_model
    if call.document.family is Family.PYTHON:
        return Add(call, Pair(key, default), port.why)
    options = call.get("arg")
    if not options:
        return Add(call, {key: default}, port.why)
    if options.kind is not Kind.MAP:
        raise CannotPortError(options, "it names no model, and its options are built elsewhere")
    return Add(options, Pair(key, default), port.why)
