"""Name a package as a Go file does, and import it if the file does not."""

import re

from registry.patterns import lazy_pattern
from rewriters.languages import parts
from rewriters.languages.document import Document
from rewriters.languages.editing.writer import CannotWriteError
from rewriters.languages.grammar import Syntax
from rewriters.languages.nodes import Node
from rewriters.languages.readers import go_names
from rewriters.languages.readers.go import GO
from rewriters.source import Edit

_QUALIFIER = lazy_pattern(r'(?<![\w."-])[a-z]\w*(?=\.[A-Z])')
_MODULE = lazy_pattern(r"[^/]+/[^/]+/[^/]+(?:/v\d+)?")


def root_of(document: Document) -> Syntax:
    if "go syntax" not in document.memo:
        document.memo["go syntax"] = GO.syntax_of(document.code.utf8)
    root: Syntax = document.memo["go syntax"]
    return root


def _paths_by_name(document: Document) -> dict[str, str]:
    code = document.code.utf8
    return {go_names.name_of(one, code): go_names.path_of(one, code) for one in go_names.imports(root_of(document))}


def with_aliases(text: str, made: Node) -> str:
    """Of several imports with one usual name, the object's own package counts."""
    paths, own = _paths_by_name(made.document), parts.written_type(made).partition(".")[0]
    names = sorted(paths, key=lambda name: (name == own, name == go_names.usual_name(paths[name])))
    aliases = {go_names.usual_name(paths[name]): name for name in names}
    return _QUALIFIER.sub(lambda match: aliases.get(match[0], match[0]), text)


def subpackage(name: str, made: Node, user: Node, why: str) -> tuple[str, list[Edit]]:
    """What `user` calls this package of the object's own module, and the import that it then needs."""
    document, qualifier = user.document, parts.written_type(made).partition(".")[0]
    if not (module := _MODULE.match(_paths_by_name(made.document).get(qualifier, ""))):
        raise CannotWriteError(made, "its package is not among the imports")
    path, taken = f"{module[0]}/{name}", _paths_by_name(document)
    if known := next((one for one in taken if taken[one] == path), None):
        return known, []
    is_free = name not in taken and not any(go_names.written(name, root_of(document), document.code.utf8))
    alias = "" if is_free else qualifier + name
    return alias or name, [_import(document, path, f'{alias} "{path}"'.lstrip(), why)]


def _import(document: Document, path: str, line: str, why: str) -> Edit:
    """In order, in the run of lines whose paths are most like it."""
    code, specs = document.code, go_names.imports(root_of(document))
    if not specs:
        raise CannotWriteError(document.root, "there is no place here for an import")
    paths = {code.line(one.start_byte): go_names.path_of(one, code.utf8) for one in specs}
    number = max(paths, key=lambda one: (path.startswith(paths[one]), "." in paths[one], paths[one] < path, one))
    while number + 1 in paths and paths[number + 1] < path:
        number += 1
    while paths[number] > path and number - 1 in paths:
        number -= 1
    start, end = code.line_span(number)
    opening, newline = re.match(r"\s*(?:import )?", code.slice(start, end)), code.newline_at(start)
    line = (opening[0] if opening else "") + line
    if paths[number] > path:
        return document.edit(start, start, line + newline, why)
    return document.edit(end, end, newline + line, why)
