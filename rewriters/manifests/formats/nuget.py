"""Read a .NET project, with the Directory.*.props files above it, or a packages.config."""

from collections.abc import Iterator

from rewriters.manifests.dependency import Dependency, Written
from rewriters.manifests.files import Files, Range, declaration
from rewriters.manifests.formats.elements import Element, root_of
from rewriters.manifests.formats.properties import resolved, text_of
from rewriters.source import Source

_REFERENCE = r"\$\(([^)]*)\)"


def read(source: Source, files: Files) -> Iterator[Dependency]:
    project = root_of(source, files)
    if project.tag == "packages":
        for package in project.all("package"):
            if name := package.attribute("id"):
                yield declaration("nuget", name, source, package.attribute("version") or "")
        return
    # In the order that MSBuild reads them, where the last word counts.
    parts = [*_shared(source, "Build.props", files), *_shared(source, "Packages.props", files), project]
    parts += _shared(source, "Build.targets", files)
    properties = _properties(parts)
    for item in _items(parts, "packagereference"):
        if name := item.attribute("include"):
            for held in _versions(item, name.text.lower(), parts):
                yield declaration("nuget", name, item.source, resolved(held, _REFERENCE, properties.get))


def _shared(project: Source, suffix: str, files: Files) -> list[Element]:
    """Only the nearest file of a name is read, unless it imports the one above it."""
    found: list[Element] = []
    for source in files.upwards(project.path, name := f"Directory.{suffix}"):
        found.insert(0, root_of(source, files))
        if not any(name in text_of(one.attribute("project")) for one in found[0].all("import")):
            break
    return found


def _properties(parts: list[Element]) -> dict[str, Range]:
    properties: dict[str, Range] = {}
    for group in (group for part in parts for group in part.all("propertygroup")):
        for one in group.children:
            may_not_apply = one.tag in properties and (one.attribute("condition") or group.attribute("condition"))
            properties[one.tag] = "" if may_not_apply else one.text or ""
    return properties


def _items(parts: list[Element], tag: str) -> Iterator[Element]:
    for part in parts:
        yield from part.all("itemgroup", tag)
        yield from part.all("choose", "*", "itemgroup", tag)


def _versions(reference: Element, name: str, parts: list[Element]) -> list[Written | None]:
    """There are several where each target framework has its own."""

    def given(tag: str, verb: str) -> list[Written | None]:
        items = (one for one in _items(parts, tag) if text_of(one.attribute(verb)).lower() == name)
        return list(filter(None, map(_version, items)))

    own: list[Written | None] = [held] if (held := _version(reference)) else []
    central = given("packageversion", "update") or given("packageversion", "include")
    return given("packagereference", "update") or own or central or [None]


def _version(item: Element) -> Written | None:
    found = (item.attribute(key) or item.value(key) for key in ("versionoverride", "version"))
    return next(filter(None, found), None)
