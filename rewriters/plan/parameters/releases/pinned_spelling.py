"""Spell a parameter in the way that the pinned release takes, where that release has no keyword for it."""

from collections.abc import Iterator
from dataclasses import replace

from registry.rules.rulebook import Action
from rewriters.flow.reach import Path
from rewriters.languages.editing import layout
from rewriters.languages.nodes import Kind
from rewriters.manifests import Manifests
from rewriters.plan.parameters.homes import homes_for
from rewriters.plan.parameters.step import Step
from rewriters.requests import entries
from rewriters.requests.pins import Pin, is_held_below_by_a_call, pins_below
from rewriters.requests.releases import first_releases, has_only_its_fields


def spelled_for_its_pin(step: Step, manifests: Manifests) -> Step:
    """A step that has no such spelling is returned as it is, and then needs a later release."""
    request, change = step.request, step.change
    if has_only_its_fields(request):
        is_an_option = request.form.later and request.library.pass_through and change.action is Action.ADD
        is_lacking = is_an_option and any(pins_lacking(step, manifests))
        return replace(step, detour=request.passed_through(step.written_param)) if is_lacking else step
    is_held_by_a_call = any(is_held_below_by_a_call(request, release) for _, release in releases_needed(step))
    is_unknown = is_held_by_a_call or any(pins_lacking(step, manifests))
    is_a_pair = all(entry.node.kind is Kind.PAIR and entry.value for entry in change.spots)
    if (is_unknown and request.library.since_is_for_types) or _is_typed_as_an_enum(step):
        homes = (entry.node.parent for entry in change.spots)
        return replace(step, is_cast=is_a_pair and all(home and layout.has_brackets(home) for home in homes))
    if not is_unknown:
        return step
    detour = request.passed_through(step.written_param)
    if detour and change.action is Action.ADD:
        return replace(step, detour=detour) if _has_one_place(step, detour) else step
    if detour and change.action is Action.RENAME and is_a_pair and _has_one_place(step, detour):
        return replace(step, detour=detour) if _can_move(step, detour) else step
    return step


def is_plain_once_raised(step: Step) -> bool:
    """Whether nothing but its pins keeps the step from the plain spelling."""
    is_held_by_a_call = any(is_held_below_by_a_call(step.request, release) for _, release in releases_needed(step))
    return not is_held_by_a_call and not _is_typed_as_an_enum(step)


def pins_lacking(step: Step, manifests: Manifests) -> Iterator[Pin]:
    """Find the pins of releases that do not know the keyword, or its value."""
    for package, release in releases_needed(step):
        yield from pins_below(step.request, package, release, manifests)


def releases_needed(step: Step) -> Iterator[tuple[str, str]]:
    """Each package on the parameter's way, with its first release that takes it."""
    request, change, library = step.request, step.change, step.request.library
    if library.since_is_for_types:
        is_checked = request.call.document.language == "typescript"
    else:
        is_checked = not (request.form.takes_any_keyword or library.takes_any_keyword)
    if change.action is not Action.DROP and is_checked:
        yield from first_releases(request, step.written_param, change.value)


def _is_typed_as_an_enum(step: Step) -> bool:
    is_typed = step.request.call.document.language == "typescript"
    return is_typed and step.change.action is not Action.DROP and step.written_param in step.request.library.enums


def _has_one_place(step: Step, detour: Path) -> bool:
    """An `extra_body` that only some runs send would clash with a second one, or leave the other runs without."""
    request = step.request
    for_any_model = entries.of_call(request.flow.origins, request.call).named(detour[0])
    is_always_sent = all(entry.is_certain for entry in (*for_any_model, *request.at(detour[:1])))
    homes, rest = homes_for(request, detour)
    is_shared = len(rest) < len(detour) and not all(map(request.call.contains, homes))
    return is_always_sent and len(homes) == 1 and not is_shared


def _can_move(step: Step, detour: Path) -> bool:
    """Whether the value means the same, and is sent as often, in its new place."""
    (home,), spots = homes_for(step.request, detour)[0], step.change.spots
    holder = spots[0].node.parent
    is_beside = holder is home or (holder is step.request.call and holder.contains(home))
    return len(spots) == 1 and step.request.read(spots).is_certain and is_beside and not step.change.rule.as_list
