"""The named reasons why a gap in a search may be passed over."""

from enum import StrEnum


class Assumption(StrEnum):
    """explanations.toml says what each one takes for granted."""

    KNOWN_SINK = "known-sink"
    TEST_CODE = "test-code"
    ORDINARY_REQUEST = "ordinary-request"
    NOTHING_LEFT_BEHIND = "nothing-left-behind"
    NOTHING_TO_FIND = "nothing-to-find"
    UNCHANGED_OUT_OF_SIGHT = "unchanged-out-of-sight"
