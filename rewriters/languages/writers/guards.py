"""Make a change to an object for some models only, in the plainest way that its language and its type allow."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Keep, Spelled
from rewriters.languages.editing.text_writer import line_below
from rewriters.languages.editing.writer import NO_PLACE_FOR_A_GUARD, CannotWriteError
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.parts import Part, Style
from rewriters.languages.writers.changes import ObjectChange, PartChange
from rewriters.languages.writers.idioms import Idioms
from rewriters.source import Edit

if TYPE_CHECKING:
    from rewriters.languages.writers.objects import ObjectWriter

_NEW_VARIABLES = ("request", "body", "payload", "chatRequest")


class GuardWriter:
    def __init__(self, change: ObjectChange, idioms: Idioms, writer: "ObjectWriter") -> None:
        self._change, self._idioms, self._writer = change, idioms, writer
        self._sample = writer.sample(change)
        self._guarded = [one for one in change.changes if one.models]
        self._why = " ".join(
            [*dict.fromkeys(one.why for one in self._guarded), "Other models get the request as it was."]
        )

    def as_values(self) -> list[PartChange]:
        """`effort(isNew ? "none" : null)`, where a field without a value is not sent."""
        unset = self._change.unset
        if not self._idioms.choice or not unset:
            return []
        arms: dict[tuple[Part | None, str], list[tuple[Sequence[str], str]]] = defaultdict(list)
        for one in self._guarded:
            is_renamed = one.old is not None and one.name != one.old.name
            if one.old and (is_renamed or one.value is None):
                arms[one.old, one.old.name].append((one.models, unset))
            if one.value is not None:
                arms[None if is_renamed else one.old, one.name].append((one.models, self._text(one)))
        changes = []
        for (old, name), own in arms.items():
            otherwise = self._writer.value_text(Keep(old.value), old) if old and old.value else unset
            changes.append(PartChange(old, name, Spelled(self._choice(own, otherwise)), self._why))
        return changes

    def as_a_spread(self) -> list[PartChange]:
        """`**(is_new ? { effort: "none" } : {})`, among the items of a literal."""
        olds = list(dict.fromkeys(one.old for one in self._guarded if one.old))
        are_items = all(one.style is Style.ITEM and one.owner is self._sample.owner for one in (self._sample, *olds))
        if not self._idioms.spread or not are_items:
            return []
        arms = []
        for models, changes in self._cases():
            kept = [one.node.text for one in olds if all(change.old is not one for change in changes)]
            new = (one for one in changes if one.value is not None)
            items = [self._writer.part_text(self._change, one.name, one.value, self._sample) for one in new]
            arms.append((models, self._table([*kept, *items])))
        spread = self._idioms.spread.format(self._choice(arms, self._table([one.node.text for one in olds])))
        removals = [PartChange(one, one.name, None, self._why) for one in olds]
        return [*removals, PartChange(None, "", Spelled(spread), self._why)]

    def as_statements(self) -> list[Edit]:
        """An `if` below the statements that fill the object."""
        made, variable = self._change.made, self._change.variable
        statement = _statement_of(made)
        if variable and statement and statement.contains(variable):
            changed = (_statement_of(one.old.node, beside=statement) for one in self._guarded if one.old)
            beside = (one.node for one in self._change.parts if one.node.parent is statement.parent)
            fillers = [statement, *beside, *changed]
            if all(fillers):
                last = max(filter(None, fillers), key=lambda one: one.end)
                return [line_below(last, self._lines(variable.text, statement), self._why)]
        elif statement:
            return self._with_a_new_variable(statement)
        raise CannotWriteError(made, NO_PLACE_FOR_A_GUARD)

    def _with_a_new_variable(self, statement: Node) -> list[Edit]:
        """The object keeps its place, and the start of its statement moves below the guard."""
        made, document = self._change.made, statement.document
        code, indent = document.code, layout.indent_of(statement)
        scope = made.function_or_file
        name = next((one for one in self._new_variables() if not any(document.offsets(one, scope))), "")
        start = code.slice(statement.outer_start, made.outer_start)
        is_whole = all(made.contains(one.old.node) for one in self._guarded if one.old)
        if indent is None or not name or "\n" in start or not is_whole or not _runs_once(made, statement):
            raise CannotWriteError(made, NO_PLACE_FOR_A_GUARD)
        before, _, after = self._idioms.declaration.format(name=name, value="\0").partition("\0")
        newline = code.newline_at(statement.start)
        below = f"{after}{newline}{self._lines(name, statement)}{newline}{indent}{start}{name}"
        return [
            document.edit(statement.outer_start, made.outer_start, before, self._why),
            document.edit(made.outer_end, made.outer_end, below, self._why),
        ]

    def _new_variables(self) -> Sequence[str]:
        return _NEW_VARIABLES

    def _lines(self, variable: str, statement: Node) -> str:
        indent, (opening, closing) = layout.indent_of(statement) or "", self._idioms.condition
        step, lines = "\t" if "\t" in indent else self._idioms.indent or layout.indent_step(statement, "    "), []
        for models, changes in self._cases():
            lines.append(opening.format(self._test(models)))
            lines += (step + line for one in changes for line in self._statements(variable, one))
            lines.append(closing)
        return statement.document.code.newline_at(statement.start).join(indent + line for line in lines)

    def _statements(self, variable: str, change: PartChange) -> list[str]:
        lines = [] if change.value is None else [self._setting(variable, change.name, self._text(change))]
        if change.old and (change.value is None or change.name != change.old.name):
            lines.append(self._removal(variable, change.old.name))
        return lines

    def _setting(self, variable: str, name: str, value: str) -> str:
        if self._sample.style is Style.STATEMENT:
            return self._writer.part_text(self._change, name, Spelled(value), self._sample)
        idioms = self._idioms
        typed = idioms.call_setter if self._sample.style is Style.LINK else idioms.set_field
        return self._filled(idioms.put if self._change.is_plain else typed, variable, name, value)

    def _removal(self, variable: str, name: str) -> str:
        if self._change.is_plain:
            return self._filled(self._idioms.remove, variable, name)
        if not self._change.unset:
            raise CannotWriteError(self._change.made, "a field of this type cannot be unset")
        return self._setting(variable, name, self._change.unset)

    def _filled(self, template: str, variable: str, name: str, value: str = "") -> str:
        if not template:
            raise CannotWriteError(self._change.made, "this object cannot be changed once it is made")
        return template.format(
            object=variable, key=self._writer.key_text(self._change, name, self._sample), value=value
        )

    def _cases(self) -> list[tuple[list[str], list[PartChange]]]:
        """Each set of changes, with the models that get it."""
        cases: list[tuple[list[str], list[PartChange]]] = []
        for model in dict.fromkeys(model for one in self._guarded for model in one.models):
            own = [one for one in self._guarded if model in one.models]
            if alike := next((models for models, changes in cases if changes == own), None):
                alike.append(model)
            else:
                cases.append(([model], own))
        return cases

    def _choice(self, arms: Sequence[tuple[Sequence[str], str]], otherwise: str) -> str:
        for index, (models, value) in enumerate(reversed(arms)):
            rest = f"({otherwise})" if index else otherwise
            otherwise = self._idioms.choice.format(test=self._test(models), yes=value, no=rest)
        return otherwise

    def _table(self, items: Sequence[str]) -> str:
        return self._idioms.table.format(", ".join(items)).replace("{  }", "{}")

    def _test(self, models: Sequence[str]) -> str:
        return self._writer.test_text(self._change.model, models, self._sample.node)

    def _text(self, change: PartChange) -> str:
        return self._writer.value_text(change.value, self._sample)


def _statement_of(node: Node, beside: Node | None = None) -> Node | None:
    """The innermost statement around it, or the one in the same block as another."""
    for one in (node, *node.ancestors()):
        block = one.parent
        if block and (block is beside.parent if beside else block.kind in (Kind.BLOCK, Kind.MODULE)):
            return one
    return None


def _runs_once(expression: Node, statement: Node) -> bool:
    """Whether the statement always works the expression out, and does so before anything else."""
    between = [one for one in expression.ancestors() if statement.contains(one)]
    is_plain = all(one.kind in (Kind.CALL, Kind.ASSIGN, Kind.RETURN, Kind.LIST, Kind.MEMBER) for one in between)
    return is_plain or all(one.kind is Kind.CHOICE and not one.get("test") for one in between if one is not statement)
