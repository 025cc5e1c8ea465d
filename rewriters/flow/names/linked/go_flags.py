"""Where the default of a command-line flag turns up in Go, with flag, pflag, cobra, viper and urfave/cli."""

from collections.abc import Iterator

from registry.patterns import lazy_pattern
from registry.records import record
from rewriters.flow.names import calls
from rewriters.flow.names.linked.packages import Packages
from rewriters.languages import parts
from rewriters.languages.nodes import Kind, Node

_DEFINES = lazy_pattern(r"String(?:Var)?(P?)")
_READS = ("GetString", "String", "Get")


@record
class Flag:
    name: str
    holder: Node | None  # the call whose result is its value, or the variable that it is written to


def is_a_definition(call: Node) -> bool:
    """As in `String(name, default, usage)`. With a `P`, a short name comes second."""
    match = _DEFINES.fullmatch(calls.method_name(call)) if call.document.language == "go" else None
    return match is not None and len(call.all("arg")) == 3 + len(match[1])


def defaulting_to(value: Node) -> Flag | None:
    if (call := value.within(Kind.CALL, "arg")) and is_a_definition(call) and call.all("arg")[-2] is value:
        return Flag(calls.first_text(call) or "", call)
    pair = value.within(Kind.PAIR, "value")
    if (
        not pair
        or pair.name != "Value"
        or not pair.parent
        or not parts.written_type(pair.parent).endswith(".StringFlag")
    ):
        return None
    fields = {item.name: item.get("value") for item in pair.parent.children}
    return Flag(name.name if (name := fields.get("Name")) else "", fields.get("Destination"))


def readers(flag: Flag, near: Node, names: Packages) -> list[Node]:
    """The calls that ask for its value by its name."""
    return [call for call in _given_its_name(flag, near, names) if calls.method_name(call) in _READS]


def bound_keys(flag: Flag, near: Node, names: Packages) -> Iterator[str]:
    """The settings that stand for it, as after `viper.BindPFlag(key, flags.Lookup(name))`."""
    for call in _given_its_name(flag, near, names):
        binding = call.within(Kind.CALL, "arg")
        if binding and calls.method_name(binding) == "BindPFlag" and (key := calls.first_text(binding)):
            yield key


def _given_its_name(flag: Flag, near: Node, names: Packages) -> Iterator[Node]:
    for document in names.project.documents(names.paths(f'"{flag.name}"', near) if flag.name else []):
        texts = (one for one in document.around(flag.name) if one.kind is Kind.STRING and one.name == flag.name)
        found = (one.within(Kind.CALL, "arg") for one in texts)
        yield from (call for call in found if call and len(call.all("arg")) == 1)
