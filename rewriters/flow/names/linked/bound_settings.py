"""The keys of a properties or YAML file that Spring Boot binds to a library's options."""

import re
from collections.abc import Iterator
from functools import cache

from registry.libraries import CallForm
from registry.patterns import lazy_pattern
from registry.records import record
from registry.request_types import request_types
from rewriters.files.kinds import is_test
from rewriters.flow.names.environment import variable_set_by
from rewriters.languages import parts
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.parts import Part, Style
from rewriters.project import Project

_FOR_EVERY_PROFILE = lazy_pattern(r"(?:^|/)(?:application|bootstrap)\.\w+$")
_NAMES_A_PROFILE = ("springconfigactivateonprofile", "springprofiles")
_PROFILE_SEPARATOR = lazy_pattern(rb"(?m)^[#!]?---\s*$")
PLACEHOLDER = lazy_pattern(r"\$\{([\w.-]+)")
_PLACEHOLDER_START = lazy_pattern(r"\$\{[\w.-]+:?")
_INDEX = lazy_pattern(r"\[\d+\]")


@record
class Section:
    """The options that one profile of one file gives to one library."""

    form: CallForm
    parts: tuple[Part, ...]
    is_for_every_profile: bool

    @property
    def models(self) -> list[Part]:
        return [part for part in self.parts if part.name in self.form.model and part.value]


def section_of(pair: Node) -> Section | None:
    return next((one for one in sections_in(pair.document) if any(part.node is pair for part in one.parts)), None)


def model_keys(document: Document) -> list[Node]:
    return [part.node for section in sections_in(document) for part in section.models]


def roots() -> set[str]:
    """A file with such keys holds one of these words."""
    return {prefix.partition(".")[0] for form in _forms() for prefix in form.settings}


def variables_in(value: Node) -> list[str]:
    """The names in `${NAME:default}`."""
    return PLACEHOLDER.findall(value.name)


def default_of(value: Node) -> str:
    """Its text when no variable is set. It is empty if one has to be."""
    return _PLACEHOLDER_START.sub("", value.name).rstrip("}") if variables_in(value) else value.name


def sections_near(near: Node, project: Project, form: CallForm) -> list[Section]:
    """All of one application's, in every profile."""
    paths = (path for path in project.holding(form.settings[0].partition(".")[0], Family.DATA) if not is_test(path))
    own = (path for path in paths if not project.applications.are_apart(near.document.path, path))
    return [one for document in project.documents(own) for one in sections_in(document) if one.form is form]


def values_near(near: Node, project: Project, keys: set[str]) -> list[Node]:
    """What one application's settings, and the variables that it is started with, give these squashed keys."""
    paths = (path for root in roots() for word in (root, root.upper()) for path in project.holding(word, Family.DATA))
    own = (path for path in paths if not is_test(path) and not project.applications.are_apart(near.document.path, path))
    found = []
    for document in project.documents(sorted(set(own))):
        for node in document.root.walk():
            key = key_of(node.parent) if node.slot == "value" and node.parent else ""
            if node.kind is not Kind.MAP and squashed(variable_set_by(node) or key) in keys:
                found.append(node)
    return found


def sections_in(document: Document) -> list[Section]:
    if "sections" not in document.memo:
        document.memo["sections"] = list(_find_sections(document)) if document.is_jvm_settings else []
    found: list[Section] = document.memo["sections"]
    return found


def keys_in(document: Document) -> Iterator[tuple[str, Node]]:
    """Each pair, with its whole dotted key."""
    return ((key_of(node), node) for node in document.root.walk() if node.kind is Kind.PAIR)


def key_of(pair: Node) -> str:
    return ".".join(one.name for one in reversed([pair, *pair.ancestors()]) if one.kind is Kind.PAIR)


def squashed(key: str) -> str:
    """Spring binds `max-tokens`, `maxTokens` and `MAX_TOKENS` alike."""
    return re.sub(r"[-_.:]", "", key.lower())


def _find_sections(document: Document) -> Iterator[Section]:
    starts = [0, *(match.start() for match in _PROFILE_SEPARATOR.finditer(document.code.utf8))]
    keys = list(keys_in(document))
    for start, end in zip(starts, [*starts[1:], len(document.code.utf8)], strict=True):
        own = [(key, pair) for key, pair in keys if start <= pair.start < end]
        values = (pair.get("value") for key, pair in own if squashed(key) in _NAMES_A_PROFILE)
        has_a_profile = any(value and value.kind is not Kind.MAP for value in values)
        is_general = bool(_FOR_EVERY_PROFILE.search(document.path)) and not has_a_profile
        for form in _forms():
            if found := tuple(filter(None, (_part(key, pair, form) for key, pair in own))):
                yield Section(form, found, is_general)


def _part(key: str, pair: Node, form: CallForm) -> Part | None:
    """`stop[0]` and `thinking.type` are parts too, named `stop` and `thinking_type`."""
    steps, written, value = _INDEX.sub("", key).split("."), pair.get("key"), pair.get("value")
    if not written or not value or not pair.parent or value.kind is Kind.MAP:
        return None
    for prefix in form.settings:
        length = prefix.count(".") + 1
        if steps[length:] and squashed(".".join(steps[:length])) == squashed(prefix):
            start = written.inner[1] - len(pair.name.rpartition(".")[2].encode())
            name = parts.wire_name("_".join(steps[length:]))
            return Part(name, pair, pair.parent, (start, written.inner[1]), value, Style.STATEMENT)
    return None


@cache
def _forms() -> list[CallForm]:
    return [form for form in request_types("maven") if form.settings]
