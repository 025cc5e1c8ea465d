"""Name a library that is pinned below the release that knows a new keyword or the target."""

from collections.abc import Iterator, Mapping

from registry.rules.rulebook import Action
from rewriters.manifests import Manifests
from rewriters.plan.parameters.rules import Step
from rewriters.requests.pins import package_of, pins_below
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
        for pin in pins_below(request, package, needed, manifests):
            yield f"{pin}, and {name} needs {needed} or later. Raise it."


def fixed_table(request: Request, target: str, manifests: Manifests) -> Iterator[str]:
    """A wrapper translates parameters by its own list of models, which an older release may not have the target in."""
    package, needed = package_of(request)
    for pin in pins_below(request, package, needed, manifests):
        yield f"{pin}, which may not know how to call {target}. {needed} is known to."
