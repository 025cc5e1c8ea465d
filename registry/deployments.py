"""Teach the registry what a team's deployment names stand for."""

from collections.abc import Mapping
from dataclasses import replace

from registry.index import Registry
from registry.patterns import lazy_pattern
from registry.successors import ChoiceError, Selector

DEPLOYMENT_NAME = lazy_pattern(r"[A-Za-z0-9](?:[A-Za-z0-9._-]*[A-Za-z0-9_])?")


def with_deployments(registry: Registry, deployments: Mapping[str, str]) -> Registry:
    """Each name becomes an alias of its model's row, even if it is spelled like another model."""
    if not deployments:
        return registry
    platform = next(one for one in registry.platforms.all.values() if one.uses_deployments)
    rows = []
    for name, held in deployments.items():
        if not DEPLOYMENT_NAME.fullmatch(name):
            raise ChoiceError(f"{name!r} is not a deployment's name.")
        model = registry.match(Selector(registry, held).name, platform.id).model
        if not model:
            raise ChoiceError(f"{name} stands for {held}, which is not in the registry.")
        rows.append(replace(model, platform=platform.id, aliases=(name,)))
    # A name with no digit may be an ordinary word, so it counts only as a model's whole value.
    words = tuple(name for name in deployments if name.isalpha())
    forms = replace(registry.forms, plain_words=registry.forms.plain_words + words)
    return Registry((*registry.models, *rows), registry.platforms, forms, registry.as_of)
