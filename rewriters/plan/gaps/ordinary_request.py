"""Signs that a request which cannot be seen is not an ordinary one. With none, `ordinary-request` is assumed."""

import re
from collections.abc import Iterator, Sequence

from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Diagnostic, report
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.draft import Use
from rewriters.plan.parameters.unfollowed import by_name
from rewriters.plan.parameters.unfollowed.nearby_settings import Setting
from rewriters.requests.pins import pin_of
from rewriters.scan import naming
from rewriters.scan.long_text import LongText
from rewriters.scan.sighting import Sighting

# An ordinary request has these, whether or not they are written beside the model.
_ORDINARY = ("messages", "cap", "temperature", "tools")


def objections(use: Use, api: str, analysis: Analysis) -> Iterator[Diagnostic]:
    sighting = use.sighting
    rules = analysis.rulebook.applying(*use.names, api)
    if not sighting.visits:
        yield from _of_its_host(use, api, analysis)
    # Other code is searched by name in any case, unless a request was found there.
    if sighting.document.family is not Family.OTHER_CODE or by_name.is_sent_as_an_object(use):
        yield from by_name.judge(use, by_name.NamedView(_Beside(sighting, analysis), rules, _ORDINARY), rules)
    if any("rebuilds_tool_calls" in rule.when for rule in rules):
        yield from _pinned_tool_loops(sighting, analysis)


def _of_its_host(use: Use, api: str, analysis: Analysis) -> Iterator[Diagnostic]:
    """Say what is known of where the request goes, though its client cannot be seen."""
    sighting, maker = use.sighting, api.partition(".")[0]
    platform = sighting.match.platform or use.old.platform
    if platform == maker:
        yield from analysis.clients.redirecting_variables(maker, sighting.node)


def _pinned_tool_loops(sighting: Sighting, analysis: Analysis) -> Iterator[Diagnostic]:
    for call in (arrival.call for arrival in sighting.destinations.strangers):
        has_tools = any(
            node.within(Kind.PAIR, "key") or node.kind is Kind.PAIR for node in call.document.around("tools")
        )
        if has_tools and (pin := pin_of(call, analysis.origins, analysis.manifests)):
            yield report(Code.SDK_TOOL_LOOP, pin, call, package=pin.package, version=pin.version)


class _Beside:
    """The parameters in the same object or call as a model. Failing that, those with a telling name in its files."""

    def __init__(self, sighting: Sighting, analysis: Analysis) -> None:
        self._analysis = analysis
        pairs = [naming.expression_around(sighting.node).parent, *sighting.reach.holders]
        owners = [pair.parent for pair in pairs if pair and pair.kind in (Kind.PAIR, Kind.ASSIGN) and pair.parent]
        owners += (arrival.call for arrival in sighting.destinations.strangers)
        self._owners = list(dict.fromkeys(owners)) or [sighting.node]
        self._judged = sighting.text.whole if sighting.text else None  # a string's own parameters are judged apart
        self._documents = list(dict.fromkeys([sighting.document, *(owner.document for owner in self._owners)]))

    def find(self, parameter: str) -> list[Setting]:
        if parameter in _ORDINARY:
            return []
        if parameter == "prefill":
            return [_setting(role, role) for owner in self._owners for role in self._last_answers(owner)]
        beside = [
            node for owner in self._owners for key, node in _named_in(owner) if key.endswith(_squashed(parameter))
        ]
        if beside or "_" not in parameter:
            return [_setting(node, _value_of(node)) for node in beside]
        written = (one for document in self._documents for one in self._written_in(document, parameter))
        return [
            _setting(node, _value_of(node))
            for node, home in written
            if (not home or any(map(home.contains, self._owners)))
            and not (self._judged and self._judged.contains(node))
        ]

    def holds(self, text: str) -> bool:
        return any(document.holds(text) for document in self._documents)

    def _last_answers(self, owner: Node) -> Iterator[Node]:
        """The role of the last message of a list, where it is the assistant's."""
        if (key := (owner, "last roles")) not in owner.document.memo:
            lists = (one.get("value") for one in owner.children if one.kind is Kind.PAIR)
            lasts = (one.children[-1] for one in lists if one and one.kind is Kind.LIST and one.children)
            owner.document.memo[key] = [
                pair.get("value") for last in lasts for pair in last.children if pair.name == "role"
            ]
        return (
            role
            for role in owner.document.memo[key]
            if role and role.name in self._analysis.libraries.signs.answering_roles
        )

    def _written_in(self, document: Document, parameter: str) -> list[tuple[Node, Node | None]]:
        """Each spelling of it, with the object or call that keeps it for a model of its own, if one does."""
        if (key := ("written", parameter)) not in document.memo:
            matches = re.finditer(rf"(?i){parameter.replace('_', '[_-]?')}\b".encode(), document.code.utf8)
            found = (document.at(one.start()) for one in matches if not document.is_comment(one.start()))
            document.memo[key] = [(node, self._home_of(node)) for node in found if not _is_prose(node)]
        written: list[tuple[Node, Node | None]] = document.memo[key]
        return written

    def _home_of(self, node: Node) -> Node | None:
        for scope in (one for one in node.ancestors() if one.kind in (Kind.MAP, Kind.CALL)):
            titles = (one for one in scope.children if one.kind is Kind.PAIR and not one.contains(node))
            values = (one.get("value") for one in titles if one.name == "name" or naming.names_a_model(one.name))
            is_entry = scope.parent is not None and scope.parent.kind is not Kind.MODULE
            if is_entry and any(one and one.kind is Kind.STRING for one in values):
                return scope
            if scope.kind is Kind.CALL and self._analysis.recogniser.request(scope):
                return scope
        return None


def _named_in(owner: Node) -> Sequence[tuple[str, Node]]:
    if (key := (owner, "named")) not in owner.document.memo:
        named = (
            node for node in owner.walk(stop_at=(Kind.FUNCTION,)) if node.kind is Kind.PAIR or node.slot == "target"
        )
        owner.document.memo[key] = [(_squashed(node.name), node) for node in named]
    found: list[tuple[str, Node]] = owner.document.memo[key]
    return found


def _setting(name: Node, value: Node | None) -> Setting:
    """Whether the model is sent with it is not known."""
    return Setting(value.text if value else "?", name, name.location, is_reached=False)


def _value_of(name: Node) -> Node | None:
    holder = name.parent if name.slot in ("key", "target") else name
    return holder.get("value") if holder else None


def _is_prose(node: Node) -> bool:
    is_sentence = node.kind is Kind.STRING and " " in node.name and node.document.family is not Family.DATA
    # Config that is written line by line has each parameter in a string of its own.
    return (is_sentence and not LongText.around(node).is_config_at(node.inner[1])) or node.kind is Kind.PROSE


def _squashed(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")
