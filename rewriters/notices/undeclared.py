"""Match the import of a retired SDK that no manifest declares, as where another package brings it in."""

from collections.abc import Iterator, Sequence

from registry.notices import Notice, Package
from rewriters.languages.document import Document
from rewriters.manifests import Manifests
from rewriters.notices import imports
from rewriters.notices.spot import Spot


def candidates(notices: Sequence[Notice]) -> list[tuple[str, Notice, Package]]:
    """Each package that can be told by its module, with a word that every import of it holds."""
    named = ((notice, package) for notice in notices for package in notice.packages if package.module)
    return [(package.module.rpartition(".")[2], notice, package) for notice, package in named]


def is_left_out(package: Package, path: str, manifests: Manifests) -> bool:
    """Whether the file's project declares its packages, and not this one."""
    ecosystem = package.language.value
    is_declared = any(one.is_direct for one in manifests.declared(ecosystem, package.name, path))
    return not is_declared and manifests.has_manifest(ecosystem, path)


def spots(document: Document, notice: Notice, package: Package) -> Iterator[Spot]:
    for node in document.imports_with(package.module.rpartition(".")[2]):
        if imports.includes([f"{node.name}.{node.form}".rstrip(".")], [package.module], package.language):
            yield Spot(notice, document.to_file(node.start), document.to_file(node.end - 1) + 1)
            return
