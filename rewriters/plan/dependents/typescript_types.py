"""TypeScript that must cover every member of a type, and stops compiling when the type gains one."""

import re
from collections.abc import Iterator, Sequence

from rewriters.analysis import Analysis
from rewriters.diagnostics import Code
from rewriters.flow.values import External
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.dependents import tables
from rewriters.plan.draft import Draft, Use
from rewriters.project import Project
from rewriters.requests.pins import pins_holding
from rewriters.scan.sighting import Sighting

_MOST_NAMES = 8
_SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte")


def cover(draft: Draft, use: Use, others: Sequence[Sighting], project: Project) -> None:
    """`others` name the same model, and are no uses."""
    old, new = use.whole_texts
    grown = [one for one, added in draft.grown if added == new and one.document.language == "typescript"]
    types = [one for one in grown if one.kind is not Kind.LIST or _is_constant(one)]
    for site in dict.fromkeys(site for one in types for site in _keyed_by(_names_of(one, project), project)):
        statement = site.enclosing(Kind.ASSIGN)
        rows = (one for one in (statement.walk() if statement else ()) if one.kind is Kind.PAIR and one.name == old)
        references = use.sighting.references.others if use.sighting.references else []
        if statement and any(one.slot == "key" and statement.contains(one) for one in references):
            continue  # a table that is keyed by the old member gets its row with the new one
        if row := next(rows, None):
            tables.add_row(draft, use, row, new, site)
        else:
            draft.report(use, Code.TYPE_NOT_COVERED, site)
    for other in others if types else ():
        case = other.node.within(Kind.CASE, "operand")
        if case and case.parent and other.document.language == "typescript" and _must_be_whole(case.parent, new):
            draft.report(use, Code.TYPE_NOT_COVERED, case.parent)


def check_closed_types(draft: Draft, use: Use, analysis: Analysis) -> None:
    """Check a library's own list of models, which an older release does not have the target in."""
    for holder in dict.fromkeys([*use.sighting.reach.holders, *_objects_around(use.sighting.node)]):
        annotation = holder.parent.get("type") if holder.parent else None
        for value in (one for node in (annotation.walk() if annotation else ()) for one in analysis.origins.of(node)):
            name = value.name if isinstance(value, External) and value.is_imported else ""
            if name.rpartition(".")[2] in analysis.libraries.signs.closed_types:
                _admit(draft, use, name, holder, analysis)


def _objects_around(node: Node) -> list[Node]:
    """The variables whose value is an object with this node somewhere in it."""
    while node.parent and node.parent.kind in (Kind.PAIR, Kind.MAP, Kind.LIST):
        node = node.parent
    statement = node.within(Kind.ASSIGN, "value")
    return list(statement.all("target")) if statement else []


def _admit(draft: Draft, use: Use, type_name: str, holder: Node, analysis: Analysis) -> None:
    """Raise the pin where a later release is known to list the target."""
    manifests = analysis.manifests
    rows = (one for one in analysis.libraries.signs.unlisted_models if type_name.startswith(one["package"]))
    row = next((one for one in rows if re.match(one["models"], use.names[1])), None)
    pins = pins_holding(holder, row["package"], row.get("listed_from") or row["below"], manifests) if row else []
    if not row or not pins:
        draft.report(use, Code.CLOSED_TYPE, holder)
    elif "listed_from" in row and all(manifests.raising(pin.dependency, pin.raised_to) for pin in pins):
        draft.pins_to_raise += pins
    else:
        draft.report(use, Code.TYPE_LACKS_MODEL, holder, pins[0], package=pins[0].package, version=pins[0].version)


def _is_constant(listed: Node) -> bool:
    after = listed.document.code.slice(listed.end, listed.end + 20)
    return after.lstrip().startswith("as const") or listed.within(Kind.CALL, "arg") is not None


def _names_of(container: Node, project: Project) -> list[str]:
    """Its own, and those of the types that are made from it."""
    statement = container.enclosing(Kind.ASSIGN)
    target = statement.get("target") if statement else None
    names = [target.name] if target and target.name else []
    for name in names:
        alias = re.compile(rb"\btype (\w+) *=\s*[^;={}\n]*\b%s\b" % re.escape(name.encode()))
        found = (one.decode() for _, code in _typescript(name, project) for one in alias.findall(code))
        names += [one for one in dict.fromkeys(found) if one not in names][: _MOST_NAMES - len(names)]
    return names


def _keyed_by(names: list[str], project: Project) -> Iterator[Node]:
    for name in names:
        keyed = re.compile(
            rb"(?<!Partial<)\bRecord<\s*\(?(?:typeof )?%(name)s\b|\[\w+ in \(?(?:typeof )?%(name)s\b(?!\]\?)"
            % {b"name": re.escape(name.encode())}
        )
        for document in project.documents(path for path, code in _typescript(name, project) if keyed.search(code)):
            starts = (match.start() for match in keyed.finditer(document.code.utf8))
            yield from (document.at(start) for start in starts if not document.is_comment(start))


def _typescript(word: str, project: Project) -> Iterator[tuple[str, bytes]]:
    code = project.code(Family.JAVASCRIPT)
    return ((path, code[path]) for path in project.holding(word, Family.JAVASCRIPT) if path.endswith(_SUFFIXES))


def _must_be_whole(switch: Node, new: str) -> bool:
    fallback = next((one for one in switch.children if one.text.startswith("default")), None)
    return new not in switch.text and (fallback is None or "never" in fallback.text.lower())
