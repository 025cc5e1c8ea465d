"""Find the tests, tables and lists that keep the old ID, and that a value which is out of sight may be given to.

Where there is none, `nothing-left-behind` is assumed.
"""

from collections.abc import Iterator
from functools import cached_property

from registry.records import record
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Location
from rewriters.files.kinds import is_test, record_kind
from rewriters.flow.evidence import ALIASES, Evidence
from rewriters.flow.names import calls, classes
from rewriters.languages.document import LINKED_BY_IMPORT, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.dependents import tables
from rewriters.plan.dependents.comparison_outcome import flips
from rewriters.plan.dependents.old_id_index import OldIdIndex
from rewriters.plan.draft import Draft, Use
from rewriters.requests.models import values_of
from rewriters.results import Role
from rewriters.scan import row_keys
from rewriters.scan.conditions import Test, tests_on
from rewriters.scan.roles import IN_A_PICKER
from rewriters.scan.sighting import Sighting

_LONGEST_DECLARATION = 1000
_ROW_ADDERS = frozenset(["put", "Add", "TryAdd", "insert", "set"])


@record
class Leftover:
    at: Location
    subject: Node | None = None  # what is tested against it or looked up in it, where a miss changes the result
    row: Node | None = None  # a table's row that can be copied for the new model
    reader: Node | None = None  # the look-up that needs that row


class LeftBehind:
    def __init__(self, analysis: Analysis, old_ids: OldIdIndex) -> None:
        self._analysis = analysis
        self._old_ids = old_ids

    def find(self, draft: Draft, use: Use, evidence: Evidence) -> list[Leftover]:
        old, new = use.whole_texts
        followed = {node for one in draft.uses for node in one.sighting.reach.places}
        moved = {sighting for sighting, _ in draft.linked}
        own_names = _names_of_rows(use)
        conditions = (
            one
            for one in self._conditions
            if one not in moved and one.node.name not in own_names and self._is_beside(one, use)
        )
        flipping = ((one, self._flipping_subject(one, old, new, followed)) for one in conditions)
        found = [Leftover(condition.location, subject) for condition, subject in flipping if subject]
        for other in self._old_ids.others(use.old_text):
            if other.node.name != old or not self._is_beside(other, use) or other.role is Role.TEST:
                continue
            if row := other.node.within(Kind.PAIR, "key"):
                found += self._of_row(row, use, followed, evidence)
            elif other.node.slot == "key":
                found.append(Leftover(other.location, other.node))  # a row that is written or read by the old name
            elif _offers_only(other, new, draft) and not self._belongs_to_a_use(other):
                found.append(Leftover(other.location))
        if path := self._old_ids.file_named(use.old_text):
            found.append(Leftover(Location(path, 1)))
        return found

    def settle(self, draft: Draft, use: Use, leftovers: list[Leftover]) -> None:
        for one in leftovers:
            if one.row and one.reader:
                tables.add_row(draft, use, one.row, use.whole_texts[1], one.reader)
            else:
                draft.report(use, Code.LEFT_BEHIND, one.at)

    @cached_property
    def _conditions(self) -> list[Sighting]:
        return [one for one in self._old_ids.sightings if one.role is Role.CONDITION]

    def _is_beside(self, other: Sighting, use: Use) -> bool:
        path = other.document.path
        is_apart = self._analysis.project.applications.are_apart(use.sighting.document.path, path)
        return not is_apart and not is_test(path) and not record_kind(path)

    def _is_open(self, subject: Node, followed: set[Node]) -> bool:
        """Whether it may be the value, though the value was not followed there."""
        is_elsewhere = subject not in followed and not is_test(subject.document.path)
        return is_elsewhere and values_of(subject, self._analysis.recogniser).is_open

    def _flipping_subject(self, condition: Sighting, old: str, new: str, followed: set[Node]) -> Node | None:
        """Find what this condition tests, if that may be the value and the new one would change the outcome."""
        node, text = condition.node, condition.written.text
        if node.name.lstrip("^(").partition("-")[0] not in old and text != old:
            return None
        value = node.within(Kind.LIST, "item") or node
        if any(test.against for test in tests_on(value)):
            tests = tests_on(value)
        elif condition.document.family in LINKED_BY_IMPORT:  # a constant, which is compared where its name is used
            tests = [test for place in condition.reach.places for test in tests_on(place)]
        else:  # its syntax is not read, as in SQL or a workflow's expression
            fits_only_old = old.startswith(text) and not new.startswith(text) and not condition.document.holds(new)
            return node if fits_only_old else None
        mirrored = (one for test in tests for one in _from_the_other_side(test))
        subjects = (one.subject for one in mirrored if flips(one, value, old, new, set()))
        return next((one for one in subjects if self._is_open(one, followed)), None)

    def _of_row(self, row: Node, use: Use, followed: set[Node], evidence: Evidence) -> Iterator[Leftover]:
        table, (old, new) = row.parent, use.whole_texts
        if not table or tables.has_key(table, new) or tables.is_old_to_new(row, self._old_ids.at):
            return
        if (own := row_keys.row_of(use.sighting)) and own.name == old:
            # The key is the application's own name for the row, and stays. Other tables may go by either.
            goes_by_the_keys = own is row or any(tables.has_key(table, name) for name in _names_of_rows(use))
            yield from [] if goes_by_the_keys else [Leftover(row.location)]
            return
        if row.document is use.sighting.document and row.document.family is Family.DATA:
            yield Leftover(row.location, row=row, reader=use.sighting.node)
            return
        lookups = [node for node in evidence.follow(table, (old,), ALIASES).places if _key_of(node)]
        open_lookups = [node for node in lookups if (key := _key_of(node)) and self._is_open(key, followed)]
        # A look-up with a fallback copes with a missing row, and may never be given this model.
        if strict := [node for node in open_lookups if not calls.fallbacks(node)]:
            yield Leftover(row.location, subject=_key_of(strict[0]), row=row, reader=strict[0])
        elif not lookups and self._is_loaded_by_name(row):
            yield Leftover(row.location, row=row, reader=use.sighting.node)
        elif open_lookups or not lookups:
            yield Leftover(row.location)

    def _is_loaded_by_name(self, row: Node) -> bool:
        """Whether the row is in a data file that the code names."""
        name = row.document.path.rpartition("/")[2]
        return row.document.family is Family.DATA and bool(self._analysis.project.holding(name, *LINKED_BY_IMPORT))

    def _belongs_to_a_use(self, listed: Sighting) -> bool:
        """A list of choices that is written beside its own default is that default's concern."""
        if listed.detail == IN_A_PICKER or listed.document.family is Family.DATA:
            return False
        statement = next((node for node in listed.node.ancestors() if node.slot == "body"), None)
        if not statement or statement.end - statement.start >= _LONGEST_DECLARATION:
            return False
        return any(one and one.role is Role.USE for one in map(self._old_ids.at.get, statement.walk()))


def _names_of_rows(use: Use) -> frozenset[str]:
    """The keys of the table that the use is a value of, less those that are also a row's model. They are never sent."""
    own = row_keys.row_of(use.sighting)
    if not own or not own.parent or use.sighting.node.parent is own:
        return frozenset()
    table, memo = own.parent, own.document.memo
    if (key := ("names of rows", table)) not in memo:
        written = {node.name for node in table.walk() if node.kind is Kind.STRING and node.slot == "value"}
        memo[key] = frozenset(row.name for row in table.children) - written
    return frozenset(memo[key])


def _from_the_other_side(test: Test) -> Iterator[Test]:
    return (one for subject in test.against for one in tests_on(subject) if one.node is test.node)


def _key_of(lookup: Node) -> Node | None:
    if lookup.kind is Kind.CALL and calls.is_getter(lookup):
        return calls.positional(lookup)[0]
    return lookup.get("key") if lookup.kind is Kind.INDEX else None


def _offers_only(other: Sighting, new: str, draft: Draft) -> bool:
    """Whether this is a picker or a list of allowed models that lacks the new one, and is not given it."""
    document, listed = other.document, _choices_around(other)
    if not listed or document.code.utf8.find(new.encode(), listed.start, listed.end) >= 0:
        return False
    if listed is document.root:
        return True
    own_uses = [use.sighting for use in draft.uses if use.sighting.document is document]
    if listed.kind is not Kind.LIST and own_uses:
        return False  # a type in the same file would have been traced
    start = document.to_file(listed.start)
    end = document.source.line_span(document.source.line(document.to_file(listed.end)))[1]
    # A setting inside one of the rows gives the list no row.
    in_rows = {one.file_offset for one in own_uses if one.node.parent is not listed}
    inside = (edit for edit in draft.edits if edit.path == document.path and start <= edit.start <= end)
    return not any(new in edit.text and edit.start not in in_rows for edit in inside)


def _choices_around(sighting: Sighting) -> Node | None:
    """The list, type or enum that it is one of. For a picker, or a table that is filled by calls, the whole file."""
    node = sighting.node
    call = node.within(Kind.CALL, "arg")
    if call and sighting.role is Role.MENTION and calls.method_name(call) in _ROW_ADDERS:
        return node.document.root if call.get("arg") is node and call.all("arg")[1:] else None
    if sighting.role is not Role.CATALOG:
        return None
    for above in node.ancestors():
        is_an_enum = above.form == "enum" or (above.kind is Kind.CLASS and classes.is_enum(above))
        if above.kind in (Kind.LIST, Kind.UNION) or is_an_enum:
            return above
    return node.document.root if sighting.detail == IN_A_PICKER else None
