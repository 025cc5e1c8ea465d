"""Guard a change in Rust. The test reads the finished request, since the model may have been moved into it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Keep
from rewriters.languages.editing.text_writer import line_below
from rewriters.languages.editing.writer import NO_PLACE_FOR_A_GUARD, CannotWriteError
from rewriters.languages.nodes import WRAPPER, Kind, Node
from rewriters.languages.parts import written_type
from rewriters.languages.tidying.joining import composed
from rewriters.languages.tidying.spans import spans_after
from rewriters.languages.writers.changes import PartChange
from rewriters.languages.writers.guards import GuardWriter
from rewriters.source import Edit, Source

_NEW_VARIABLES = {True: ("body", "payload", "request_body"), False: ("request", "chat_request", "model_request")}
_UNWRAPS = r"(?:\?|\.unwrap\(\)|\.expect\(.*\))$"


class RustGuardWriter(GuardWriter):
    def beside(self, for_all: Sequence[Edit]) -> list[Edit]:
        """Return the guard together with the edits that every model gets."""
        value = self._finished()
        statement = next(one for one in (value, *value.ancestors()) if one.parent and one.parent.kind is Kind.BLOCK)
        declaration = value.within(Kind.ASSIGN, "value")
        target = declaration.get("target") if declaration and declaration is statement else None
        if target and target.kind is Kind.NAME and statement.form == "block" and not self._is_a_result(value):
            return [*for_all, *self._below(statement, target)]
        return self._with_its_own_variable(value, statement, for_all)

    def _finished(self) -> Node:
        """The expression that gives the request itself: a `json!`, a struct, or a builder's `build()`."""
        made = self._change.made
        function = made.enclosing(Kind.FUNCTION)
        if not function or not made.enclosing(Kind.BLOCK):
            raise CannotWriteError(made, NO_PLACE_FOR_A_GUARD)
        if self._change.is_plain:
            if not made.parent or not re.match(r"(?:serde_json::)?json!", made.parent.text):
                raise CannotWriteError(made, NO_PLACE_FOR_A_GUARD)
            return made.parent
        if made.kind is Kind.MAP:
            return made
        variable = self._change.variable
        every = list(filter(None, (one.within(Kind.CALL, "callee") for one in made.document.around("build", function))))
        builds = [one for one in every if one.start == made.start]
        builds = builds or [one for one in every if variable and re.match(rf"{variable.name}\s*\.", one.text)]
        if len(builds) != 1:
            raise CannotWriteError(made, NO_PLACE_FOR_A_GUARD)
        value = builds[0]
        while value.parent and value.parent.form == WRAPPER and value.parent.start == value.start:
            value = value.parent
        return value

    def _is_a_result(self, value: Node) -> bool:
        is_built = not self._change.is_plain and self._change.made.kind is Kind.CALL
        return is_built and not re.search(_UNWRAPS, value.document.code.slice(*value.outer), re.S)

    def _below(self, statement: Node, target: Node) -> list[Edit]:
        """The guard follows the last statement that sets a field which it changes."""
        document = statement.document
        later = [one.old.node for one in self._guarded if one.old and one.old.node.start > statement.end]
        later += (one.node for one in self._change.parts if one.name == "model" and one.node.start > statement.end)
        siblings = statement.parent.children if statement.parent else []
        holders = [one for one in siblings if any(map(one.contains, later))]
        are_all_in_this_block = all(any(one.contains(node) for one in holders) for node in later)
        gives_the_blocks_value = any(one.slot == "option" for one in holders)
        if not are_all_in_this_block or gives_the_blocks_value:
            raise CannotWriteError(statement, NO_PLACE_FOR_A_GUARD)
        edits = [line_below([statement, *holders][-1], self._block(target.name, statement), self._why)]
        if not re.search(r"\bmut\s+$", document.code.slice(statement.start, target.start)):
            edits.append(document.edit(target.start, target.start, "mut ", self._why))
        return edits

    def _with_its_own_variable(self, value: Node, statement: Node, for_all: Sequence[Edit]) -> list[Edit]:
        """The request keeps its place, and the start of its statement moves below the guard."""
        document, function = value.document, value.enclosing(Kind.FUNCTION)
        code, indent = document.code, layout.indent_of(statement)
        name = next((one for one in _NEW_VARIABLES[self._change.is_plain] if not self._is_taken(one, statement)), "")
        is_the_result = value is statement and statement.slot == "option" and function is not None
        is_a_result = self._is_a_result(value)
        is_whole = self._change.made.kind is Kind.CALL or all(value.contains(one.node) for one in self._change.parts)
        if indent is None or not name or not is_whole or not _always_runs(value, statement):
            raise CannotWriteError(value, NO_PLACE_FOR_A_GUARD)
        if is_a_result and not (is_the_result and statement.parent and statement.parent.within(Kind.RETURN)):
            raise CannotWriteError(value, NO_PLACE_FOR_A_GUARD)
        first, last = value.outer
        first += code.utf8.startswith(b"&", first)
        newline, start = code.newline_at(statement.start), code.slice(statement.outer_start, first)
        ending, use = ("?;", f"Ok({name})") if is_a_result else (";", name)
        below = f"{ending}{newline}{self._block(name, statement)}{newline}{indent}{start}{use}"
        opening = document.edit(statement.outer_start, first, f"let mut {name} = ", self._why)
        closing = document.edit(last, last, below, self._why)
        edits = sorted([*for_all, opening, closing])
        line = code.slice(code.line_span(code.line(first))[0], first)
        extra = len(line) - len(line.lstrip()) - len(indent)
        has_long_text = any(one.kind is Kind.STRING and "\n" in one.text for one in value.walk())
        if extra <= 0 or has_long_text:
            return edits
        spans = dict(zip(edits, spans_after(edits), strict=True))
        return composed(
            document.source, edits, _dedents(document.source.apply(edits), spans[opening][1], spans[closing][0], extra)
        )

    def _is_taken(self, name: str, statement: Node) -> bool:
        """A new `let` would hide a variable of this name from what follows."""
        scope = statement.enclosing(Kind.FUNCTION) or statement
        found = (one for one in statement.document.around(name, scope) if one.kind is Kind.NAME)
        return any(one.name == name for one in found)

    def _block(self, variable: str, statement: Node) -> str:
        model = f'{variable}["model"]' if self._change.is_plain else f"{variable}.model"
        self._change = replace(self._change, model=model)
        return self._lines(variable, statement)

    def _test(self, models: Sequence[str]) -> str:
        """A request to the Responses API may leave its model out, so that field is an `Option`."""
        if written_type(self._change.made).rpartition(".")[2].startswith("CreateResponse"):
            return " || ".join(f'{self._change.model}.as_deref() == Some("{name}")' for name in models)
        return super()._test(models)

    def _statements(self, variable: str, change: PartChange) -> list[str]:
        is_plain = self._change.is_plain

        def place(name: str) -> str:
            return f'{variable}["{name}"]' if is_plain else f"{variable}.{name}"

        lines = []
        if change.old and isinstance(change.value, Keep):
            lines.append(f"{place(change.name)} = {place(change.old.name)}{'.take()' if is_plain else ''};")
        elif change.value is not None:
            lines += struct_lines(f"{place(change.name)} = {self._wrapped(self._text(change))};")
        if change.old and (change.value is None or change.name != change.old.name):
            name = change.old.name
            lines.append(
                f'{variable}.as_object_mut().unwrap().remove("{name}");' if is_plain else f"{place(name)} = None;"
            )
        return lines

    def _wrapped(self, value: str) -> str:
        if not self._change.is_plain:
            return value if value.startswith("Some(") else f"Some({value})"
        has_the_macro = self._change.made.parent is not None and self._change.made.parent.text.startswith("json!")
        return f"{'' if has_the_macro else 'serde_json::'}json!({value})"


def struct_lines(code: str) -> list[str]:
    """rustfmt gives each field of a struct with `..` its own line."""
    struct = re.fullmatch(r"(.*\{) (.+,) (\.\.Default::default\(\)) (\}.*)", code, re.S)
    return [struct[1], f"    {struct[2]}", f"    {struct[3]}", struct[4]] if struct else [code]


def _always_runs(expression: Node, statement: Node) -> bool:
    for one in (expression, *expression.ancestors()):
        if one is statement or not one.parent:
            break
        is_a_test = one.slot == "test" or one.parent.form == WRAPPER
        if not is_a_test and one.parent.kind not in (Kind.CALL, Kind.MEMBER, Kind.ASSIGN, Kind.RETURN):
            return False
    return True


def _dedents(source: Source, start: int, end: int, width: int) -> list[Edit]:
    breaks = re.finditer(rb"\n[ \t]{%d}" % width, source.utf8[start:end])
    return [Edit(source.path, start + one.start() + 1, start + one.end(), "", "") for one in breaks]
