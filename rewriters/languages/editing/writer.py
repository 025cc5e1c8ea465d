"""What every language's writer can do. The planner says what changes, and only a writer spells it."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import ParamSpec, Protocol

from registry.records import record
from rewriters.languages.editing.changes import ByModel, Change, Copy, Helper, Value
from rewriters.languages.nodes import Node
from rewriters.source import Edit

Arguments = ParamSpec("Arguments")

NO_PLACE_FOR_A_GUARD = "there is no place here for a condition on the model"


@record
class Cannot:
    at: Node
    why: str  # completes "The rewrite was tried, but"


Written = list[Edit] | Cannot


class Writer(Protocol):
    """Edits cover only what changes, so those of separate answers can be applied together. Each has its reason."""

    def change_items(self, changes: Sequence[Change]) -> Written:
        """Change the arguments of a call, or the items of an object or list: all of the changes, or none.

        What one fix removes from a container and adds to it must be asked for at once, since they share commas.
        """

    def replace(self, node: Node, value: Value, why: str) -> Written:
        """Write another expression in this one's place."""

    def replace_text(self, literal: Node, start: int, end: int, text: str, why: str) -> Written:
        """Change part of a string, or of whatever else holds a model's name."""

    def extract_variable(self, value: Copy, name: str, statement: Node, why: str) -> Written:
        """Give an expression a name on a line above its statement, and use that name in its place."""

    def define_helper(self, helper: Helper, above: Node, why: str) -> Written:
        """Write a function above a statement at the top of a file, and above that statement's comments."""

    def add_cases(self, cases: ByModel, above: Node, why: str) -> Written:
        """Give a helper more cases, ahead of one of its statements."""

    def add_prefixes(self, test: Node, prefixes: Sequence[str], why: str) -> Written:
        """Let a test of how a text starts pass for these starts too."""

    def remove_statement(self, statement: Node, why: str) -> Written:
        """The comments in it and after it stay."""


class CannotWriteError(Exception):
    """How the inside of a writer gives up. Its callers get a `Cannot`."""

    def __init__(self, at: Node, why: str) -> None:
        super().__init__(why)
        self.answer = Cannot(at, why)


def answering(method: Callable[Arguments, list[Edit]]) -> Callable[Arguments, Written]:
    """Turn a method's `CannotWriteError` into its answer."""

    @wraps(method)
    def answer(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Written:
        try:
            return method(*args, **kwargs)
        except CannotWriteError as error:
            return error.answer

    return answer


def edits_of(written: Written) -> list[Edit]:
    """For a writer that builds on another's answer, and gives up where that one did."""
    if isinstance(written, Cannot):
        raise CannotWriteError(written.at, written.why)
    return written
