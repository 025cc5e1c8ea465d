"""Give prompts and histories the shapes that the new SDK validates."""

from collections.abc import Iterator

from rewriters.flow.names import calls
from rewriters.flow.values import Change, External, Reordered, Value, Values, is_inside, is_nothing, nodes
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports.google import following
from rewriters.plan.ports.google.python.work import Work, quoted
from rewriters.plan.ports.google.splicing import Group, Pieces
from rewriters.plan.ports.port import CannotPortError

_OF_A_REPLY = (".start_chat().history", "().candidates.")


def port_prompt(work: Work, prompt: Node, is_a_message: bool = False) -> None:
    """Text, images and uploaded files are taken as before. So is what is unseen, unless it looks like a history."""
    values = tuple(_flattened(work, prompt))
    is_loaded = prompt.kind is Kind.CALL and calls.method_name(prompt) in ("load", "loads")
    is_a_history = is_loaded or prompt.name.endswith(tuple(work.tables["usual_names"]["histories"]))
    if is_a_history and any(_is_unseen(work, one) for one in values):
        raise CannotPortError(prompt, "the conversation is stored, or made where it cannot be seen")
    for table in nodes(values, Kind.MAP):
        if "parts" not in _keys(table):
            _port_part(work, table)
        elif is_a_message:
            raise CannotPortError(table, "a chat is sent a whole turn, and the new one takes only its parts")
        else:
            _port_turn(work, table)


def port_history(work: Work, history: Node) -> None:
    for value in _flattened(work, history):
        if isinstance(value, Node) and value.kind is Kind.MAP:
            _port_turn(work, value)
        elif not is_nothing(value) and (isinstance(value, Node) or _is_unseen(work, value)):
            raise CannotPortError(history, "the chat's history is stored, or made where it cannot be seen")


def _is_unseen(work: Work, value: Value) -> bool:
    is_the_sdks_own = isinstance(value, External) and any(one in value.name for one in _OF_A_REPLY)
    return not isinstance(value, Node) and not work.is_constructed(value) and not is_the_sdks_own


def _flattened(work: Work, expression: Node) -> Iterator[Value]:
    """What an expression can be, with each list's items in place of the list."""
    values: Values = work.origins.of(expression)
    for value in values:
        if isinstance(value, Change | Reordered) or nodes((value,), Kind.LIST):
            yield from work.origins.member([value], "*", expression)
        elif isinstance(value, Node) and value.kind is Kind.TEMPLATE and not value.form:  # `a + b` may join lists
            yield from (one for part in value.children if not part.contains(expression) for one in _joined(work, part))
        else:
            yield value


def _joined(work: Work, part: Node) -> Values:
    lists = [one for one in work.origins.of(part) if isinstance(one, Change) or nodes((one,), Kind.LIST)]
    return work.origins.member(lists, "*", part) if lists else work.origins.of(part)


def _keys(table: Node) -> dict[str, Node]:
    return {pair.name: following.value_of(pair) for pair in table.children}


def _port_turn(work: Work, turn: Node) -> None:
    given = _keys(turn)
    if "parts" not in given or not given.keys() <= {"role", "parts"}:
        raise CannotPortError(turn, "a turn of the conversation is not made of a role and parts")
    parts = given["parts"]
    if parts.kind is Kind.LIST:
        texts = [one for one in parts.all("item") if _is_text(work, one)]
        brackets = "{", "}"
    elif "parts" not in parts.text and not nodes(work.origins.of(parts), Kind.LIST) and _is_text(work, parts):
        texts, brackets = [parts], ("[{", "}]")
    else:
        raise CannotPortError(parts, "the parts of a turn are put together elsewhere")
    if texts:
        _require_unread(work, turn)
    for text in texts:
        work.splicer.wrap(text, f"{brackets[0]}{quoted('text', turn)}: ", brackets[1])


def _is_text(work: Work, part: Node) -> bool:
    """A part that is a table is ported on the way."""
    values = work.origins.of(part)
    tables = nodes(values, Kind.MAP)
    made = [one.name for one in values if isinstance(one, External)]
    is_media = any(is_inside(name, "PIL") or name.endswith("_file()") for name in made)
    if is_media or any(map(work.is_constructed, values)) or part.kind is Kind.SPREAD or 0 < len(tables) < len(values):
        raise CannotPortError(part, "a turn of the conversation holds more than text")
    for table in tables:
        _port_part(work, table)
    return not tables


def _port_part(work: Work, part: Node) -> None:
    given = _keys(part)
    if given.keys() == {"mime_type", "data"}:
        _require_unread(work, part)
        items: list[Pieces] = [[f"{key}=", value] for key, value in given.items()]
        work.splicer.rebuild(part, [Group(f"{work.type_named('Part', part)}.from_bytes(", items, ")")])
    elif not given.keys() <= {"text", "inline_data", "file_data"}:
        raise CannotPortError(part, "the port has no equal for a part of the prompt")


def _require_unread(work: Work, table: Node) -> None:
    for key in {"parts", "mime_type", "data"} & _keys(table).keys():
        if reads := [one for one in work.flow.reach(table, (key,)).places if not table.contains(one)]:
            raise CannotPortError(reads[0], "other code reads a part of the prompt whose shape must change")
