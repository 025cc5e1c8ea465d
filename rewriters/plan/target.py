"""Whether the platform serves the new model under the name that the fix would write."""

from collections.abc import Iterator

from registry.model import Confidence, Severity
from registry.platforms import Platform
from registry.successors import Target, is_bare_cloud_name
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Diagnostic, report
from rewriters.plan.draft import Use
from rewriters.scan import naming


def platform_of(use: Use, analysis: Analysis) -> Platform:
    return analysis.registry.platforms[use.sighting.match.platform or use.old.platform]


def keeps_its_call(use: Use) -> bool:
    """Whether the same request, with some changes, can be sent to the target."""
    is_comparable = use.old.kind != "embedding" or Code.EMBEDDING in use.settled
    return is_comparable and use.target is not None and not use.target.needs_port


def blockers(use: Use, analysis: Analysis) -> Iterator[Diagnostic]:
    """Say why no other ID in this place would keep the behaviour."""
    sighting, target, platform = use.sighting, use.target, platform_of(use, analysis)
    if sighting.is_stored_default:
        yield report(Code.STORED_DEFAULT, sighting)
    elif platform.uses_deployments:
        yield report(Code.DEPLOYMENT_NAME, sighting, platform=platform.name)
    if sighting.written.is_fine_tune:
        yield report(Code.FINE_TUNE, sighting)
    elif use.old.kind == "embedding" and Code.EMBEDDING not in use.settled:
        yield report(Code.EMBEDDING, sighting)
    elif target is None:
        yield report(Code.NO_SUCCESSOR, sighting, source=use.old.source, id=use.old_text)
    elif target.needs_port:
        call = "a legacy Completions call" if use.old.kind == "completion" else "a call for {old}"
        why = f"{{target}} is on another API, so {call} has to be ported by hand."
        yield report(Code.NEEDS_PORT, sighting, source=use.old.source, why=why)
    elif not sighting.is_stored_default and not platform.uses_deployments:
        yield from _spelling_blockers(use, target, platform, analysis)
        yield from _longer_ids(use)
    elif Code.DEPLOYMENT_NAME in use.settled:
        yield from _longer_ids(use)


def _spelling_blockers(use: Use, target: Target, platform: Platform, analysis: Analysis) -> Iterator[Diagnostic]:
    sighting = use.sighting
    vendor_prefixes = tuple(f"{vendor}." for vendor in platform.vendors)
    if target.model and target.model.severity(analysis.calendar) is Severity.RETIRED:
        yield report(Code.TARGET_RETIRED, sighting, source=target.model.source, platform=platform.name)
    elif platform.vendors and target.model and target.model.platform != platform.id:
        yield report(Code.TARGET_NOT_ON_PLATFORM, sighting, platform=platform.name, target=target.name)
    elif platform.vendors and not sighting.written.name.startswith(vendor_prefixes):
        yield report(Code.ID_RESPELLED, sighting, platform=platform.name, target=target.name)
    elif platform.vendors and target.name.startswith(platform.needs_region) and _has_no_region(use, analysis):
        yield report(Code.INFERENCE_PROFILE, sighting, regions=", ".join(platform.regions[:2]), target=target.name)


def _has_no_region(use: Use, analysis: Analysis) -> bool:
    """False also where the code or a library may put one before the ID, and for the ARN of the model itself."""
    written = use.sighting.written
    if written.region or written.prefix.endswith(".") or "foundation-model" in written.prefix:
        return False
    is_prefixed_later = any(trail.prefix for trail in use.sighting.reach.places.values())
    return not is_prefixed_later and not is_bare_cloud_name(analysis.registry, written)


def _longer_ids(use: Use) -> Iterator[Diagnostic]:
    sighting = use.sighting
    extended = [visit.request.call for visit in sighting.visits if visit.trail.is_extended]
    for node, trail in sighting.reach.places.items():
        if trail.is_extended and any(map(naming.names_a_model, naming.own_names(node))):
            extended.append(node)
    if extended and sighting.end == sighting.node.inner[1]:
        yield report(Code.ID_EXTENDED, extended[0])


def doubts(use: Use, target: Target, analysis: Analysis) -> Iterator[Diagnostic]:
    sighting, platform = use.sighting, platform_of(use, analysis)
    written = sighting.written
    if platform.is_gateway:
        yield report(Code.GATEWAY, sighting, platform=platform.name)
    elif sighting.match.is_borrowed and (platform.id, use.old_text) == (use.old.platform, use.old.id):
        yield report(Code.PLATFORM_ASSUMED, sighting, platform=platform.name)
    elif sighting.match.is_borrowed:
        yield report(Code.ID_BORROWED, sighting, other=use.old.id)
    has_catalogue_tag = written.tag[1:] in analysis.registry.forms.catalogue_tags
    if written.has_strange_prefix or has_catalogue_tag or written.region in platform.doubtful_regions:
        yield report(Code.SPELLING_UNCONFIRMED, sighting)
    if written.prefix.startswith("arn:"):
        yield report(Code.POLICY_NAMES_MODEL, sighting)

    if target.model is None:
        yield report(Code.TARGET_UNKNOWN, sighting)
        return
    registry = analysis.registry
    makers = {registry.platforms.maker_of(registry.family(name)) for name in use.names}
    if target.model.platform != use.old.platform or (target.is_chosen and len(makers) > 1):
        yield report(Code.OTHER_PROVIDER, sighting)
    if target.model.severity(analysis.calendar).needs_fix:
        yield report(Code.TARGET_RETIRING, sighting, source=target.model.source)
    if not analysis.rulebook.profile(target.name):
        yield report(Code.NO_RULES, sighting)


def notes(use: Use) -> Iterator[Diagnostic]:
    if use.target and use.target.confidence is not Confidence.CONFIRMED:
        yield report(Code.SUCCESSOR_UNCONFIRMED, use.sighting, confidence=use.target.confidence)
    if use.old.note:
        yield report(Code.ABOUT_THE_MODEL, use.sighting, source=use.old.source, remark=use.old.note)
