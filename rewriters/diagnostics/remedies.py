"""What a person can decide about a fix: a question that it waits for, or an edit to switch off or exchange."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Self

from registry.records import record
from rewriters.diagnostics.diagnostic import Location

YES, NO = "yes", "no"
KEEP, UPGRADE = "keep", "upgrade"


class RemedyKind(StrEnum):
    """Its value is its key in `--answer` and `[answers]`. One with no default is a question."""

    wording: str
    default: str

    def __new__(cls, key: str, wording: str = "", default: str = "") -> Self:
        kind = str.__new__(cls, key)
        kind._value_, kind.wording, kind.default = key, wording, default
        return kind

    GEOGRAPHY = "bedrock-geography", "In which geography may Bedrock process your data?"
    LOCATION = "vertex-location", "In which location may Vertex AI process your data?"
    DEPLOYMENT = "deployment", "What is the name of the new model's deployment?"
    INDEX = "index-rebuilt", "Will the index be rebuilt with the new model?"
    GUARD = "guard", "The call can be given other models", YES
    OLD_SDK = "old-sdk", "The pinned SDK lacks a new parameter", KEEP
    PORT = "port", "Port the call, and the code that reads its reply", YES
    RAISE_PIN = "raise-pin", "Raise the library's pin", YES
    COPY_ROW = "copy-row", "Give the table a row for the new model", YES
    PRICES = "update-prices", "Put in the new model's prices", YES
    PICKER = "update-picker", "Relabel the picker's choices, and remove those that repeat", YES
    IN_PART = "in-part", "Apply what can be edited, and list the rest as work by hand", NO

    @property
    def is_a_question(self) -> bool:
        return not self.default

    @property
    def ways(self) -> Mapping[str, str]:
        """What each answer does, for a remedy that can be exchanged for another. The rest have none."""
        return _WAYS.get(self, {})

    @property
    def options(self) -> tuple[str, ...]:
        return tuple(self.ways) or (YES, NO)


_WAYS = {
    RemedyKind.GUARD: {
        YES: "Guard the change, so that only the new model gets it",
        NO: "Make the plain change, for every model",
    },
    RemedyKind.OLD_SDK: {
        KEEP: "Keep the pin, and use the spelling that its release takes",
        UPGRADE: "Raise the pin, and write the plain parameter",
    },
}


@record
class Remedy:
    kind: RemedyKind
    key: str  # the kind's own, and for a deployment also the old name
    at: Location
    answer: str  # empty while a question is open
    options: tuple[str, ...] = (YES, NO)  # none where a name is to be typed
