"""Which of a library's releases on record a call runs on. With no pin or lock, an install gets the newest."""

from registry.libraries import CallForm, Release, in_releases
from rewriters.languages.nodes import Node
from rewriters.manifests import Manifests
from rewriters.requests.pins import pins_holding


def as_installed(form: CallForm, api: str, call: Node, manifests: Manifests) -> CallForm:
    releases = (one for one in form.library.releases if not one.apis or api in one.apis)
    return in_releases(form, tuple(one for one in releases if _is_installed(one, call, manifests)))


def uses_chat(form: CallForm, route: str, call: Node, manifests: Manifests) -> bool:
    """Whether the call goes to Chat Completions, and not to the API that the library prefers today."""
    older = (one for one in form.library.releases if one.uses_chat_unless and one.uses_chat_unless not in route)
    return any(sign in route for sign in form.chat_signs) or any(_is_installed(one, call, manifests) for one in older)


def _is_installed(release: Release, call: Node, manifests: Manifests) -> bool:
    if release.since and pins_holding(call, release.package, release.since, manifests):
        return False
    return not release.below or bool(pins_holding(call, release.package, release.below, manifests))
