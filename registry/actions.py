"""GitHub Actions that choose a model when a workflow names none."""

from functools import cache

from registry.load import frozen, read_toml
from registry.records import record


@record
class WorkflowAction:
    name: str
    default_model: str
    set_by: tuple[str, str]  # the section of a step, and the key in it, that name another model
    source: str
    # Patterns of the releases with this default; a commit goes by the tag in its comment.
    refs: tuple[str, ...] = ("*",)
    platform: str | None = None  # where the default is sent, if not to its maker
    unless: str = ""  # a pattern for a workflow that chooses the model in some other way


@cache
def bundled_actions() -> tuple[WorkflowAction, ...]:
    return tuple(WorkflowAction(**frozen(row)) for row in read_toml("actions.toml")["action"])
