"""Tests and look-ups of a moving value that no edit can follow.

A check raises no doubt only if all that it checks against is known, or if nothing else names the old model.
"""

from collections.abc import Container, Iterable, Iterator, Sequence

from rewriters.analysis import Analysis
from rewriters.files.kinds import is_test
from rewriters.flow.names import calls, scopes
from rewriters.flow.reach import Trail
from rewriters.flow.values import Variable, nodes
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.dependents import derived_texts
from rewriters.plan.dependents.comparison_outcome import passes
from rewriters.plan.dependents.contents import Contents, added_elsewhere, contents_of
from rewriters.plan.draft import Use
from rewriters.plan.listings import Listings
from rewriters.scan.conditions import Test, checks_on, is_ordered, table_keyed_by, tests_on
from rewriters.scan.sighting import Sighting
from rewriters.wording import some

_JUDGES = (Kind.COMPARE, Kind.SWITCH, Kind.OTHER, Kind.CALL, Kind.MEMBER, Kind.INDEX)


class UnclearTests:
    def __init__(self, analysis: Analysis, sightings: Sequence[Sighting]) -> None:
        self._flow = analysis.flow
        self._origins = analysis.origins
        self._listings = Listings(analysis.project, sightings)

    def doubts(self, use: Use, moving: Container[Node]) -> list[str]:
        """`moving` has the literals that change with this one."""
        left = self._listings.literals(use.old_text)
        found = [*self._of_checks(use, moving), *self._of_containers(use, left, moving), *self._as_a_name(use, left)]
        # Following each table is slow, so it is done only when nothing else sends a person to look.
        return found or list(self._of_tables_filled_elsewhere(use, left, moving))

    def _of_tables_filled_elsewhere(self, use: Use, left: list[Node], moving: Container[Node]) -> Iterator[str]:
        for test in (test for node in _in_code(use.sighting.reach.places) for test in checks_on(node)):
            for table in test.against if test.is_inside and test.how == "in" else ():
                plain = contents_of(table, self._origins).plain
                if not any(one.name in use.whole_texts for one in plain) and any(one not in moving for one in left):
                    yield from self._staying(test, use, moving, Contents(plain, added_elsewhere(table, self._flow)))

    def _of_checks(self, use: Use, moving: Container[Node]) -> Iterator[str]:
        reach, new = use.sighting.reach, use.new_text
        if judged := [node.place for node in derived_texts.judged(use, self._origins)]:
            yield f"{some(judged)} tests or looks up a text that is made from the name. Check that it suits {new}."
        unclear = [node for node in _in_code(reach.passages) if node.kind is Kind.LIST and table_keyed_by(node)]
        for node in _in_code(one for one in reach.places if one is not use.sighting.node):
            if is_ordered(node):
                yield f"{node.place}: this comparison is not worked out. Check that it suits {new}."
            for test in checks_on(node):
                against = (contents_of(other, self._origins) for other in test.against)
                if staying := [doubt for one in against for doubt in self._staying(test, use, moving, one)]:
                    yield from staying
                elif not self._is_known(test, use):
                    unclear.append(node)
                    if self._tests_the_spelling(test, reach.places[node]):
                        yield f"{node.place}: the name is tested for a text that is not known. Check that {new} passes."
        if unclear and (place := self._listings.first(use.old_text)):
            yield (
                f"{some([node.place for node in unclear])} checks the model against something that is built at run "
                f"time, and {place} names the old one. Check that {new} is covered."
            )

    def _staying(self, test: Test, use: Use, moving: Container[Node], contents: Contents) -> Iterator[str]:
        """Names a text that the check turns on, and that no linked edit sees."""
        reach = use.sighting.reach
        old, new = (reach.places[test.subject].prefix + text for text in use.whole_texts)
        given = (one for one in contents.others if one not in reach.places)
        texts = [text for one in given for text in nodes(self._origins.of(one), Kind.STRING, Kind.PATTERN)]
        if not texts or any(one in moving for one in texts):
            return
        before, after = ([one for one in (*texts, *contents.plain) if _meets(test, one, name)] for name in (old, new))
        if bool(before) != bool(after) and (text := (before or after)[0]) in texts:
            yield f"{test.subject.place}: the check against {text.place} comes out the other way for {use.new_text}."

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

    def _of_containers(self, use: Use, left: list[Node], moving: Container[Node]) -> Iterator[str]:
        """A list, pair or object that holds the value is compared with one that names the old model."""
        passages = use.sighting.reach.passages if left else ()
        for node in _in_code(dict.fromkeys(one for one in passages if one.parent and one.parent.kind in _JUDGES)):
            for other, is_sought in _compared_with(node):
                kinds = (Kind.STRING,) if is_sought else (Kind.LIST, Kind.MAP)
                written = [*([] if other.kind is Kind.STRING else [other]), *nodes(self._origins.of(other), *kinds)]
                inside = (text for text in left if text not in moving and any(one.contains(text) for one in written))
                if staying := next(inside, None):
                    yield (
                        f"{node.place} compares something that holds the model with {staying.place}, which still "
                        f"names {use.old_text}."
                    )

    def _as_a_name(self, use: Use, left: list[Node]) -> Iterator[str]:
        """Of a row that is written, or of a file that is opened."""
        found = use.sighting.destinations
        if any(node.slot == "key" and node.kind is not Kind.STRING for node in use.sighting.reach.places):
            reads = (key for key in left if (read := key.within(Kind.MEMBER, "key")) and read.slot != "target")
            if found.escapes and (read_place := next((key.place for key in reads), "")):
                yield f"A row is stored under the model's name, and {read_place} looks one up as {use.old_text}."
        if (found.escapes or found.strangers) and (path := self._listings.file_named(use.old_text)):
            yield f"{path} is named after the model. If the code finds it by that name, add one for {use.new_text}."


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
