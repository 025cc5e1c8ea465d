"""What the names and the structure around a value say about it."""

import re
from collections.abc import Iterator

from registry.patterns import lazy_pattern
from registry.platforms import words_of
from rewriters.flow.names import calls
from rewriters.languages.nodes import WRAPPER, Kind, Node

_MODEL_WORDS = frozenset(
    ["model", "models", "modelid", "modelname", "llm", "llms", "engine", "deployment", "deploymentname"]
)
_NOT_SENT = frozenset(
    [
        "tokenizer",
        "tiktoken",
        "encoding",
        "encoder",
        "token",
        "label",
        "labels",
        "display",
        "title",
        "description",
        "desc",
        "help",
        "hint",
        "example",
        "examples",
        "placeholder",
        "message",
        "msg",
        "text",
        "tooltip",
        "comment",
        "doc",
        "docs",
        "url",
        "link",
        "family",
        "prefix",
        "prefixes",
        "pattern",
        "regex",
        "price",
        "prices",
        "pricing",
        "cost",
        "costs",
        "column",
        "header",
        "keywords",
        "tags",
        "used",
    ]
)
_NEVER_SENT = frozenset(
    ["tokenizer", "tiktoken", "encoding", "token", "example", "placeholder", "price", "pricing", "cost"]
)
_OFFERED = frozenset(
    [
        "choices",
        "options",
        "available",
        "supported",
        "allowed",
        "valid",
        "known",
        "all",
        "enum",
        "list",
        "catalog",
        "catalogue",
        "registry",
        "deprecated",
        "retired",
        "unsupported",
        "excluded",
        "blocked",
        "suggestions",
    ]
)
# These are not enough to overrule a model's name, as in `model_path` or `model_slug`.
_FOR_SHOW = frozenset(
    ["alt", "author", "badge", "category", "class", "dir", "file", "filename", "folder", "icon", "logo", "slug", "tag"]
)
_TRIED_IN_TURN = frozenset(
    ["fallback", "fallbacks", "backup", "backups", "matrix", "preferred", "preference", "priority", "chain", "cascade"]
)
_STANDS_FOR_PARENT = frozenset(
    [
        "Value",
        "Default",
        "default",
        "value",
        "const",
        "initial",
        "fallback",
        "defaultValue",
        "default_value",
        "server_default",
        "name",
        "id",
    ]
)
_NAMING_KEYS = ("Name", "name", "key", "id", "variable", "dest", "label")
_RECORD_KEYS = frozenset(["usage", "choices", "finish_reason", "system_fingerprint", "stop_reason", "usageMetadata"])
_LISTER = lazy_pattern(r"(?i)(?:get|list|fetch|load)\w*models")  # its argument says which kind
_FLAG = lazy_pattern(r"--?([\w-]+)")


def names_a_model(name: str) -> bool:
    return not _MODEL_WORDS.isdisjoint(words_of(name)) and not is_not_sent(name)


def is_not_sent(name: str) -> bool:
    """`model_title` is a title, and `title_model` is the model that writes titles."""
    words = words_of(name)
    while words[-1:] in (["name"], ["id"]):
        words.pop()
    is_a_model = bool(words) and (words[-1] in _MODEL_WORDS or (words[0] in _MODEL_WORDS and "for" in words))
    return not (_NEVER_SENT if is_a_model else _NOT_SENT).isdisjoint(words)


def is_for_show(name: str) -> bool:
    return is_not_sent(name) or not _FOR_SHOW.isdisjoint(words_of(name))


def is_offered(name: str) -> bool:
    words = words_of(name)
    return not _OFFERED.isdisjoint(words) or "with" in words or "support" in words


def is_tried_in_turn(name: str) -> bool:
    return not _TRIED_IN_TURN.isdisjoint(words_of(name))


def expression_around(value: Node) -> Node:
    """The largest expression that still stands for the value: defaults, alternatives and plain wrappers."""
    node = value
    while parent := node.parent:
        call = parent.within(Kind.CALL, "arg") if parent.kind is Kind.PAIR else node.within(Kind.CALL, "arg")
        method = node.within(Kind.MEMBER, "object")
        if (
            node.slot in ("option", "case")
            or parent.kind is Kind.TEMPLATE
            or (parent.kind is Kind.ASSIGN and node.slot == "value" and node.document.language == "yaml")
        ):
            node = parent
        elif call and calls.method_name(call) == "default" and calls.receiver(call):
            node = _end_of_chain(call)
        elif call and node in (*calls.wrapped(call), *(calls.fallbacks(call) if _is_getter(call) else ())):
            node = call
        elif method and method.name in calls.KEEPERS and method.within(Kind.CALL, "callee") and method.parent:
            node = method.parent
        else:
            break
    return node


def _end_of_chain(call: Node) -> Node:
    """The last call of a schema such as `string().default(x).describe(y)`."""
    method = call.within(Kind.MEMBER, "object")
    following = method.within(Kind.CALL, "callee") if method else None
    return _end_of_chain(following) if following else call


def _is_getter(call: Node) -> bool:
    return bool(calls.environment_name(call)) or calls.is_getter(call)


def own_names(value: Node) -> list[str]:
    """The names that the value is given directly: variable, key, keyword, option, environment variable."""
    outer = expression_around(value)
    names: list[str] = []
    for node in (value, *value.ancestors()):
        if node.kind is Kind.CALL:
            keys = [
                arg.name for arg in calls.positional(node)[:2] if arg.kind is Kind.STRING and not arg.contains(value)
            ]
            names += keys[:1]
        elif node.kind is Kind.CHOICE:
            names += [_read_name(option) for option in node.all("option") if not option.contains(value)]
        elif node.kind is Kind.ASSIGN and node is not value:
            names += _given_names(node.get("value") or node)
        if node is outer:
            break
    return [name for name in (*_given_names(outer), *names) if name]


def _read_name(node: Node) -> str:
    if node.kind is Kind.CALL:
        return calls.first_text(node) or ""
    if node.form == WRAPPER and node.children:
        return _read_name(node.children[0])
    return node.name if node.kind in (Kind.NAME, Kind.MEMBER) else ""


def _given_names(node: Node) -> Iterator[str]:
    parent = node.parent
    if not parent:
        return
    if parent.kind in (Kind.ASSIGN, Kind.PARAM) and node.slot == "value" and (target := parent.get("target")):
        is_state = target.kind is Kind.LIST and node.kind is Kind.CALL  # const [model, setModel] = useState(...)
        yield target.children[0].name if is_state and target.children else target.name
    elif parent.kind is Kind.PAIR and node.slot == "value":
        yield parent.name
        if (mark := parent.within(Kind.CALL, "arg")) and parent.name == "defaultValue":
            yield _annotated_name(mark)
        if parent.name in _STANDS_FOR_PARENT and (owner := parent.parent):
            yield from _owner_names(owner, parent)
    elif parent.kind is Kind.RETURN and (function := parent.enclosing(Kind.FUNCTION)):
        yield from [function.name] if function.name else _given_names(function)
    elif parent.kind is Kind.CALL and node.slot == "arg":
        before = [arg.name for arg in calls.positional(parent) if arg.kind is Kind.STRING and arg.end <= node.start]
        before = before[:1] if len(before) == 2 and len(before[1]) == 1 else before  # a flag and its short form
        is_its_key = bool(before) and " " not in before[0] and (len(before) == 1 or _is_key_and_title(before))
        yield calls.option_name(parent) or (before[0] if is_its_key else "")
        if calls.positional(parent)[:1] == [node] and not _LISTER.fullmatch(calls.method_name(parent)):
            yield calls.method_name(parent)
            yield _annotated_name(parent) if calls.method_name(parent).endswith("Value") else ""
    elif parent.kind is Kind.LIST and (targets := _unpacked_into(parent)):
        yield from (target.name for target in targets[parent.children.index(node) :][:1])
    elif parent.kind is Kind.LIST and len(parent.children) < 100 and (index := parent.children.index(node)):
        flag = _FLAG.fullmatch(parent.children[index - 1].name)
        yield flag[1] if flag else ""


def _is_key_and_title(texts: list[str]) -> bool:
    """Whether a setting is declared as in `Setting("model", "The model", default)`."""
    return len(texts) == 2 and all(map(names_a_model, texts))


def _annotated_name(annotation: Node) -> str:
    """`@Value("x") String model` gives its value to the field or parameter."""
    target = annotation.parent.get("target") if annotation.slot == "decorator" and annotation.parent else None
    return target.name if target else ""


def _unpacked_into(values: Node) -> list[Node]:
    statement = values.within(Kind.ASSIGN, "value")
    target = statement.get("target") if statement else None
    return target.children if target and target.kind is Kind.LIST else []


def _owner_names(owner: Node, pair: Node) -> Iterator[str]:
    """In `model: {default: x}` and `{name: MODEL, value: x}`, the name that counts is one step out."""
    if owner.kind is Kind.CALL:
        yield calls.option_name(owner) or calls.first_text(owner) or ""
    if pair.name not in ("name", "id"):
        values = (item.get("value") for item in owner.children if item.name in _NAMING_KEYS)
        yield from (value.name for value in values if value and value.kind is Kind.STRING and names_a_model(value.name))
    if not row_of(pair):
        yield from _given_names(expression_around(owner))


def names_above(value: Node) -> list[str]:
    """The keys and the variable that hold the table or list which the value lies in, nearest first."""
    names = []
    node = expression_around(value)
    while (parent := node.parent) and parent.kind in (Kind.PAIR, Kind.MAP, Kind.LIST):
        node = expression_around(parent) if parent.kind is not Kind.PAIR else parent
        names += own_names(parent) if parent.kind is not Kind.PAIR else []
    if node.parent and node.parent.kind is Kind.ASSIGN and (cls := node.parent.within(Kind.CLASS)):
        names.append(cls.name)
    return names


def outermost_container(value: Node) -> Node:
    """The largest literal table or list that the value lies in, or else the value itself."""
    node = value
    while node.parent and node.parent.kind in (Kind.PAIR, Kind.MAP, Kind.LIST):
        node = node.parent
    return node


def row_of(node: Node) -> Node | None:
    """The object or call that holds this field, if it is one row of a list."""
    row = node.parent
    table = row.within(Kind.LIST, "item") if row and row.kind in (Kind.MAP, Kind.CALL, Kind.LIST) else None
    return row if table else None


def is_a_reply(container: Node) -> bool:
    keys = {item.name for item in container.children[:40] if item.kind is Kind.PAIR}
    return (
        container.kind is Kind.MAP
        and "messages" not in keys
        and bool(keys & _RECORD_KEYS or {"object", "created"} <= keys)
    )


def spells(name: str, model: str) -> bool:
    """Whether a name such as GPT4_TURBO is this model's name in other letters."""
    own, wanted = (re.sub(r"[^a-z0-9]", "", text.lower()) for text in (name, model))
    own = re.sub(r"^(?:model|openai|anthropic|google)|model$|latest$|v\d$", "", own)
    is_subset = set(words_of(name)) - {"model", "latest", "v"} <= set(words_of(model)) | {"2"}
    is_numbered = len(own) == 1  # MODEL_2 is the second model
    return any(map(str.isdigit, own)) and not is_numbered and (wanted.startswith(own) or is_subset)
