"""Tell whether a name that is spelled like a model is an SDK's, or the repository's own."""

import re
from pathlib import PurePosixPath

from registry.constants import Sdk, bundled_constants
from registry.patterns import lazy_pattern
from registry.records import record
from rewriters.analysis import Analysis
from rewriters.flow.values import External
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind, Node

# Rust's and PHP's `use` can span lines, and Go lists its imports one to a line between brackets.
_IMPORT = lazy_pattern(
    r"""(?m)^[ \t]*(?:(?:pub[ ])?use[ ][^;]{1,2000};|(?:import|(?:global[ ])?using|require)[ ].*|(?:\w+[ ])?"[\w./-]+/[\w.-]+"(?=\s*(?://|$)))"""
)
_WILDCARD = lazy_pattern(r"(?:\.|::)\*|using static")
_DECLARES = r"\b(?:package|class|enum|object|interface|struct|record|module|mod|namespace)\s+(?:[\w.\\:]+[.\\:])?%s\b"


@record
class Origin:
    name: str  # the constant's own, before any alias
    path: str  # its qualifier and the imports that bring it in
    sdk: Sdk | None  # None for a client of which nothing is on record


def owner_of(constant: Node) -> str:
    """The word before its dot."""
    return "".join(re.findall(r"\w+", constant.text)[-2:-1])


def origin_of(constant: Node, analysis: Analysis) -> Origin | None:
    facts, document = bundled_constants(), constant.document
    if document.family is not Family.OTHER_CODE:
        values = analysis.origins.of(constant)
        imported = [one.name for one in values if isinstance(one, External) and one.is_imported and not one.calls]
        path, _, name = imported[0].rpartition(".") if len(imported) == len(values) == 1 else ("", "", "")
        return Origin(name, path, facts.sdk(document.language, f"{path}.")) if _is_a_clients(path) else None

    imports = _imports_of(constant)
    if constant.kind is Kind.NAME and not imports:
        return None
    path = f"{imports} {constant.text.removesuffix(constant.name)}"
    alias = re.search(rf"(\w+) as {constant.name}\b", imports)
    name = alias[1] if alias else constant.name
    # C# and Ruby bring a name in without spelling it, so there the whole file has to speak for it.
    is_a_clients = _is_a_clients(path) or (
        not imports and not facts.from_a_tokenizer.search(path) and facts.from_a_client.search(document.code.text)
    )
    is_known = bool(imports) and facts.sdk(document.language, imports) is not None
    if not is_known and (not is_a_clients or _is_declared(name, constant, analysis)):
        return None
    sdk = facts.sdk(document.language, path if imports else path + " ".join(_imports(document)))
    return Origin(name, path, sdk)


def _is_a_clients(path: str) -> bool:
    facts = bundled_constants()
    return bool(facts.from_a_client.search(path)) and not facts.from_a_tokenizer.search(path)


def _imports(document: Document) -> list[str]:
    if "import texts" not in document.memo:
        document.memo["import texts"] = _IMPORT.findall(document.code.text)
    texts: list[str] = document.memo["import texts"]
    return texts


def _imports_of(constant: Node) -> str:
    """The imports that spell its first word, or for a bare name those that bring in all of a client's."""
    document = constant.document
    first = re.compile(rf"\b{re.findall(r'[A-Za-z0-9_]+', constant.text)[0]}\b")
    named = [text for text in _imports(document) if first.search(text)] if document.language != "csharp" else []
    if named or constant.kind is not Kind.NAME:
        return " ".join(named)
    wildcards = (text for text in _imports(document) if _WILDCARD.search(text))
    return " ".join(text for text in wildcards if _is_a_clients(text) and re.search("(?i)model|common", text))


def _is_declared(name: str, constant: Node, analysis: Analysis) -> bool:
    """Whether a file of the repository declares the constant's owner, and has the name with no dot before it."""
    project, owner = analysis.project, owner_of(constant)
    if (key := ("declares", owner, name)) not in project.memo:
        # A bare name stands undotted wherever it is used, so only a definition counts.
        defined = re.compile(rf"(?<![\w.:]){name}\b" + ("" if owner else r"""\s*(?::[^=\n]+)?(?:=(?![=>])|\(\s*")"""))
        declares_owner = re.compile(_DECLARES % re.escape(owner))
        sources = filter(None, map(project.source, project.holding(name, Family.OTHER_CODE)))
        project.memo[key] = any(
            defined.search(source.text)
            and (owner in ("", "self", "Self", "this", *_places(source.path)) or declares_owner.search(source.text))
            for source in sources
        )
    return bool(project.memo[key])


def _places(path: str) -> tuple[str, str]:
    """A Rust module is named by its file or its folder."""
    file = PurePosixPath(path)
    return file.stem, file.parent.name
