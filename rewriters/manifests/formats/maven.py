"""Read a pom.xml, with what it inherits from the parents that are in the repository."""

import posixpath
from collections.abc import Iterator, Mapping

from rewriters.manifests.dependency import Dependency, Written
from rewriters.manifests.files import Files, Range, declaration
from rewriters.manifests.formats.boms import version_in_use
from rewriters.manifests.formats.elements import Element, root_of
from rewriters.manifests.formats.properties import resolved, text_of
from rewriters.source import Source

_REFERENCE = r"\$\{([^}]*)\}"
_Properties = Mapping[str, Range]


def read(source: Source, files: Files) -> Iterator[Dependency]:
    lineage = _lineage(root_of(source, files), files)
    properties, managed = _properties(lineage), _managed(lineage, files, set())
    seen: set[str] = set()
    for pom in lineage:
        found = list(_entries(pom, properties, "dependencies"))
        for name, entry in found:
            if name.text not in seen:
                own = resolved(held, _REFERENCE, properties.get) if (held := entry.value("version")) else None
                yield declaration("maven", name, pom.source, version_in_use(name.text, own, managed))
        seen.update(name.text for name, _ in found)


def _lineage(pom: Element, files: Files) -> list[Element]:
    """The pom, and then its parents."""
    lineage = [pom]
    while (parent := _parent(lineage[-1], files)) and parent not in lineage:
        lineage.append(parent)
    return lineage


def _parent(pom: Element, files: Files) -> Element | None:
    if not (artifact := text_of(pom.value("parent", "artifactid"))):
        return None
    relative = text_of(pom.value("parent", "relativepath")).replace("\\", "/") or ".."
    path = posixpath.normpath(posixpath.join(posixpath.dirname(pom.source.path), relative))
    beside = files.at(path) or files.at(posixpath.normpath(f"{path}/pom.xml"))
    return _pom_of(artifact, [*filter(None, [beside]), *files.ending("pom.xml")], files)


def _pom_of(artifact: str, sources: list[Source], files: Files) -> Element | None:
    poms = (root_of(one, files) for one in sources if artifact.encode() in one.utf8)
    return next((one for one in poms if text_of(one.value("artifactid")) == artifact), None)


def _properties(lineage: list[Element]) -> _Properties:
    properties: dict[str, Range] = {}
    for pom in reversed(lineage):
        properties |= {one.tag: one.text or "" for one in pom.all("properties", "*")}
    # A profile may be on or off, so what it changes is not known.
    for one in (one for pom in lineage for one in pom.all("profiles", "profile", "properties", "*")):
        if text_of(properties.setdefault(one.tag, one.text or "")) != text_of(one.text):
            properties[one.tag] = ""
    for key in ("version", "groupid"):  # as plain text, since the project's own version is never to be raised
        inherited = text_of(lineage[0].value("parent", key))
        properties[f"project.parent.{key}"] = inherited
        properties[f"project.{key}"] = text_of(lineage[0].value(key)) or inherited
    return properties


def _managed(lineage: list[Element], files: Files, imported: set[Element]) -> dict[str, Range]:
    """The versions under `dependencyManagement`, with those of the repository's own bills of materials."""
    properties = _properties(lineage)
    managed: dict[str, Range] = {}
    bills: list[str] = []
    for pom in lineage:
        for name, entry in _entries(pom, properties, "dependencymanagement", "dependencies"):
            if held := entry.value("version"):
                managed.setdefault(name.text, resolved(held, _REFERENCE, properties.get))
            if text_of(entry.value("scope")) == "import":
                bills.append(name.text.partition(":")[2])
    for artifact in bills:
        if (bill := _pom_of(artifact, files.ending("pom.xml"), files)) and bill not in imported:
            imported.add(bill)
            managed = _managed(_lineage(bill, files), files, imported) | managed
    return managed


def _entries(pom: Element, properties: _Properties, *path: str) -> Iterator[tuple[Written, Element]]:
    for entry in (*pom.all(*path, "dependency"), *pom.all("profiles", "profile", *path, "dependency")):
        if (group := entry.value("groupid")) and (artifact := entry.value("artifactid")):
            name = ":".join(text_of(resolved(part, _REFERENCE, properties.get)) for part in (group, artifact))
            yield artifact._replace(text=name), entry
