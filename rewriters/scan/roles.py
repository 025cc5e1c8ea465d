"""Tell a use of a model from a mention of it."""

import re

from registry.index import Registry
from registry.patterns import lazy_pattern
from registry.platforms import words_of
from rewriters.files.kinds import database_history, holds_tests, is_translation, record_kind
from rewriters.flow.names import calls
from rewriters.flow.names.environment import variable_set_by
from rewriters.flow.values import is_a_sentence
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node
from rewriters.requests.recognise import Recogniser
from rewriters.requests.sinks import Sink
from rewriters.results import Role
from rewriters.scan import catalogs, embedded, idioms, naming, not_sent
from rewriters.scan.conditions import is_ordered, tests_on
from rewriters.scan.sighting import Sighting, Verdict, follow

IN_A_PICKER = "in a picker"

_TEMPLATE_TEST = lazy_pattern(rb"\{[{%]-? *(?:else |el)?if [^}\n]*\Z")  # Helm and Jinja
_KEY_END = lazy_pattern(rb"""["']\][ \t]*=(?!=)""")
_CLIENT_WORDS = ("chat", "llm", "completion", "embedder", "embedding", "embeddings")
_ROUTED = frozenset(["lm", "provider", "agent", "client"])
_ADDERS = frozenset(["add", "append", "push", "put", "set", "setdefault", "insert", "register", "tryadd"])
_MODEL_SLOTS = (("#0",), ("id",), ("name",), ("#0", "id"))
_DEFAULT_BEFORE = lazy_pattern(r"(?i)default\w*(?:\W+(?:sa\.)?text)?\W+\Z")
# What may stand around an ID (the NUL) that is still the whole value: a shell or workflow default, or NAME= in a list.
_DEFAULTED = lazy_pattern(r"\$\{[^{}]*\0\}|\$\{\{[^{}]*\|\|\s*'\0'\s*\}\}")
_ASSIGNED = lazy_pattern(rf"\w+=(?:\0|{_DEFAULTED.pattern})")
_PICKER_TAGS = lazy_pattern(r"(?i)option|item|radio")


def judge(sighting: Sighting, recogniser: Recogniser) -> Verdict:
    path, node = sighting.document.path, sighting.node
    if history := database_history(path, sighting.document.code.utf8):
        sighting.is_stored_default = _is_a_default(sighting)
        return Role.MENTION, f"in {history}"
    if record := record_kind(path):
        return Role.MENTION, f"in {record}"
    if sighting.document.is_comment(sighting.start):
        return Role.PROSE, "in a comment"
    if node.kind is Kind.PROSE or _is_docstring(node) or is_translation(path):
        return Role.PROSE, "in a docstring" if _is_docstring(node) else "in text for people"
    if holds_tests(path, sighting.document.code.utf8) or idioms.is_in_tests(node):
        return Role.TEST, "in a test"
    if node.kind is Kind.PATTERN:
        return Role.CONDITION, "in a pattern"
    if node.kind is not Kind.STRING and sighting.frame is None:
        if _TEMPLATE_TEST.search(sighting.document.code.utf8, max(sighting.start - 200, 0), sighting.start):
            return Role.CONDITION, "compared or matched"
        return Role.MENTION, "not in a string"
    if node.slot == "key" or _is_a_key_in_brackets(sighting):
        return _key(node)
    if verdict := _tested(node):
        return verdict
    if not _is_the_value(sighting):
        return embedded.judge(sighting, recogniser)
    sighting.names = [*naming.own_names(node), *filter(None, [sighting.written.variable, variable_set_by(node)])]
    return _offered(node) or idioms.as_table(sighting) or _by_flow(sighting, recogniser)


def _is_a_default(sighting: Sighting) -> bool:
    code = sighting.document.code
    before = code.slice(max(sighting.outer[0] - 40, 0), sighting.outer[0])
    return bool(_DEFAULT_BEFORE.search(before)) and not sighting.document.is_comment(sighting.start)


def _is_docstring(node: Node) -> bool:
    is_statement = node.slot == "body" and node.parent and node.parent.kind in (Kind.MODULE, Kind.CLASS, Kind.BLOCK)
    is_assigned = node.parent is not None and node.parent.kind is Kind.ASSIGN and naming.own_names(node) == ["__doc__"]
    return node.kind is Kind.STRING and bool(is_statement or is_assigned) and node.document.family is Family.PYTHON


def _is_a_key_in_brackets(sighting: Sighting) -> bool:
    """A file with no syntax tree of its own, such as Lua, can write a table's key as `["id"] =`."""
    return sighting.document.language == "text" and bool(_KEY_END.match(sighting.document.code.utf8, sighting.end))


def _key(node: Node) -> Verdict:
    parent = node.parent
    if parent and parent.kind is Kind.MEMBER and parent.slot != "target":
        return Role.MENTION, "looked up in a table"
    return Role.CATALOG, "a key of a table"


def _tested(node: Node) -> Verdict | None:
    outer = node.parent if node.parent and node.parent.kind is Kind.TEMPLATE else node
    listed = outer.within(Kind.LIST, "item")
    if tests_on(outer) or (listed and tests_on(listed)):
        return Role.CONDITION, "compared or matched"
    call = node.within(Kind.CALL, "arg")
    if call and calls.method_name(call) in ("compile", "RegExp", "MustCompile"):
        return Role.CONDITION, "in a pattern"
    return None


def _is_the_value(sighting: Sighting) -> bool:
    node, written = sighting.node, sighting.written
    if is_a_sentence(node.within(Kind.TEMPLATE)):
        return False
    if written.is_url:
        return not re.search(r"\s", node.name) and embedded.is_api_url(sighting)
    code = sighting.document.code
    around = (
        f"{code.slice(node.inner[0], sighting.outer[0])}\0{code.slice(sighting.outer[1], node.inner[1])}"
        if len(node.name) < 300
        else ""
    )
    return (
        sighting.is_whole
        or bool(_DEFAULTED.fullmatch(around))
        or bool(variable_set_by(node) and _ASSIGNED.fullmatch(around))
    )


def _offered(node: Node) -> Verdict | None:
    """Choices and types: places that allow a model without choosing it."""
    if node.enclosing(Kind.UNION) or any(one.slot == "type" or one.form == "type" for one in (node, *node.ancestors())):
        return Role.CATALOG, "in a type"
    tag = node.enclosing(Kind.CALL)
    if tag and tag.form == "element" and _PICKER_TAGS.search(calls.dotted(tag)):
        return Role.CATALOG, IN_A_PICKER
    return None


def _by_flow(sighting: Sighting, recogniser: Recogniser) -> Verdict:
    follow(sighting, recogniser)
    listed = catalogs.listed(sighting)
    visits = [visit for visit in sighting.visits if not (listed and (visit.trail.is_picked or visit.trail.is_guess))]
    if visits:
        more = len({visit.request.call for visit in visits}) - 1
        others = f" and {more} more" if more else ""
        return Role.USE, f"reaches the request at {visits[0].request.place}{others}"
    if sighting.written.has_strange_prefix and not any(map(naming.names_a_model, sighting.names)):
        return Role.MENTION, "part of a path"
    if sighting.written.is_url:
        return Role.USE, "in the URL of a request"
    if verdict := not_sent.judge(sighting, recogniser):
        return verdict
    if listed:
        return catalogs.taken_from_its_list(sighting) or listed
    return _by_name(sighting, recogniser.registry) or _presumed(sighting)


def _by_name(sighting: Sighting, registry: Registry) -> Verdict | None:
    names = sighting.names
    if names and naming.is_not_sent(names[0]):
        return Role.MENTION, f"the value of {names[0]}"
    if name := next(filter(naming.names_a_model, names), None):
        return Role.USE, f"the model setting {name}"
    above = naming.names_above(sighting.node)
    if name := next(filter(naming.names_a_model, above[:2]), None):
        return (
            (Role.CATALOG, f"offered in {name}") if naming.is_offered(name) else (Role.USE, f"a setting under {name}")
        )
    stored = (holder for holder in sighting.reach.holders if holder.kind is not Kind.NAME)
    if holder := next((holder for holder in stored if naming.names_a_model(holder.name)), None):
        return Role.USE, f"reaches {holder.name} at {holder.place}"
    if made := next(iter(sighting.destinations.carriers), None):
        return Role.USE, f"made into a model at {made.place}"
    if verdict := idioms.as_argument(sighting):
        return verdict
    makers = {*registry.platforms.all, *(shape.rstrip("-") for shape in registry.forms.shapes), *_CLIENT_WORDS}
    for arrival in sighting.destinations.strangers:
        words = words_of(callee := calls.method_name(arrival.call))
        is_routed = bool(sighting.written.platform and sighting.written.prefix)  # as in "provider/model"
        takes_models = not makers.isdisjoint([*words, "".join(words[:2])]) or (
            is_routed and not _ROUTED.isdisjoint(words)
        )
        if arrival.path in _MODEL_SLOTS and takes_models:
            return Role.USE, f"given to {callee} at {arrival.call.place}"
    return None


def _presumed(sighting: Sighting) -> Verdict:
    """A whole value is in use unless something shows that it is not."""
    found = sighting.destinations
    is_followed_to_its_end = not found.gaps_in_code and found.sinks <= {Sink.SHOWS}
    if _is_matched(sighting.node) or (is_followed_to_its_end and any(map(_is_matched, sighting.reach.places))):
        return Role.CONDITION, "only compared or matched"
    if is_followed_to_its_end and found.sinks:
        return Role.MENTION, "only logged"
    if not found.strangers[1:] and any(map(_makes_an_entry, sighting.reach.places)):
        return Role.MENTION, "an entry of a table or a list"
    if name := next(filter(naming.is_for_show, [*sighting.names[:1], *naming.names_above(sighting.node)[:1]]), None):
        return Role.MENTION, f"the value of {name}"
    sighting.is_presumed = True
    return Role.USE, "a whole value, with no sign that it is only a name"


def _is_matched(place: Node) -> bool:
    """Whether it is compared or ordered, or is part of a list or a `case` pattern that is."""
    outer = naming.outermost_container(place)
    return bool(tests_on(outer)) or is_ordered(outer) or any(one.slot == "operand" for one in outer.ancestors())


def _makes_an_entry(place: Node) -> bool:
    call = place.within(Kind.CALL, "arg")
    is_added = call is not None and call.get("arg") is place and calls.method_name(call).lower() in _ADDERS
    return is_added or place.slot == "key"
