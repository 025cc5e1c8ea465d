"""Links between code and what lies outside it: environment variables and config files."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from registry.patterns import lazy_pattern
from rewriters.files.kinds import is_test, record_kind
from rewriters.flow.names import calls, shell_names
from rewriters.languages.document import LINKED_BY_IMPORT, Document, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.project import Project

_VARIABLE = lazy_pattern(r"[A-Z][A-Z0-9_]*")
_ASSIGNED = lazy_pattern(r"([A-Za-z_]\w*)=")
_LOADER = lazy_pattern(
    r"(?i)(?:^|\.)(?:ya?ml\w*|json\w*|\w*toml\w*|OmegaConf)(?:\(\))?\.(?:\w*loads?|parse)$|^(?:safe_load|parse|load)$"
)
_SETS_ENVIRONMENT = lazy_pattern(r"(?:environ\.(?:setdefault|update)|putenv)$")
LOADER_NAMES = ("load", "safe_load", "full_load", "loads", "parse", "safeLoad")
ENVIRONMENT_OBJECTS = ("os.environ", "process.env", "import.meta.env", ".env", "Bun.env", "ENV", "_ENV")


def variable_set_by(value: Node) -> str | None:
    """The environment variable that this value is given to, in an env, compose, workflow, Docker or shell file."""
    document, pair = value.document, value.within(Kind.PAIR, "value")
    if document.language in ("shell", "powershell", "batch") and (statement := value.within(Kind.ASSIGN, "value")):
        target = statement.get("target")
        return target.name if target and _VARIABLE.fullmatch(target.name) else None
    if document.family is not Family.DATA:
        return None
    if not pair:
        return match[1] if value.slot == "item" and (match := _ASSIGNED.match(value.name)) else None
    if pair.name in ("value", "default") and pair.parent:
        names = (item.get("value") for item in pair.parent.children if item.name in ("name", "key"))
        return next((name.name for name in names if name and _VARIABLE.fullmatch(name.name)), None)
    if document.language in ("env", "dockerfile"):
        return pair.name.upper() if pair.name.islower() else pair.name
    return pair.name if _VARIABLE.fullmatch(pair.name) else None


def _value_for_environment(name: Node) -> Node | None:
    access = name.within(Kind.MEMBER, "key") or name
    if access.kind is Kind.MEMBER and (statement := access.within(Kind.ASSIGN, "target")):
        return statement.get("value") if calls.dotted(access.get("object")).endswith(("env", "environ")) else None
    call = name.enclosing(Kind.CALL)
    if not call or not _SETS_ENVIRONMENT.search(calls.dotted(call.get("callee"))):
        return None
    pair = name.within(Kind.PAIR, "key")
    return pair.get("value") if pair else next(iter(calls.positional(call)[1:]), None)


def is_loader(call: Node) -> bool:
    return bool(_LOADER.search(calls.dotted(call.get("callee"))))


class Outside:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._definitions: dict[str, list[Node]] = {}

    def definitions(self, variable: str, reader: Node) -> list[Node]:
        """The values that the repository's own files give an environment variable."""
        if variable not in self._definitions:
            self._definitions[variable] = list(dict.fromkeys(self._find_definitions(variable)))
        return self.beside(reader, self._definitions[variable])

    def beside(self, node: Node, others: Iterable[Node]) -> list[Node]:
        """Those that are not in another application."""
        are_apart = self._project.applications.are_apart
        near = (other for other in others if not are_apart(node.document.path, other.document.path))
        return [other for other in near if not shell_names.are_strangers(node.document, other.document, self._project)]

    def _find_definitions(self, variable: str) -> Iterator[Node]:
        paths = self._project.holding(variable, Family.DATA, Family.OTHER_CODE)
        for document in self._project.documents(path for path in paths if not is_test(path) and not record_kind(path)):
            for node in document.around(variable):
                holder = node.enclosing(Kind.PAIR, Kind.ASSIGN) if node.slot != "item" else None
                siblings = holder.parent.children if holder and holder.parent and node.slot == "value" else [holder]
                for value in [node, *(item.get("value") for item in siblings if item)]:
                    if value and variable_set_by(value) == variable:
                        yield value

    def set_in_code(self, variable: str) -> Iterator[Node]:
        """The values that the program itself gives an environment variable."""
        paths = self._project.holding(variable, *LINKED_BY_IMPORT)
        for document in self._project.documents(path for path in paths if not is_test(path)):
            yield from filter(None, map(_value_for_environment, document.around(variable)))

    def documented_addresses(self, variable: str) -> list[str]:
        """The addresses that the README shows for an environment variable, as in `API_URL=https://host/v1`."""
        readme = self._project.source("README.md")
        shown = rf"""\b{re.escape(variable)}\b[ \t=:"'`]+(https?://[^\s"'`]+)"""
        return re.findall(shown, readme.text) if readme else []

    def config_named(self, text: str, reader: Document) -> Document | None:
        """The one config file that a path in code can mean."""
        tail = re.sub(r"^(?:\.{0,2}/)+", "", text.replace("\\", "/"))
        paths = self._configs.get(posixpath.basename(tail), [])
        matching = [path for path in paths if f"/{path}".endswith(f"/{tail}")]
        if len(matching) > 1:
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(reader.path), text.lstrip("/")))
            matching = [path for path in (beside, tail) if path in matching][:1]
        document = self._project.document(matching[0]) if matching else None
        return document if document and document.family is Family.DATA else None

    @cached_property
    def _configs(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in sorted(self._project.paths):
            by_name.setdefault(posixpath.basename(path), []).append(path)
        return by_name
