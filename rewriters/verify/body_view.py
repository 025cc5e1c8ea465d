"""A request's JSON body, as the rules see it."""

from collections.abc import Callable, Iterator

from registry.libraries import Spellings, bundled_libraries
from registry.rules.view import Given, Param, Truth
from rewriters.verify.shapes import Json, field, key_like, table, text
from rewriters.verify.turns import current_answers, turns
from rewriters.verify.wire import Call

Path = tuple[str | int, ...]  # the keys and positions that lead to a value in the body
_AN_OBJECT = "{}"  # the rules only ask whether one is there


class BodyView:
    def __init__(self, call: Call, api: str) -> None:
        """`api` is the one whose rules are asked."""
        libraries = bundled_libraries()
        self._call = call
        self._body = call.fields
        self._signs = libraries.signs
        self._spellings: Spellings = {**libraries.apis.get(api, {}), **_spellings_of(call.endpoint.spelled_like)}
        self._facts: dict[str, Callable[[], bool]] = {
            "prefill": lambda: any(one.is_an_answer and one.is_only_text for one in turns(self._body)[-1:]),
            "forces_tool": self._forces_tool,
            "uses_strict_version": lambda: call.headers.get(self._signs.strict_header, "") >= self._signs.strict_since,
            "rebuilds_tool_calls": self._lacks_signatures if "contents" in self._body else self._lacks_thinking,
            "writes_tool_calls": lambda: bool(self._first_calls),
            "keeps_signatures": lambda: all("extra_content" in one for one in self._first_calls),
        }

    def param(self, name: str) -> Param[Path]:
        if name == "location":
            return Param((Given(None, (self._call.location,), is_open=not self._call.location),))
        found = (one for path in self.paths(name) for one in self._values(self._body, path, ()))
        return Param(tuple(Given(spot, (_constant(value),)) for spot, value in dict(found).items()))

    def has(self, written: str) -> bool:
        """Whether the body has a value at this very path, whatever the rules call it."""
        return any(value is not None for _, value in self._values(self._body, tuple(written.split(".")), ()))

    def paths(self, name: str) -> list[tuple[str, ...]]:
        """Where the parameter may stand. A new one goes to the first of these."""
        head, dot, rest = name.partition(".")
        spelled = self._spellings.get(name) or [one + dot + rest for one in self._spellings.get(head, [head])]
        paths = [tuple(one.removeprefix("/").split(".")) for one in spelled]
        under = self._call.endpoint.under
        is_placed = head in _spellings_of(self._call.endpoint.spelled_like)
        return [*((under, *path) for path in paths), *paths] if under and not is_placed else paths

    def amounts(self, name: str) -> list[float]:
        return []

    def is_fact(self, name: str) -> bool:
        """A fact about source code is read as a parameter, and so is absent."""
        return name in self._facts

    def fact(self, name: str) -> Truth:
        return self._facts[name]()

    def can_send(self, name: str, value: object = None) -> bool:
        return True

    def _values(self, value: object, path: tuple[str, ...], at: Path) -> Iterator[tuple[Path, object]]:
        if not path:
            yield at, value
        elif path[0] == "*":
            for index, item in enumerate(value if isinstance(value, list) else []):
                yield from self._values(item, path[1:], (*at, index))
        else:
            key = key_like(table(value), path[0]) if self._call.endpoint.any_casing else path[0]
            if key is not None and key in table(value):
                yield from self._values(table(value)[key], path[1:], (*at, key))

    def _forces_tool(self) -> bool:
        given = (value for path in self.paths("tool_choice") for _, value in self._values(self._body, path, ()))
        kinds = (text(one) or text(table(one).get("type")) or next(iter(table(one)), "") for one in given)
        return any(kind and kind not in self._signs.free_tool_choices for kind in kinds)

    @property
    def _first_calls(self) -> list[Json]:
        """Of calls that were made together, only the first has a signature."""
        return [turn.calls[0] for turn in current_answers(self._body) if turn.calls]

    def _lacks_signatures(self) -> bool:
        return any(not field(one, "thought_signature") for one in self._first_calls)

    def _lacks_thinking(self) -> bool:
        calling = [turn for turn in current_answers(self._body) if turn.calls]
        return bool(calling) and not any(turn.has_thinking for turn in calling)


def _spellings_of(library: str) -> Spellings:
    return next((form.params for form in bundled_libraries().forms if form.library.id == library and form.params), {})


def _constant(value: object) -> object:
    """In the form that the rules have for constants in code: every number is a float, and what is empty is None."""
    if isinstance(value, list):
        return tuple(one if isinstance(one, str) else _AN_OBJECT for one in value) or None
    if isinstance(value, dict):
        return _AN_OBJECT
    if type(value) is int:
        return float(max(min(value, 2**63), -(2**63)))
    return None if value == "" else value
