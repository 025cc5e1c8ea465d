"""The parts of a call, and the calls of the standard libraries that hand a value on."""

import re

from registry.patterns import lazy_pattern
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node

SELF = ("self", "cls", "this")
CONSTRUCTORS = ("__init__", "constructor")
GETTERS = frozenset(["get", "pop", "setdefault", "fetch", "getOrDefault", "GetValueOrDefault", "unwrap_or"])
CHANGERS = frozenset(["update", "setdefault", "append", "push", "extend", "insert", "unshift", "add"])
OF_CONTAINERS = frozenset(["get", "pop", "keys", "values", "items", "copy", "remove", *CHANGERS])
EACH = frozenset(
    ["map", "forEach", "flatMap", "each", "filter", "some", "every", "find", "findLast", "findIndex", "findLastIndex"]
)
SORTERS = frozenset(["sort", "toSorted", "sorted"])
# After these methods, a list's items may stand elsewhere in it.
SHIFTERS = frozenset(["reverse", "sort", "insert", "unshift", "remove", "splice", "pop", "shift", "popleft", "rotate"])
TAKERS = frozenset(["pop", "shift", "popleft"])
# Functions and methods that give some of a list's items, in any order.
REORDERERS = frozenset(["sorted", "reversed", "set", "frozenset", "Set"])
ITERATORS = frozenset(["list", "tuple", *REORDERERS])
REORDERING_METHODS = frozenset(["filter", "slice", "sort", "reverse", "toSorted", "toReversed"])
# Methods whose result stands for their object.
KEEPERS = frozenset(
    [
        "lower",
        "strip",
        "trim",
        "toLowerCase",
        "toString",
        "ToLower",
        "ToLowerInvariant",
        "Trim",
        "ToString",
        "lowercase",
        "to_lowercase",
        "downcase",
        "copy",
        "clone",
        "encode",
        "decode",
        "to_string",
        "to_owned",
        "into",
        "as_str",
        "freeze",
        "model_dump",
        "dict",
        "json",
        "read",
        "optional",
        "describe",
        "values",
        "get_secret_value",
        "get_final_message",
        "finalMessage",
    ]
)
# Followed forward only, as their result may also be something else: a fallback, or a model's defaults.
SETTLERS = frozenset(["result", "catch", "finally"])
DUMPERS = frozenset(["to_dict", "to_json", "model_dump_json", "toJSON", "_asdict"])
_AWAITERS = lazy_pattern(
    r"(?:^|\.)(?:wait_for|shield|create_task|ensure_future|asyncio\.run|Promise\.(?:resolve|all))$"
)
# Methods whose result is made from their object, and may or may not be the same model.
DERIVERS = frozenset(["split", "rsplit", "replace", "removeprefix", "partition", "rpartition"])
# Only strings have methods of the first names, or of the second that take a separator.
_OF_STRINGS = lazy_pattern(r"(?:starts|ends)[wW]ith|remove(?:pre|suf)fix|[lr]strip|splitlines|casefold|toUpperCase")
_SPLITTERS = ("split", "rsplit", "partition", "rpartition")
# Functions whose result stands for their arguments.
_WRAPPERS = frozenset(
    [
        "str",
        "String",
        "dict",
        "list",
        "tuple",
        "set",
        "frozenset",
        "Set",
        "sorted",
        "reversed",
        "cast",
        "deepcopy",
        "copy",
        "stringify",
        "dumps",
        "loads",
        "parse",
        "freeze",
        "assign",
        "structuredClone",
        "MappingProxyType",
        "SimpleNamespace",
        "Field",
        "field",
        "Option",
        "Argument",
        "Annotated",
        "default",
        "useState",
        "ref",
        "choice",
        "tqdm",
        "ToLower",
        "TrimSpace",
        "strtolower",
        "values",
    ]
)
_PROMPTING_WRAPPERS = frozenset(["Option", "Argument", "useState", "ref"])
_PICKING_WIDGETS = frozenset(["selectbox", "radio", "select_slider", "segmented_control"])
_DEFERRERS = ("partial", "to_thread")
_RUNNERS = {**dict.fromkeys([*_DEFERRERS, "submit", "add_task", "run_in_threadpool"], 1), "run_in_executor": 2}
_VALUE_KEYWORDS = ("default", "default_factory")
_SETTING_GETTERS = ("getString", "GetString", "getProperty", "GetValue")
_SETTING_FUNCTIONS = ("config", "get_option")
_MAP_MAKERS = ("dict", "SimpleNamespace")
_ENVIRONMENT_GETTER = lazy_pattern(
    r"(?i)(?:^|\.)(?:get_?env\w*|env(?:\.str|\.get|\.fetch|\.var)?|environ\.(?:get|setdefault)|GetEnvironmentVariable|decouple\.config)$"
)


def method_name(call: Node) -> str:
    """The last name before the brackets."""
    callee = call.get("callee")
    return callee.name if callee and callee.kind in (Kind.NAME, Kind.MEMBER) else ""


def is_of_a_string(call: Node) -> bool:
    """Known without following its object back, which for a parameter means searching all callers."""
    name = method_name(call)
    is_telling = first_text(call) is not None if name in _SPLITTERS else _OF_STRINGS.fullmatch(name)
    return bool(is_telling) and receiver(call) is not None


def route_separator(call: Node) -> str:
    """The separator of a split that can part a provider from its model, as `split(":")` and `split("/", 1)` do."""
    name, separator = method_name(call), first_text(call)
    limits = [(one.get("value") or one).name for one in call.all("arg")[1:]]
    is_once = name == "partition" or (limits == ["1"] and call.document.family is Family.PYTHON)
    is_route = separator == ":" or (separator == "/" and is_once)
    return separator if separator and is_route and name in ("split", "partition") else ""


def receiver(call: Node) -> Node | None:
    callee = call.get("callee")
    return callee.get("object") if callee and callee.kind is Kind.MEMBER else None


def dotted(node: Node | None) -> str:
    """A chain of names as written, with `()` for each call."""
    parts = []
    while node and node.kind in (Kind.MEMBER, Kind.CALL):
        parts.append("()" if node.kind is Kind.CALL else f".{node.name}")
        node = node.get("callee" if node.kind is Kind.CALL else "object")
    return (node.name if node and node.kind is Kind.NAME else "") + "".join(reversed(parts))


def positional(call: Node) -> list[Node]:
    return [arg for arg in call.all("arg") if arg.kind not in (Kind.PAIR, Kind.SPREAD)]


def is_slice(access: Node) -> bool:
    key = access.get("key") if access.kind is Kind.INDEX else None
    return key is not None and key.kind is Kind.OTHER and key.name == "slice"


def keyword(call: Node, *names: str) -> Node | None:
    """The value of a keyword argument, or of a property in an object written as an argument."""
    for arg in call.all("arg"):
        for pair in arg.all("item") if arg.kind is Kind.MAP else [arg]:
            if pair.kind is Kind.PAIR and pair.name in names:
                return pair.get("value")
    return None


def first_text(call: Node) -> str | None:
    arguments = positional(call)
    return arguments[0].name if arguments and arguments[0].kind is Kind.STRING else None


def environment_name(call: Node) -> str | None:
    """The variable that a call such as `os.getenv("X")` reads."""
    return first_text(call) if _ENVIRONMENT_GETTER.search(dotted(call.get("callee"))) else None


def is_getter(call: Node) -> bool:
    """`table.get(key, fallback)` and its kin."""
    name = method_name(call)
    return name == "getattr" or (name in GETTERS and receiver(call) is not None and bool(positional(call)))


def reads_a_setting(call: Node) -> bool:
    """`config(key, fallback)` and its kin, in Laravel, WordPress, Android, Java and .NET."""
    names = _SETTING_GETTERS if receiver(call) else _SETTING_FUNCTIONS
    return call.document.is_linked_by_name and method_name(call) in names and len(positional(call)) == 2


def fallbacks(call: Node) -> list[Node]:
    """The arguments that a getter returns when the key is missing."""
    skip = 2 if method_name(call) == "getattr" else 1
    named = keyword(call, "default", "fallback") if call.document.family is Family.PYTHON else None
    return [*positional(call)[skip:], *([named] if named else [])]


def makes_map(call: Node) -> bool:
    return method_name(call) in _MAP_MAKERS and not (method_name(call) == "dict" and receiver(call))


def wrapped(call: Node) -> list[Node]:
    """The arguments that this call's result stands for."""
    name = method_name(call)
    if name not in _WRAPPERS:
        return []
    arguments = positional(call)
    if name == "parse" and dotted(receiver(call)) != "JSON":
        return []
    named = [] if makes_map(call) else [keyword(call, *_VALUE_KEYWORDS)]
    chosen = arguments if name == "assign" else arguments[-1:] if name == "cast" else arguments[:1]
    return [*chosen, *filter(None, named)]


def choices_offered(call: Node) -> Node | None:
    """The list that a widget lets a person pick from, where the call gives back their pick."""
    if method_name(call) not in _PICKING_WIDGETS or call.document.family is not Family.PYTHON:
        return None
    return keyword(call, "options") or next(iter(positional(call)[1:]), None)


def awaited(call: Node) -> Node | None:
    """The argument whose result this call waits for."""
    return call.get("arg") if _AWAITERS.search(dotted(call.get("callee"))) else None


def asks_the_user(call: Node) -> bool:
    return method_name(call) in _PROMPTING_WRAPPERS


def is_state(pattern: Node) -> bool:
    """The left of `const [value, setValue] = useState(first)`."""
    value = pattern.parent.get("value") if pattern.parent else None
    return value is not None and value.kind is Kind.CALL and method_name(value) == "useState"


def called(call: Node) -> Node | None:
    """The function that gets this call's keywords: in `partial(create, model=...)`, the first argument."""
    is_deferred = method_name(call) in _DEFERRERS and call.document.family is Family.PYTHON
    return next(iter(positional(call)), None) if is_deferred else call.get("callee")


def handed(call: Node) -> tuple[Node | None, int]:
    """The function that `pool.submit(work, x)` and its kin run, and how many arguments come before its own."""
    name = method_name(call)
    if call.document.family is Family.JAVASCRIPT:
        return (receiver(call), 1) if name in ("call", "bind") else (None, 0)
    before = _RUNNERS.get(name, 0)
    return next(iter(positional(call)[before - 1 :]), None) if before else None, before


def binds(call: Node) -> bool:
    """Whether it makes a function that may later be given more arguments."""
    return method_name(call) in ("partial", "bind")


def parameters(function: Node) -> list[Node]:
    """Without `self`."""
    params = function.all("param")
    is_method = function.parent is not None and function.parent.kind is Kind.CLASS
    return params[1:] if is_method and params and params[0].name in SELF else params


def option_name(call: Node) -> str:
    """The name that a command-line option is stored under, for argparse, click and commander."""
    if method_name(call) not in ("add_argument", "add_option", "option", "requiredOption", "argument"):
        return ""
    if (given := keyword(call, "dest")) and given.kind is Kind.STRING:
        return given.name
    texts = [arg.name for arg in positional(call) if arg.kind is Kind.STRING]
    flags = [match[1] for text in texts[:3] if (match := re.search(r"(?:^|[ ,|])--([\w-]+)", text))]
    bare = [text for text in texts if text.isidentifier()] if call.document.family is Family.PYTHON else []
    return next(iter(bare + flags + texts), "").replace("-", "_")
