"""Match an SDK's retired names, in the code of files that import it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from registry.notices import Code, Language, Notice
from registry.patterns import lazy_pattern
from rewriters.files.text_search import Matcher, matcher
from rewriters.languages.document import Document
from rewriters.languages.nodes import Kind, Node
from rewriters.notices import imports
from rewriters.notices.spot import Spot

_DOT = rb"(?:\(\))?[\s\\]*[?!]?\.\s*"
_MEMBER_OF = lazy_pattern(rb"(\w*)" + _DOT + rb"\Z")
# Before parsing, the code may still be inside a notebook's JSON.
_ANY_GAP = rb"(?:\\[nrt]|\W){1,200}+"
_WORD_END = lazy_pattern(rb"(?<=[\w$])")  # apart, since a pattern that starts with it cannot skip ahead
_LOOK_BACK = 200


def gate(module: str, language: Language) -> str:
    """Text that every way of importing the module contains."""
    return module.rpartition(".")[2] if language is Language.PYTHON else module


@dataclass(frozen=True, eq=False)
class Name:
    notice: Notice
    code: Code
    dotted: str

    @cached_property
    def module(self) -> str:
        """Set for a Python name that starts at a module, and so follows the file's aliases."""
        modules = self.code.imports if self.code.language is Language.PYTHON else ()
        return next((module for module in modules if self.dotted.startswith(f"{module}.")), "")

    @cached_property
    def tail(self) -> list[str]:
        """The last words, which are written the same however the module is imported."""
        return self.dotted.removeprefix(self.module).lstrip(".").split(".")[-2:]

    @cached_property
    def hint(self) -> re.Pattern[bytes]:
        return re.compile(_ANY_GAP.join(word.encode() for word in self.tail) + rb"\b")

    @cached_property
    def _find_first_word(self) -> Matcher:
        return matcher(self.tail[:1])

    def could_be_in(self, data: bytes) -> bool:
        starts = (start for _, start, _ in self._find_first_word(data) if self.hint.match(data, start))
        return any(not self.code.not_after or _owner(data, start) not in self.code.not_after for start in starts)

    @property
    def needs(self) -> list[set[str]]:
        """A file that has this name holds a string from each set."""
        gates = {gate(module, self.code.language) for module in self.code.imports}
        return [gates, *({word} for word in (*self.tail, self.code.argument) if word)]


def names_of(notice: Notice) -> list[Name]:
    return [Name(notice, code, dotted) for code in notice.code for dotted in code.names]


def spots(document: Document, candidates: Collection[Name]) -> Iterator[Spot]:
    language = imports.language_of(document)
    if not language or not candidates:
        return
    wanted = [module for name in candidates for module in (*name.code.imports, *name.code.unless_imports)]
    modules = imports.imported(document, language, wanted)
    for name in (name for name in candidates if name.code.language is language):
        has_rival = imports.includes(modules, name.code.unless_imports, language)
        if imports.includes(modules, name.code.imports, language) and not has_rival:
            for spelling in set(imports.python_spellings(document, name.dotted)) if name.module else [name.dotted]:
                yield from _written(document, name, spelling)


def _written(document: Document, name: Name, spelling: str) -> Iterator[Spot]:
    code = document.code.utf8
    chain = _DOT.join(re.escape(word.encode()) for word in spelling.lstrip(".").split("."))
    for match in re.finditer(chain + rb"(?![\w$])", code):
        if _WORD_END.match(code, match.start()):
            continue
        owner = _owner(code, match.start())
        if owner in name.code.not_after or (name.module and owner is not None):
            continue
        if (spelling.startswith(".") and owner is None) or not imports.is_code(document, match.start()):
            continue
        if not name.code.argument or name.code.argument in _arguments(document.at(match.end() - 1)):
            yield Spot(name.notice, document.to_file(match.start()), document.to_file(match.end() - 1) + 1)


def _owner(code: bytes, start: int) -> str | None:
    """The word that the name at `start` is a member of; None if no dot comes before it."""
    before = code[max(start - _LOOK_BACK, 0) : start]
    match = _MEMBER_OF.search(before) if before.rstrip().endswith(b".") else None
    # A dot that ends an earlier line may be the full stop of a comment.
    return match[1].decode() if match and b"\n" not in before[len(before.rstrip()) :] else None


def _arguments(callee: Node) -> set[str]:
    """The keywords of the call, and the keys of objects that are written in it."""
    call = callee.enclosing(Kind.CALL)
    given = call.all("arg") if call and callee.slot != "arg" else []
    items = (item for argument in given for item in (argument.children if argument.kind is Kind.MAP else [argument]))
    return {item.name for item in items if item.kind is Kind.PAIR}
