"""Port the old SDK's own functions: embeddings, files and the list of models."""

import re

from rewriters.flow.names import scopes
from rewriters.flow.values import ANY, External, nodes
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports import readers
from rewriters.plan.ports.google import following
from rewriters.plan.ports.google.python import replies
from rewriters.plan.ports.google.python.work import Work
from rewriters.plan.ports.google.splicing import Group, Pieces
from rewriters.plan.ports.port import CannotPortError


def port_call(work: Work, call: Node, name: str, client: str) -> None:
    given = work.arguments(call, name.removesuffix("_async"))
    items: list[Pieces] = []
    if name.startswith("embed_content"):
        items = _embedding(work, call, given)
    elif name == "list_models":
        replies.port_readers(work, call, "model", (ANY,))
    elif name == "upload_file":
        items = [["file=", following.required(given, "path", call)], *_config(work, call, given, "UploadFileConfig")]
    else:
        file = following.required(given, "name", call)
        is_a_file = any(isinstance(one, External) and one.name.endswith("_file()") for one in work.origins.of(file))
        items = [["name=", file, ".name" if is_a_file else ""]]
    if name in ("upload_file", "get_file"):
        for member in (place.within(Kind.MEMBER, "object") for place in work.flow.reach(call).places):
            if member and member.name not in work.tables["file_fields"]:
                raise CannotPortError(member, f"the new SDK's files have no {member.name}")
    work.splicer.rebuild(call, [Group(f"{client}.{work.port.facts.calls[name]}(", items, ")")])


def _config(work: Work, call: Node, given: dict[str, Node], class_name: str) -> list[Pieces]:
    items: list[Pieces] = [[f"{key}=", one] for key, one in given.items() if key not in ("model", "content", "path")]
    return [["config=", Group(f"{work.type_named(class_name, call)}(", items, ")")]] if items else []


def _embedding(work: Work, call: Node, given: dict[str, Node]) -> list[Pieces]:
    work.port.calls.append(call)
    model, content = following.required(given, "model", call), following.required(given, "content", call)
    if task := given.get("task_type"):
        _respell_task(work, task)
    is_a_batch = _is_a_batch(work, content)
    for read in readers.reads_of(work.port, call, ()):
        if read.key != "embedding":
            raise CannotPortError(read.node, f"the new SDK's reply has no {read.key}")
        if is_a_batch:
            work.splicer.rebuild(read.node, ["[embedding.values for embedding in ", read.owner, ".embeddings]"])
        else:
            work.splicer.rebuild(read.node, [read.owner, ".embeddings[0].values"])
    if tests := readers.tests_for(work.port, call, (), "embedding"):
        raise CannotPortError(tests[0], "the code asks whether the reply has an embedding")
    # For some models, the new SDK joins a list of strings into one content, which gets one vector.
    contents: Pieces = [content]
    if is_a_batch:
        contents = [f"[{work.type_named('UserContent', call)}(text) for text in ", content, "]"]
    return [["model=", model], ["contents=", *contents], *_config(work, call, given, "EmbedContentConfig")]


def _respell_task(work: Work, task: Node) -> None:
    origins = work.origins.of(task)
    texts = nodes(origins, Kind.STRING)
    if not texts or any(one.name.upper() not in work.tables["task_types"] for one in texts):
        raise CannotPortError(task, "the embedding's task type is not one that the port knows")
    if task.kind is Kind.STRING:
        work.splicer.put(task, *task.inner, task.name.upper())
    elif len(texts) < len(origins) or not all(one.name.isupper() for one in texts):
        work.splicer.wrap(task, *(("(", ").upper()") if task.kind is Kind.CHOICE else ("", ".upper()")))


def _is_a_batch(work: Work, content: Node) -> bool:
    """The old reply held one vector for a text, and a list of them for a list."""
    values = work.origins.of(content)
    declared = (one.parent.get("type") for one in scopes.bindings_of(content) if one.parent)
    types = [one.text for one in declared if one]
    is_a_list = bool(nodes(values, Kind.LIST)) or any(re.search(r"(?i)list|sequence|documents", one) for one in types)
    is_a_text = bool(nodes(values, Kind.STRING, Kind.TEMPLATE)) or any(
        re.search(r"(?<!\[)\bstr\b", one) for one in types
    )
    if not is_a_list and not is_a_text:
        is_a_list, is_a_text = (content.name in work.tables["usual_names"][one] for one in ("lists", "texts"))
    if is_a_list == is_a_text:
        raise CannotPortError(content, "it cannot be told whether one text is embedded, or a list")
    return is_a_list
