"""The places that may read a method, by its name. Once a search has met them all, it can stop."""

from functools import cached_property

from rewriters.flow.backward.origins import Origins
from rewriters.flow.names import attributes, classes
from rewriters.flow.reach import MOST_FILES
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node


class MethodReads:
    def __init__(self, method: Node, origins: Origins) -> None:
        self._method = method
        self._origins = origins

    @cached_property
    def paths(self) -> list[str]:
        project, document, name = self._origins.project, self._method.document, self._method.name
        is_python = document.family is Family.PYTHON
        others = attributes.reading(name, project) if is_python else project.holding(name, document.family)
        return list(dict.fromkeys([document.path, *others]))

    def find(self) -> set[Node] | None:
        """None if there are too many, or if more than an attribute may name it."""
        project, name = self._origins.project, self._method.name
        if len(self.paths) > MOST_FILES or any(map(project.is_bundle, self.paths)):
            return None
        found = [node for one in project.documents(self.paths) for node in one.around(name) if node.name == name]
        if any(node.kind is not Kind.MEMBER and not node.within(Kind.FUNCTION, "target") for node in found):
            return None
        reads = (node for node in found if node.kind is Kind.MEMBER and node.slot != "target")
        return {node for node in reads if not self._is_anothers(node)}

    def _is_anothers(self, read: Node) -> bool:
        """Whether it is read on `self`, in a class that shares no object with the method's."""
        owner, own = read.get("object"), self._method.parent
        cls = classes.own_class(owner) if owner else None
        if not cls or not own or cls in self._origins.lineage(own):
            return False
        return all(cls not in self._origins.lineage(one) for one in self._origins.descendants(own))
