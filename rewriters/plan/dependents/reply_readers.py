"""Code that reads a reply's first block, which may now be thinking."""

import re
from collections.abc import Iterator

from registry.patterns import lazy_pattern
from rewriters.diagnostics import Code
from rewriters.flow.evidence import ALIASES, Evidence, readers_of
from rewriters.flow.gaps import GapKind
from rewriters.flow.names import calls
from rewriters.flow.reach import Arrival, Reach
from rewriters.flow.values import External
from rewriters.languages.choose import writer_of
from rewriters.languages.editing.changes import JoinedText
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.draft import Draft
from rewriters.plan.parameters.step import Step
from rewriters.requests import destinations
from rewriters.requests.recognise import Recogniser
from rewriters.requests.request import Request
from rewriters.requests.view import picked

_TESTS_THE_TYPE = lazy_pattern(r"""\btype\b|hasattr|isinstance|getattr|["']text["'] in |\.get\(["']text""")
_COUNTS_ON_A_NUMBER = lazy_pattern(r"(?:[=!]==?|<=|>) *1\s*$|[=<>] *[2-9]\s*$|^1 *[=!]=")


def read_text_blocks(draft: Draft, step: Step, evidence: Evidence, recogniser: Recogniser) -> None:
    """Join the text blocks where the code plainly reads the first one's text, and doubt every other such read."""
    request = step.request
    if not request.form.first_block:
        return
    path = tuple(request.form.first_block.split("."))
    reach = evidence.follow(request.call, path, readers_of(path))
    firsts = [node for node in reach.places if node.name == "0" or calls.method_name(node) == "at"]
    firsts += [holder for holder in reach.holders if holder.within(Kind.LIST)]
    replaced = {block: whole for block in firsts if block.kind is Kind.MEMBER and (whole := _text_of(block))}
    for block, whole in replaced.items():
        joined = JoinedText(block.get("object") or block)
        draft.write(step.use, writer_of(whole.document).replace(whole, joined, step.why))
        draft.changes.append(step.as_work(Code.CHANGE_BY_HAND, block))

    doubtful = [block for block in firsts if not any(whole.contains(block) for whole in replaced.values())]
    if len(replaced) == len(firsts):
        doubtful += _untested_reads(evidence.follow(request.call, (*path, "text"), ALIASES), firsts)
    blocks = evidence.follow(request.call, path[:-1], ALIASES)
    doubtful += [*_counts(blocks), *picked(blocks, "1", "2")]
    doubtful += _untested_deltas(evidence.follow(request.call, ("0", "delta", "text"), ALIASES))
    draft.diagnostics += [step.report(Code.REPLY_BLOCK, node) for node in doubtful]
    handed_out = _handed_out(request, reach, evidence, recogniser)
    draft.diagnostics += [step.report(Code.REPLY_LOST, node, field="its first block") for node in handed_out]


def _untested_reads(reach: Reach, firsts: list[Node]) -> Iterator[Node]:
    """Find the loops and patterns that take any block for text."""
    names = (holder for holder in reach.holders if holder.within(Kind.PAIR))
    for read in (*(node for node in reach.places if node.name == "text" and node.kind is Kind.MEMBER), *names):
        block = read.get("object")
        is_last = block is not None and block.name == "-1"
        if block not in firsts and not is_last and not _TESTS_THE_TYPE.search(_surroundings(read)):
            yield read


def _untested_deltas(reach: Reach) -> Iterator[Node]:
    for delta in reach.places:
        is_tested = re.search(rb"text_delta|delta\.type|hasattr|getattr", delta.document.code.utf8)
        if delta.kind is Kind.MEMBER and delta.name == "text" and not is_tested:
            yield delta


def _counts(reach: Reach) -> Iterator[Node]:
    for blocks in reach.places:
        size = blocks.within(Kind.MEMBER, "object") or blocks.within(Kind.CALL, "arg")
        is_size = size and (size.name == "length" or calls.method_name(size) == "len")
        if size and is_size and size.parent and _COUNTS_ON_A_NUMBER.search(size.parent.text):
            yield size


def _surroundings(node: Node) -> str:
    named = (one for one in node.ancestors() if one.kind is Kind.FUNCTION and one.name)
    return next(named, node.document.root).text


def _handed_out(request: Request, first_block: Reach, evidence: Evidence, recogniser: Recogniser) -> Iterator[Node]:
    """Find where the blocks go to code outside the repository, or to a pattern, either of which may take the first."""
    whole = evidence.follow(request.call, (), ALIASES)
    yield from (gap.at for gap in whole.gaps if gap.why is GapKind.OPEN_CALLERS)
    found = destinations.of_object(first_block, recogniser)
    yield from (one.call for one in found.strangers if _gives_the_blocks(one, request))
    yield from (gap.at for gap in found.gaps if gap.at.kind is Kind.SWITCH)


def _gives_the_blocks(arrival: Arrival, request: Request) -> bool:
    """The list to any code that is not ours, or the whole reply to a library."""
    callees = request.flow.origins.of(arrival.call.get("callee"))
    is_library = any(isinstance(one, External) and one.is_imported for one in callees)
    return arrival.path[1:] == ("0",) or (is_library and ".".join(arrival.path[1:]) == request.form.first_block)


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
