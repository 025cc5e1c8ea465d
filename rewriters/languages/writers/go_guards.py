"""A guard in Go: an `if` below the literal, which is first given a variable if it has none."""

import re
from collections import defaultdict
from dataclasses import replace

from registry.patterns import lazy_pattern
from rewriters.languages import parts
from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Keep
from rewriters.languages.editing.text_writer import line_below
from rewriters.languages.editing.writer import CannotWriteError, edits_of
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.parts import Part, Style
from rewriters.languages.writers import go_statements
from rewriters.languages.writers.changes import PartChange
from rewriters.languages.writers.guards import GuardWriter
from rewriters.source import Edit

_NUMBERS = lazy_pattern(r"temperature|top_\w+|\w+_penalty|n|\w*tokens")


class GoGuardWriter(GuardWriter):
    def as_statements(self) -> list[Edit]:
        made = self._change.made
        if any(one.name.startswith("#") for one in self._guarded):
            return self._as_an_argument(self._guarded[0])
        whole, path = _outermost(made)
        assignment = whole.within(Kind.ASSIGN, "value")
        statement = go_statements.statement_around(whole)
        if assignment is statement and (target := statement.get("target")) and target.kind is not Kind.LIST:
            edits = self._below(statement, target.text, path)
        else:
            edits = self._with_a_variable(whole, statement, path)
        return [*edits, *self._for_other_models_only()]

    def _below(self, statement: Node, variable: str, path: str) -> list[Edit]:
        """After the parts that it is about, and the plain assignments that follow them."""
        olds = (one.old for one in self._guarded if one.old)
        about = (*olds, *(one for one in self._change.parts if one.name == "model"))
        inside = (one.node for one in about if one.node.start > statement.start or one.style is Style.STATEMENT)
        last = max([statement, *(go_statements.statement_beside(one, statement) for one in inside)], key=_end)
        between = statement.document.code.slice(statement.end, last.end)
        if re.search(rf"[(,]\s*&?{re.escape(variable)}\s*[,)]", between):
            raise CannotWriteError(last, "the request may be sent before all its fields are set")
        fillers = {one.node for one in self._change.parts if one.node.kind is Kind.ASSIGN}
        for following in (one for one in (last.parent or last).children if one.start > last.start):
            if following not in fillers:
                break
            last = following
        if self._change.tested and not statement.contains(self._change.tested):
            go_statements.check_is_known(self._change.model, self._change.tested, last.end)
        return [line_below(last, go_statements.lines(self._conditions(variable + path), statement), self._why)]

    def _with_a_variable(self, whole: Node, statement: Node, path: str) -> list[Edit]:
        """The literal keeps its place, and the start of its statement moves below the guard."""
        document = statement.document
        if not all(whole.contains(one.old.node) for one in self._guarded if one.old):
            raise CannotWriteError(whole, "the field is set where the model is not known")
        if self._change.tested:
            go_statements.check_is_known(self._change.model, self._change.tested, statement.start)
        name = go_statements.free_name(whole, _names_for(whole))
        start = document.code.slice(statement.outer_start, whole.outer_start)
        below = go_statements.lines([*self._conditions(name + path), start + name], statement)
        return [
            document.edit(statement.outer_start, whole.outer_start, f"{name} := ", self._why),
            document.edit(whole.outer_end, whole.outer_end, document.code.newline_at(whole.end) + below, self._why),
        ]

    def _as_an_argument(self, change: PartChange) -> list[Edit]:
        """The call is given `nil` for its config, and other models still get that."""
        call, value = self._change.made, self._text(change)
        if not change.old or len(self._guarded) > 1:
            raise CannotWriteError(call, "its config is made out of sight")
        statement, name = go_statements.statement_around(call), go_statements.free_name(call, ("config",))
        declaration = f"var {name} *{value.lstrip('&').partition('{')[0]}"
        above = [declaration, f"if {self._test(change.models)} {{", f"\t{name} = {value}", "}", ""]
        start = statement.outer_start
        return [
            call.document.edit(start, start, go_statements.lines(above, statement).lstrip(), self._why),
            call.document.edit(*change.old.node.outer, name, self._why),
        ]

    def _conditions(self, variable: str) -> list[str]:
        """What the new models get, and then what only the others keep."""
        arms = []
        for models, changes in self._cases():
            body = [line for one in changes for line in self._for_new_models(variable, one)]
            arms += [(models, body)] if body else []
        kept: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for old, models in self._moved_out().items():
            value = self._writer.value_text(Keep(old.value), old) if old.value else ""
            kept[tuple(models)].append(self._assignment(variable, old.name, value) + _comment_after(old))

        lines: list[str] = []
        for models, body in arms:
            lines += [f"if {self._test(models)} {{", *(f"\t{line}" for line in body)]
            otherwise = kept.pop(tuple(models), [])
            lines += ["} else {", *(f"\t{line}" for line in otherwise), "}"] if otherwise else ["}"]
        for others, body in kept.items():
            test = " && ".join(f'{self._change.model} != "{name}"' for name in others)
            lines += [f"if {test} {{", *(f"\t{line}" for line in body), "}"]
        return lines

    def _for_new_models(self, variable: str, change: PartChange) -> list[str]:
        lines = [] if change.value is None else [self._assignment(variable, change.name, self._text(change))]
        if not _takes_out(change) or not change.old or not self._can_be_unset(change.old):
            return lines
        if self._change.is_plain:
            return [*lines, self._removal(variable, change.old.name)]
        return [*lines, self._assignment(variable, change.old.name, self._change.unset)]

    def _assignment(self, variable: str, name: str, value: str) -> str:
        if self._change.is_plain:
            return self._filled(self._idioms.put, variable, name, value)
        written = (one.written_key for one in self._change.parts if one.name == name and not one.verb)
        return f"{variable}.{next(written, name.title().replace('_', ''))} = {value}"

    def _can_be_unset(self, old: Part) -> bool:
        unset = self._change.unset
        return self._change.is_plain or (bool(unset) and (unset != "0" or bool(_NUMBERS.fullmatch(old.name))))

    def _moved_out(self) -> dict[Part, list[str]]:
        """A field whose empty value is not on record leaves the literal. Each comes with the models that lose it."""
        found: dict[Part, list[str]] = defaultdict(list)
        for one in self._guarded:
            if one.old and _takes_out(one) and not self._can_be_unset(one.old):
                found[one.old] += one.models
        return found

    def _for_other_models_only(self) -> list[Edit]:
        olds = list(self._moved_out())
        for old in olds:
            is_plain = old.node.kind is Kind.PAIR or (old.node.kind is Kind.ASSIGN and self._is_beside_the_literal(old))
            if not is_plain or "\n" in old.node.text:
                raise CannotWriteError(old.node, "the field cannot be set for some models only")
        removals = [PartChange(old, old.name, None, self._why) for old in olds if not _comment_after(old)]
        edits = edits_of(self._writer.change_object(replace(self._change, changes=removals))) if removals else []
        for node in (old.node for old in olds if _comment_after(old)):
            code = node.document.code
            line = code.line(node.start)
            edits.append(node.document.edit(code.line_span(line)[0], code.line_span(line + 1)[0], "", self._why))
        return edits

    def _is_beside_the_literal(self, old: Part) -> bool:
        made = go_statements.statement_around(self._change.made)
        return old.node.parent is made.parent and layout.indent_of(old.node) is not None


def _takes_out(change: PartChange) -> bool:
    return change.old is not None and (change.value is None or change.name != change.old.name)


def _comment_after(part: Part) -> str:
    """The comment that moves with a part which has a line to itself."""
    node = part.node
    rest = node.document.code.slice(node.outer_end, layout.end_of_line(node)).lstrip(", \t")
    return f" {rest}" if rest.startswith("//") and layout.indent_of(node) is not None else ""


def _end(node: Node) -> int:
    return node.end


def _outermost(made: Node) -> tuple[Node, str]:
    """The struct that holds this one, and the fields that lead from it to this one."""
    path = ""
    while (part := parts.giving(made)) and part.node.kind is Kind.PAIR and not part.is_quoted:
        made, path = part.owner, f".{part.written_key}{path}"
    return made, path


def _names_for(whole: Node) -> tuple[str, ...]:
    kind = parts.written_type(whole)
    if kind.endswith("Config"):
        return "config", "generation"
    return ("params", "request") if kind.endswith("Params") else ("request", "body", "payload")
