"""Guards in C#, where the arms of a conditional need one type and a variable's type decides what can be set."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from registry.patterns import lazy_pattern
from rewriters.languages.editing import layout
from rewriters.languages.editing.writer import NO_PLACE_FOR_A_GUARD, CannotWriteError
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.writers.changes import PartChange
from rewriters.languages.writers.csharp_types import is_anonymous
from rewriters.languages.writers.guards import GuardWriter
from rewriters.source import Edit

_LONGEST_COPY = 12  # in lines
_NUMBER_TYPES = {r"\d[\d_]*": "int", r"[\d.]+[fF]": "float", r"[\d.]+[mM]": "decimal", r"[\d.]+[dD]?": "double"}
_NEEDS_NO_BRACKETS = lazy_pattern(r"[\w.]+")
_HAS_NO_SETTERS = lazy_pattern(r"\s*(?:object\??|IReadOnly\w+<.*|IEnumerable<.*|JsonNode\??|JToken\??)\s+$")
_BRACE_ENDS_THE_LINE = lazy_pattern(r"\) \{\r?\n")
_BRACE_HAS_ITS_LINE = lazy_pattern(r"\)\r?\n\s*\{")


def check_that_it_is_declared(model: str, place: Node) -> None:
    """A local variable can be read only below its declaration, and inside that block."""
    scope = place.enclosing(Kind.FUNCTION)
    for name in re.findall(r"(?<![.\w])\w+", model):
        for word in (one for one in place.document.around(name, scope) if one.slot == "target"):
            block = word.enclosing(Kind.BLOCK, Kind.FUNCTION)
            is_in_reach = word.start < place.start and (not block or block.contains(place))
            if word.name == name and word.within(Kind.ASSIGN) and not is_in_reach:
                raise CannotWriteError(place, "the model is not known where this object is made")


class CSharpGuardWriter(GuardWriter):
    def as_values(self) -> list[PartChange]:
        """Only for an anonymous object. A library's type may convert `null` as it does a string, and throw."""
        if not is_anonymous(self._change.made):
            return []
        self._change = replace(self._change, unset="null")
        return super().as_values()

    def _choice(self, arms: Sequence[tuple[Sequence[str], str]], otherwise: str) -> str:
        values = [*(value for _, value in arms), otherwise]
        are_tables = any(value.startswith("new") for value in values) and otherwise != "null"
        if "null" not in values and not are_tables:
            return super()._choice(arms, otherwise)
        if are_tables:
            return super()._choice(arms, _as_an_object(otherwise))
        return super()._choice([(models, _nullable(value)) for models, value in arms], _nullable(otherwise))

    def as_two_objects(self, text_with: Callable[[Sequence[PartChange]], str]) -> tuple[list[Edit], list[PartChange]]:
        """`isNew ? (object)new { ... } : new { ... }`, which needs no statement and suits any serialiser.

        Return the edits around the object, and the changes that make it the last of the new models' arms.
        """
        made, model = self._change.made, self._change.model
        stands_alone = made.slot in ("arg", "value") and made.outer == (made.start, made.end)
        if not stands_alone or made.text.count("\n") > _LONGEST_COPY or not _gives_as_its_model(made, model):
            raise CannotWriteError(made, NO_PLACE_FOR_A_GUARD)
        *others, (last_models, last_changes) = self._cases()
        arms = "".join(f"{self._test(models)} ? (object){text_with(changes)} : " for models, changes in others)
        return [
            made.document.edit(made.start, made.start, f"{arms}{self._test(last_models)} ? (object)", self._why),
            made.document.edit(made.end, made.end, f" : {text_with([])}", self._why),
        ], last_changes

    def as_statements(self) -> list[Edit]:
        change, made = self._change, self._change.made
        check_that_it_is_declared(change.model, made)
        if any(one.old and not change.is_plain and _is_a_list(one.old.node, one.old.value) for one in self._guarded):
            raise CannotWriteError(made, "a list that belongs to the options cannot be unset")
        declaration = made.within(Kind.ASSIGN, "value")
        if change.variable and declaration and declaration.contains(change.variable):
            declared_as = made.document.code.slice(declaration.outer_start, change.variable.start)
            if declared_as.strip() and not _HAS_NO_SETTERS.match(declared_as):
                return super().as_statements()
        # `var` needs an expression that names its type.
        if not re.match(r"new\s*[^\s(]", made.document.code.slice(*made.outer)):
            raise CannotWriteError(made, NO_PLACE_FOR_A_GUARD)
        self._change = replace(change, variable=None)
        return super().as_statements()

    def _new_variables(self) -> Sequence[str]:
        """A method cannot declare a name twice, so each object gets its own, whichever fixes are taken."""
        made = self._change.made
        scope = made.function_or_file
        given: dict[Node, str] = made.document.memo.setdefault((scope, "new objects"), {})
        names = super()._new_variables() if self._change.is_plain else ("options", "chatOptions", "requestOptions")
        free = (one for one in names if one not in given.values() and not any(made.document.offsets(one, scope)))
        return list(filter(None, [given.setdefault(made, next(free, ""))]))

    def _lines(self, variable: str, statement: Node) -> str:
        code, lines = statement.document.code, super()._lines(variable, statement)
        if len(_BRACE_ENDS_THE_LINE.findall(code.text)) > len(_BRACE_HAS_ITS_LINE.findall(code.text)):
            return lines
        new_line = code.newline_at(statement.start) + (layout.indent_of(statement) or "")
        return _BRACE_ENDS_THE_LINE.sub(lambda found: f"){new_line}{found[0][2:]}", lines)

    def _setting(self, variable: str, name: str, value: str) -> str:
        """`Add` would throw on a key that is there."""
        template = self._idioms.put if self._change.is_plain else self._idioms.set_field
        return self._filled(template, variable, name, value)

    def _filled(self, template: str, variable: str, name: str, value: str = "") -> str:
        key = name if self._change.is_plain else self._writer.key_text(self._change, name, self._sample)
        return template.format(object=variable, key=key, value=value)


def _gives_as_its_model(made: Node, model: str) -> bool:
    """False where the guard tests a new variable, whose edit a copy of the object would miss."""
    return any((value := item.get("value")) and value.text == model for item in made.all("item"))


def _nullable(value: str) -> str:
    """A number has no type in common with `null`."""
    if value == "null" or value.startswith(('"', "new")):
        return value
    kind = next((kind for pattern, kind in _NUMBER_TYPES.items() if re.fullmatch(pattern, value)), None)
    return f"({kind}?){value}" if kind else _as_an_object(value)


def _as_an_object(value: str) -> str:
    """Unlike a cast, `as` draws no warning whether or not the project checks for null."""
    return f"{value} as object" if _NEEDS_NO_BRACKETS.fullmatch(value) else f"({value}) as object"


def _is_a_list(part: Node, value: Node | None) -> bool:
    return part.kind is Kind.CALL or (value is not None and value.text.startswith("{"))
