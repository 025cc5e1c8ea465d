"""Texts that are made from a model's name, and on which the code's behaviour turns."""

from collections.abc import Container, Iterator

from registry.patterns import lazy_pattern
from rewriters.flow.backward.origins import Origins
from rewriters.flow.names import calls
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.dependents.contents import contents_of
from rewriters.plan.draft import Use
from rewriters.scan.conditions import Test, checks_on, is_ordered, tests_on

_NUMBER_READERS = frozenset(["int", "float", "Number", "parseInt", "parseFloat"])
_WORD = lazy_pattern(r"[^\W_]+")


def judged(use: Use, origins: Origins) -> Iterator[Node]:
    texts = dict.fromkeys(_reworked(use))
    for text in texts:
        call = text.within(Kind.CALL, "arg")
        is_a_number = call is not None and calls.method_name(call) in _NUMBER_READERS
        checks = (test for test in checks_on(text) if not _is_about_neither(test, use))
        if is_a_number or is_ordered(text) or any(not _is_a_cache(test, texts, origins) for test in checks):
            yield text


def _is_about_neither(test: Test, use: Use) -> bool:
    """It compares with words that are in neither name, or that both have in the same place."""
    old, new = (_WORD.findall(text.lower()) for text in use.whole_texts)
    shared = {one for one, other in zip(old, new, strict=False) if one == other}
    letters = "".join([*old, *new])
    words = (word for other in test.against for word in _WORD.findall(other.name.lower()))
    is_plain = test.how == "==" and all(other.kind is Kind.STRING for other in test.against)
    return is_plain and all(word in shared or word not in letters for word in words)


def _is_a_cache(test: Test, texts: Container[Node], origins: Origins) -> bool:
    """A table that has no keys but these."""
    if not test.is_inside:
        return False
    for other in test.against:
        table = contents_of(other, origins)
        if table.plain or table.is_open or not table.others:
            return False
        if any(key not in texts for key in table.others):
            return False
    return True


def _reworked(use: Use) -> Iterator[Node]:
    """The texts that are made from the name, and are no longer a model's."""
    reach = use.sighting.reach
    starts = [node for node, trail in reach.places.items() if trail.is_reworded]
    starts += (gap.at for gap in reach.gaps if _reworks(gap.at) in reach.places)
    for node in starts:
        yield node
        while outer := _built_on(node):
            yield (node := outer)


def _reworks(node: Node) -> Node | None:
    """The text that this slice, letter or method call is taken from."""
    return calls.receiver(node) if node.kind is Kind.CALL else node.get("object")


def _built_on(text: Node) -> Node | None:
    if access := text.within(Kind.MEMBER, "object") or text.within(Kind.INDEX, "object"):
        return None if tests_on(text) else access.within(Kind.CALL, "callee") or access
    return text.within(Kind.TEMPLATE)
