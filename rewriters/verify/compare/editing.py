"""Change a recorded request's body as a fix would change the code that sent it."""

import re
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import pairwise
from typing import Any

from registry.rules.rulebook import Action
from registry.rules.ruling import Change
from rewriters.verify.body_view import BodyView, Path
from rewriters.verify.shapes import key_like
from rewriters.verify.wire import Call


class Editor:
    """Works on a copy."""

    def __init__(self, call: Call, rules_api: str) -> None:
        self._call = call
        self._body = deepcopy(dict(call.fields))
        self._view = BodyView(call, rules_api)

    @property
    def call(self) -> Call:
        return replace(self._call, body=self._body)

    def apply(self, changes: Iterable[Change[Path]]) -> None:
        for change in changes:
            if change.action is Action.DROP:
                for spot in reversed(change.spots):  # or a list's later items would move
                    self.remove(spot)
            elif change.action is Action.RENAME:
                values = [self.remove(spot) for spot in change.spots]
                self.add(change.to, values[0] if change.value is None else change.value)
            elif change.action is not Action.READ_TEXT_BLOCKS:
                for spot in change.spots or self._view.paths(change.param)[:1]:
                    self.put(spot, change.value)

    def add(self, name: str, value: object) -> None:
        """`name` is the parameter's name in the rules."""
        self.put(self._view.paths(name)[0], value)

    def put(self, path: Sequence[str | int], value: object) -> None:
        holder: Any = self._body
        for step, following in pairwise(path):
            key = self._spelled(holder, step)
            if isinstance(following, str) and isinstance(holder, dict) and not isinstance(holder.get(key), dict):
                holder[key] = {}
            holder = holder[key]
        holder[self._spelled(holder, path[-1])] = deepcopy(value)

    def remove(self, path: Sequence[str | int]) -> object:
        """The value that was there, if any."""
        holder: Any = self._body
        try:
            for step in path[:-1]:
                holder = holder[step]
            return holder.pop(path[-1])
        except (LookupError, TypeError, AttributeError):
            return None

    def _spelled(self, holder: Any, step: str | int) -> str | int:
        if isinstance(step, int) or not self._call.endpoint.any_casing:
            return step
        return key_like(holder, step) or re.sub(r"_(\w)", lambda match: match[1].upper(), step)


def described(change: Change[Path]) -> str:
    """In the rules' own words, and so with nothing that the request said. Empty if the body stays as it is."""
    value = change.value
    shown = " ".join(map(str, value.values())) if isinstance(value, dict) else value
    if change.action is Action.READ_TEXT_BLOCKS:
        return ""
    if change.action is Action.DROP:
        return f"{change.param} removed"
    if change.action is Action.RENAME:
        return f"{change.param} renamed to {change.to}" + ("" if value is None else f" and set to {shown}")
    return f"{change.param} set to {shown}"
