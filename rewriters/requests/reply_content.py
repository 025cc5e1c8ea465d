"""Where code reads the content of a LangChain model's replies."""

import re
from collections.abc import Iterator
from functools import cached_property

from registry.patterns import lazy_pattern
from rewriters.files.kinds import is_test
from rewriters.flow.evidence import ALIASES, Evidence
from rewriters.flow.names import calls
from rewriters.flow.reach import Path, Reach
from rewriters.flow.values import External, Instance, Value, is_inside, is_nothing
from rewriters.languages.document import Document
from rewriters.languages.nodes import Kind, Node
from rewriters.requests.request import Request
from rewriters.requests.sinks import Sink, Sinks

_TESTS_ITS_TYPE = lazy_pattern(r"(?:isinstance\(|isArray\(|typeof )\s*[\w.?]*content\b")


class ReplyContent:
    """Follows the model through its chains to each reply, and the reply to its readers."""

    def __init__(self, request: Request, evidence: Evidence) -> None:
        self._request = request
        self._evidence = evidence
        self._signs = request.libraries.replies
        self._reads: list[Node] = []
        self._lost_in: list[Document] = []  # the files in which the model or a reply goes out of sight
        self._seen: set[Node] = set()
        if not request.form.replies_with_text:
            self._follow_model(request.call)
            self._lost_in += (document for document in self._listeners() if document not in self._lost_in)

    @cached_property
    def plain(self) -> list[Node]:
        """The reads that are known to take a reply's content for a string."""
        return [read for read in dict.fromkeys(self._reads) if self._is_plain(read)]

    @cached_property
    def unclear(self) -> list[Node]:
        """The other reads that may. Printing a list breaks nothing."""
        followed = [read for read in self._reads if read not in self.plain and not _is_printed(read)]
        near = [read for document in self._lost_in for read in self._possible_reads(document)]
        return list(dict.fromkeys([*followed, *near])) or (self._reads_elsewhere() if self._lost_in else [])

    def _reads_elsewhere(self) -> list[Node]:
        """One file with such reads is enough for a doubt."""
        return next(filter(None, map(self._possible_reads, self._files_with(f".{self._signs.content}"))), [])

    def _listeners(self) -> Iterator[Document]:
        """A graph's stream hands out the chunks of every call in it, whatever the caller does with the reply."""
        for word, pattern in self._signs.listening.items():
            yield from (one for one in self._files_with(word) if re.search(pattern, one.code.text))

    def _files_with(self, text: str) -> Iterator[Document]:
        project, own = self._request.flow.project, self._request.call.document
        for path in project.holding(text, own.family):
            is_apart = is_test(path) or project.is_bundle(path) or project.applications.are_apart(path, own.path)
            if not is_apart and (document := project.document(path)):
                yield document

    def _possible_reads(self, document: Document) -> list[Node]:
        spelled = filter(self._may_be_of_a_reply, document.around(self._signs.content))
        return [read for read in spelled if read not in self.plain and not _is_printed(read)]

    def _follow_model(self, made: Node) -> None:
        """`made` is the model, or a chain that ends in it."""
        if made in self._seen:
            return
        self._seen.add(made)
        reach = self._evidence.follow(made, (), ALIASES)
        understood = [call for place in reach.places for call in self._follow_use(place, reach)]
        takers = [arrival.call for arrival in reach.arrivals if arrival.call not in understood]
        # In `{"answer": model} | step`, the step is given a table of replies.
        is_in_a_table = any(_chain_around(one, self._signs.pipe) for one in reach.passages if one.kind is Kind.MAP)
        if takers or is_in_a_table or any(gap.at not in understood for gap in reach.gaps):
            self._lose(reach, *takers)

    def _follow_use(self, place: Node, reach: Reach) -> Iterator[Node]:
        """Yield the call in which the model is used here, if all that comes of it is known."""
        signs, method = self._signs, place.within(Kind.MEMBER, "object")
        call, name = (method or place).within(Kind.CALL, "callee"), method.name if method else "()"
        if chain := _chain_around(place, signs.pipe):
            whole, following = chain
            if not following:
                self._follow_model(whole)
            elif not self._is_a_parser(following):
                self._lose(reach, whole)
            yield whole
        elif call and (name in signs.giving_one or name in signs.giving_several):
            self._follow_reply(call, ("0",) if name in signs.giving_several else ())
            yield call
        elif call and name in signs.giving_no_message and not re.search(signs.keeps_the_message, call.text):
            yield call
        elif call and name in signs.giving_a_model:
            self._follow_model(call)
            yield call
        elif name in (*signs.giving_one, *signs.giving_several):  # the method is handed on, to a thread for instance
            self._lose(reach)

    def _follow_reply(self, call: Node, path: Path) -> None:
        content = self._signs.content
        reach = self._evidence.follow(call, path, ALIASES)
        sinks = Sinks(self._request.flow.origins, self._request.libraries)
        takers = [one.call for one in reach.arrivals if calls.method_name(one.call) not in ("hasattr", "getattr")]
        is_joined = any(place.within(Kind.TEMPLATE) or _is_added(place) for place in reach.places)  # as chunks are
        if reach.gaps or is_joined or any(sinks.of(taker) is not Sink.SHOWS for taker in takers):
            self._lose(reach)
        for place in reach.places:
            member = place.within(Kind.MEMBER, "object")
            taker, assignment = place.within(Kind.CALL, "arg"), place.within(Kind.ASSIGN, "value")
            pattern = assignment.get("target") if assignment else None
            if member and member.name == content:
                self._reads.append(member)
            elif taker and calls.is_getter(taker) and any(one.name == content for one in taker.all("arg")):
                self._reads.append(taker)
            elif pattern and pattern.kind is Kind.MAP:
                self._reads += (pair for pair in pattern.children if pair.name == content)

    def _lose(self, reach: Reach, *takers: Node) -> None:
        """An agent or the like hands the replies to the code that holds it, or that holds the model."""
        onward = (place for taker in takers for place in self._evidence.follow(taker, (), ALIASES).places)
        documents = (node.document for node in (*reach.places, *onward))
        self._lost_in = list(dict.fromkeys([*self._lost_in, *documents]))

    def _is_a_parser(self, node: Node) -> bool:
        values = self._request.flow.origins.of(node)
        names = [value.name for value in values if isinstance(value, External) and value.is_imported]
        return 0 < len(names) == len(values) and all(re.search(self._signs.parser, name) for name in names)

    def _is_plain(self, read: Node) -> bool:
        if read.kind is not Kind.MEMBER or read.form or read.slot == "target" or read.within(Kind.LOOP, "value"):
            return False
        scope = read.function_or_file
        item = read.within(Kind.MEMBER, "object")
        if _TESTS_ITS_TYPE.search(scope.text) or (item and item.name.lstrip("-").isdecimal()):
            return False
        owners = [one for one in self._request.flow.origins.of(read.get("object")) if not is_nothing(one)]
        replying = (*self._signs.giving_one, *self._signs.giving_several)
        return bool(owners) and all(
            isinstance(one, External) and one.calls and calls.method_name(one.calls[-1]) in replying for one in owners
        )

    def _may_be_of_a_reply(self, node: Node) -> bool:
        if node.kind is not Kind.MEMBER or node.name != self._signs.content or node.form or node.slot == "target":
            return False
        owners = self._request.flow.origins.of(node.get("object"))
        return not owners or not all(map(self._is_something_else, owners))

    def _is_something_else(self, owner: Value) -> bool:
        if isinstance(owner, External):
            is_from_another = any(is_inside(owner.name, module) for module in self._signs.other_sources)
            return is_from_another and self._request.call not in owner.calls
        return isinstance(owner, Instance)


def _chain_around(place: Node, pipe: str) -> tuple[Node, Node | None] | None:
    """The chain that `a | b` or `a.pipe(b)` makes of this part, with the part that follows it there."""
    side = place.within(Kind.SPREAD, "value")
    if side and side.parent and side.parent.form == "merge":
        last = side.parent.children[-1]
        return side.parent, None if side is last else last.get("value")
    method = place.within(Kind.MEMBER, "object")
    call = method.within(Kind.CALL, "callee") if method else place.within(Kind.CALL, "arg")
    if call and calls.method_name(call) == pipe and len(parts := calls.positional(call)) == 1:
        return call, parts[0] if method else None
    return None


def _is_added(place: Node) -> bool:
    assignment = place.within(Kind.ASSIGN, "value")
    return assignment is not None and assignment.form == "update"


def _is_printed(read: Node) -> bool:
    call = read.within(Kind.CALL, "arg")
    return call is not None and calls.method_name(call) in ("print", "log")
