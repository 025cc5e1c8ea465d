"""What else is touched when an option changes that Spring merges into a request from elsewhere."""

import re
from collections.abc import Iterator

from registry.rules.rulebook import Action
from rewriters.files.kinds import is_test
from rewriters.flow.names import calls
from rewriters.flow.names.linked import bound_settings, settings
from rewriters.flow.names.linked.bound_settings import squashed
from rewriters.flow.names.linked.objects import Built
from rewriters.languages.choose import object_writer_of
from rewriters.languages.document import Family
from rewriters.languages.editing.writer import CannotWriteError, edits_of
from rewriters.languages.nodes import Node
from rewriters.languages.parts import Part
from rewriters.languages.writers.changes import PartChange
from rewriters.plan.parameters.step import Step
from rewriters.requests.merged_request import MergedRequest
from rewriters.requests.request import Request
from rewriters.source import Edit


def needed_for(step: Step, built: Built, change: PartChange) -> list[Edit]:
    """The edits that have to go with a change to one of a request's objects."""
    request = step.request
    if not isinstance(request, MergedRequest):
        return []
    if change.old and change.value is None and any(_placeholders(change.old.node, request)):
        raise CannotWriteError(change.old.node, "the application reads this key too")
    form = request.flow.origins.request_objects.form_of(built.made)
    if change.value is not None and form and form.params.get(step.written_param) == []:
        return _as_the_providers_type(built.made, request.narrower_type(built), step.why)
    return list(_renamed_readers(step, request)) if step.change.action is Action.RENAME else []


def _as_the_providers_type(made: Node, name: str, why: str) -> list[Edit]:
    written = calls.receiver(made)
    if not name or not written:
        raise CannotWriteError(made, "options that suit any provider have no such field")
    imported = edits_of(object_writer_of(made.document).add_import(made.document, name, why))
    return [made.document.edit(*written.outer, name.rpartition(".")[2], why), *imported]


def _renamed_readers(step: Step, request: MergedRequest) -> Iterator[Edit]:
    """A placeholder such as the one in `@Value` follows its key, or the application would not start."""
    spots = [entry.node for entry in step.change.spots]
    for key in spots:
        for text, start, end in _placeholders(key, request):
            if not set(request.keys_named(step.change.spots[0].name)).issubset(spots):
                raise CannotWriteError(text, "the application reads this key, which another profile sets too")
            name = step.path[-1].replace("_", "-")
            yield text.document.edit(start, end, name, step.why)
            yield from (one.node.document.edit(*one.key, name, step.why) for one in _in_tests(key, request))


def _in_tests(key: Node, request: Request) -> Iterator[Part]:
    """The tests' own settings have to give the placeholder a value too."""
    project, whole = request.flow.project, bound_settings.key_of(key)
    paths = (path for path in project.holding(whole.partition(".")[0], Family.DATA) if is_test(path))
    for document in project.documents(
        one for one in paths if not project.applications.are_apart(key.document.path, one)
    ):
        parts = (part for section in bound_settings.sections_in(document) for part in section.parts)
        yield from (part for part in parts if squashed(bound_settings.key_of(part.node)) == squashed(whole))


def _placeholders(key: Node, request: Request) -> Iterator[tuple[Node, int, int]]:
    """Each text that reads a key, with the span of the key's last step in it."""
    if not key.document.is_jvm_settings:
        return
    whole = bound_settings.key_of(key)
    for text in settings.texts_naming(whole, key, request.flow.origins.packages):
        for match in re.compile(rb"([\w.-]+\.)([\w-]+)").finditer(text.document.code.utf8, text.start, text.end):
            if squashed(match[0].decode()) == squashed(whole):
                yield text, *match.span(2)
