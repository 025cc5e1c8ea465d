"""What can be said of moving one use, before looking at the requests that it reaches."""

from collections.abc import Iterator

from registry.model import Confidence, Severity
from registry.platforms import Platform
from registry.successors import Target, is_bare_cloud_name
from rewriters.analysis import Analysis
from rewriters.flow.names import calls
from rewriters.languages.nodes import Kind
from rewriters.plan.draft import Use
from rewriters.results import Move
from rewriters.scan import catalogs, naming


def _platform(use: Use, analysis: Analysis) -> Platform:
    return analysis.registry.platforms[use.sighting.match.platform or use.old.platform]


def obstacles(use: Use, analysis: Analysis) -> Iterator[str]:
    """Why no edit keeps the behaviour, and what to do."""
    sighting, old, target = use.sighting, use.old, use.target
    written, platform = sighting.written, _platform(use, analysis)
    successor = target.name if target else "a live model"
    yield from sighting.obstacles
    if sighting.is_stored_default:
        yield (
            f"This applied migration gave stored rows {written.text} by default, and they are out of our reach. "
            f"Unless a later one has, write a new migration that moves the default and those rows to {successor}."
        )
    elif platform.uses_deployments:
        yield (
            f"On {platform.name} this is the name of a deployment, which may hold any model. "
            f"Check what it holds, create a deployment of {successor}, and put that name here."
        )
    elif written.is_fine_tune:
        yield (
            "A fine-tuned model ends with its base, and its name cannot be edited. Fine-tune a live model, or move to a"
            " base model and prompt it."
        )
    elif old.kind == "embedding":
        yield (
            f"Vectors from two embedding models cannot be compared. Embed everything again with {successor}, and switch"
            " the index and this ID together."
        )
    elif target is None:
        named = (
            f"Its successors ({', '.join(old.successors)}) lead to no live model"
            if old.successors
            else "No successor is named"
        )
        yield f"{named}. Choose one with --to {written.text}=NEW."
    elif target.needs_port:
        was = "a legacy Completions call" if old.kind == "completion" else f"a call for {written.text}"
        yield f"{successor} is on another API, so {was} has to be ported by hand. {old.note}".strip()
    else:
        yield from _spelling_obstacles(use, target, platform, analysis)


def _spelling_obstacles(use: Use, target: Target, platform: Platform, analysis: Analysis) -> Iterator[str]:
    written = use.sighting.written
    if target.model and target.model.severity(analysis.calendar) is Severity.RETIRED:
        yield f"{target.name} is retired on {platform.name}. Choose another target with --to."
    elif platform.vendors and target.model and target.model.platform != platform.id:
        yield f"The registry has no {platform.name} ID for {target.name}. Give that ID with --to."
    elif platform.vendors and not written.name.startswith(tuple(f"{vendor}." for vendor in platform.vendors)):
        yield (
            f"{platform.name} spells its IDs otherwise, so this name is changed on its way there. The new ID is"
            f" {target.name}."
        )
    elif (
        platform.vendors
        and not (written.region or written.prefix.endswith(".") or is_bare_cloud_name(analysis.registry, written))
        and not any(trail.prefix for trail in use.sighting.reach.places.values())
        and target.name.startswith(platform.needs_region)
        and "foundation-model" not in written.prefix
    ):
        yield (
            f"On demand, {target.name} is called through an inference profile, whose region decides where data goes. "
            f"Put the one that you want ({', '.join(platform.regions[:2])}, global, ...) and a dot before the new ID."
        )
    is_at_the_end = use.sighting.end == use.sighting.node.inner[1]
    reach = use.sighting.reach
    extended = [visit.request.call for visit in use.sighting.visits if visit.trail.is_extended]
    extended += [
        node
        for node, trail in reach.places.items()
        if trail.is_extended and any(map(naming.names_a_model, naming.own_names(node)))
    ]
    if is_at_the_end and extended:
        yield f"More text is joined to this ID on its way to {extended[0].place}, so the model there is another."


def doubts(use: Use, target: Target, analysis: Analysis) -> Iterator[str]:
    sighting, platforms = use.sighting, analysis.registry.platforms
    written, platform = sighting.written, _platform(use, analysis)
    yield from sighting.doubts
    if trouble := sighting.document.trouble:
        yield f"{sighting.document.path} was read as plain text or in part, because {trouble}."
    if platform.is_gateway:
        yield (
            f"This goes through {platform.name}, which keeps its own names, dates and parameters; the date shown is "
            f"{platforms[use.old.platform].name}'s. Check that it offers {use.new_text}."
        )
    elif sighting.match.is_borrowed:
        yield (
            f"{written.text} is not a known ID here; it is taken for {use.old.id} on"
            f" {platforms[use.old.platform].name}."
        )
    if written.has_strange_prefix:
        yield f"The prefix {written.prefix} is no known route. Check that it offers {use.new_text}."
    if written.tag[1:] in analysis.registry.forms.catalogue_tags:
        yield f"The {written.tag} variant may not exist for {use.new_text}."
    if written.region in platform.doubtful_regions:
        yield f"Check that {platform.name} has the {written.region} inference profile for {target.name}."
    if written.prefix.startswith("arn:"):
        yield (
            "This is an ARN. A policy must allow both the inference profile and the foundation model that the code"
            " calls."
        )
    if sighting.names and naming.spells(sighting.names[0], written.name):
        yield f"{sighting.names[0]} is named after the old model, and would hold the new one."
    if label := catalogs.label_beside(sighting):
        yield f"The label at {label.place} names the old model. Change it, and any figures beside it."
    if stop := sighting.reach.stop:
        yield f"The value goes to more places than were followed; the search stopped at {stop.at.place}."
    yield from _target_doubts(use, target, analysis)


def _target_doubts(use: Use, target: Target, analysis: Analysis) -> Iterator[str]:
    registry = analysis.registry
    if target.model is None:
        yield f"{target.name} is not in the registry, so nothing is known of it."
        return
    makers = {registry.platforms.maker_of(registry.family(name)) for name in use.names}
    if target.model.platform != use.old.platform or (target.is_chosen and len(makers) > 1):
        yield f"{target.name} is another provider's model, so the client, its key and any route prefix must change too."
    if target.model.severity(analysis.calendar).needs_fix:
        when = f" on {target.model.shutdown}" if target.model.shutdown else ""
        yield f"{target.name} is itself retiring{when}."
    if not analysis.rulebook.profile(target.name):
        yield f"No request rules are on record for {target.name}, so its parameters are not checked."


def by_hand(use: Use) -> Iterator[str]:
    pair = naming.expression_around(use.sighting.node).within(Kind.PAIR, "value")
    field = pair.within(Kind.CALL, "arg") if pair and pair.name == "default" else None
    if field and calls.method_name(field).endswith("Field") and field.document.holds("django"):
        yield f"Run makemigrations, since the default of the field at {field.place} changes."


def as_move(use: Use, analysis: Analysis) -> Move:
    target = use.target
    return Move(use.old_text, use.new_text, use.old, target.model if target else None, _basis(use, analysis))


def _basis(use: Use, analysis: Analysis) -> str:
    target, platform = use.target, analysis.registry.platforms[use.old.platform]
    if target is None:
        return "no live successor"
    if target.is_chosen:
        return "your choice"
    basis = {
        Confidence.CONFIRMED: f"{platform.owner or platform.name}'s recommendation",
        Confidence.REPORTED: "successor reported by a third party",
        Confidence.INFERRED: "successor inferred from related models",
    }[target.confidence]
    return f"{basis}, by way of {', '.join(target.through)}" if target.through else basis


def notes(use: Use, analysis: Analysis) -> Iterator[str]:
    target = use.target
    if target and target.confidence is not Confidence.CONFIRMED:
        yield f"{target.name} is only {target.confidence} as the successor of {use.old_text}."
    if use.old.note and not (target and target.needs_port):
        yield use.old.note
