"""A value that leaves our sight may be what any test, table or list of choices is given."""

from collections.abc import Mapping, Sequence
from functools import partial

from rewriters.analysis import Analysis
from rewriters.files.kinds import is_test
from rewriters.flow.names import calls, classes
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.dependents import tables
from rewriters.plan.dependents.comparison_outcome import flips
from rewriters.plan.draft import Draft, Use
from rewriters.requests.models import values_of
from rewriters.results import Role
from rewriters.scan.conditions import tests_on
from rewriters.scan.roles import IN_A_PICKER
from rewriters.scan.sighting import Sighting
from rewriters.wording import some

_LONGEST_DECLARATION = 1000
_ROW_ADDERS = frozenset(["put", "Add", "TryAdd", "insert", "set"])


class OutOfSight:
    def __init__(self, analysis: Analysis, sightings: Mapping[Node, Sighting]) -> None:
        self._analysis = analysis
        self._at = sightings
        self._conditions = [one for one in sightings.values() if one.role is Role.CONDITION]

    def check(self, draft: Draft, use: Use, others: Sequence[Sighting]) -> None:
        """`others` name the same model, and are no uses."""
        old, new = use.whole_texts
        seen = {node for one in draft.uses for node in one.sighting.reach.places}
        is_apart = partial(self._analysis.project.applications.are_apart, use.sighting.document.path)
        others = [one for one in others if not is_apart(one.document.path)]
        conditions = (one for one in self._conditions if not is_apart(one.document.path))
        flipped = [one.place for one in conditions if self._may_flip(one, old, new, seen)]
        if flipped:
            draft.doubts.append(
                f"If the value reaches the test at {some(flipped)}, that comes out the other way for {new}."
            )
        for other in others:
            row = other.node.within(Kind.PAIR, "key")
            is_row = row and row.name == old and other.role is Role.CATALOG and not tables.is_old_to_new(row, self._at)
            if not (is_row and row and row.parent):
                continue
            if row.document is use.sighting.document and row.document.family is Family.DATA:
                tables.add_row(draft, use, row, new, use.sighting.place)
            elif reader := self._open_lookup(row.parent, old, seen):
                tables.add_row(draft, use, row, new, reader.place)
        offering = [
            one.place for one in others if _offers_only(one, old, new, draft) and not self._belongs_to_a_use(one)
        ]
        if offering:
            draft.doubts.append(
                f"{some(offering)} offers {old} and not {new}. Add it there if the setting must be one of that list."
            )

    def _belongs_to_a_use(self, listed: Sighting) -> bool:
        """A list of choices that is written beside its own default is that default's concern."""
        if listed.detail == IN_A_PICKER:
            return False
        statement = next((node for node in listed.node.ancestors() if node.slot == "body"), None)
        is_small = statement is not None and statement.end - statement.start < _LONGEST_DECLARATION
        inside = map(self._at.get, statement.walk()) if statement and is_small else ()
        return listed.document.family is not Family.DATA and any(one and one.role is Role.USE for one in inside)

    def _may_flip(self, condition: Sighting, old: str, new: str, seen: set[Node]) -> bool:
        node = condition.node
        if node.name.lstrip("^(").partition("-")[0] not in old and condition.written.text != old:
            return False
        tests = tests_on(node.within(Kind.LIST, "item") or node)
        if not any(test.against for test in tests):
            # Its syntax is not read, as in SQL or a workflow's expression.
            is_read = condition.document.family in (Family.PYTHON, Family.JAVASCRIPT)
            text = condition.written.text
            return (
                not is_read and old.startswith(text) and not new.startswith(text) and not condition.document.holds(new)
            )
        for test in tests:
            mirrored = next(
                (one for subject in test.against for one in tests_on(subject) if one.node is test.node), None
            )
            if (
                mirrored
                and flips(mirrored, test.subject, old, new, set())
                and any(one not in seen and values_of(one, self._analysis.recogniser).is_open for one in test.against)
            ):
                return True
        return False

    def _open_lookup(self, table: Node, key: str, seen: set[Node]) -> Node | None:
        for node in self._analysis.flow.reach(table, (key,)).places:
            if node.kind is Kind.CALL and calls.fallbacks(node):
                continue  # it copes with a missing row, and may never be given this model
            index = (
                node.get("key")
                if node.kind is Kind.INDEX
                else next(iter(calls.positional(node)), None)
                if node.kind is Kind.CALL
                else None
            )
            if (
                index
                and index not in seen
                and not is_test(node.document.path)
                and values_of(index, self._analysis.recogniser).is_open
            ):
                return node
        return None


def _offers_only(other: Sighting, old: str, new: str, draft: Draft) -> bool:
    """Whether this is a picker or a list of allowed models that lacks the new one, and is not given it."""
    document, listed = other.document, _choices_around(other)
    if not listed or other.node.name != old or document.code.utf8.find(new.encode(), listed.start, listed.end) >= 0:
        return False
    if listed is document.root:
        return True
    if listed.kind is not Kind.LIST and any(use.sighting.document is document for use in draft.uses):
        return False  # a type in the same file would have been traced
    start, end = (
        document.to_file(listed.start),
        document.source.line_span(document.source.line(document.to_file(listed.end)))[1],
    )
    # A setting inside one of the rows gives the list no row.
    uses = (use.sighting for use in draft.uses if use.sighting.document is document)
    in_rows = {one.file_offset for one in uses if listed.kind is Kind.LIST and one.node.parent is not listed}
    return not any(
        edit.path == document.path and start <= edit.start <= end and new in edit.text and edit.start not in in_rows
        for edit in draft.edits
    )


def _choices_around(sighting: Sighting) -> Node | None:
    """The list, type or enum that it is one of. For a picker, or a table that is filled by calls, the whole file."""
    node = sighting.node
    call = node.within(Kind.CALL, "arg")
    if call and sighting.role is Role.MENTION and calls.method_name(call) in _ROW_ADDERS:
        return node.document.root if call.get("arg") is node and call.all("arg")[1:] else None
    if sighting.role is not Role.CATALOG or node.slot == "key":
        return None
    for above in node.ancestors():
        if above.kind in (Kind.LIST, Kind.UNION) or above.form == "enum":
            return above
        if above.kind is Kind.CLASS and classes.is_enum(above):
            return above
    return node.document.root if sighting.detail == IN_A_PICKER else None
