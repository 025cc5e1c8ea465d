"""Gather the old SDK's several kinds of settings into the new one's flat `config`."""

from collections.abc import Iterator, Mapping, Sequence

from registry.records import record
from rewriters.flow.values import Change, External, is_nothing, nodes
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports.calls import only_literal
from rewriters.plan.ports.google import following
from rewriters.plan.ports.google.python.work import Work, quoted
from rewriters.plan.ports.google.splicing import Group, Pieces
from rewriters.plan.ports.port import CannotPortError


@record
class Setting:
    key: str  # empty for generation settings that are written elsewhere
    value: Node
    pieces: Pieces = ()  # the new value, where it is not the old one
    is_for_generation: bool = False


def settings_in(work: Work, given: Mapping[str, Node]) -> list[Setting]:
    found: list[Setting] = []
    for name, value in given.items():
        if name == "generation_config":
            found += _generation_settings(work, value)
        elif name == "safety_settings":
            _respell_safety(work, value)
            found.append(Setting(name, value))
        elif name == "system_instruction":
            found.append(Setting(name, value))
        elif name == "tools":
            _require_functions(work, value)
            found.append(Setting(name, value))
        elif name == "request_options":
            found.append(Setting("http_options", value, _timeout(work, value)))
    return found


def without_automatic_calls(tools: Node) -> Setting:
    """The new SDK runs a function itself unless it is told not to."""
    return Setting("automatic_function_calling", tools, [f"{{{quoted('disable', tools)}: True}}"])


def merged(work: Work, earlier: Sequence[Setting], later: Sequence[Setting]) -> list[Setting]:
    """One old SDK laid a call's generation settings over the model's, key by key. In the other they replaced them."""
    if work.tables["calls_replace_settings"]:
        is_replaced = any(one.is_for_generation for one in later)
        earlier = [one for one in earlier if not (is_replaced and one.is_for_generation)]
    require_no_clash(work, earlier, later)
    keys = {one.key for one in later if one.key}
    repeated = {one.value.text for one in later if not one.key}
    return [*(one for one in earlier if one.key not in keys and (one.key or one.value.text not in repeated)), *later]


def require_no_clash(work: Work, earlier: Sequence[Setting], later: Sequence[Setting]) -> None:
    """Laying `later` over `earlier`, key by key, must give what the old SDK sent."""
    if work.tables["calls_replace_settings"]:
        if any(one.is_for_generation for one in earlier) and any(one.is_for_generation for one in later):
            raise CannotPortError(later[0].value, "both the model and the call have generation settings")
        return
    safety = [one.value for one in (*earlier, *later) if one.key == "safety_settings"]
    if safety[1:] and safety[0].text != safety[1].text:  # they were joined by category
        raise CannotPortError(safety[1], "both the model and the call have safety settings")


def config_of(work: Work, settings: Sequence[Setting], near: Node, as_a_table: bool = False, base: str = "") -> Pieces:
    """`base` names a table of settings that these are laid over."""
    if len(settings) == 1 and not settings[0].key and not as_a_table:
        return [settings[0].value]
    generation = [one for one in settings if one.is_for_generation]
    may_repeat_a_key = len(generation) > 1 and not all(one.key for one in generation)
    as_a_table = as_a_table or may_repeat_a_key
    items: list[Pieces] = [[f"**{base}"]] if base else []
    for one in settings:
        label = f"{quoted(one.key, near)}: " if as_a_table else f"{one.key}="
        items.append([label, *(one.pieces or [one.value])] if one.key else _spread(work, one.value))
    if as_a_table:
        return [Group("{", items, "}")]
    return [Group(f"{work.type_named('GenerateContentConfig', near)}(", items, ")")]


def _spread(work: Work, value: Node) -> Pieces:
    origins = work.origins.of(value)
    for origin in origins:
        if isinstance(origin, External) and origin.calls and origin.calls[-1] in work.config_calls:
            work.spread_configs.add(origin.calls[-1])
        elif not (isinstance(origin, Change) or is_nothing(origin) or nodes((origin,), Kind.MAP, Kind.CALL)):
            raise CannotPortError(value, "its generation settings are only known at run time")
    if any(map(is_nothing, origins)):
        return ["**(", value, " or {})"]
    return ["**", value] if value.kind is not Kind.CHOICE else ["**(", value, ")"]


def _generation_settings(work: Work, value: Node) -> Iterator[Setting]:
    is_written_here = value in work.config_calls or (value.kind is Kind.MAP and not value.form)
    items = [one for one in value.children if one.slot in ("arg", "item")] if is_written_here else []
    if not is_written_here or any(one.kind is not Kind.PAIR for one in items):
        for table in nodes(work.origins.of(value), Kind.MAP):
            require_known_keys(work, table.children)
        yield Setting("", value, is_for_generation=True)
        return
    require_known_keys(work, items)
    if value in work.config_calls:
        work.config_calls.remove(value)
    yield from (Setting(one.name, following.value_of(one), is_for_generation=True) for one in items)


def require_known_keys(work: Work, items: Sequence[Node]) -> None:
    for item in items:
        if item.kind is not Kind.SPREAD and item.name not in work.tables["generation_keys"]:
            raise CannotPortError(item, "the port has no equal for one of its generation settings")


def rename_config_classes(work: Work) -> None:
    for call in work.config_calls:
        require_known_keys(work, call.all("arg"))
        is_spread = call in work.spread_configs
        reads = (place.within(Kind.MEMBER, "object") for place in work.flow.reach(call).places)
        if is_spread and (read := next(filter(None, reads), None)):
            raise CannotPortError(read, "the generation settings are also read or changed as an object")
        name = "dict" if is_spread else work.type_named("GenerateContentConfig", call)
        work.splicer.replace(call.get("callee") or call, name)


def _respell_safety(work: Work, value: Node) -> None:
    """The new SDK takes only a list, and only the full names."""
    table = only_literal(work.port, value)
    if not table or table.kind not in (Kind.LIST, Kind.MAP):
        raise CannotPortError(value, "its safety settings are only known at run time")
    if table.kind is Kind.LIST:
        for item in table.children:
            if any(map(work.is_constructed, work.origins.of(item))):
                continue
            row = only_literal(work.port, item)
            if not row or {one.name for one in row.children} != {"category", "threshold"}:
                raise CannotPortError(item, "its safety settings are only known at run time")
            for pair in row.children:
                _respell(work, following.value_of(pair), pair.name)
        return
    if any(place.slot == "object" for place in work.flow.reach(table).places):
        raise CannotPortError(table, "other code reads the table of safety settings")
    rows: list[Pieces] = []
    for pair in table.children:
        category, threshold = pair.get("key"), pair.get("value")
        if not category or not threshold:
            raise CannotPortError(pair, "its safety settings are only known at run time")
        _respell(work, category, "category")
        _respell(work, threshold, "threshold")
        rows.append([f"{{{quoted('category', table)}: ", category, f", {quoted('threshold', table)}: ", threshold, "}"])
    work.splicer.rebuild(table, [Group("[", rows, "]")])


def _respell(work: Work, value: Node, kind: str) -> None:
    for origin in work.origins.of(value):
        if isinstance(origin, External) and ".Harm" in origin.name:
            continue
        written = origin.name.upper() if isinstance(origin, Node) and origin.kind is Kind.STRING else ""
        spellings = work.tables["safety"][kind].items()
        full = next((name for name, short in spellings if written in (name, *short)), None)
        if not full or not isinstance(origin, Node) or (origin is not value and origin.name != full):
            raise CannotPortError(value, f"the {kind} of a safety setting is not one that the port knows")
        work.splicer.put(origin, *origin.inner, full)


def _require_functions(work: Work, value: Node) -> None:
    listed = only_literal(work.port, value)
    tools = [only_literal(work.port, one) for one in listed.children] if listed and listed.kind is Kind.LIST else [None]
    if not all(one and one.kind is Kind.FUNCTION for one in tools):
        raise CannotPortError(value, "its tools are not a plain list of functions")


def _timeout(work: Work, options: Node) -> Pieces:
    """It was in seconds, and is in milliseconds."""
    if options.kind is not Kind.MAP or [one.name for one in options.children] != ["timeout"]:
        raise CannotPortError(options, "the port has no equal for these request_options")
    seconds, label = following.value_of(options.children[0]), f"{{{quoted('timeout', options)}: "
    if seconds.text.isdecimal():
        return [f"{label}{int(seconds.text) * 1000:_}}}"]
    if seconds.kind not in (Kind.NAME, Kind.MEMBER) or any(map(is_nothing, work.origins.of(seconds))):
        raise CannotPortError(seconds, "its timeout is not a plain number of seconds")
    return [f"{label}int(", seconds, " * 1000)}"]
