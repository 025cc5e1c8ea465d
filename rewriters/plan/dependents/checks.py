"""Keep the rest of the application working: whatever compares, looks up or asserts the value that moves."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from rewriters.analysis import Analysis
from rewriters.files.kinds import is_test
from rewriters.flow.values import Change, External, nodes
from rewriters.languages.choose import dialect_of
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.dependents import choices, tables, typescript_types
from rewriters.plan.dependents.comparison_outcome import flips
from rewriters.plan.dependents.contents import pattern_of
from rewriters.plan.dependents.merged_models import Collisions
from rewriters.plan.dependents.tokenizers import name_encodings
from rewriters.plan.dependents.unclear_comparisons import UnclearTests
from rewriters.plan.draft import Draft, Use
from rewriters.plan.out_of_sight import OutOfSight
from rewriters.plan.parameters.rulings import Rulings
from rewriters.plan.test_code import assertions, expected_calls, mocks
from rewriters.plan.test_code.expected_values import StaleTests
from rewriters.plan.test_code.recordings import Replays
from rewriters.plan.test_code.test_files import Suite
from rewriters.results import Role
from rewriters.scan.conditions import Test, table_keyed_by, tests_on
from rewriters.scan.sighting import Sighting
from rewriters.wording import some

_END_OF_AN_ARN = re.compile(rb":(?:foundation-model|inference-profile)/[\w.*${}:-]*\Z")
_MAKES_ITS_ROWS = ("defaultdict()", "Counter()")


class Linker:
    def __init__(self, analysis: Analysis, sightings: Sequence[Sighting], rulings: Rulings) -> None:
        self._rulings = rulings
        self._arns = [sighting for sighting in sightings if _is_in_an_arn(sighting)]
        self._analysis = analysis
        self._origins = analysis.origins
        self._unclear = UnclearTests(analysis, sightings)
        self._suite = Suite(analysis.project)
        self._stale = StaleTests(analysis, self._suite)
        self._replays = Replays(analysis)
        self._at = {sighting.node: sighting for sighting in sightings}
        self._out_of_sight = OutOfSight(analysis, self._at)
        self._others: dict[str, list[Sighting]] = defaultdict(list)
        for sighting in sightings:
            if sighting.role is not Role.USE:
                self._others[sighting.written.text].append(sighting)

    def link(self, draft: Draft, moving: Mapping[Node, str]) -> None:
        """`moving` has the new value of every use in the plan."""
        moved = {use.sighting.node: use.whole_texts[1] for use in draft.uses}
        for use in draft.uses:
            for place, trail in use.sighting.reach.places.items():
                old, new = (trail.prefix + text for text in use.whole_texts)
                if place is not use.sighting.node and not use.sighting.written.is_url:
                    self._follow_place(draft, use, place, old, new)
            for visit in use.sighting.visits:
                # A reply names the model that gave it, and so does a library's model object.
                form = visit.request.form
                for name in dict.fromkeys(["model", *filter(str.isidentifier, form.model if form.later else ())]):
                    for place in self._analysis.flow.reach(visit.request.call, (name,)).places:
                        self._follow_place(draft, use, place, use.old_text, use.new_text or "")
            choices.admit(draft, use, self._analysis)
            draft.doubts += self._unclear.doubts(use, moved)
            draft.doubts += typescript_types.closed_types(use, self._analysis)
            name_encodings(draft, use, self._analysis)
            Collisions(self._origins, moving).check(draft, use)
        for use in {use.whole_texts: use for use in draft.uses if use.may_go_further}.values():
            self._out_of_sight.check(draft, use, self._others[use.old_text])
        for use in {use.whole_texts: use for use in draft.uses}.values():
            expected_calls.update(draft, use, self._others[use.old_text], self._analysis, self._rulings)
            draft.doubts += self._stale.doubts(draft, use, self._others[use.old_text])
            draft.doubts += self._replays.doubts(draft, use, self._others[use.old_text])
            self._policies(draft, use)
            typescript_types.cover(draft, use, self._others[use.old_text], self._analysis.project)
        draft.doubts += mocks.doubts(draft, self._rulings, self._suite)

    def _follow_place(self, draft: Draft, use: Use, place: Node, old: str, new: str) -> None:
        for test in tests_on(place):
            for against in test.against:
                self._test(draft, use, test, against, old, new)
        if table := table_keyed_by(place):
            self._look_up(draft, use, table, place, old, new)

    def _policies(self, draft: Draft, use: Use) -> None:
        identity = self._analysis.registry.identity
        own = {one.sighting for one in draft.uses}
        naming_it = [
            arn.place
            for arn in self._arns
            if arn not in own
            and self._analysis.registry.platforms[use.old.platform].vendors
            and identity(use.old.id).startswith(identity(arn.written.name))
        ]
        if naming_it:
            draft.doubts.append(
                f"{some(naming_it)} names the old model's ARN. If that is a policy, it must allow {use.new_text} too."
            )

    def _look_up(self, draft: Draft, use: Use, table: Node | None, reader: Node, old: str, new: str) -> None:
        values = self._origins.of(table)
        found = [*nodes(values, Kind.MAP), *(top for module in nodes(values, Kind.MODULE) for top in module.children)]
        for row in (row for one in found for row in one.children if row.kind is Kind.PAIR and row.name == old):
            if not tables.is_old_to_new(row, self._at):
                tables.add_row(draft, use, row, new, reader.place)
            elif _needs_a_row(reader) and row.parent and not tables.has_key(row.parent, new):
                draft.doubts.append(f"{reader.place} looks the model up in a table that has no row for {new}.")
        if any(tables.has_key(one, new) for one in found):
            return
        written = [value.node for value in values if isinstance(value, Change) and value.node.name == old]
        foreign = [one for one in values if isinstance(one, External) and not one.name.endswith(_MAKES_ITS_ROWS)]
        if written or (foreign and not found):
            draft.doubts.append(f"{reader.place} looks the model up in a table that may have no row for {new}.")

    def _test(self, draft: Draft, use: Use, test: Test, against: Node, old: str, new: str) -> None:
        moving = {one.sighting.node for one in draft.uses}
        if (constant := self._at.get(against)) and constant.frame and constant.match.model is use.old:
            draft.doubts.append(f"The test at {test.node.place} comes out the other way for {new}.")
        for value in self._origins.of(against):
            if pattern := pattern_of(value):
                self._test(draft, use, test, pattern, old, new)
            if not isinstance(value, Node) or value in moving:
                continue
            if value.kind is Kind.MAP and test.how == "in":
                self._look_up(draft, use, against, test.node, old, new)
            elif flips(test, value, old, new, moving):
                self._flipped(draft, use, test, value, old, new)

    def _flipped(self, draft: Draft, use: Use, test: Test, value: Node, old: str, new: str) -> None:
        is_in_a_test = is_test(test.node.document.path)
        other = self._at.get(value)
        if (
            test.how == "=="
            and value.name == old
            and other
            and other.role is not Role.USE
            and test.node.contains(value)
        ):
            given = assertions.given_near(test.node, old) if is_in_a_test else []
            if given or (
                is_in_a_test and any(assertions.is_set_up_for(test.node, one.node) for one in self._others[old])
            ):
                if not any(assertions.bears_on(one, test.node) for one in given):
                    draft.doubts.append(assertions.may_expect(other.place, old))
                return
            why = f"This {'asserts' if is_in_a_test else 'tests for'} the value at {use.sighting.place}, which moves."
            draft.edits.append(
                dialect_of(value.document).replace_text(value, other.start, other.end, use.new_text or "", why)
            )
            draft.linked.append((other, use))
            if not is_in_a_test:
                draft.doubts.append(
                    f"{test.node.place} tested for {old} and now tests for {new}. Check that what follows suits the new"
                    " model."
                )
        elif test.how == "in" and value.kind is Kind.LIST and any(item.name == old for item in value.children):
            choices.append(draft, value, old, new, f"{test.node.place} tests the moved value against this list.")
            if not is_in_a_test:
                draft.doubts.append(
                    f"{new} is added to the list that {test.node.place} tests. Check that it belongs there."
                )
        else:
            draft.doubts.append(f"The test at {test.node.place} comes out the other way for {new}.")


def _is_in_an_arn(sighting: Sighting) -> bool:
    """Templates and stacks fill in its region and account, so often only its end is written out."""
    before = _END_OF_AN_ARN.search(sighting.document.code.utf8, max(sighting.start - 80, 0), sighting.start)
    return sighting.written.prefix.startswith("arn:") or before is not None


def _needs_a_row(key: Node) -> bool:
    """False where the code first asks whether the table has the key, or has a fallback."""
    index = key.within(Kind.INDEX, "key")
    if not index or index.within(Kind.CHOICE) or not (table := index.get("object")):
        return False
    around = index.enclosing(Kind.FUNCTION) or index.document.root
    return f"{key.text} in {table.text}" not in around.text
