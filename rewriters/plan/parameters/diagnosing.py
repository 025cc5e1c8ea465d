"""Put the rules' changes and objections as diagnostics."""

from collections.abc import Callable, Hashable, Mapping

from registry.rules.rulebook import Action
from registry.rules.ruling import Change, Concern, Objection
from rewriters.diagnostics import Code, Diagnostic, Rank, report
from rewriters.diagnostics.diagnostic import Located
from rewriters.diagnostics.wording import listed

Spell = Callable[[str], str]
"""Gives a library's word for one of the rules' parameters."""

_USUAL = {
    Concern.REJECTED: (Code.PARAMETER_REJECTED, Rank.BLOCKER),
    Concern.DOUBTFUL: (Code.PARAMETER_DOUBTFUL, Rank.DOUBT),
    Concern.NOTE: (Code.BEHAVIOUR_CHANGES, Rank.NOTE),
    Concern.UNDECIDED: (Code.PARAMETER_UNKNOWN, Rank.DOUBT),
    Concern.SOMETIMES_SENT: (Code.PARAMETER_UNKNOWN, Rank.DOUBT),
    Concern.CANNOT_SEND: (Code.LIBRARY_CANNOT_SEND, Rank.DOUBT),
    Concern.STARVED_BY_LIBRARY: (Code.LIBRARY_CANNOT_SEND, Rank.BLOCKER),
    Concern.WITHHELD: (Code.REASONING_LEFT_ON, Rank.DOUBT),
    Concern.STARVED: (Code.SHARED_CALL_STARVES, Rank.BLOCKER),
}
_UNKNOWN_FACTS = {
    "reads_url": "whether the reply's url is read",
    "forces_tool": "whether a tool is forced",
    "prefill": "whether the last message is a prefill",
    "location": "the client's location",
}


def of_objection(objection: Objection[Hashable], at: Located, spell: Spell = str) -> Diagnostic:
    rule, concern = objection.rule, objection.concern
    code, rank = _USUAL[concern]
    if rule.code and concern in (Concern.REJECTED, Concern.DOUBTFUL):
        code = Code(rule.code)
    param = spell(objection.param)
    unknown = [_UNKNOWN_FACTS.get(name) or f"the value of {spell(name)}" for name in objection.undecided]
    if concern is Concern.SOMETIMES_SENT:
        unknown = [f"whether {param} is sent"]
    return report(code, at, rank=rank, source=rule.source, why=objection.text, param=param, unknown=unknown)


def of_change(
    code: Code, change: Change[Hashable], at: Located, spell: Spell = str, rank: Rank | None = None
) -> Diagnostic:
    """The code's message has blanks for what to do and why."""
    value = change.value
    shown = listed([f"the {key} {one}" for key, one in value.items()]) if isinstance(value, Mapping) else str(value)
    shown = listed([f"{new} for {old}" for old, new in change.names]) if change.names else shown
    why = " ".join(rule.why for rule in (change.rule, *change.also))
    words = {"param": spell(change.param), "to": spell(change.to), "value": shown}
    return report(code, at, rank=rank, source=change.rule.source, change=_instruction(change), why=why).with_details(
        **words
    )


def _instruction(change: Change[Hashable]) -> str:
    if change.action is Action.READ_TEXT_BLOCKS:
        return "Read the reply's text blocks"
    if change.action is Action.DROP:
        return "Remove {param}"
    if change.action is Action.RENAME:
        return "Rename {param} to {to}" + (" and set it to {value}" if change.value else "")
    return "Set {param} to {value}"
