"""Parameters that are written near a model whose request cannot be seen, and that its target may reject."""

import re
from collections.abc import Iterator, Sequence

from registry.rules.rulebook import Action, Rule
from rewriters.analysis import Analysis
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.scan import naming
from rewriters.scan.sighting import Sighting

_ORDINARY_KEYS = ("messages", "temperature", "maxtokens", "maxoutputtokens", "tools", "topk")


def risky_neighbours(sighting: Sighting, rules: Sequence[Rule], analysis: Analysis) -> list[str]:
    """Those in the same object or call. If it has none, those with a telling name in the same files."""
    rules = [rule for rule in rules if not rule.still_accepted]
    owners = _owners(sighting)
    endings = tuple(sorted({_squash(name) for rule in rules for name in _watched(rule)}))
    found = [setting for owner in owners for setting in _settings_in(owner, endings)]
    if any("prefill" in rule.when for rule in rules):
        found += filter(None, (_prefill_in(owner, analysis) for owner in owners))
    telling = sorted({name for rule in rules if rule.action is Action.DROP for name in _watched(rule) if "_" in name})
    if found or not telling:
        return found
    documents = dict.fromkeys([sighting.document, *(owner.document for owner in owners)])
    written = (node for document in documents for node in _written_in(document, tuple(telling), analysis))
    return [f"{name} ({node.place})" for name, node, home in written if not home or any(map(home.contains, owners))]


def _watched(rule: Rule) -> Iterator[str]:
    names = (name.partition(".")[0] for name in rule.params)
    return (name for name in names if _squash(name) not in _ORDINARY_KEYS)


def _owners(sighting: Sighting) -> list[Node]:
    pairs = [naming.expression_around(sighting.node).parent, *sighting.reach.holders]
    owners = {pair.parent for pair in pairs if pair and pair.kind in (Kind.PAIR, Kind.ASSIGN) and pair.parent}
    owners |= {arrival.call for arrival in sighting.destinations.strangers}
    return sorted(owners, key=lambda node: (node.document.path, node.start)) or [sighting.node]


def _settings_in(owner: Node, endings: tuple[str, ...]) -> list[str]:
    memo, key = owner.document.memo, ("settings", owner, endings)
    if key not in memo:
        named = (
            node for node in owner.walk(stop_at=(Kind.FUNCTION,)) if node.kind is Kind.PAIR or node.slot == "target"
        )
        memo[key] = [f"{node.name} ({node.place})" for node in named if _squash(node.name).endswith(endings)]
    settings: list[str] = memo[key]
    return settings


def _prefill_in(owner: Node, analysis: Analysis) -> str:
    memo, key = owner.document.memo, ("prefill", owner)
    if key not in memo:
        lists = (one.get("value") for one in owner.children if one.kind is Kind.PAIR)
        lasts = (one.children[-1] for one in lists if one and one.kind is Kind.LIST and one.children)
        roles = (pair.get("value") for last in lasts for pair in last.children if pair.name == "role")
        answer = next((one for one in roles if one and one.name in analysis.libraries.signs.answering_roles), None)
        memo[key] = f"a prefill ({answer.place})" if answer else ""
    return str(memo[key])


def _written_in(document: Document, names: tuple[str, ...], analysis: Analysis) -> list[tuple[str, Node, Node | None]]:
    """Each as it is spelled, with the object or call that keeps it for a model of its own, if one does."""
    if (key := ("written", names)) not in document.memo:
        pattern = rf"(?i)(?:{'|'.join(name.replace('_', '[_-]?') for name in names)})\b".encode()
        matches = (one for one in re.finditer(pattern, document.code.utf8) if not document.is_comment(one.start()))
        found = ((one[0].decode(), document.at(one.start())) for one in matches)
        document.memo[key] = [(name, node, _home_of(node, analysis)) for name, node in found if not _is_prose(node)]
    written: list[tuple[str, Node, Node | None]] = document.memo[key]
    return written


def _is_prose(node: Node) -> bool:
    is_sentence = node.kind is Kind.STRING and " " in node.name and node.document.family is not Family.DATA
    return is_sentence or node.kind is Kind.PROSE


def _home_of(node: Node, analysis: Analysis) -> Node | None:
    for scope in (one for one in node.ancestors() if one.kind in (Kind.MAP, Kind.CALL)):
        titles = (one for one in scope.children if one.kind is Kind.PAIR and not one.contains(node))
        values = (one.get("value") for one in titles if one.name == "name" or naming.names_a_model(one.name))
        is_entry = scope.parent is not None and scope.parent.kind is not Kind.MODULE
        if is_entry and any(one and one.kind is Kind.STRING for one in values):
            return scope
        if scope.kind is Kind.CALL and analysis.recogniser.request(scope):
            return scope
    return None


def _squash(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")
