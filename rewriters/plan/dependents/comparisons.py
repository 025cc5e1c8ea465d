"""Keep the outcome of each test and look-up that the moving value is followed to."""

from collections.abc import Iterator

from rewriters.diagnostics import Code
from rewriters.files.kinds import is_test
from rewriters.flow.backward.origins import Origins
from rewriters.flow.evidence import Evidence, Topic, readers_of
from rewriters.flow.values import Change, External, nodes
from rewriters.languages.choose import writer_of
from rewriters.languages.document import LINKED_BY_IMPORT
from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Add
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.dependents import choices, tables, widening
from rewriters.plan.dependents.comparison_outcome import flips
from rewriters.plan.dependents.contents import pattern_of
from rewriters.plan.dependents.old_id_index import OldIdIndex
from rewriters.plan.draft import Draft, Use
from rewriters.plan.test_code import assertions
from rewriters.plan.test_code.expected_defaults import is_in_a_linked_test
from rewriters.results import Role
from rewriters.scan.conditions import Test, replaces_its_match, table_keyed_by, tests_on
from rewriters.scan.sighting import Sighting

_WRITTEN = LINKED_BY_IMPORT
_MAKES_ITS_ROWS = ("defaultdict()", "Counter()")


class Comparisons:
    """For one fix. `old` and `new` are the value before and after, with whatever was joined to its start."""

    def __init__(self, draft: Draft, origins: Origins, old_ids: OldIdIndex) -> None:
        self._draft = draft
        self._origins = origins
        self._old_ids = old_ids
        self._moving = {use.sighting.node for use in draft.uses}
        self._snapshots: dict[Use, list[str]] = {}
        self.met: set[Node] = set()

    def follow(self, use: Use, evidence: Evidence) -> None:
        self._snapshots[use] = list(self._snapshots_of(use))
        for place, trail in use.sighting.reach.places.items():
            old, new = (trail.prefix + text for text in use.whole_texts)
            if place is not use.sighting.node and not use.sighting.written.is_url:
                self._follow_place(use, place, old, new)
        for visit in use.sighting.visits:
            # A reply names the model that gave it, and so does a library's model object.
            form = visit.request.form
            for name in dict.fromkeys(["model", *filter(str.isidentifier, form.model if form.later else ())]):
                for place in evidence.follow(visit.request.call, (name,), readers_of((name,), Topic.DEPENDENTS)).places:
                    self._follow_place(use, place, use.old_text, use.new_text or "")

    def _snapshots_of(self, use: Use) -> Iterator[str]:
        """The dated names that a table turns the old ID into. Later look-ups find its rows under those."""
        old = use.whole_texts[0]
        for table in tables.reached_by(use, self._origins):
            row = tables.rows_by_key(table, self._origins).get(old)
            dated = tables.constant_of(row.get("value"), self._origins) if row else ""
            if dated.startswith(f"{old}-"):
                yield dated

    def _follow_place(self, use: Use, place: Node, old: str, new: str) -> None:
        for test in tests_on(place):
            for against in test.against:
                self._test(use, test, against, old, new)
        if table := table_keyed_by(place):
            self._look_up(use, table, place, old, new)

    def _look_up(self, use: Use, table: Node, reader: Node, old: str, new: str) -> None:
        values = self._origins.of(table)
        found = [*nodes(values, Kind.MAP), *(top for module in nodes(values, Kind.MODULE) for top in module.children)]
        for one in found:
            rows, snapshots = tables.rows_by_key(one, self._origins), self._snapshots[use]
            row = next((rows[name] for name in (old, *snapshots) if name in rows), None)
            self.met.update(filter(None, [row]))
            if not row or new in rows or (one, new) in self._draft.named_rows:
                continue
            is_an_alias = bool(snapshots) and tables.constant_of(row.get("value"), self._origins) in snapshots
            if not is_an_alias and not tables.is_old_to_new(row, self._old_ids.at):
                tables.add_row_by_text(self._draft, use, row, new, reader)
            elif _needs_a_row(reader):
                self._draft.report(use, Code.ROW_MISSING, row, reader)
        if any(tables.has_key(one, new) for one in found):
            return
        written = [value.node for value in values if isinstance(value, Change) and value.node.name == old]
        foreign = [one for one in values if isinstance(one, External) and not one.name.endswith(_MAKES_ITS_ROWS)]
        if written:
            self._draft.report(use, Code.ROW_MISSING, written[0], reader)
        elif foreign and not found:
            self._draft.report(use, Code.COMPARISON_UNCLEAR, reader)

    def _test(self, use: Use, test: Test, against: Node, old: str, new: str) -> None:
        constant = self._old_ids.at.get(against)
        if constant and constant.frame and constant.match.model is use.old:
            self._draft.report(use, Code.COMPARISON_FLIPS, test.node)
        for value in self._origins.of(against):
            if pattern := pattern_of(value):
                self._test(use, test, pattern, old, new)
            if not isinstance(value, Node) or value in self._moving:
                continue
            if value.kind is Kind.MAP and test.how == "in":
                self._look_up(use, against, test.node, old, new)
            elif flips(test, value, old, new, self._moving):
                self._keep_outcome(use, test, value, old, new)
            elif value.kind is Kind.LIST and test.how == "in" and test.is_inside:
                self._extend_constants(use, test, value, old, new)

    def _extend_constants(self, use: Use, test: Test, listed: Node, old: str, new: str) -> None:
        """A list that has the old ID by a constant's name gains the new one as a text."""
        origins, draft = self._origins, self._draft
        if use.sighting.references or listed.document.family not in _WRITTEN or is_test(test.node.document.path):
            return
        staying = (one for one in listed.children if self._moving.isdisjoint(origins.of(one)))
        texts = {tables.constant_of(one, origins) for one in staying}
        if old in texts and new not in texts:
            if (listed, new) not in draft.grown:
                why = f"{test.node.place} tests the moved value against this list."
                draft.write(use, writer_of(listed.document).change_items([Add(listed, new, why)]))
                draft.grown.append((listed, new))
            self.met.add(test.node)
            draft.report(use, Code.LIST_EXTENDED, listed, test.node)

    def _keep_outcome(self, use: Use, test: Test, value: Node, old: str, new: str) -> None:
        if test.node in self._draft.widened:
            return
        if _is_an_upgrade(test, value, old):
            return  # stored values still have the old ID, and the new one needs no upgrade
        other = self._old_ids.at.get(value)
        if other and is_in_a_linked_test(other) and other.written.text == use.old_text:
            return  # `ExpectedDefaults` settles these
        is_written_here = test.how == "==" and value.name == old and test.node.contains(value)
        if is_written_here and other and other.role is not Role.USE:
            self._move_along(use, test, other, old)
        elif test.how == "in" and value.kind is Kind.LIST and any(item.name == old for item in value.children):
            why = f"{test.node.place} tests the moved value against this list."
            if choices.append(self._draft, use, value, (old, new), why) and not is_test(test.node.document.path):
                self._draft.report(use, Code.LIST_EXTENDED, value, test.node)
        elif not self._widen(use, test, value, old, new):
            self._draft.report(use, Code.COMPARISON_FLIPS, test.node, value)

    def _widen(self, use: Use, test: Test, value: Node, old: str, new: str) -> bool:
        """A value that is chosen by its own constant's name is left to `Repointing`."""
        constant = test.against[0]
        is_named = constant.kind is not Kind.STRING and tables.constant_of(constant, self._origins) == old
        if not is_named or test.how != "==" or use.sighting.references or is_test(test.node.document.path):
            return False
        return widening.widen(self._draft, use, constant, layout.quoted(new, layout.quote_near(value)))

    def _move_along(self, use: Use, test: Test, other: Sighting, old: str) -> None:
        """Move the ID in an equality test, unless a unit test may have given the code that ID itself."""
        is_an_assertion = is_test(test.node.document.path)
        if is_an_assertion:
            given = [*assertions.given_near(test.node, old), *assertions.given_by_name(use, test.node)]
            if given or any(assertions.is_set_up_for(test.node, one.node) for one in self._old_ids.others(old)):
                if not any(assertions.bears_on(one, test.node) for one in given):
                    self._draft.report(use, Code.TEST_EXPECTS_OLD, other)
                return
        why = f"This {'asserts' if is_an_assertion else 'tests for'} the value at {use.sighting.place}, which moves."
        writer = writer_of(other.document)
        self._draft.write(use, writer.replace_text(other.node, other.start, other.end, use.new_text or "", why))
        self._draft.linked.append((other, use))
        if not is_an_assertion:
            self._draft.report(use, Code.COMPARISON_MOVED, test.node)


def _is_an_upgrade(test: Test, value: Node, old: str) -> bool:
    """Whether the code replaces the old ID where it meets it. `not in` and `!=` replace all the others instead."""
    names_the_old_id = old in (value.name, *(item.name for item in value.children))
    is_negated = "not" in test.node.name or "!" in test.node.name or _is_under_a_not(test.node)
    return names_the_old_id and not is_negated and replaces_its_match(test.node, test.subject)


def _is_under_a_not(node: Node) -> bool:
    return node.parent is not None and node.parent.name in ("not_operator", "unary_expression")


def _needs_a_row(key: Node) -> bool:
    """False where the code first asks whether the table has the key, or has a fallback."""
    index = key.within(Kind.INDEX, "key")
    if not index or index.within(Kind.CHOICE) or not (table := index.get("object")):
        return False
    around = index.function_or_file
    return f"{key.text} in {table.text}" not in around.text
