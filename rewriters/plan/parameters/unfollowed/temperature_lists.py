"""Find the application's lists of models that are sent no temperature, for a value that is not followed to them."""

from collections.abc import Iterator
from functools import cache, cached_property

from registry.rules.rulebook import Action
from rewriters.analysis import Analysis
from rewriters.files.kinds import is_test
from rewriters.flow.values import is_nothing
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.dependents.old_id_index import OldIdIndex
from rewriters.plan.draft import Use
from rewriters.requests.conditions import conditions_over
from rewriters.scan.conditions import tests_on

_PARAMETER = "temperature"


class TemperatureLists:
    def __init__(self, analysis: Analysis, old_ids: OldIdIndex) -> None:
        self._analysis = analysis
        self._old_ids = old_ids
        self._withholds_it = cache(self._is_withholding)

    def to_join(self, use: Use) -> Iterator[Node]:
        """Those with a model of the same provider, if the new model rejects a temperature as it comes."""
        platforms = self._analysis.registry.platforms
        maker = platforms.maker_of(self._analysis.registry.family(use.names[1]))
        rules = self._analysis.rulebook.applying(*use.names, platforms[maker].api) if maker else []
        if not any(rule.action is Action.DROP and _PARAMETER in rule.params for rule in rules):
            return
        applications, path = self._analysis.project.applications, use.sighting.document.path
        for listed, hosts in self._lists.items():
            is_near = use.old.platform in hosts and not applications.are_apart(path, listed.document.path)
            if is_near and self._withholds_it(listed):
                yield listed

    @cached_property
    def _lists(self) -> dict[Node, set[str]]:
        platforms: dict[Node, set[str]] = {}
        for one in self._old_ids.sightings:
            listed = one.node.within(Kind.LIST, "item")
            if listed and one.match.model and not is_test(one.document.path):
                platforms.setdefault(listed, set()).add(one.match.model.platform)
        return platforms

    def _is_withholding(self, listed: Node) -> bool:
        tests = (test for place in self._analysis.flow.reach(listed).places for test in tests_on(place))
        return any(self._is_sent_only_to_others(test.node) for test in tests if test.how == "in")

    def _is_sent_only_to_others(self, test: Node) -> bool:
        negation = test.parent if test.parent and test.parent.name in ("not_operator", "unary_expression") else None
        outcome_for_a_member = bool(negation) == test.name.startswith("not")
        words = test.document.around(_PARAMETER, test.enclosing(Kind.FUNCTION))
        settings = filter(None, map(_setting, words))
        sent = (one for one in settings if not all(map(is_nothing, self._analysis.origins.of(one))))
        outcomes = {wanted for one in sent for over, wanted in conditions_over(one) if over is (negation or test)}
        return outcomes == {not outcome_for_a_member}


def _setting(word: Node) -> Node | None:
    """The value that is given under this word, as a key, a keyword or an attribute."""
    named = word.parent if word.slot == "key" and word.parent else word
    holder = named if named.kind is Kind.PAIR else named.within(Kind.ASSIGN, "target")
    return holder.get("value") if holder and named.name == _PARAMETER else None
