"""Whether nothing reads a value at all."""

import re

from registry.patterns import lazy_pattern
from rewriters.flow.backward.origins import Origins
from rewriters.flow.gaps import GapKind
from rewriters.flow.names import classes, scopes
from rewriters.flow.reach import Reach
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node

_LOADS_BY_NAME = ("import_module", "__import__", "getmembers", "globals()")
_READS_ANY_LOCAL = lazy_pattern(r"\b(?:locals|vars|arguments|eval|inspect)\b")


def is_an_unread_default(reach: Reach, origins: Origins) -> bool:
    """True for a parameter's default that ends in parameters which are ignored, or attributes which are never read.

    Gaps where its object is returned to callers that are not seen are left for whoever asks to judge.
    """
    start = next(iter(reach.places), None)
    if not start or not start.within(Kind.PARAM, "value") or reach.arrivals or not reach.holders:
        return False
    if any(gap.why is not GapKind.OPEN_CALLERS for gap in reach.gaps):
        return False
    attributes = [holder for holder in reach.holders if holder.kind is Kind.MEMBER]
    if reach.passages and not attributes:
        return False
    return (
        all(place is start or _is_passed(place, attributes) for place in reach.places)
        and all(_is_a_plain_parameter(holder) for holder in reach.holders if holder not in attributes)
        and all(_is_never_read(attribute, origins) for attribute in attributes)
    )


def is_never_given(param: Node, origins: Origins) -> bool:
    """True for a parameter of the constructor of a plain Python class that nothing in the repository names."""
    function = param.within(Kind.FUNCTION) if param.kind is Kind.PARAM else None
    cls = function.within(Kind.CLASS) if function and function.name == "__init__" else None
    title = cls.get("target") if cls else None
    if not cls or not title or cls.all("base") or cls.all("decorator") or list(scopes.uses_of(title)):
        return False
    is_named_elsewhere = set(origins.project.holding(cls.name, *Family)) - {cls.document.path}
    return not is_named_elsewhere and not any(origins.project.holding(word, Family.PYTHON) for word in _LOADS_BY_NAME)


def _is_passed(place: Node, attributes: list[Node]) -> bool:
    if statement := place.within(Kind.ASSIGN, "value"):
        return statement.get("target") in attributes
    return (place.within(Kind.PAIR, "value") or place).within(Kind.CALL, "arg") is not None


def _is_never_read(attribute: Node, origins: Origins) -> bool:
    """A library may read the attributes of a class that extends one of its own."""
    owner = attribute.get("object")
    if not owner or not (cls := classes.own_class(owner)) or attribute.document.family is not Family.PYTHON:
        return False
    family = {relative for one in (cls, *origins.descendants(cls)) for relative in origins.lineage(one)}
    bases = (value for one in family for base in one.all("base") for value in origins.of(base))
    if not all(value in family for value in bases):
        return False
    name, project = re.escape(attribute.name.encode()), origins.project
    if any(access.slot != "target" for one in family for access in classes.accesses(one, attribute.name)):
        return False
    # The `self` of any other class is another object.
    read = re.compile(rb"""(?<!\bself)\.%s\b(?!\s*=[^=])|["']%s["']""" % (name, name))
    sources = filter(None, map(project.source, project.holding(attribute.name, *Family)))
    return not any(read.search(source.utf8) for source in sources)


def _is_a_plain_parameter(holder: Node) -> bool:
    """Code that the search cannot see may read one of a decorated function or a stub."""
    if holder.kind is Kind.PAIR:
        return holder.form == "keyword"
    param = holder.within(Kind.PARAM)
    function = param.within(Kind.FUNCTION) if param and not param.form else None
    if not function or function.all("decorator") or scopes.scope_of(holder) is not function:
        return False
    does_something = any(node.kind in (Kind.CALL, Kind.ASSIGN) for node in function.walk())
    is_a_stub = not does_something or "NotImplemented" in function.text
    return not is_a_stub and not _READS_ANY_LOCAL.search(function.text)
