"""Check the answers that a person gives to the fixes' questions."""

from collections.abc import Mapping

from registry.deployments import DEPLOYMENT_NAME
from registry.index import Registry
from registry.patterns import lazy_pattern
from rewriters.diagnostics.remedies import NO, YES, RemedyKind
from rewriters.options import InputError

_LOCATION = lazy_pattern(r"[a-z][a-z0-9-]*")
_SYNONYMS = {"true": YES, "false": NO}


def in_plain_form(answers: Mapping[str, str]) -> dict[str, str]:
    """Answers as the engine takes them. Only a deployment's name keeps its letter case."""
    words = {key: answer.lower() for key, answer in answers.items() if not key.startswith(RemedyKind.DEPLOYMENT)}
    return {**answers, **{key: _SYNONYMS.get(word, word) for key, word in words.items()}}


def check_answers(answers: Mapping[str, str], registry: Registry) -> None:
    for key, answer in answers.items():
        if problem := _problem(key, answer, registry):
            raise InputError(f"--answer: {problem}")


def _problem(key: str, answer: str, registry: Registry) -> str:
    name, _, subject = key.partition(".")
    kind = next((one for one in RemedyKind if one == name), None)
    if kind is None or bool(subject) != (kind is RemedyKind.DEPLOYMENT):
        keys = ", ".join(f"{one}.OLD" if one is RemedyKind.DEPLOYMENT else one for one in RemedyKind)
        return f"{key!r} is not one of {keys}."
    if kind is RemedyKind.DEPLOYMENT:
        return "" if DEPLOYMENT_NAME.fullmatch(answer) else f"{answer!r} is not a deployment's name."
    if kind is RemedyKind.LOCATION:
        return "" if _LOCATION.fullmatch(answer) else f"{answer!r} is not a location, such as global."
    regions = [region for platform in registry.platforms.all.values() for region in platform.regions]
    options = regions if kind is RemedyKind.GEOGRAPHY else kind.options
    return "" if answer in options else f"{key} is one of {', '.join(options)}, and not {answer!r}."
