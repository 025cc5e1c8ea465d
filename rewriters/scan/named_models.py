"""Enum members and constants that are named after their model, which are in use only where code chooses them."""

import re
from collections import defaultdict
from collections.abc import Sequence

from rewriters.analysis import Analysis
from rewriters.diagnostics import Code
from rewriters.files.kinds import is_test
from rewriters.flow.names import classes, scopes
from rewriters.flow.reach import Reach, Trail
from rewriters.flow.values import nodes
from rewriters.languages.document import LINKED_BY_IMPORT
from rewriters.languages.nodes import Kind, Node
from rewriters.requests import destinations
from rewriters.results import Role
from rewriters.scan import naming
from rewriters.scan.conditions import checks_on
from rewriters.scan.sighting import References, Sighting

_FEWEST_CONSTANTS = 3  # fewer are settings with an unlucky name, and take the new value themselves


def mark(sightings: Sequence[Sighting], analysis: Analysis) -> None:
    """Follow each such ID from the places that choose it, and not from every table and test that names it."""
    families: dict[Node, list[Sighting]] = defaultdict(list)
    for sighting in sightings:
        if sighting.role in (Role.USE, Role.CATALOG) and (owner := _owner(sighting)):
            families[owner].append(sighting)
    for owner, family in families.items():
        due = [one for one in family if one.severity.needs_fix]
        if not due or not (is_an_enum(owner) or _are_plain_constants(family, owner, analysis)):
            continue
        for sighting in due:
            _settle(sighting, owner, analysis)


def _are_plain_constants(family: list[Sighting], owner: Node, analysis: Analysis) -> bool:
    """Whether they are several, and all that reads them can be seen."""
    if len(family) < _FEWEST_CONSTANTS or _is_read_by_a_computed_name(owner, analysis):
        return False
    return not any(_is_read_unseen(one, analysis) for one in family if one.role is Role.USE)


def is_an_enum(owner: Node) -> bool:
    return owner.form == "enum" or (owner.kind is Kind.CLASS and classes.is_enum(owner))


def name_of(declaration: Node) -> str:
    target = declaration.get("target")
    return target.name if target else declaration.name


def _owner(sighting: Sighting) -> Node | None:
    """The enum, class or module that declares this ID under the model's own name."""
    declaration = sighting.node.parent
    if not declaration or sighting.node.slot != "value" or sighting.document.family not in LINKED_BY_IMPORT:
        return None
    if not sighting.is_whole or sighting.document.host or sighting.node.kind is not Kind.STRING:
        return None
    if declaration.kind is not Kind.ASSIGN and declaration.form != "member":
        return None
    name, model = name_of(declaration), sighting.written.name
    if not naming.spells(name, model) and re.sub(r"\W", "_", model) != name.lower():
        return None
    if declaration.form == "member":
        return declaration.parent
    owner = declaration.enclosing(Kind.MODULE, Kind.CLASS, Kind.BLOCK, Kind.FUNCTION)
    return owner if owner and owner.kind in (Kind.MODULE, Kind.CLASS) else None


def _settle(sighting: Sighting, owner: Node, analysis: Analysis) -> None:
    name = name_of(sighting.node.parent or owner)
    if key := _written_as_text(name, sighting, analysis):
        # Saved settings have the member's name, as with the key of a table, so it is the value that moves.
        if any(not visit.trail.is_guess for visit in sighting.visits) and sighting.role is Role.CATALOG:
            sighting.role, sighting.detail = Role.USE, f"chosen by its name at {key.place}"
        return
    if sighting.role is not Role.USE:
        return
    references = _references(sighting)
    if _is_renamed(sighting, name) or not all(_is_direct(one, owner, analysis) for one in references):
        return
    if _is_read_unseen(sighting, analysis):
        return
    in_code = [one for one in references if not is_test(one.document.path)]
    sent = {one: _requests_from(one, sighting, analysis) for one in references}
    certain = {visit.request.call for visit in sighting.visits if not (visit.trail.is_picked or visit.trail.is_guess)}
    if certain.difference(*sent.values()):
        return  # it gets to a request in some other way than by its name
    chosen = [one for one in in_code if _chooses(one, bool(sent[one]), analysis)]
    if not chosen:
        sighting.role, sighting.detail = Role.CATALOG, "a constant named after the model"
        sighting.diagnostics = [one for one in sighting.diagnostics if one.code is not Code.PRESUMED_USE]
        sighting.is_presumed = False
        return
    others = [one for one in references if one not in chosen]
    is_offered = any(visit.trail.is_picked for visit in sighting.visits) or any(
        sent[one] for one in in_code if one not in chosen
    )
    sighting.references = References(owner, chosen, others, is_offered)
    sighting.reach = _joined(sighting.node, [analysis.flow.reach(one, is_model=True) for one in chosen])
    written = sighting.written
    sighting.destinations = destinations.of_model(sighting.reach, written.name, written.prefix, analysis.recogniser)


def _written_as_text(name: str, sighting: Sighting, analysis: Analysis) -> Node | None:
    """A string that is the member's name, by which code can look it up."""
    project, family = analysis.project, sighting.document.family
    quoted = re.compile(rb"""["']%s["']""" % re.escape(name.encode()))
    code = project.code(family)
    paths = (path for path in project.holding(name, family) if not is_test(path) and quoted.search(code[path]))
    texts = (node for document in project.documents(paths) for node in document.around(name))
    return next((one for one in texts if one.kind is Kind.STRING and one.name == name), None)


def _references(sighting: Sighting) -> list[Node]:
    name = name_of(sighting.node.parent or sighting.node)
    named = (one for one in sighting.reach.places if one.name == name and one.kind in (Kind.NAME, Kind.MEMBER))
    return [one for one in named if one.slot != "target"]


def _is_read_by_a_computed_name(owner: Node, analysis: Analysis) -> bool:
    """Whether any constant of this module or class may be read without its name being written."""
    if owner.kind is Kind.CLASS and analysis.origins.is_settings(owner):
        return True
    name, family = owner.name or _stem(owner), owner.document.family
    computed = re.compile(
        rb"\b(?:getattr|vars|values)\(\s*[\w.]*\b%(name)s\b|\b%(name)s\[" % {b"name": re.escape(name).encode()}
    )
    code = analysis.project.code(family)
    return owner.document.holds("globals()") or any(
        computed.search(code[path]) for path in analysis.project.holding(name, family)
    )


def _is_read_unseen(sighting: Sighting, analysis: Analysis) -> bool:
    """Whether its name is read where the value was not followed, as through a framework's settings."""
    project, name = analysis.project, name_of(sighting.node.parent or sighting.node)
    paths = (path for path in project.holding(name, sighting.document.family) if not is_test(path))
    named = (node for document in project.documents(paths) for node in document.around(name) if node.name == name)
    reads = (one for one in named if one.kind in (Kind.NAME, Kind.MEMBER) and one.slot not in ("target", "key"))
    return bool(sighting.reach.stop) or any(not nodes(analysis.origins.of(one), Kind.STRING) for one in reads)


def _stem(owner: Node) -> str:
    return re.sub(r"(?:/__init__|/index)?\.\w+$", "", owner.document.path).rpartition("/")[2]


def _is_renamed(sighting: Sighting, name: str) -> bool:
    """Whether an import gives it another name, or a pattern takes it out of its enum."""
    for holder in sighting.reach.holders:
        binder = holder.parent
        is_an_alias = binder and binder.kind is Kind.IMPORT and binder.form == name and holder.name != name
        if is_an_alias or (binder and binder.kind is Kind.PAIR and binder.name == name and scopes.binder(holder)):
            return True
    return False


def _is_direct(reference: Node, owner: Node, analysis: Analysis) -> bool:
    """Whether a new name that is declared beside this one could be read here in the same way."""
    if reference.kind is Kind.MEMBER:
        return not reference.form and owner in analysis.origins.of(reference.get("object"))
    binders = [scopes.binder(one) for one in scopes.bindings_of(reference)]
    if len(binders) != 1 or not (binder := binders[0]):
        return False
    if binder.kind is Kind.IMPORT:
        return _stem(owner) in re.split(r"[./]", binder.name)[-2:]
    return binder.document is owner.document and binder.kind is Kind.ASSIGN


def _requests_from(reference: Node, sighting: Sighting, analysis: Analysis) -> set[Node]:
    reach, written = analysis.flow.reach(reference, is_model=True), sighting.written
    visits = destinations.of_model(reach, written.name, written.prefix, analysis.recogniser).visits
    return {visit.request.call for visit in visits if not visit.trail.is_guess}


def _chooses(reference: Node, is_sent: bool, analysis: Analysis) -> bool:
    """False for a key, a test, and an entry of a table or list from which no request takes it."""
    outer = naming.expression_around(reference)
    if reference.within(Kind.PAIR, "key") or (checks_on(reference) and not reference.within(Kind.INDEX, "key")):
        return False
    if is_sent:
        return True
    pair = outer.within(Kind.PAIR, "value")
    keys = analysis.origins.texts(pair.get("key") or pair) if pair else []
    is_a_snapshot = any(text.startswith(f"{key}-20") for key in keys for text in analysis.origins.texts(reference))
    if is_a_snapshot or any(analysis.finder.find(key.encode()) for key in keys):
        return False  # a table from one model to another, where a key such as `o3` is too short to be known alone
    if outer.within(Kind.LIST, "item"):
        return any(map(naming.is_tried_in_turn, naming.names_above(reference)[:2]))
    return not any(map(naming.is_not_sent, naming.own_names(reference)[:1]))


def _joined(start: Node, reaches: list[Reach]) -> Reach:
    """As one search from the ID itself, which is what tells an enum's other members from this one."""
    return Reach(
        places={start: Trail()} | {place: trail for reach in reaches for place, trail in reach.places.items()},
        holders=list(dict.fromkeys(one for reach in reaches for one in reach.holders)),
        arrivals=list(dict.fromkeys(one for reach in reaches for one in reach.arrivals)),
        passages=list(dict.fromkeys(one for reach in reaches for one in reach.passages)),
        gaps=[one for reach in reaches for one in reach.gaps],
    )
