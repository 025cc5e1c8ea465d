"""Code that reads a reply's first block, which may now be thinking."""

import re
from collections.abc import Iterator

from rewriters.flow.names import calls
from rewriters.flow.reach import Arrival, Reach
from rewriters.flow.values import External
from rewriters.languages.choose import dialect_of
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.draft import Draft
from rewriters.requests.facts import Facts
from rewriters.requests.recognise import Recogniser
from rewriters.requests.request import Request
from rewriters.source import Edit

_FIRST_BLOCK = re.compile(rb"""content["']?\]?(?:\?\.)?\[0\]""")
_TESTS_THE_TYPE = re.compile(r"""\btype\b|hasattr|isinstance|getattr|["']text["'] in |\.get\(["']text""")
_COUNTS_ON_A_NUMBER = re.compile(r"(?:[=!]==?|<=|>) *1\s*$|[=<>] *[2-9]\s*$|^1 *[=!]=")
_MOST_FILES = 30


def read_text_blocks(draft: Draft, request: Request, facts: Facts, why: str, recogniser: Recogniser) -> None:
    if not request.form.first_block:
        return
    reach = request.flow.reach(request.call, tuple(request.form.first_block.split(".")))
    firsts = [
        node
        for node in reach.places
        if node.name == "0" or (node.kind is Kind.CALL and calls.method_name(node) == "at")
    ]
    firsts += [holder for holder in reach.holders if holder.within(Kind.LIST)]
    replaced = {block: whole for block in firsts if block.kind is Kind.MEMBER and (whole := _text_of(block))}
    for block in firsts:
        if whole := replaced.get(block):
            draft.edits += _joining(block, whole, request.call, why)
            draft.request_changes.append(f"Read the text blocks at {block.place}: {why}")
        elif not any(whole.contains(block) for whole in replaced.values()):
            draft.doubts.append(
                f"{block.place} reads the first block of the reply, which may now be thinking. "
                "Pick the blocks whose type is text."
            )
    if len(replaced) == len(firsts):
        draft.doubts += _untested_reads(request, firsts)
    draft.doubts += _counts(request)
    for later in facts.picked(request.form.first_block.rpartition(".")[0], "1", "2"):
        draft.doubts.append(
            f"{later.place} takes a block of the reply by its number, and there may now be one of thinking more or less"
            " before it. Pick it by its type."
        )
    for delta in (node for node in facts.reads("0.delta.text") if node.kind is Kind.MEMBER and node.name == "text"):
        if not re.search(rb"text_delta|delta\.type|hasattr|getattr", delta.document.code.utf8):
            draft.doubts.append(
                f"{delta.place} takes every delta for text, and the first may now be thinking. Test for text_delta."
            )
    if facts.reply_leaves_sight() or _is_read_out_of_sight(request, reach, recogniser):
        draft.doubts.append(
            f"{request.place}: the reply goes to code that is out of sight, and its first block may now be thinking."
        )


def _joining(block: Node, whole: Node, call: Node, why: str) -> list[Edit]:
    document, blocks = block.document, block.get("object") or block
    before, after = dialect_of(document).joined_text_blocks(blocks)
    if not blocks.contains(call):
        return [document.edit(whole.start, whole.end, before + blocks.text + after, why)]
    # The request has edits of its own.
    edits = [
        document.edit(whole.start, blocks.outer[0], before, why),
        document.edit(blocks.outer[1], whole.end, after, why),
    ]
    return [edit for edit in edits if edit.text or edit.start < edit.end]


def _untested_reads(request: Request, firsts: list[Node]) -> Iterator[str]:
    """Loops and patterns that take any block for text."""
    reach = request.flow.reach(request.call, (*request.form.first_block.split("."), "text"))
    names = (holder for holder in reach.holders if holder.within(Kind.PAIR))
    for read in (*(node for node in reach.places if node.name == "text" and node.kind is Kind.MEMBER), *names):
        block = read.get("object")
        is_last = block is not None and block.name == "-1"
        if block not in firsts and not is_last and not _TESTS_THE_TYPE.search(_surroundings(read)):
            yield f"{read.place} takes a block of the reply for text, and it may now be thinking. Test its type first."


def _counts(request: Request) -> Iterator[str]:
    for blocks in request.flow.reach(request.call, tuple(request.form.first_block.split(".")[:-1])).places:
        size = blocks.within(Kind.MEMBER, "object") or blocks.within(Kind.CALL, "arg")
        is_size = size and (size.name == "length" or calls.method_name(size) == "len")
        if size and is_size and size.parent and _COUNTS_ON_A_NUMBER.search(size.parent.text):
            yield f"{size.place} counts the blocks of the reply, and there may now be one of thinking too."


def _surroundings(node: Node) -> str:
    named = (one for one in node.ancestors() if one.kind is Kind.FUNCTION and one.name)
    return next(named, node.document.root).text


def _is_read_out_of_sight(request: Request, reach: Reach, recogniser: Recogniser) -> bool:
    """Also when the reply is lost on its way, and a first block is read that cannot be traced."""
    found = recogniser.destinations(reach, "")
    strangers = [one for one in found.strangers if not recogniser.request(one.call)]
    if any(_gives_the_blocks(one, request) for one in strangers) or any(
        one.kind is Kind.SWITCH for one in found.escapes
    ):
        return True
    if not found.escapes and not strangers:
        return False
    memo, key = request.flow.project.memo, ("first blocks", request.call.document.family)
    if key not in memo:
        memo[key] = _untraced_first_blocks(request.call.document.family, recogniser)
    return memo[key] is None or any(node not in reach.places for node in memo[key])


def _untraced_first_blocks(family: Family, recogniser: Recogniser) -> list[Node] | None:
    """None if there are too many files to check."""
    project = recogniser.flow.project
    paths = project.matching(_FIRST_BLOCK, ["content"], family)
    if len(paths) > _MOST_FILES:
        return None
    reads = (
        one.at(match.end() - 1) for one in project.documents(paths) for match in _FIRST_BLOCK.finditer(one.code.utf8)
    )
    return [node for node in reads if node.kind is Kind.MEMBER and _is_untraced(node, recogniser)]


def _gives_the_blocks(arrival: Arrival, request: Request) -> bool:
    """The list to any code that is not ours, or the whole reply to a library."""
    callees = request.flow.origins.of(arrival.call.get("callee"))
    is_library = any(isinstance(one, External) and one.is_imported for one in callees)
    return arrival.path[1:] == ("0",) or (is_library and ".".join(arrival.path[1:]) == request.form.first_block)


def _is_untraced(read: Node, recogniser: Recogniser) -> bool:
    """False if it is known to be part of another request's reply."""
    values = recogniser.flow.origins.of(read)
    return not all(isinstance(one, External) and any(map(recogniser.request, one.calls)) for one in values)


def _text_of(block: Node) -> Node | None:
    """The expression that means the reply's text: `block.text`, with the test of its type if it has one."""
    text = block.within(Kind.MEMBER, "object")
    if not text or text.name != "text" or text.form or text.slot == "target":
        return None
    choice = text.within(Kind.CHOICE, "option")
    test = choice.get("test") if choice else None
    if choice and test and re.fullmatch(rf"""{re.escape(block.text)}\??\.type ===? ["']text["']""", test.text):
        is_otherwise_empty = all(
            one is text or (one.kind is Kind.STRING and not one.name) for one in choice.all("option")
        )
        return choice if is_otherwise_empty else None
    statement = next((node for node in block.ancestors() if node.slot == "body"), block)
    return None if f"{block.text}.type" in statement.text else text
