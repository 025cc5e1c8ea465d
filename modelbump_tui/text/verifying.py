"""The sentences that every report of a verification shares."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from modelbump_tui.text import phrases
from rewriters.diagnostics import Diagnostic, Location
from rewriters.verify.judging import NOWHERE, Verdict

if TYPE_CHECKING:
    from rewriters.verify.result import Verification

JUDGED_BY = "ModelBump's rules judged these requests, and not the provider. No model was called."
_WHY_NONE = (
    "The command may mock the model, skip those tests, or use a client that ignores both the base URL and the proxy."
)
_USE_CASSETTES = "If the tests replay cassettes, judge those with --from: they do not match verify's addresses."


def headline(result: "Verification") -> str:
    seen, unknown = result.count(), result.count(Verdict.UNKNOWN)
    if seen and not result.refused and result.ending and result.ending.status is None:  # a server has no other end
        return f"The command was stopped, with {phrases.count(seen, 'request')} seen and none refused."
    if not result.is_verified:
        return f"Not verified: {', and '.join(_faults(result))}."
    if unknown == seen:
        return f"Nothing was refused, but no rules are on record for the {phrases.count(seen, 'request')} seen."
    accepted = f"{phrases.count(seen - unknown, 'request was', 'requests were')} accepted"
    others = unknown + sum(count for _, count in result.not_judged)
    return f"Verified in part: {accepted}, and {others:,} could not be judged." if others else f"Verified: {accepted}."


def advice(result: "Verification") -> list[str]:
    """What to make of an outcome that the requests alone do not explain."""
    if not result.ending or result.refused or result.ending.status is None:
        return []
    if not result.requests:
        if result.not_judged:
            return []
        return [_USE_CASSETTES] if result.ending.status else [_WHY_NONE, _USE_CASSETTES]
    if result.ending.status:
        return ["The replies were placeholders, so a test that checks what a model says fails here too."]
    return []


def places(diagnostic: Diagnostic) -> tuple[Location, ...]:
    return () if diagnostic.at == NOWHERE else diagnostic.places


def not_judged(result: "Verification") -> list[str]:
    return [phrases.sentence(why) + (f" ({count:,} times)." if count > 1 else ".") for why, count in result.not_judged]


def _faults(result: "Verification") -> Iterator[str]:
    if result.refused:
        verb = "was" if result.refused == 1 else "were"
        yield f"{result.refused:,} of {phrases.count(result.count(), 'request')} {verb} refused"
    if not result.requests:
        yield "no request could be judged" if result.not_judged else "no request to a model was seen"
    if result.ending and result.ending.status is None:
        yield "the command was stopped"
    elif result.ending and result.ending.status:
        yield f"the command {phrases.check_verdict(result.ending.status)}"
