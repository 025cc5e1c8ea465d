"""Whether a model would reason before it answers a request, and what follows from that."""

from collections.abc import Iterator, Sequence

from registry.rules.rulebook import Rule
from registry.wire import bundled_wire
from rewriters.diagnostics import Code, Diagnostic, Location, report
from rewriters.verify.body_view import BodyView
from rewriters.verify.shapes import field


class Reasoning:
    def __init__(self, rules: Sequence[Rule], view: BodyView) -> None:
        self._view = view
        # The rule that would turn this model's reasoning down knows its default.
        self._switch = next((rule for rule in rules if rule.otherwise is not None), None)

    @property
    def opens_the_reply(self) -> bool:
        is_between_tools = "between_tools" in self._view.param("thinking.type").constants
        return self._is_on or (is_between_tools and self._view.param("tools").is_set)

    def small_cap(self, at: Location) -> Iterator[Diagnostic]:
        """A warning, if reasoning could use up the token cap."""
        caps = [one for one in self._view.param("cap").constants if isinstance(one, float)]
        if self._switch and self._is_on and caps and caps[0] < self._switch.otherwise_needs_cap:
            needed = f"{self._switch.otherwise_needs_cap:,}"
            yield report(Code.REASONING_USES_CAP, at, source=self._switch.source, needed=needed, subject="cap")

    @property
    def _is_on(self) -> bool:
        if 0 in self._view.param("thinking_budget").constants:
            return False
        settings = [*self._view.param("thinking.type").constants]
        if self._switch and not settings:
            (name,) = self._switch.params
            settings = [one for one in self._view.param(name).constants if one] or [self._switch.otherwise]
        return any((field(one, "type") or one) not in bundled_wire().no_reasoning for one in settings)
