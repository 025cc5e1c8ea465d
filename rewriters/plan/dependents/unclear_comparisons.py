"""Tests and look-ups of a moving value that no edit can follow.

A check raises no doubt only if all that it checks against is known, or if nothing else names the old model.
"""

from collections.abc import Container, Iterable, Iterator

from rewriters.diagnostics import Code, Diagnostic, report
from rewriters.files.kinds import is_test
from rewriters.flow.backward.origins import Origins
from rewriters.flow.evidence import Evidence
from rewriters.flow.names import calls, scopes
from rewriters.flow.reach import Trail
from rewriters.flow.values import Variable, nodes
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.dependents import derived_texts
from rewriters.plan.dependents.comparison_outcome import passes
from rewriters.plan.dependents.contents import Contents, added_elsewhere, contents_of
from rewriters.plan.dependents.old_id_index import OldIdIndex
from rewriters.plan.draft import Use
from rewriters.scan.conditions import Test, checks_on, is_ordered, table_keyed_by, tests_on

_JUDGES = (Kind.COMPARE, Kind.SWITCH, Kind.OTHER, Kind.CALL, Kind.MEMBER, Kind.INDEX)


class UnclearComparisons:
    def __init__(self, origins: Origins, evidence: Evidence, old_ids: OldIdIndex, met: Container[Node]) -> None:
        """`met` has the old model's rows, and the tests, that the fix has dealt with."""
        self._met = met
        self._origins = origins
        self._evidence = evidence
        self._old_ids = old_ids

    def doubts(self, use: Use, moving: Container[Node]) -> list[Diagnostic]:
        """`moving` has the literals that change with this one."""
        left = self._old_ids.literals(use.old_text)
        found = [*self._of_checks(use, moving), *self._of_containers(use, left, moving)]
        # Following each table is slow, so it is done only when nothing else sends a person to look.
        return found or list(self._of_tables_filled_elsewhere(use, left, moving))

    def _of_tables_filled_elsewhere(self, use: Use, left: list[Node], moving: Container[Node]) -> Iterator[Diagnostic]:
        for test in (test for node in _in_code(use.sighting.reach.places) for test in checks_on(node)):
            for table in test.against if test.is_inside and test.how == "in" else ():
                plain = contents_of(table, self._origins).plain
                if not any(one.name in use.whole_texts for one in plain) and any(one not in moving for one in left):
                    yield from self._staying(
                        test, use, moving, Contents(plain, added_elsewhere(table, self._origins, self._evidence))
                    )

    def _of_checks(self, use: Use, moving: Container[Node]) -> Iterator[Diagnostic]:
        reach = use.sighting.reach
        yield from (report(Code.COMPARISON_UNCLEAR, node) for node in derived_texts.judged(use, self._origins))
        unclear = [node for node in _in_code(reach.passages) if node.kind is Kind.LIST and table_keyed_by(node)]
        for node in _in_code(one for one in reach.places if one is not use.sighting.node):
            if is_ordered(node):
                yield report(Code.COMPARISON_UNCLEAR, node)
            for test in checks_on(node):
                against = (contents_of(other, self._origins) for other in test.against)
                if staying := [doubt for one in against for doubt in self._staying(test, use, moving, one)]:
                    yield from staying
                elif not self._is_known(test, use):
                    unclear.append(node)
                    if self._tests_the_spelling(test, reach.places[node]):
                        yield report(Code.COMPARISON_UNCLEAR, node)
        if unclear and (place := self._old_ids.first(use.old_text)):
            yield report(Code.COMPARISON_UNCLEAR, *unclear, place)

    def _staying(self, test: Test, use: Use, moving: Container[Node], contents: Contents) -> Iterator[Diagnostic]:
        """Warn when the model is compared with a string that the fix leaves unchanged."""
        reach = use.sighting.reach
        old, new = (reach.places[test.subject].prefix + text for text in use.whole_texts)
        given = (one for one in contents.others if one not in reach.places and one.parent not in self._met)
        texts = [text for one in given for text in nodes(self._origins.of(one), Kind.STRING, Kind.PATTERN)]
        if not texts or test.node in self._met or any(one in moving for one in texts):
            return
        before, after = ([one for one in (*texts, *contents.plain) if _meets(test, one, name)] for name in (old, new))
        if bool(before) != bool(after) and (text := (before or after)[0]) in texts:
            yield report(Code.COMPARISON_FLIPS, test.subject, text)

    def _is_known(self, test: Test, use: Use) -> bool:
        for other in test.against:
            # Equality with something unknown is mostly with the same setting, or with a user's choice.
            if other in use.sighting.reach.places or (test.how == "==" and not _is_searched(other)):
                continue
            if table_keyed_by(test.subject) and nodes(self._origins.of(other), Kind.STRING):
                return False  # a table that is parsed from a text
            contents = contents_of(other, self._origins)
            given = (one for one in contents.others if one not in use.sighting.reach.places)
            values = [value for one in given for value in self._origins.of(one)]
            known = nodes(tuple(values), Kind.STRING, Kind.PATTERN, Kind.CONSTANT)
            if contents.is_open or len(known) + sum(isinstance(one, Variable) for one in values) < len(values):
                return False
        return True

    def _tests_the_spelling(self, test: Test, trail: Trail) -> bool:
        """A test for a route, such as `provider + "/"`, comes out the same for the new model."""
        # What is picked from a table may well be a list.
        is_in_text = test.how == "in" and not (test.is_inside or trail.is_picked or trail.is_guess)
        texts = (text for other in test.against for text in self._origins.texts(other))
        return (is_in_text or test.how in ("starts", "ends", "matches")) and not all(one.endswith("/") for one in texts)

    def _of_containers(self, use: Use, left: list[Node], moving: Container[Node]) -> Iterator[Diagnostic]:
        """A list, pair or object that holds the value is compared with one that names the old model."""
        passages = use.sighting.reach.passages if left else ()
        for node in _in_code(dict.fromkeys(one for one in passages if one.parent and one.parent.kind in _JUDGES)):
            for other, is_sought in _compared_with(node):
                kinds = (Kind.STRING,) if is_sought else (Kind.LIST, Kind.MAP)
                written = [*([] if other.kind is Kind.STRING else [other]), *nodes(self._origins.of(other), *kinds)]
                inside = (text for text in left if text not in moving and any(one.contains(text) for one in written))
                if staying := next(inside, None):
                    yield report(Code.COMPARISON_FLIPS, node, staying)


def _in_code(found: Iterable[Node]) -> Iterator[Node]:
    return (node for node in found if not is_test(node.document.path))


def _meets(test: Test, text: Node, name: str) -> bool:
    return text.name == name if test.how == "in" and test.is_inside else passes(test, text, name, set())


def _compared_with(container: Node) -> list[tuple[Node, bool]]:
    """Each with whether it is looked for inside the container."""
    if container.parent and is_ordered(container):
        return [(one, False) for one in container.parent.children if one is not container]
    return [(other, test.how == "in" and not test.is_inside) for test in tests_on(container) for other in test.against]


def _is_searched(other: Node) -> bool:
    """Whether it is, or is part of, what a loop or a callback is given."""
    while inner := other.get("object") or calls.receiver(other):
        other = inner
    for statement in filter(None, map(scopes.binder, scopes.bindings_of(other))):
        function = statement.enclosing(Kind.FUNCTION) if statement.kind is Kind.PARAM else None
        if statement.kind is Kind.LOOP or (function and not function.name and function.slot in ("arg", "value")):
            return True
    return False
