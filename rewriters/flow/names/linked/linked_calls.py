"""Which of the repository's functions a call runs, in the languages that are linked by name."""

import posixpath

from registry.patterns import lazy_pattern
from rewriters.flow.gaps import Found, Gap, GapKind
from rewriters.flow.names import calls, scopes
from rewriters.flow.names.linked.packages import Packages
from rewriters.languages.nodes import Kind, Node

# Every library has methods of these names, so the object has to show that it is the repository's.
_COMMON = lazy_pattern(r"(?i)get|put|set|add|new|create|build|call|send|post|chat|fetch|run|write|model|with_?model")
_TYPE_NAME = lazy_pattern(r"(\w+)\s*(?:<.*)?$")


def callees(call: Node, packages: Packages) -> list[Node]:
    """A class stands for the constructor that the compiler or a library writes for it."""
    if (key := (call, "callees", packages)) not in (memo := call.document.memo):
        memo[key] = _constructors(call, packages) or _functions(call, packages)
    found: list[Node] = memo[key]
    return found


def callers(definition: Node, packages: Packages) -> Found[Node]:
    """A gap stands for callers that cannot be seen: a framework's, or those of a reference to the function."""
    cls = definition.enclosing(Kind.CLASS) if definition.name in calls.CONSTRUCTORS else None
    name = cls.name if cls else definition.name
    if not name:
        return Found(gaps=(Gap(GapKind.OPEN_CALLERS, definition),))
    words = packages.named(name, definition)
    found = (word.within(Kind.CALL, "callee") for word in words.items)
    own = tuple(call for call in found if call and definition in callees(call, packages))
    is_a_method = definition.kind is Kind.FUNCTION and not cls
    is_referred_to = is_a_method and any(_is_a_reference(word) for word in words.items)
    is_marked = any(
        calls.method_name(mark) not in ("Override", "Transactional") for mark in definition.all("decorator")
    )
    is_open = is_referred_to or (is_a_method and is_marked)
    return Found(own, (*words.gaps, *([Gap(GapKind.OPEN_CALLERS, definition)] if is_open else [])))


def _is_a_reference(word: Node) -> bool:
    is_a_variable = any(not one.within(Kind.FUNCTION) for one in scopes.bindings_of(word))
    is_a_value = word.slot in ("arg", "value") or (word.parent is not None and word.parent.name == "method_reference")
    return is_a_value and not is_a_variable and word.kind is not Kind.STRING and word.document.language != "ruby"


def _constructors(call: Node, packages: Packages) -> list[Node]:
    title = _TYPE_NAME.search(calls.method_name(call))
    if not title or call.slot == "decorator" or call.document.language in ("go", "rust"):
        return []
    found = []
    for cls in packages.classes_named(title[1], call):
        written = (one for one in cls.all("body") if one.kind is Kind.FUNCTION and one.name in calls.CONSTRUCTORS)
        found += [one for one in written if _fits(call, one)] or [cls]
    return found


def _functions(call: Node, packages: Packages) -> list[Node]:
    name, owner = calls.method_name(call), calls.receiver(call)
    candidates = [one for one in packages.functions_named(name, call) if _fits(call, one)]
    if not candidates:
        return []
    if call.document.language == "go" and (folder := _go_folder(call, packages)) is not None:
        inside = (one for one in candidates if posixpath.dirname(one.document.path) + "/" == folder)
        return [one for one in inside if not one.get("receiver")]
    if not owner:
        return [one for one in candidates if one.document is call.document] or candidates
    types = packages.types_of(owner)
    if types is None:
        return [] if _COMMON.fullmatch(name) else candidates
    # A type that has no such method itself is an interface, or inherits it.
    return ([one for one in candidates if packages.owner_of(one) in types] or candidates) if types else []


def _go_folder(call: Node, packages: Packages) -> str | None:
    """The package of a plain function. It is empty for a library's, and None for a method."""
    owner = calls.receiver(call)
    if not owner:
        return posixpath.dirname(call.document.path) + "/"
    is_a_variable = scopes.bindings_of(owner) or packages.declarations(owner.name, owner)
    if owner.kind is not Kind.NAME or (is_a_variable and not packages.folder_of(owner.name, call.document)):
        return None
    return packages.folder_of(owner.name, call.document) or ""


def _fits(call: Node, function: Node) -> bool:
    params, arguments = function.all("param"), call.all("arg")
    if any(one.form.startswith("*") or "..." in one.text or one.text.startswith("params ") for one in params):
        return True
    if call.document.language in ("ruby", "php"):  # which have no overloads
        return True
    return sum(not one.get("value") for one in params) <= len(arguments) <= len(params)
