"""Read a Gradle version catalog, such as gradle/libs.versions.toml."""

import re
from typing import NamedTuple

from rewriters.languages import choose
from rewriters.languages.nodes import Node
from rewriters.manifests.dependency import Written
from rewriters.manifests.files import Range, pairs_under, written
from rewriters.source import Source

Artifact = tuple[str, Range | None]  # `group:artifact`, and its version if it has one


class Catalog(NamedTuple):
    """Its keys are as a build script spells them: `libs.spring.ai`, `libs.bundles.ai`, `libs.versions.ai`."""

    artifacts: dict[str, list[Artifact]]
    versions: dict[str, Range]
    is_broken: bool


def read_catalog(source: Source) -> Catalog:
    document = choose.parse(source)
    root = document.root.children[0]
    prefix = source.path.rpartition("/")[2].partition(".")[0]
    versions = {_dotted(pair.name): _version(pair.get("value"), {}) for pair in pairs_under(root, "versions")}
    libraries = {_dotted(one.name): _artifact(one.get("value"), versions) for one in pairs_under(root, "libraries")}
    artifacts = {f"{prefix}.{alias}": [one] for alias, one in libraries.items()}
    for bundle in pairs_under(root, "bundles"):
        members = (libraries.get(_dotted(one.name)) for value in bundle.all("value") for one in value.children)
        artifacts[f"{prefix}.bundles.{_dotted(bundle.name)}"] = list(filter(None, members))
    named = {f"{prefix}.versions.{alias}".lower(): one for alias, one in versions.items()}
    return Catalog(artifacts, named, bool(document.trouble))


def coordinates(notation: Written) -> Artifact:
    """Split `group:artifact:version`, which may go on with a classifier, an extension or `!!`."""
    found = re.match(r"([^:]*:[^:@]*):((?:\$\{[^}]*\}|[^:@!])+)", notation.text)
    if not found:
        return notation.text.rstrip(":"), None
    start = notation.start + len(notation.text[: found.start(2)].encode())
    return found[1], Written(found[2], notation.path, start, start + len(found[2].encode()))


def _dotted(alias: str) -> str:
    return re.sub("[-_]", ".", alias)


def _artifact(entry: Node | None, versions: dict[str, Range]) -> Artifact:
    if notation := written(entry):
        return coordinates(notation)
    keys = {pair.name: value for pair in pairs_under(entry) if (value := pair.get("value"))}
    name = ":".join(keys[key].name for key in ("module", "group", "name") if key in keys)
    return name, _version(keys["version"], versions) if "version" in keys else None


def _version(value: Node | None, versions: dict[str, Range]) -> Range:
    keys = {pair.name: written(pair.get("value")) for pair in pairs_under(value)}
    if reference := keys.get("ref"):
        return versions.get(_dotted(reference.text), "")
    rich = next(filter(None, map(keys.get, ("strictly", "require", "prefer"))), None)
    return written(value) or (rich.text if rich and len(keys) > 1 else rich) or ""
