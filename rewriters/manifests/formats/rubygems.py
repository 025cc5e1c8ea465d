"""Read a Gemfile or a gemspec."""

from collections.abc import Iterator

from rewriters.languages.nodes import Kind, Node
from rewriters.languages.readers.ruby import RUBY
from rewriters.manifests.dependency import Dependency, Written
from rewriters.manifests.files import Files, Range, declaration, written
from rewriters.source import Source

_DECLARING = ("gem", "add_dependency", "add_runtime_dependency", "add_development_dependency")
_OTHER_SOURCES = ("git", "github", "path")


def read(source: Source, files: Files) -> Iterator[Dependency]:
    for call in RUBY.parse(source).root.walk():
        if call.kind is not Kind.CALL or _method(call) not in _DECLARING:
            continue
        arguments = [one for argument in call.all("arg") for one in _items(argument)]
        if arguments and (name := written(arguments[0])):
            yield declaration("rubygems", name, source, _range(call, arguments))


def _method(call: Node) -> str:
    return callee.name if (callee := call.get("callee")) else ""


def _items(argument: Node) -> list[Node]:
    """Look inside `["~> 1.2"]` and `"name".freeze`."""
    is_a_holder = argument.kind is Kind.LIST or (argument.kind is Kind.CHOICE and len(argument.children) == 1)
    return [one for child in argument.children for one in _items(child)] if is_a_holder else [argument]


def _range(call: Node, arguments: list[Node]) -> Range:
    given = [written(one) for one in arguments[1:] if one.kind is not Kind.PAIR]
    clauses = list(filter(None, given))
    if len(clauses) < len(given):
        return ""
    text = ", ".join(one.text for one in clauses)
    sources = {*(one.name for one in arguments[1:]), *(_method(one) for one in call.ancestors())}
    if not sources.isdisjoint(_OTHER_SOURCES):
        return text  # no edit to the range would bring another release
    if not clauses:
        return Written("", call.document.path, arguments[0].outer_end, arguments[0].outer_end)
    return Written(text, call.document.path, clauses[0].start, clauses[-1].end)
