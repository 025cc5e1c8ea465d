"""What else is touched when an option changes that Spring merges into a request from elsewhere."""

import re
from collections.abc import Iterator

from registry.rules.rulebook import Action
from rewriters.flow.names import bound_settings, settings
from rewriters.flow.names.objects import Built
from rewriters.languages.editing.writer import CannotWriteError
from rewriters.languages.nodes import Node
from rewriters.languages.parts import Part
from rewriters.plan.parameters.step import Step
from rewriters.requests.merged_request import MergedRequest
from rewriters.requests.request import Request
from rewriters.source import Edit


def check(request: Request, built: Built, part: Part, step: Step) -> None:
    if not isinstance(request, MergedRequest):
        return
    form = request.flow.origins.request_objects.form_of(built.made)
    if step.change.action is not Action.DROP and form and form.params.get(step.written_param) == []:
        raise CannotWriteError(part.node, "options that suit any provider have no such field")
    if step.change.action is Action.DROP and any(_placeholders(part.node, request)):
        raise CannotWriteError(part.node, "the application reads this key too")


def renamed_readers(step: Step) -> Iterator[Edit]:
    """A placeholder such as the one in `@Value` follows its key, or the application would not start."""
    request, spots = step.request, [entry.node for entry in step.change.spots]
    if step.change.action is not Action.RENAME or not isinstance(request, MergedRequest):
        return
    for key in spots:
        for text, start, end in _placeholders(key, request):
            if not set(request.keys_named(step.change.spots[0].name)).issubset(spots):
                raise CannotWriteError(text, "the application reads this key, which another profile sets too")
            yield text.document.edit(start, end, step.path[-1].replace("_", "-"), step.why)


def _placeholders(key: Node, request: Request) -> Iterator[tuple[Node, int, int]]:
    """Each text that reads a key, with the span of the key's last step in it."""
    if not key.document.is_jvm_settings:
        return
    whole = bound_settings.key_of(key)
    for text in settings.texts_naming(whole, key, request.flow.origins.packages):
        for match in re.compile(rb"([\w.-]+\.)([\w-]+)").finditer(text.document.code.utf8, text.start, text.end):
            if bound_settings.squashed(match[0].decode()) == bound_settings.squashed(whole):
                yield text, *match.span(2)
