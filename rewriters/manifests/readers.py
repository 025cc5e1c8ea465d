"""Choose a manifest's reader, and read those of Python and npm. A broken file gives what can still be read."""

import posixpath
import re
from collections.abc import Callable, Iterator
from importlib import import_module

from registry.patterns import lazy_pattern
from rewriters.files.select import is_requirements_file
from rewriters.languages import choose
from rewriters.languages.nodes import Kind, Node
from rewriters.manifests.dependency import Dependency, python_name
from rewriters.manifests.files import Files
from rewriters.source import Source

Reader = Callable[[Source], Iterator[Dependency]]

_REQUIREMENT_LINE = lazy_pattern(rb"(?<![^\r\n])[ \t]*([-A-Za-z0-9](?:\\\r?\n|[^\r\n])*)")
_EGG = lazy_pattern(r"\S+[#&]egg=([\w.-]+)")
# Key paths, joined by spaces, of lists of requirements and of tables of name = range.
_PYTHON_LISTS = lazy_pattern(
    r"project (?:dependencies|optional-dependencies \S+)|dependency-groups \S+"
    r"|tool (?:uv dev-dependencies|pdm dev-dependencies \S+|hatch envs \S+ (?:extra-)?dependencies)"
    r"|(?:install_requires|tests_require|extras_require \S+)"
)
_PYTHON_TABLES = lazy_pattern(r"tool poetry (?:group \S+ |dev-)?dependencies|(?:dev-)?packages")
_NODE_FIELDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_DOCKERFILE = lazy_pattern(r"(?i)(?:docker|container)file(?:\.[\w-]+)?|.+\.dockerfile")
_PIP_INSTALL = lazy_pattern(rb"pip3?[ \t]+install((?:\\\r?\n|\\\"|[^\r\n&;|#\\])*)")
_IN_A_CELL = lazy_pattern(rb'(?:"|\\n)[ \t]*[!%][^"#\n]*\Z')  # and not in an error message that a cell printed
_OUTSIDE_A_COMMENT = lazy_pattern(rb"(?m)^[^#\n]*\Z")
_SHELL_WORD = lazy_pattern(rb"(?<![^\s'\"])[A-Za-z0-9][^\s'\"\\]*")
_SETUP_CFG_LIST = lazy_pattern(
    rb"(?m)^(?:install[_-]requires[ \t]*[=:](.*(?:\n(?:[ \t#].*|\r?$))*)"
    rb"|\[options\.extras_require\].*((?:\n(?!\[).*)*))"
)
_SETUP_CFG_ITEM = lazy_pattern(rb"(?m)^(?:[\w.-]+[ \t]*=(?!=))?[ \t]*([A-Za-z0-9][^\r\n#]*)")
_CONDA_SPEC = lazy_pattern(r"(?:[\w-]+::)?([\w.-]+) *(?:=| ) *(\d[\d.]*?)(?:\.?\*)?(?:=\S+)?")
_SCRIPT_BLOCK = lazy_pattern(rb"(?m)^# /// script[ \t]*\r?$(?:\n#.*)*?\n# ///[ \t]*\r?$")
_SCRIPT_LIST = lazy_pattern(rb"""(?m)^# dependencies[ \t]*=[ \t]*\[((?:"[^"\n]*"|'[^'\n]*'|[^]"'])*)""")
_QUOTED = lazy_pattern(rb""""([^"\n]*)"|'([^'\n]*)'""")
_NODE_ALIAS = lazy_pattern(r"npm:(@?[A-Za-z][^@]*)(?:@(.*))?")


def reader_for(path: str) -> Callable[[Source, Files], Iterator[Dependency]] | None:
    name = path.rpartition("/")[2]
    if name in _FORMATS or name.endswith(_SUFFIXES):
        module = _FORMATS.get(name) or next(_FORMATS[one] for one in _SUFFIXES if name.endswith(one))
        return lambda source, files: import_module(f"rewriters.manifests.formats.{module}").read(source, files)
    read = _requirements if is_requirements_file(path) else _BY_NAME.get(name)
    read = read or (pip_installs if name[-3:] != ".py" and _DOCKERFILE.fullmatch(name) else None)
    return (lambda source, _: read(source)) if read else None


def pip_installs(source: Source) -> Iterator[Dependency]:
    """What the `pip install` lines of a Dockerfile or a notebook name."""
    code, runs = _with_line_feeds(source), _IN_A_CELL if source.path.endswith(".ipynb") else _OUTSIDE_A_COMMENT
    for command in _PIP_INSTALL.finditer(code):
        if runs.search(code, max(command.start() - 1000, 0), command.start()):
            for word in _SHELL_WORD.finditer(code, *command.span(1)):
                yield from _requirement(word[0].decode(), source, word.start())


def script_dependencies(source: Source) -> list[Dependency] | None:
    """Those of a Python script's own `# /// script` block. None if it has no such block."""
    if not (block := b"# /// script" in source.utf8 and _SCRIPT_BLOCK.search(source.utf8)):
        return None
    listed = _SCRIPT_LIST.search(source.utf8, *block.span())
    items = _QUOTED.finditer(source.utf8, *listed.span(1)) if listed else ()
    return [one for item in items for one in _requirement(item[0][1:-1].decode(), source, item.start() + 1)]


def _with_line_feeds(source: Source) -> bytes:
    """In place of lone carriage returns, so that offsets hold."""
    return re.sub(rb"\r(?!\n)", b"\n", source.utf8)


def _place(source: Source, offset: int) -> tuple[str, int, int]:
    return source.path, offset, source.line(offset)


def _requirement(text: str, source: Source, offset: int, is_direct: bool = True) -> Iterator[Dependency]:
    from packaging.requirements import InvalidRequirement, Requirement  # slow to import

    try:
        parsed = Requirement(text.strip())
    except InvalidRequirement:
        return
    name = python_name(parsed.name)
    yield Dependency("python", name, str(parsed.specifier), *_place(source, offset), is_direct=is_direct)


def _requirements(source: Source) -> Iterator[Dependency]:
    is_direct = "constraints" not in posixpath.basename(source.path).lower()
    for line in _REQUIREMENT_LINE.finditer(source.utf8):
        text = re.split(r"\s#|\s--", re.sub(r"\\\r?\n", " ", line[1].decode()))[0]
        egg = _EGG.search(text)
        yield from _requirement(egg[1] if egg else text, source, line.start(1), is_direct)


def _key_path(node: Node) -> str:
    # In setup.py, the keys start at the call.
    keys = []
    for above in node.ancestors():
        if above.kind is Kind.CALL:
            break
        if above.kind is Kind.PAIR:
            keys.append(above.name.replace(" ", "_"))
        elif above.kind is Kind.ASSIGN and (target := above.get("target")):
            keys.append(target.name.lower())
    return " ".join(reversed(keys))


def _python_project(source: Source) -> Iterator[Dependency]:
    """pyproject.toml in its standard and Poetry forms, Pipfile and setup.py."""
    for node in choose.parse(source).root.walk():
        if node.kind is Kind.STRING and node.slot == "item" and _PYTHON_LISTS.fullmatch(_key_path(node)):
            yield from _requirement(node.name, source, node.inner[0])
        elif node.kind is Kind.PAIR and _PYTHON_TABLES.fullmatch(_key_path(node)) and (value := node.get("value")):
            ranges = " || ".join(map(_table_range, value.children if value.kind is Kind.LIST else [value]))
            yield Dependency("python", python_name(node.name), ranges, *_place(source, node.start))


def _setup_cfg(source: Source) -> Iterator[Dependency]:
    code = _with_line_feeds(source)
    for listed in _SETUP_CFG_LIST.finditer(code):
        start = listed.start(listed.lastindex or 0)
        for item in _SETUP_CFG_ITEM.finditer(code[start : listed.end()]):
            yield from _requirement(item[1].decode(), source, start + item.start(1))


def _conda_environment(source: Source) -> Iterator[Dependency]:
    for node in choose.parse(source).root.walk():
        if node.kind is Kind.STRING and node.slot == "item" and _key_path(node) in ("dependencies", "dependencies pip"):
            spec = _CONDA_SPEC.fullmatch(node.name)  # to conda, `name=1.2` is any 1.2.x
            text = f"{spec[1]}=={spec[2]}.*" if spec else node.name.rpartition("::")[2]
            yield from _requirement(text, source, node.inner[0] + len(node.name) - len(node.name.rpartition("::")[2]))


def _table_range(value: Node) -> str:
    """Empty for a dependency that comes from git or a folder."""
    written = next((pair.get("value") for pair in value.children if pair.name == "version"), None) or value
    return written.name if written.kind is Kind.STRING else ""


def _node_package(source: Source) -> Iterator[Dependency]:
    for top in choose.parse(source).root.children:
        for group in (pair.get("value") for pair in top.children if pair.name in _NODE_FIELDS):
            for pair in group.children if group else ():
                value = pair.get("value")
                # A package of the repository's own only shares a name with the published one.
                if not value or value.kind is not Kind.STRING or value.name.startswith(("workspace:", "link:")):
                    continue
                place = _place(source, pair.start + 1)
                if alias := _NODE_ALIAS.fullmatch(value.name):
                    installed_as = "" if alias[1] == pair.name else pair.name
                    yield Dependency("javascript", alias[1], alias[2] or "", *place, alias=installed_as)
                else:
                    yield Dependency("javascript", pair.name, value.name.removeprefix("npm:"), *place)


_BY_NAME: dict[str, Reader] = {
    "pyproject.toml": _python_project,
    "Pipfile": _python_project,
    "setup.py": _python_project,
    "setup.cfg": _setup_cfg,
    "environment.yml": _conda_environment,
    "environment.yaml": _conda_environment,
    "package.json": _node_package,
}
# The modules in `formats`, by a file's name or else its suffix.
_FORMATS = {
    "go.mod": "go",
    "pom.xml": "maven",
    **dict.fromkeys([".gradle", ".gradle.kts"], "gradle"),
    "Cargo.toml": "cargo",
    **dict.fromkeys([".csproj", "packages.config"], "nuget"),
    **dict.fromkeys(["Gemfile", "gems.rb", ".gemspec"], "rubygems"),
    "composer.json": "composer",
}
_SUFFIXES = tuple(one for one in _FORMATS if one.startswith("."))
