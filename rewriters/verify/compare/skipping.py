"""Why a recorded request cannot be sent again."""

from registry.replay import bundled_replay
from rewriters.verify.compare.places import first_found
from rewriters.verify.wire import Call


class Skip(Exception):
    """Its message says why. That goes into the pull request, so it holds no prompt and no recorded host."""


def check_replayable(call: Call) -> None:
    """Raises Skip for what no model could be asked again."""
    form = bundled_replay().apis.get(call.api)
    if form is None:
        raise Skip(f"Requests to {call.api} are not replayed: only conversations are.")
    if call.body is None or not call.model:
        raise Skip("The recording does not hold the request's model or its body.")
    if place := first_found(call.body, form.stored):
        raise Skip(f"The request refers by {_name(place)} to something that the recording does not hold.")
    if first_found(call.body, form.signed):
        raise Skip("The request's history holds signed reasoning, which another model cannot take over.")
    if place := first_found(call.body, form.hosted_tools):
        raise Skip(f"With {_name(place)}, the provider would run a tool, which can act and can cost more than tokens.")


def _name(place: str) -> str:
    path, _, value = place.partition("=")
    return value.rstrip("*") if value[:1].isalpha() else path.rpartition(".")[2]
