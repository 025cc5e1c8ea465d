"""Roles that rest on the idioms of Go, Java, C#, Rust and other code that is neither Python nor JavaScript."""

from registry.patterns import lazy_pattern
from registry.sdk_signs import bundled_sdk_signs
from rewriters.flow.names import calls
from rewriters.languages.document import Family
from rewriters.languages.nodes import TESTS, Kind, Node
from rewriters.results import Role
from rewriters.scan import naming
from rewriters.scan.sighting import Sighting

_MODEL_LIKE = lazy_pattern(r"[a-z][\w.]*-[\w.-]*\d[\w.-]*")
_ASKS_ABOUT = lazy_pattern(r"(?i)is[_A-Z]|has[_A-Z]|supports")


def is_in_tests(node: Node) -> bool:
    return any(one.form == TESTS for one in node.ancestors())


def as_table(sighting: Sighting) -> tuple[Role, str] | None:
    """Enums and switches do the work of tables."""
    node = sighting.node
    if node.document.family is not Family.OTHER_CODE:
        return None
    if any(one.kind is Kind.CALL and one.form == "member" for one in node.ancestors()):
        return Role.CATALOG, "a member of an enum"
    outer = naming.expression_around(node)
    for case in (one for one in node.ancestors() if one.kind is Kind.CASE and outer.contains(one)):
        for label in case.all("operand"):
            if _MODEL_LIKE.fullmatch(label.name) or naming.spells(label.name, sighting.written.name):
                return Role.CATALOG, "in a table keyed by model"
    return None


def as_argument(sighting: Sighting) -> tuple[Role, str] | None:
    """A value with no telling name of its own may still be handed on as a model."""
    if sighting.document.family is not Family.OTHER_CODE:
        return None
    for place, trail in sighting.reach.places.items():
        call = (place.within(Kind.PAIR, "value") or place).within(Kind.CALL, "arg")
        method = calls.method_name(call) if call else ""
        if trail.is_picked or _ASKS_ABOUT.match(method):
            continue
        is_positional = place.slot == "arg" or (place.parent is not None and place.parent.name == "m")
        if is_positional and bundled_sdk_signs().takes_model.fullmatch(method):
            return Role.USE, f"the model given to {method} at {place.place}"
        if name := next(filter(naming.names_a_model, naming.own_names(place)), None):
            return Role.USE, f"reaches {name} at {place.place}"
    return None
