"""OpenAI's legacy Completions to Chat Completions."""

from rewriters.flow.values import ANY, nodes
from rewriters.languages.editing.changes import Change, Keep, Rename, SetValue, Value
from rewriters.languages.nodes import Kind
from rewriters.plan.ports import calls, declared_types, readers
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.requests.request import Request


def port_call(port: Port, request: Request) -> None:
    calls.require_all_in_view(request)
    if set(request.read(request.model_entries()).constants) & set(port.facts.tables["base_models"]):
        raise CannotPortError(request, "its prompt is written for a base model, which takes no instructions")
    calls.rename_callee(port, request.call)
    _move_parameters(port, request)
    _move_readers(port, request)
    declared_types.move(port, request)
    port.need_release(request)
    calls.warn_of_other_models(port, request)
    if not request.param("max_tokens").is_given:
        port.warn(request, port.facts.tables["without_a_cap"])


def _move_parameters(port: Port, request: Request) -> None:
    prompt = calls.own_entry(port, request, "prompt")
    if not prompt or not prompt.value:
        raise CannotPortError(request, "its prompt is not in view")
    if lists := nodes(port.analysis.origins.of(prompt.value), Kind.LIST):
        raise CannotPortError(lists[0], "it sends a list of prompts, and a chat call takes one conversation")
    messages: Value = [{"role": "user", "content": Keep(prompt.value)}]
    changes: list[Change] = [Rename(prompt.node, "messages", port.why), SetValue(prompt.value, messages, port.why)]
    port.change(prompt.node, [*changes, *calls.renamed(port, request), *calls.without_an_equal(port, request)])


def _move_readers(port: Port, request: Request) -> None:
    choice, is_streamed = (*calls.reply_root(request), "choices", ANY), calls.is_streamed(request)
    is_a_dictionary = calls.is_on_the_old_python_sdk(request)
    for read in readers.reads_named(port, request.call, choice, "text"):
        is_typed = read.node.document.language == "typescript"
        may_be_missing = (is_streamed and is_a_dictionary) or (is_typed and choice[0] == "data")
        readers.redirect(port, read, ("delta" if is_streamed else "message", "content"), may_be_missing)
        if is_streamed or is_typed:
            readers.or_else(port, read, readers.empty_text(read.node))
