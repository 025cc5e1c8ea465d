"""The places that call or read a method, found by its name alone."""

from collections.abc import Iterator
from typing import NamedTuple

from rewriters.flow.gaps import Found, Gap, GapKind
from rewriters.flow.names import attributes, calls
from rewriters.flow.reach import MOST_FILES
from rewriters.languages.document import LINKED_BY_IMPORT, Document, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.project import Project


class Site(NamedTuple):
    read: Node  # `agent.ask` or `getattr(agent, "ask")`
    owner: Node  # `agent`


class CallSites:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._sites: dict[tuple[str, Family], Found[Site] | None] = {}

    def named(self, name: str, family: Family) -> Found[Site] | None:
        """None if the name does not tell: too many files have it, or code can take the method in other ways."""
        if (name, family) not in self._sites:
            self._sites[name, family] = self._find(name, family)
        return self._sites[name, family]

    def _find(self, name: str, family: Family) -> Found[Site] | None:
        project = self._project
        if family not in LINKED_BY_IMPORT:
            return None
        paths = attributes.reading(name, project) if family is Family.PYTHON else project.holding(name, family)
        if len(paths) > MOST_FILES or any(map(project.is_bundle, paths)):
            return None
        documents = list(project.documents(paths))
        words = [word for document in documents for word in _words(name, document)]
        if family is Family.JAVASCRIPT and any(map(_is_in_a_pattern, words)):
            return None
        gaps = (Gap(GapKind.UNPARSED_FILE, document.root) for document in documents if document.refusal)
        return Found(tuple(filter(None, map(_site, words))), tuple(gaps))


def _words(name: str, document: Document) -> Iterator[Node]:
    return (node for node in document.around(name) if node.name == name)


def _site(word: Node) -> Site | None:
    member = word if word.kind is Kind.MEMBER else word.within(Kind.MEMBER, "key")
    if member and member.slot != "target" and (owner := member.get("object")):
        return Site(member, owner)
    call = word.within(Kind.CALL, "arg") if word.kind is Kind.STRING else None
    if call and calls.method_name(call) == "getattr" and calls.positional(call)[1:2] == [word]:
        return Site(call, calls.positional(call)[0])
    return None


def _is_in_a_pattern(word: Node) -> bool:
    """Whether it takes the method out of an object, as in `const { ask } = agent`."""
    node = word.enclosing(Kind.PAIR)
    if not node or node.name != word.name:
        return False
    while node.parent and node.slot != "target" and node.parent.kind in (Kind.MAP, Kind.LIST, Kind.PAIR):
        node = node.parent
    return node.slot == "target"
