"""Blockers that only the application's owner can settle, and what a fix becomes once they have answered."""

from dataclasses import replace

from registry.rules.ruling import Objection
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code
from rewriters.diagnostics.remedies import YES, RemedyKind
from rewriters.languages.choose import writer_of
from rewriters.languages.nodes import Kind
from rewriters.plan import target
from rewriters.plan.draft import Draft, Use
from rewriters.requests.entries import Entry

_ONCE_ANSWERED = {
    Code.EMBEDDING: Code.INDEX_TO_REBUILD,
    Code.DEPLOYMENT_NAME: Code.DEPLOYMENT_CHOSEN,
    Code.INFERENCE_PROFILE: Code.GEOGRAPHY_CHOSEN,
}
_WHY_THE_LOCATION = "The new model is not served in the old location."


def answered(use: Use, analysis: Analysis) -> Use:
    """The use with the new ID that its answers give it."""
    if not use.answers or not use.target:
        return use
    if _asks_about_the_index(use) and use.answers.get(RemedyKind.INDEX) == YES:
        use = replace(use, settled=frozenset([Code.EMBEDDING]))
    codes = {one.code for one in target.blockers(use, analysis)}
    deployment, geography = use.answers.get(_deployment_key(use)), use.answers.get(RemedyKind.GEOGRAPHY)
    if Code.DEPLOYMENT_NAME in codes and deployment and deployment != use.old_text:
        return replace(use, new_text=deployment, settled=use.settled | {Code.DEPLOYMENT_NAME})
    if Code.INFERENCE_PROFILE in codes and geography:
        return replace(use, new_text=f"{geography}.{use.new_text}", settled=use.settled | {Code.INFERENCE_PROFILE})
    return use


def ask(draft: Draft, use: Use, analysis: Analysis) -> None:
    """Add what stands in the way of the use's new ID. A blocker that has its answer becomes a doubt."""
    blockers, platform = list(target.blockers(use, analysis)), target.platform_of(use, analysis)
    codes = {one.code for one in blockers}
    draft.add(use, (one for one in blockers if one.code not in use.settled))
    for code in sorted(use.settled):
        draft.report(use, _ONCE_ANSWERED[code], use.sighting, model=use.names[1])
    if _asks_about_the_index(use):
        draft.decide(RemedyKind.INDEX, use.sighting, use=use)
    if use.target and Code.DEPLOYMENT_NAME in codes:
        draft.decide(RemedyKind.DEPLOYMENT, use.sighting, (), _deployment_key(use), use)
    if Code.INFERENCE_PROFILE in codes:
        geography = draft.decide(RemedyKind.GEOGRAPHY, use.sighting, platform.regions, use=use)
        if geography in platform.doubtful_regions:
            draft.report(use, Code.SPELLING_UNCONFIRMED, use.sighting)


def ask_for_a_location(
    draft: Draft, use: Use, objection: Objection[Entry], locations: tuple[Entry, ...]
) -> Objection[Entry] | None:
    """Ask if the client's location is written out, and move it once there is an answer. Return what still stands."""
    literals = [entry.value for entry in locations if entry.value and entry.value.kind is Kind.STRING]
    if not literals or len(literals) < len(locations):
        return objection
    options = tuple(objection.rule.when["location"]["not"])
    answer = draft.decide(RemedyKind.LOCATION, literals[0], options, use=use)
    if answer not in options:
        return replace(objection, text=f"{objection.text} The answer to {RemedyKind.LOCATION} changes it.")
    for literal in literals:
        draft.write(use, writer_of(literal.document).replace_text(literal, *literal.inner, answer, _WHY_THE_LOCATION))
        draft.report(use, Code.LOCATION_CHOSEN, literal, location=answer)
    return None


def _deployment_key(use: Use) -> str:
    return f"{RemedyKind.DEPLOYMENT}.{use.old_text}"


def _asks_about_the_index(use: Use) -> bool:
    return use.old.kind == "embedding" and use.target is not None and not use.sighting.is_stored_default
