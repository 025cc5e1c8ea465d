"""Give a library the image's bytes where it was given a URL."""

from collections.abc import Iterator

from rewriters.flow.names import calls, scopes
from rewriters.languages.document import Family
from rewriters.languages.editing.changes import Add, Pair, Spelled
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports.images.ends import End
from rewriters.plan.ports.images.spelling import Speller
from rewriters.plan.ports.port import CannotPortError, Port

_FILE_KEYS = ("file", "files", "attachments")


def upload(speller: Speller, end: End) -> None:
    taker, url = end.taker, end.url
    text, pair = speller.filled(taker.write, taker.imports, url, url), url.within(Kind.PAIR, "value")
    is_python = url.document.family is Family.PYTHON
    if taker.key and is_python:
        _require_no_file(end.call)
    if taker.key or (pair and pair.form == "shorthand"):
        key = taker.key or url.name
        speller.put(url, *(pair or url).outer, f"{key}={text}" if is_python else f"{key}: {text}")
    else:
        speller.put(url, *url.outer, text)


def embed(port: Port, speller: Speller, end: End) -> None:
    """Discord shows an uploaded image in an embed that names it, if one message carries both."""
    taker, url = end.taker, end.url
    sends = [one for one in _messages_with(end.call) if one.end > end.call.end]
    if not sends:
        raise CannotPortError(end.call, "the message that carries the embed is not in view")
    for message in sends:
        call = message if message.kind is Kind.CALL else message.within(Kind.CALL, "arg")
        row = next((one for one in taker.sends if call and calls.method_name(call) in one["methods"]), None)
        if not row:
            raise CannotPortError(message, "the embed is sent by a call that is not known to take a file")
        _require_no_file(message)
        if not has_the_same_value_at(url, message):
            raise CannotPortError(message, "the embed can be sent without its image having been set")
        attached = Spelled(speller.filled(row["attach"], taker.imports, url, message))
        port.change(message, [Add(message, Pair(row["key"], attached), port.why)])
    speller.put(url, *url.outer, speller.filled(taker.write, {}, url, url))


def has_the_same_value_at(expression: Node, later: Node) -> bool:
    """Whether an expression can move down to code that runs only after it, in the same block."""
    block, parts = expression.enclosing(Kind.BLOCK, Kind.MODULE), list(expression.walk())
    if not block or not block.contains(later) or later.enclosing(Kind.FUNCTION) is not block.enclosing(Kind.FUNCTION):
        return False
    guards = (one for one in expression.ancestors() if one is not block and block.contains(one))
    if any(one.kind in (Kind.CHOICE, Kind.LOOP, Kind.CASE) or one.name == "if_statement" for one in guards):
        return False
    names = {one.name for one in parts if one.kind is Kind.NAME}
    between = (one for one in block.walk() if expression.end <= one.start and one.end <= later.start)
    is_set_again = any(one.kind is Kind.NAME and one.name in names and _is_set(one, later) for one in between)
    return not is_set_again and all(one.kind is not Kind.CALL for one in parts)


def _is_set(name: Node, before: Node) -> bool:
    """An assignment takes effect only once its own value is worked out."""
    binder = scopes.binder(name)
    return binder is not None and not (binder.kind is Kind.ASSIGN and binder.contains(before))


def _messages_with(setting: Node) -> Iterator[Node]:
    """The calls, or the objects of options, that are given the embed on which `setting` is called."""
    root = setting
    while inner := calls.receiver(root) if root.kind is Kind.CALL else None:
        root = inner
    whole = _whole_chain(setting)
    assignment = whole.within(Kind.ASSIGN, "value")
    names = [*scopes.bindings_of(root), *(assignment.all("target") if assignment else ())]
    if any(not one.within(Kind.ASSIGN, "target") or one.kind is not Kind.NAME for one in names):
        raise CannotPortError(setting, "the embed is shared with other code")
    for use in dict.fromkeys([whole, *(_whole_chain(use) for name in names for use in scopes.uses_of(name))]):
        pair = (use.within(Kind.LIST, "item") or use).within(Kind.PAIR, "value")
        if pair and pair.parent and pair.name in ("embed", "embeds"):
            yield pair.parent
        elif use.slot not in ("body", "target") and not (use is whole and assignment):
            raise CannotPortError(use, "the embed goes where it cannot be followed")


def _whole_chain(node: Node) -> Node:
    while outer := node.within(Kind.MEMBER, "object") or node.within(Kind.CALL, "callee"):
        node = outer
    return node


def _require_no_file(message: Node) -> None:
    for item in message.children:
        if item.kind is Kind.SPREAD or (item.kind is Kind.PAIR and item.name in _FILE_KEYS):
            raise CannotPortError(item, "the message may carry another file")
