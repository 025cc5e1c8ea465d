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
_NAME_AND_VERSION = r"""(?im)^name *= *["']{}["'](?:\s|#.*)+version *= *["']([^"']+)"""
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
        yield from re.findall(_NAME_AND_VERSION.format(name), text)


def _pipenv(text: str, dependency: Dependency, member: str) -> Iterator[str]:
    data = None if member else parsed_json(text)
    for group in data.values() if isinstance(data, dict) else ():
        if isinstance(pinned := _dig(group, dependency.name, "version"), str):
            yield pinned.lstrip("=")


def _gradle(text: str, dependency: Dependency, member: str) -> Iterator[str]:
    yield from re.findall(rf"(?m)^{re.escape(dependency.name)}:([^=\s]+)", "" if member else text)


def _cargo(text: str, dependency: Dependency, member: str) -> Iterator[str]:
    """Two major versions of a crate may be in it, and the range tells them apart."""
    yield from re.findall(_NAME_AND_VERSION.format(re.escape(dependency.name)), text)


def _nuget(text: str, dependency: Dependency, member: str) -> Iterator[str]:
    """Each target framework has its own list."""
    frameworks = None if member else _dig(parsed_json(text), "dependencies")
    for packages in frameworks.values() if isinstance(frameworks, dict) else ():
        for name, entry in packages.items() if isinstance(packages, dict) else ():
            if name.lower() == dependency.name.lower() and isinstance(resolved := _dig(entry, "resolved"), str):
                yield resolved


def _bundler(text: str, dependency: Dependency, member: str) -> Iterator[str]:
    """A gem's platform follows its version, after a hyphen."""
    if not member or re.search(rf"(?m)^  remote: {re.escape(member)}/? *$", text):
        yield from re.findall(rf"(?m)^    {re.escape(dependency.name)} \((\d[^)-]*)", text)


def _composer(text: str, dependency: Dependency, member: str) -> Iterator[str]:
    data = None if member else parsed_json(text)
    for packages in (_dig(data, "packages"), _dig(data, "packages-dev")):
        for entry in packages if isinstance(packages, list) else ():
            if _dig(entry, "name") == dependency.name and isinstance(held := _dig(entry, "version"), str):
                yield held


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
    "maven": {"gradle.lockfile": _gradle},
    "cargo": {"Cargo.lock": _cargo},
    "nuget": {"packages.lock.json": _nuget},
    "rubygems": {"Gemfile.lock": _bundler, "gems.locked": _bundler},
    "composer": {"composer.lock": _composer},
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
    "go.sum": "go mod tidy",
    "modules.txt": "go mod vendor",
    "gradle.lockfile": "gradle dependencies --write-locks",
    "Cargo.lock": "cargo update -p {}",
    "packages.lock.json": "dotnet restore --force-evaluate",
    **dict.fromkeys(["Gemfile.lock", "gems.locked"], "bundle update --minor --conservative {}"),
    "composer.lock": "composer update --with-dependencies {}",
}


def refresh_command(lock_path: str, package: str) -> str:
    """The command that brings a lock file in line with its manifest."""
    return _REFRESH[lock_path.rpartition("/")[2]].format(package)
