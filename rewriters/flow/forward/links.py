"""The jumps that a value makes between files: imports, config files, the environment, and matching names."""

import re
from collections.abc import Iterable, Iterator

from registry.platforms import words_of
from rewriters.flow.backward.origins import Origins
from rewriters.flow.gaps import Found, Gap, GapKind, stopped_at
from rewriters.flow.names import calls, classes, scopes
from rewriters.flow.names.environment import ENVIRONMENT_OBJECTS, LOADER_NAMES
from rewriters.flow.names.modules import required, signs_of_import
from rewriters.flow.reach import MOST_FILES, MOST_FILES_NAMING_A_MODEL, Attribute, Path
from rewriters.flow.values import External, Unknown, Values, Variable
from rewriters.languages.document import LINKED_BY_IMPORT, Document, Family
from rewriters.languages.nodes import Kind, Node

# Searches for a file's name or a setting's name look only in the files that hold one of its parts.
FLOW_WORDS = (".yaml", ".yml", ".json", ".toml", "_MODEL", "_model", "model_", "Model", "BaseSettings")
_WHOLE_MODULE = ("default", "exports")


class Links:
    def __init__(self, origins: Origins) -> None:
        self._origins = origins
        self._project = origins.project
        self._readers: dict[str, list[Node]] = {}
        self._loads: dict[Node, Found[tuple[Node, Path]]] = {}
        self._imports: dict[tuple[Document, Document], list[tuple[Node, Path]]] = {}
        self._namesakes: dict[str, list[Node]] = {}

    def importing_files(self, module: Node, path: Path, most: int) -> Found[str]:
        """The files to follow a module's value into."""
        is_whole = module.document.family is Family.DATA or not path or path[0] in _WHOLE_MODULE
        paths = self._origins.modules.importers(module.document, "" if is_whole else path[0])
        if len(paths) <= MOST_FILES:
            return Found(tuple(paths))
        name = path[-1].encode() if path else b""
        naming = [one for one in paths if (source := self._project.source(one)) and name in source.utf8]
        followed = naming if len(naming) <= most else []
        return Found(tuple(followed), () if len(followed) == len(paths) else stopped_at(module))

    def importers(self, module: Node, path: Path, paths: Iterable[str]) -> Found[tuple[Node, Path]]:
        """Where the value at `path` inside a module turns up in `paths`. A name in a target slot receives it."""
        document = module.document
        loads = [load for importer in self._project.documents(paths) for load in self._loads_in(importer, document)]
        readers = self._readers_of(document) if document.family is Family.DATA else Found()
        return Found(tuple(self._through_loads([*loads, *readers.items], document, path)), readers.gaps)

    def _through_loads(
        self, loads: list[tuple[Node, Path]], document: Document, path: Path
    ) -> Iterator[tuple[Node, Path]]:
        is_data = document.family is Family.DATA
        for node, above in loads:
            inside = (*above, *path)
            whole = inside[1:] if inside[:1] == ("exports",) else inside
            member = node.form if node.kind is Kind.IMPORT else ""
            if member == "*" and whole:
                yield node.document.root, whole
                yield from ((use, whole[1:]) for use in scopes.uses_after_star(node, whole[0]))
            elif not (target := node.get("target") if node.kind is Kind.IMPORT else node):
                continue
            elif member in ("", ".") or (member == "default" and (is_data or whole is not inside)):
                yield target, whole
                if is_data and node.kind is Kind.CALL and calls.method_name(node) != "require" and required(node):
                    yield target, ("default", *whole)  # `await import("./config.json")`
            elif whole[:1] == (member,):
                yield target, whole[1:]

    def _loads_in(self, importer: Document, document: Document) -> list[tuple[Node, Path]]:
        if (importer, document) not in self._imports:
            self._imports[importer, document] = list(self._loads_of(document, importer))
        return self._imports[importer, document]

    def _loads_of(self, document: Document, importer: Document) -> Iterator[tuple[Node, Path]]:
        """Each import or call that loads the file, with the steps from what it names down to the file."""
        modules = self._origins.modules
        if "loaders" not in importer.memo:
            words = ("require", "import") if importer.family is Family.JAVASCRIPT else ()
            named = (node.within(Kind.CALL, "callee") for word in words for node in importer.around(word))
            importer.memo["loaders"] = [call for call in named if call and required(call)]
        for node in (*importer.imports_with(*signs_of_import(document.path)), *importer.memo["loaders"]):
            found = modules.resolve((required(node) if node.kind is Kind.CALL else node.name) or "", importer)
            if found == document.path:
                yield node, tuple(map(Attribute, node.name.split(".")[1:])) if node.form == "." else ()
            elif found is not None and modules.submodule(found, node.form) == document.path:
                yield node, (Attribute(node.form),)

    def _readers_of(self, config: Document) -> Found[tuple[Node, Path]]:
        """The calls that load a config file by its name."""
        if config.root not in self._loads:
            self._loads[config.root] = Found()  # the answer for whoever asks during the search
            found: list[tuple[Node, Path]] = []
            name = config.path.rpartition("/")[2]
            ends_a_string = re.compile(rb"""%s(?:\\?["']|`(?!`))""" % re.escape(name.encode(errors="replace")))
            sources = filter(None, map(self._project.source, self._project.holding(name, *LINKED_BY_IMPORT)))
            naming = [source.path for source in sources if ends_a_string.search(source.utf8)]
            for reader in self._project.documents(naming[:MOST_FILES_NAMING_A_MODEL]):
                callees = (node for word in LOADER_NAMES for node in reader.around(word))
                loaders = filter(None, (node.within(Kind.CALL, "callee") for node in callees))
                found += [(call, ()) for call in loaders if self._origins.loaded(call) is config.root]
            is_whole = len(naming) <= MOST_FILES_NAMING_A_MODEL
            self._loads[config.root] = Found(tuple(found), () if is_whole else stopped_at(config.root))
        return self._loads[config.root]

    def environment_readers(self, variable: str | None, setter: Node) -> list[Node]:
        if variable and variable not in self._readers:
            self._readers[variable] = []
            self._readers[variable] = list(dict.fromkeys(self._find_readers(variable)))
        return self._origins.outside.beside(setter, self._readers[variable]) if variable else []

    def _find_readers(self, variable: str) -> Iterator[Node]:
        wanted = Variable(variable)
        for document in self._project.documents(self._project.holding(variable, *Family)):
            for node in document.around(variable) if document.family is not Family.DATA else ():
                reader = node.parent if node.kind is Kind.STRING else node
                if reader and reader.kind in (Kind.CALL, Kind.MEMBER, Kind.NAME) and reader.slot != "callee":
                    is_bound = scopes.binder(reader) is not None
                    if is_bound and reader.kind is not Kind.NAME:
                        continue
                    if wanted in (self._origins.bound(reader) if is_bound else self._origins.of(reader)):
                        yield reader
        for document in self._project.documents(self._project.holding("BaseSettings", Family.PYTHON)):
            derived = filter(None, (node.within(Kind.CLASS, "base") for node in document.around("BaseSettings")))
            for cls in derived:
                targets = filter(None, (item.get("target") for item in classes.assignments(cls)))
                yield from (one for one in targets if wanted in self._origins.member([cls], one.name, one))

    def option_readers(self, option: Node, name: str) -> Iterator[tuple[Node, Path]]:
        """Where the default of a command-line option goes: a decorated function's parameter, or the parsed options."""
        if function := option.within(Kind.FUNCTION, "decorator"):
            yield from ((param, ()) for param in function.all("param") if param.name == name)
        for node in (*option.document.around("parse_args"), *option.document.around("parse_known_args")):
            if call := node.within(Kind.CALL, "callee"):
                yield call, ("0", Attribute(name)) if node.name == "parse_known_args" else (Attribute(name),)

    def namesakes(self, holders: list[Node]) -> Found[Node]:
        """Reads of a telling name, such as `settings.summary_model`, on objects that cannot be traced."""
        found: list[Node] = []
        gaps: list[Gap] = []
        for name, holder in {holder.name: holder for holder in holders if _is_shared(holder)}.items():
            if not _is_telling(name):
                continue
            holding = self._project.holding(name, *LINKED_BY_IMPORT)
            paths = [path for path in holding if not self._project.is_bundle(path)]
            if name not in self._namesakes:
                self._namesakes[name] = list(self._find_namesakes(name, paths[:MOST_FILES]))
            found += self._origins.outside.beside(holder, self._namesakes[name])
            if len(paths) > MOST_FILES:
                gaps.append(Gap(GapKind.READ_BY_NAME, holder))
        return Found(tuple(found), tuple(gaps))

    def _find_namesakes(self, name: str, paths: list[str]) -> Iterator[Node]:
        for document in self._project.documents(paths):
            for node in _reads_of(name, document):
                reader = node.parent if node.kind is Kind.STRING else node
                if not reader or (reader.slot in ("target", "callee") and not reader.within(Kind.IMPORT)):
                    continue
                if (statement := reader.within(Kind.IMPORT)) and self._is_untraced(self._origins.bound(reader)):
                    yield from scopes.uses_of(reader) if statement.form == name else ()
                elif reader.kind is Kind.MEMBER or (reader.kind is Kind.CALL and calls.method_name(reader) == "get"):
                    owner = reader.get("object") if reader.kind is Kind.MEMBER else calls.receiver(reader)
                    if self._is_untraced(self._origins.of(owner)):
                        yield reader

    def _is_untraced(self, values: Values) -> bool:
        """The environment is no such object: only what sets a variable gets there."""
        objects = (one for one in values if not (isinstance(one, External) and one.name in ENVIRONMENT_OBJECTS))
        return not values or any(isinstance(value, Unknown | External) for value in objects)


def _reads_of(name: str, document: Document) -> Iterator[Node]:
    """At least where the name is imported, or read as an attribute or a key."""
    code, imports = document.code.utf8, document.imports_with(name)
    for offset in document.offsets(name):
        is_plain = document.family is Family.PYTHON and code[offset - 1 : offset] not in b".'\""
        if not is_plain or any(one.start <= offset < one.end for one in imports):
            yield document.at(offset)


def _is_telling(name: str) -> bool:
    words = words_of(name)
    return len(words) > 1 and not {"model", "llm"}.isdisjoint(words) and words[-1] not in ("name", "id")


def _is_shared(holder: Node) -> bool:
    if holder.kind is not Kind.NAME:
        return not (holder.kind is Kind.PAIR and holder.form == "keyword")
    return scopes.scope_of(holder).kind in (Kind.MODULE, Kind.CLASS) and not holder.within(Kind.FUNCTION)
