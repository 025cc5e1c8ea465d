"""What the rules say of each request, worked out once."""

from collections.abc import Sequence

from registry.rules.certain import rejections
from registry.rules.evaluate import evaluate
from registry.rules.rulebook import Rule
from registry.rules.ruling import Change, Ruling
from rewriters.analysis import Analysis
from rewriters.languages.nodes import Node
from rewriters.plan.draft import Use
from rewriters.requests.entries import Entry
from rewriters.requests.object_view import ObjectView
from rewriters.requests.pins import Pin, package_of, pins_below
from rewriters.requests.recognise import Visit
from rewriters.requests.request import Request
from rewriters.requests.view import SourceView


class Rulings:
    """A move is given by `names`: the old and the new model, as the rules know them.

    With no old model, the question is only what the new one rejects.
    """

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._views: dict[tuple[Request, Node | None], SourceView] = {}
        self._known: dict[tuple[object, ...], Ruling[Entry]] = {}

    def view(self, visit: Visit) -> SourceView:
        if (key := (visit.request, visit.carrier)) not in self._views:
            view = ObjectView if visit.request.is_an_object else SourceView
            self._views[key] = view(visit.request, self._analysis.clients.of(visit), self._analysis.manifests)
        return self._views[key]

    def for_use(self, use: Use, visit: Visit) -> Ruling[Entry]:
        return self.of(visit, use.names, use.sighting.match.platform)

    def of(
        self,
        visit: Visit,
        names: tuple[str, str],
        platform: str | None,
        made: Sequence[Change[Entry]] = (),
        withhold: bool = False,
    ) -> Ruling[Entry]:
        key = (visit.request, visit.carrier, names, platform, withhold, *(change.key for change in made))
        if key not in self._known:
            rules, view = self.rules(visit.request, names, platform), self.view(visit)
            if names[0]:
                ruling, branches = evaluate(rules, view, made, withhold), visit.request.branches
                is_moot = ruling.rejects and branches and branches.is_avoided(visit.request.site)
                self._known[key] = evaluate([], view) if is_moot else ruling
            else:
                self._known[key] = rejections(rules, view, made, is_whole=not visit.request.unseen)
        return self._known[key]

    def rules(self, request: Request, names: tuple[str, str], platform: str | None) -> list[Rule]:
        """Leave out the rules that the library takes care of itself. A gateway has its own, so none apply there."""
        if platform is not None and self._analysis.registry.platforms[platform].is_gateway:
            return []
        rules = self._analysis.rulebook.applying(*names, request.api, request.library.id, platform)
        return [
            one
            for one in rules
            if not self._handling(request, one, names[1]) or self.pins_too_old_for(request, one, names[1])
        ]

    def pins_too_old_for(self, request: Request, rule: Rule, target: str) -> list[Pin]:
        """Find what holds the library below the release that began to take care of this rule."""
        since = request.library.handles_since.get(self._handling(request, rule, target))
        return pins_below(request, package_of(request)[0], since, self._analysis.manifests)

    def _handling(self, request: Request, rule: Rule, target: str) -> str:
        """The library's entry for a rule that it takes care of."""
        for handled in request.library.handles:
            rule_id, _, pattern = handled.partition("@")
            if rule_id == rule.id and (not pattern or self._analysis.rulebook.matches(target, (pattern,))):
                return handled
        return ""
