"""What the rules make of one request: changes that mend it, and objections that no change settles."""

from dataclasses import field
from enum import Enum, auto
from typing import Generic

from registry.records import record
from registry.rules.rulebook import Action, Rule
from registry.rules.view import Spot


@record
class Change(Generic[Spot]):
    """One change to a request, in the rules' own names."""

    action: Action
    param: str
    spots: tuple[Spot, ...]
    to: str
    rule: Rule = field(compare=False)
    value: object = field(compare=False, default=None)
    also: tuple[Rule, ...] = field(compare=False, default=())  # later rules that added a key to `value`
    is_idle: bool = field(compare=False, default=False)  # it drops a parameter that only had its default value
    names: tuple[tuple[str, str], ...] = ()  # for a value that is chosen at run time: each old name, with its new one

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for two changes that make the same edit."""
        return (self.action, self.param, self.spots, self.to, repr(self.value), self.names)


class Concern(Enum):
    REJECTED = auto()  # the request fails, and a person has to change it
    DOUBTFUL = auto()  # it may fail, or has no exact match on the target
    NOTE = auto()  # it works, and behaves differently
    UNDECIDED = auto()  # a rule turns on a value or a fact that only shows at run time
    SOMETIMES_SENT = auto()  # a rule turns on a parameter that only some runs send
    CANNOT_SEND = auto()  # the client has no way to send a parameter that is to be added
    STARVED_BY_LIBRARY = auto()  # likewise, and without it the token cap is too small
    WITHHELD = auto()  # a parameter is not added, since other models share the request
    STARVED = auto()  # likewise, and without it the token cap is too small


@record
class Objection(Generic[Spot]):
    concern: Concern
    rule: Rule
    text: str  # one of the rule's texts, with its blanks for the models and the parameter
    param: str = ""
    spots: tuple[Spot, ...] = ()
    undecided: tuple[str, ...] = ()  # the parameters and facts that could not be told

    @property
    def subject(self) -> str:
        """The parameter or fact that it is about."""
        return self.param or next(iter(self.rule.when), "this request")


@record
class Ruling(Generic[Spot]):
    changes: tuple[Change[Spot], ...] = ()
    objections: tuple[Objection[Spot], ...] = ()

    @property
    def rejects(self) -> bool:
        """Whether the request, as written, may fail or lose its answer."""
        is_objected_to = any(one.concern is not Concern.NOTE for one in self.objections)
        return is_objected_to or any(not change.rule.still_accepted for change in self.changes)
