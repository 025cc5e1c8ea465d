"""Name an SDK that is pinned below the version that knows a new keyword."""

from collections.abc import Iterator, Mapping

from registry.libraries import bundled_libraries
from registry.rules import Action
from rewriters.manifests import Dependency, Manifests, version
from rewriters.plan.rules import Step
from rewriters.requests.request import Request


def too_old(request: Request, step: Step, manifests: Manifests) -> Iterator[str]:
    library = request.library
    if step.action is Action.DROP or (library.since_is_for_types and request.call.document.language != "typescript"):
        return
    name = step.to or step.param
    value = step.value.get("type") if isinstance(step.value, Mapping) else step.value
    for package, since in (
        (library.package, library.since),
        (library.implies.get("package"), library.implies.get("since", {})),
    ):
        needed = since.get(f"{name}={value}") or since.get(name)
        for dependency in _below(request, package, needed, manifests):
            yield f"{_pin(dependency, manifests)}, and {name} needs {needed} or later. Raise it."


def fixed_table(request: Request, target: str, manifests: Manifests) -> Iterator[str]:
    """A wrapper translates parameters by its own list of models, which an older release may not have the target in."""
    library = request.library
    provider = library.providers.get(request.api.partition(".")[0], {})
    package, needed = (provider["package"], provider["needs"]) if provider else (library.package, library.needs)
    if pins := list(_below(request, package, needed, manifests)):
        yield from (
            f"{_pin(one, manifests)}, which may not know how to call {target}. {needed} is known to." for one in pins
        )
        return
    for holder, lowest in bundled_libraries().held_by.get(package, {}).items():
        for one in _below(request, holder, lowest, manifests):
            yield (
                f"{_pin(one, manifests)}, which keeps {package} at a release that may not know how to call {target}."
                f" Raise it to {lowest} or later."
            )


def _below(request: Request, package: str | None, needed: str | None, manifests: Manifests) -> Iterator[Dependency]:
    if package and (wanted := version(needed or "")):
        document = request.call.document
        installed = manifests.installed(document.family.value, package, document.path)
        yield from (dependency for dependency in installed if manifests.stays_below(dependency, wanted))


def _pin(dependency: Dependency, manifests: Manifests) -> str:
    locked = manifests.locked(dependency)
    held = f"{locked[0]} by {locked[1]}" if locked else dependency.range
    return f"{dependency.name}{f' ({dependency.place})' if dependency.place else ''} is held at {held}"
