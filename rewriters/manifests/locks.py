"""Read the versions that a lock file gives one dependency.

Each reader takes the file's text, the dependency, and the folder of its manifest as seen from the lock file ("" for the
same folder). A lock file higher up speaks only for the members of its workspace.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from registry.patterns import lazy_pattern
from rewriters.manifests.dependency import Dependency

Lock = Callable[[str, Dependency, str], Iterator[str]]

_YARN_ENTRY = lazy_pattern(r'(?m)^([^\s#].*):[ \t]*\n(?:[ \t].*\n)*?  version:? "?([^\s"]+)')
_YAML_KEY = lazy_pattern(r"""(?m)^( *)(?:'([^'\n]+)'|"([^"\n]+)"|([^\s:#'"][^:\n]*)):(?:[ \t]+(.*))?$""")
# Nearly all of a pnpm lock: what each package needs, at any depth.
_PNPM_PACKAGES = lazy_pattern(r"(?m)^(?:packages|snapshots):.*+(?:\n++ .*+)*+")
_PNPM_FIELDS = ("dependencies", "devDependencies", "optionalDependencies")


def parsed_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _dig(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _without_name(resolved: str) -> str:
    """An alias resolves to `npm:name@1.2.3` or `/name/1.2.3`, and pnpm adds peers after `(` or `_`."""
    return resolved if resolved[:1].isdigit() else re.split("[@/]", resolved.partition("(")[0])[-1]


def _npm(text: str, dependency: Dependency, member: str) -> Iterator[str]:
    data, key = parsed_json(text), dependency.alias or dependency.name
    folders = member.split("/") if member else []
    # Node looks in the nearest node_modules first.
    homes = ["/".join([*folders[:depth], "node_modules", key]) for depth in range(len(folders), -1, -1)]
    is_member = not member or _dig(data, "packages", member) is not None
    found = [_dig(data, "packages", home, "version") for home in homes if is_member]
    found += [] if member else [_dig(data, "dependencies", key, "version")]
    yield from [_without_name(one) for one in found if isinstance(one, str)][:1]


def _yarn(text: str, dependency: Dependency, member: str) -> Iterator[str]:
    name, wanted = dependency.name, dependency.range
    asked = {f"{name}@{wanted}", f"{name}@npm:{wanted}"}
    if dependency.alias:
        asked = {f"{dependency.alias}@npm:{name}" + (f"@{wanted}" if wanted else "")}
    for entry in _YARN_ENTRY.finditer(text):
        if not asked.isdisjoint(entry[1].replace('"', "").split(", ")):
            yield entry[2]


def _pnpm(text: str, dependency: Dependency, member: str) -> Iterator[str]:
    key = dependency.alias or dependency.name
    owners = [("importers", member or "."), *([] if member else [()])]
    wanted = {(*owner, field, key, *end) for owner in owners for field in _PNPM_FIELDS for end in ((), ("version",))}
    above: list[tuple[int, str]] = []
    for line in _YAML_KEY.finditer(_PNPM_PACKAGES.sub("packages:", text)):
        above = [*(one for one in above if one[0] < len(line[1])), (len(line[1]), line[2] or line[3] or line[4])]
        if line[5] and tuple(name for _, name in above) in wanted:
            yield _without_name(line[5].strip("'\" "))


def _bun(text: str, dependency: Dependency, member: str) -> Iterator[str]:
    """It is JSON with trailing commas. A workspace's own copy of a package is listed under the workspace's name."""
    data, key = parsed_json(re.sub(r",(?=\s*[]}])", "", text)), dependency.alias or dependency.name
    if (workspace := _dig(data, "workspaces", member)) is not None:
        found = (_dig(data, "packages", name) for name in (f"{_dig(workspace, 'name')}/{key}", key))
        yield from [_without_name(str(one[0])) for one in found if isinstance(one, list) and one][:1]


def _python_packages(text: str, dependency: Dependency, member: str) -> Iterator[str]:
    """uv, Poetry, PDM and pylock.toml share one shape. It is searched as text, since parsing so much TOML is slow."""
    if not member or re.search(rf'(?m)^source = \{{ *(?:editable|virtual) = "{re.escape(member)}"', text):
        name = "[-_.]+".join(map(re.escape, dependency.name.split("-")))
        yield from re.findall(rf"""(?im)^name *= *["']{name}["'](?:\s|#.*)+version *= *["']([^"']+)""", text)


def _pipenv(text: str, dependency: Dependency, member: str) -> Iterator[str]:
    data = None if member else parsed_json(text)
    for group in data.values() if isinstance(data, dict) else ():
        if isinstance(pinned := _dig(group, dependency.name, "version"), str):
            yield pinned.lstrip("=")


LOCKS: dict[str, dict[str, Lock]] = {
    "python": {
        "uv.lock": _python_packages,
        "poetry.lock": _python_packages,
        "pdm.lock": _python_packages,
        "Pipfile.lock": _pipenv,
        "pylock.toml": _python_packages,
    },
    "javascript": {
        "npm-shrinkwrap.json": _npm,
        "package-lock.json": _npm,
        "yarn.lock": _yarn,
        "pnpm-lock.yaml": _pnpm,
        "bun.lock": _bun,
    },
    "go": {},  # go.mod names exact versions
}

_REFRESH = {
    "uv.lock": "uv lock",
    "poetry.lock": "poetry lock",
    "pdm.lock": "pdm lock --update-reuse",
    "Pipfile.lock": "pipenv lock",
    "pylock.toml": "pip lock .",
    "npm-shrinkwrap.json": "npm install",
    "package-lock.json": "npm install",
    "yarn.lock": "yarn install",
    "pnpm-lock.yaml": "pnpm install",
    "bun.lock": "bun install",
}


def refresh_command(lock_path: str) -> str:
    """The command that brings a lock file in line with its manifest."""
    return _REFRESH[lock_path.rpartition("/")[2]]
