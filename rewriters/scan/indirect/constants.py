"""The constants that Go, Java and C# SDKs have for models."""

import re
from collections.abc import Iterator
from functools import cached_property

from registry.index import Registry
from registry.libraries import ConstantFamily, bundled_libraries
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, report
from rewriters.flow.names import calls, scopes
from rewriters.languages.document import Document
from rewriters.languages.nodes import Kind, Node
from rewriters.scan.sighting import Sighting, stand_in


def _squash(name: str) -> str:
    return re.sub(r"dot|[^a-z0-9]", "", name.lower())


class Constants:
    def __init__(self, analysis: Analysis) -> None:
        self._registry = analysis.registry
        self._families = analysis.libraries.constants

    @staticmethod
    def needles(registry: Registry) -> list[str]:
        return [family.imported for family in bundled_libraries().constants]

    def may_hold(self, code: bytes) -> bool:
        return True

    def find(self, document: Document) -> Iterator[Sighting]:
        code = document.code.utf8
        for family in self._families:
            if document.language in family.languages and family.imported.encode() in code:
                members = [node for owner in self._owners(family, document) for node in _members(owner, document)]
                named = {node: name for node in members if (name := self._model(family, node.name))}
                for node, name in named.items():
                    if written := self._registry.read(name):
                        sighting = stand_in(node, written)
                        _frame(sighting, family, keeps_import=len(named) < len(members))
                        yield sighting

    def _owners(self, family: ConstantFamily, document: Document) -> list[str]:
        alias = re.search(rf'(\w+)[ \t]+"[^"\n]*{re.escape(family.imported)}(?:/v\d+)?"', document.code.text)
        return [alias[1]] if alias and alias[1] != "import" else list(family.owners)

    def _model(self, family: ConstantFamily, constant: str) -> str | None:
        bare = (constant.removeprefix(prefix) for prefix in family.prefixes if constant.startswith(prefix))
        found = (self._by_letters.get((family.platform, _squash(name))) for name in bare)
        return family.irregular.get(constant) or next(filter(None, found), None)

    @cached_property
    def _by_letters(self) -> dict[tuple[str, str], str]:
        models = self._registry.models
        return {(model.platform, _squash(name)): name for model in models for name in (*model.aliases, model.id)}


def _members(owner: str, document: Document) -> Iterator[Node]:
    """Every use of the package or class, as `owner.Something` where it is one."""
    for match in re.finditer(rb"(?<!\w)%s\.(?=\w)" % owner.encode(), document.code.utf8):
        if not document.is_comment(match.start()) and (node := document.at(match.end())).kind is not Kind.STRING:
            is_imported = any(one.name == "import_declaration" for one in node.ancestors())  # Java's `import static`
            uses = scopes.unbound_uses(document, node.name) if is_imported else [node]
            yield from (use for use in uses if not is_imported or use is not node)


def _frame(sighting: Sighting, family: ConstantFamily, keeps_import: bool) -> None:
    """A string takes the constant's place, since the pinned SDK may have none for the new model."""
    node = sighting.node
    call = node.within(Kind.CALL, "arg")
    takes_text = node.within(Kind.PAIR, "value") or (call and calls.method_name(call) in family.text_methods)
    is_go = node.document.language == "go"
    is_value = node.kind is Kind.MEMBER or (node.kind is Kind.NAME and takes_text)
    if not is_value or node.within(Kind.MEMBER, "object"):
        sighting.diagnostics.append(report(Code.CONSTANT_AS_CODE, sighting))
    elif (takes_text or family.is_text) and (keeps_import or not is_go):
        sighting.frame = ('"', '"')
    elif family.typed:
        owner = node.text.rpartition(".")[0]
        before, _, after = family.typed.replace("{owner}", owner).partition("{id}")
        sighting.frame = (before, after)
    else:
        sighting.frame = ('"', '"')
        sighting.diagnostics.append(report(Code.CONSTANT_REPLACED, sighting))
