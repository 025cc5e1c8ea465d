"""The names and types that the files of Go, Java and their kin share. None of them names the file that it uses."""

import posixpath
import re
from functools import cache

from registry.patterns import lazy_pattern
from rewriters.flow.gaps import Found, stopped_at
from rewriters.flow.names import calls, scopes
from rewriters.languages import choose, parts
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.project import Project

_MOST_FILES = 200
_LONGEST_DECLARATION = 160
_DEFINES_A_TYPE = lazy_pattern(rb"\b(?:class|struct|record|interface|enum|type|trait|object|module)[ \t]+(\w+)")
_QUALIFIED_WORD = lazy_pattern(r"(?:(\w+)\.)?(\w+)(?![\w.])")
_IMPORT = lazy_pattern(r"import|package_|using_directive|use_declaration|namespace_use")
_TEXT_IN_QUOTES = lazy_pattern(r"""(["'`]).*?\1""")


class Packages:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._named: dict[tuple[str, str, str], Found[Node]] = {}
        self._own_types = cache(self._find_own_types)

    def paths(self, word: str, near: Node) -> list[str]:
        """The files of an application that hold a word. From a settings file, those of every linked language."""
        document, are_apart = near.document, self.project.applications.are_apart
        ecosystems = ((path, choose.linked_ecosystem(path)) for path in self.project.holding(word, Family.OTHER_CODE))
        return [
            path
            for path, ecosystem in ecosystems
            if ecosystem and (ecosystem == document.ecosystem or not document.is_linked_by_name)
            if not are_apart(document.path, path)
        ]

    def named(self, name: str, near: Node) -> Found[Node]:
        """Each variable, member and key that is spelled so. Go keeps a name in lower case to its folder."""
        document = near.document
        is_private = document.language == "go" and not name[:1].isupper()
        home = posixpath.dirname(document.path) + "/" if is_private else self.project.applications.of(document.path)
        if (key := (name, document.ecosystem, home)) not in self._named:
            paths = [one for one in self.paths(name, near) if not is_private or posixpath.dirname(one) + "/" == home]
            documents = self.project.documents(paths[:_MOST_FILES])
            words = (node for one in documents for node in one.around(name) if node.name.lstrip("@") == name)
            in_code = (word for word in dict.fromkeys(words) if not _is_in_an_import(word))
            self._named[key] = Found(tuple(in_code), stopped_at(near) if paths[_MOST_FILES:] else ())
        return self._named[key]

    def is_own_type(self, written: str, document: Document) -> bool:
        package, _, name = written.rpartition(".")
        is_imported = document.language == "go" and package and not self.folder_of(package, document)
        return name in self._own_types(document.ecosystem) and not is_imported

    def folder_of(self, package: str, document: Document) -> str | None:
        """The repository's folder that a Go file imports under this name."""
        if (key := ("folder of", package)) not in document.memo:
            word = re.escape(package)
            line = re.search(rf'(?m)^(?:import)?\s*(?:{word}\s+"([^"]+)"|"([^"]+/{word})")', document.code.text)
            imported = line[1] or line[2] if line else ""
            modules = ((path, self.project.source(path)) for path in self.project.paths if path.endswith("go.mod"))
            names = ((path, re.search(r"(?m)^module\s+(\S+)", one.text)) for path, one in modules if one)
            inside = (
                posixpath.dirname(path) + imported.removeprefix(name[1])
                for path, name in names
                if name and f"{imported}/".startswith(f"{name[1]}/")
            )
            document.memo[key] = next((folder.strip("/") + "/" for folder in inside), None)
        folder: str | None = document.memo[key]
        return folder

    def types_of(self, expression: Node) -> frozenset[str] | None:
        """The repository's types that its declaration names. Empty for a library's object, None if nothing shows."""
        if (key := (expression, "types", self)) not in (memo := expression.document.memo):
            memo[key] = None  # the answer for whoever asks during the search
            memo[key] = self._find_types(parts.bare(expression))
        types: frozenset[str] | None = memo[key]
        return types

    def _find_types(self, expression: Node) -> frozenset[str] | None:
        if expression.kind is Kind.NAME and expression.name in (*calls.SELF, "super", "base"):
            return frozenset([cls.name]) if (cls := expression.enclosing(Kind.CLASS)) else None
        if expression.kind in (Kind.STRING, Kind.TEMPLATE, Kind.LIST):
            return frozenset()
        if expression.kind in (Kind.CALL, Kind.MAP):
            return self._types_made_by(expression)
        if expression.kind not in (Kind.NAME, Kind.MEMBER) or expression.form:
            return None
        if expression.name in ("Value", "CurrentValue") and (holder := expression.get("object")):
            return self.types_of(holder) or None  # .NET's `IOptions<T>` holds a `T`
        targets = scopes.bindings_of(expression) or self.declarations(expression.name.lstrip("@"), expression)
        if not targets:  # the name of a type, or of a package
            return self._types_in(expression.text, expression.document)
        found = [self._declared_types(target) for target in targets]
        known = [types for types in found if types is not None]
        return frozenset().union(*known) if known and (any(known) or len(known) == len(found)) else None

    def _types_made_by(self, made: Node) -> frozenset[str] | None:
        functions = self.functions_named(calls.method_name(made), made) if made.kind is Kind.CALL else []
        callee = made.get("callee") if made.kind is Kind.CALL else None
        asked_for = callee.text.rpartition("<")[2] if callee and callee.text.endswith(">") else ""
        if not functions and (own := self._types_in(asked_for, made.document)):  # as in `section.Get<Settings>()`
            return own
        if not functions:
            owner = calls.receiver(made)
            opening = made.document.code.slice(made.outer_start, made.outer_end)[:_LONGEST_DECLARATION]
            own = self._types_in(_with_its_own_type(re.split(r"[({]", opening)[0], made), made.document)
            return own or (self.types_of(owner) if owner and owner.kind is Kind.CALL else own)
        headings = (self._types_in(_with_its_own_type(_heading(one), one), one.document) for one in functions)
        return frozenset().union(*filter(None, headings)) or None

    def _declared_types(self, target: Node) -> frozenset[str] | None:
        statement = scopes.binder(target)
        if not statement or statement.kind not in (Kind.PARAM, Kind.ASSIGN):
            return None
        if (kind := statement.get("type")) and kind.kind is Kind.CLASS:
            return frozenset([kind.name])
        code, value = statement.document.code, statement.get("value")
        end = min(value.outer_start if value else statement.outer_end, target.end + _LONGEST_DECLARATION)
        around = f"{code.slice(statement.outer_start, target.start)} {code.slice(target.end, end)}"
        written = self._types_in(around, statement.document)
        return self.types_of(value) if written is None and value else written

    def _types_in(self, text: str, document: Document) -> frozenset[str] | None:
        words = _QUALIFIED_WORD.findall(_TEXT_IN_QUOTES.sub("", text))
        own = frozenset(name for package, name in words if self.is_own_type(f"{package}.{name}", document))
        # In `Type.make()`, the type is what comes before the dot.
        own |= {package for package, _ in words if package[:1].isupper() and self.is_own_type(package, document)}
        is_a_librarys = any(name[:1].isupper() or package[:1].isupper() for package, name in words)
        return own or (frozenset() if is_a_librarys else None)

    def declarations(self, name: str, near: Node) -> list[Node]:
        """The fields, constants and variables of this name that more than one function can see."""
        return [one for one in self.named(name, near).items if is_shared(one)]

    def functions_named(self, name: str, near: Node) -> list[Node]:
        titles = self.named(name, near).items if name else ()
        return [one for title in titles if (one := title.within(Kind.FUNCTION, "target")) and one.get("body")]

    def classes_named(self, name: str, near: Node) -> list[Node]:
        titles = self.named(name, near).items if name in self._own_types(near.document.ecosystem) else ()
        return list(filter(None, (title.within(Kind.CLASS, "target") for title in titles)))

    def owner_of(self, member: Node) -> str:
        """The type that a function or a field belongs to. Empty at the top of a file."""
        if receiver := member.get("receiver"):
            return next(iter(self._types_in(receiver.text.partition(" ")[2], member.document) or ()), "")
        cls = member.enclosing(Kind.CLASS)
        return cls.name if cls else ""

    def _find_own_types(self, ecosystem: str) -> frozenset[str]:
        files = self.project.code(Family.OTHER_CODE)
        own = (code for path, code in files.items() if choose.linked_ecosystem(path) == ecosystem)
        return frozenset(name.decode() for code in own for name in _DEFINES_A_TYPE.findall(code))


def is_shared(target: Node) -> bool:
    """Whether this declares a field, a constant, or a variable at the top of a package."""
    statement = target.parent if target.kind is Kind.NAME and target.slot == "target" else None
    if not statement or statement.kind not in (Kind.ASSIGN, Kind.PARAM):
        return False
    if statement.form == "field" or target.name.startswith("@"):
        return True
    scope = statement.enclosing(Kind.FUNCTION, Kind.CLASS)
    if scope:
        return scope.kind is Kind.CLASS
    # In a script, a variable at the top is as private as one in a function.
    return target.document.language in ("go", "kotlin", "rust") or target.name.isupper()


def _is_in_an_import(word: Node) -> bool:
    statement = word.enclosing(Kind.FUNCTION, Kind.CLASS, Kind.ASSIGN, Kind.CALL)
    return not statement and any(one.kind is Kind.OTHER and _IMPORT.match(one.name) for one in word.ancestors())


def _with_its_own_type(text: str, near: Node) -> str:
    """In Rust, `Self` stands for the type of the `impl` around it."""
    cls = near.enclosing(Kind.CLASS)
    return re.sub(r"\bSelf\b", lambda _: cls.name, text) if cls else text


def _heading(function: Node) -> str:
    """All before its body, less its parameters. The type of its result is in there."""
    code, body = function.document.code, function.get("body")
    given = [*function.all("receiver"), *function.all("param")]
    before = code.slice(function.start, min((one.start for one in given), default=function.start))
    after = code.slice(max((one.end for one in given), default=function.start), body.start if body else function.end)
    return f"{before} {after}"
