"""What Java and Kotlin spell alike: their JSON libraries, and a guard on an object that cannot lose a part."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from registry.patterns import lazy_pattern
from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Change, Keep, Spelled, Value
from rewriters.languages.editing.writer import CannotWriteError
from rewriters.languages.nodes import RECEIVER, Kind, Node
from rewriters.languages.parts import Part, Style, part_at
from rewriters.languages.writers.changes import ObjectChange, PartChange
from rewriters.languages.writers.guards import GuardWriter
from rewriters.languages.writers.objects import ObjectWriter
from rewriters.source import Edit

_FINISHERS = ("build", "toString")
_JACKSON = lazy_pattern(r"(?i)objectNode")
_TYPE_OF_A_NAME = lazy_pattern(r"\b(ChatModel|ResponsesModel|Model|ModelId)(?:\.of\(|\(|\.[A-Z]| +\w|\??(?:\s*=|$))")


class JvmWriter(ObjectWriter):
    new = ""  # what comes before a constructor's name
    end = ""  # of a statement

    def statement(self, change: ObjectChange, owner: str, name: str, value: "Value | None") -> list[str]:
        """The lines that give an object one part. `owner` ends with its dot, and is empty inside `apply`."""
        sample, made = self.sample(change), change.made
        if not change.is_plain:
            return [f"{owner}{self.key_text(change, name, sample)}({self.value_text(value, sample)}){self.end}"]
        is_gson = sample.node.document.holds("com.google.gson") and "JsonObject" in made.text.partition("(")[0]
        if not isinstance(value, Mapping):
            verb = "addProperty" if is_gson else "add" if "createObjectBuilder" in made.text else "put"
            return [f'{owner}{verb}("{name}", {self.value_text(value, sample)}){self.end}']
        rows = [f'"{key}", {self.value_text(one, sample)}' for key, one in value.items()]
        puts = "".join(f".put({row})" for row in rows)
        is_deep = any(isinstance(one, Mapping) for one in value.values())
        if is_gson:
            variable = re.sub(r"_(\w)", lambda match: match[1].upper(), name)
            declaration = self._declared(variable, "JsonObject", f"{self.new}JsonObject()")
            filling = (line for key, one in value.items() for line in self.statement(change, f"{variable}.", key, one))
            return [declaration, *filling, f'{owner}add("{name}", {variable}){self.end}']
        is_jackson = bool(_JACKSON.search(made.text.partition("{")[0]))
        if is_deep and is_jackson and len(value) == 1:
            return self.statement(change, f'{owner}putObject("{name}").', *next(iter(value.items())))
        if is_deep and (is_jackson or made.text.startswith("buildJsonObject") or "createObjectBuilder" in made.text):
            raise CannotWriteError(made, "an object inside another cannot be written with this library")
        if is_jackson:
            return [f'{owner}putObject("{name}"){puts}{self.end}']
        if made.text.startswith("buildJsonObject"):
            return [f'put("{name}", buildJsonObject {{ {"; ".join(f"put({row})" for row in rows)} }})']
        if "createObjectBuilder" in made.text:
            return [f'{owner}add("{name}", Json.createObjectBuilder(){puts.replace(".put(", ".add(")}){self.end}']
        # Android's copy of org.json would send a map as its `toString()`.
        is_org_json = made.document.holds("org.json") and "JSONObject" in made.text.partition("(")[0]
        table = self._json_object(value, sample) if is_org_json else self.value_text(value, sample)
        return [f'{owner}put("{name}", {table}){self.end}']

    def _json_object(self, value: Value, sample: Part) -> str:
        if not isinstance(value, Mapping):
            return self.value_text(value, sample)
        puts = (f'.put("{key}", {self._json_object(one, sample)})' for key, one in value.items())
        return f"{self.new}JSONObject(){''.join(puts)}"

    def _declared(self, name: str, kind: str, value: str) -> str:
        return self.idioms.declaration.format(name=name, value=value)

    def part_text(self, change: ObjectChange, name: str, value: "Value | None", sample: Part) -> str:
        if not change.is_plain or sample.style is Style.ITEM or sample.node.kind is Kind.ASSIGN:
            return super().part_text(change, name, value, sample)
        if sample.style is Style.STATEMENT:
            return _joined(self.statement(change, owner_text(sample), name, value), sample.node)
        first, *more = self.statement(change, ".", name, value)
        if more or first.startswith(".putObject"):  # which gives the inner object, and so would end the chain
            raise CannotWriteError(sample.node, "an object cannot be added inside this chain")
        link = super().part_text(change, name, Spelled(""), sample)
        return link[: len(link) - len(link.lstrip())] + first.removesuffix(";")

    def _add_part(self, change: ObjectChange, new: PartChange, edits: list[Edit], items: list[Change]) -> None:
        sample = self.sample(change)
        # Jackson's and Gson's inner objects cannot be made inside a chain.
        needs_a_statement = isinstance(new.value, Mapping) and bool(_JACKSON.search(change.made.text.partition("{")[0]))
        if sample.style is Style.STATEMENT:
            first, lines = sample.node, [self.part_text(change, new.name, new.value, sample)]
        elif needs_a_statement and change.variable and (declaration := change.variable.parent):
            first, lines = declaration, self.statement(change, f"{change.variable.text}.", new.name, new.value)
        else:
            super()._add_part(change, new, edits, items)
            return
        owner = owner_text(sample) if first is sample.node else lines[0].partition(".")[0] + "."
        edits.append(below(last_filler(change, owner.removesuffix("."), first), lines, new.why))

    def _alter_part(self, change: ObjectChange, old: Part, name: str, value: Value, why: str) -> list[Edit]:
        if not isinstance(value, Keep):
            _refuse_if_passed_through(change, old)
        is_whole = old.value is old.node or (old.value is not None and old.value.form == RECEIVER)
        if isinstance(value, Keep) or not (is_whole or (isinstance(value, Mapping) and old.node.kind is Kind.CALL)):
            return super()._alter_part(change, old, name, value, why)
        whole = chain_end(old.node) if old.value is old.node else old.node
        if old.owner.kind is Kind.CALL or not whole.within(Kind.BLOCK):
            raise CannotWriteError(old.node, "the value is made in several steps")
        lines = self.statement(change, owner_text(old), name, value)
        if lines[1:] or (old.value and old.value.kind is Kind.NAME):
            raise CannotWriteError(old.node, "the value is made in several steps")
        return [old.node.document.edit(*whole.outer, lines[0], why)]

    def _remove_part(self, old: Part, why: str, changes: Sequence[PartChange]) -> list[Edit]:
        if old.value is old.node and old.is_quoted:  # the rest of the chain fills the inner object
            old = replace(old, node=chain_end(old.node), style=Style.STATEMENT)
            changes = [PartChange(old, old.name, None, why)]
        elif old.style is Style.LINK and old.owner.kind is not Kind.CALL and old.node.slot != "object":
            old = replace(old, style=Style.STATEMENT)  # without its only link, a name would stand by itself
        return super()._remove_part(old, why, changes)


class JvmGuard(GuardWriter):
    def __init__(self, change: ObjectChange, writer: JvmWriter) -> None:
        super().__init__(change, writer.idioms, writer)
        self._jvm = writer

    def _test(self, models: Sequence[str]) -> str:
        """A library's own type for a model's name is never equal to a string."""
        typed = _TYPE_OF_A_NAME.search(self._change.declared)
        if not typed or re.search(r"\bString\b", self._change.declared):
            return super()._test(models)
        if not self._change.made.document.holds(f".{typed[1]}"):
            raise CannotWriteError(self._change.made, "the model's type is not imported here")
        maker = typed[1] if typed[1] == "ModelId" else f"{typed[1]}.of"
        tests = (self._idioms.is_equal.format(model=self._change.model, name=f'{maker}("{one}")') for one in models)
        return " || ".join(tests)

    def _statements(self, variable: str, change: PartChange) -> list[str]:
        if self._sample.node.kind is Kind.ASSIGN:
            return super()._statements(variable, change)
        lines = (
            [] if change.value is None else self._jvm.statement(self._change, f"{variable}.", change.name, change.value)
        )
        if change.old and (change.value is None or change.name != change.old.name):
            lines.append(self._removal(variable, change.old.name))
        return lines

    def _below_its_statements(self, variable: str, statement: Node) -> list[Edit]:
        """`statement` makes the object, and gives it its name."""
        edits, lines = self._guard_lines(variable, statement)
        staying = [self._sample, *(self._olds if self._can_lose_a_part else ())]
        needed = [statement_in(statement.parent, one.node) for one in staying]
        if not all(needed):
            raise CannotWriteError(statement, "a part is given in another function")
        first = max([statement, *filter(None, needed)], key=lambda one: one.end)
        last = last_filler(self._change, variable, first, () if self._can_lose_a_part else self._olds)
        return [*edits, below(last, lines, self._why)]

    @property
    def _can_lose_a_part(self) -> bool:
        return self._change.is_plain and "uilder" not in self._change.made.text.partition("(")[0]

    def _guard_lines(self, variable: str, statement: Node) -> tuple[list[Edit], list[str]]:
        if not self._can_lose_a_part:
            return self._moved_out(), self._branches(f"{variable}.", indent_step(statement))
        indent = layout.indent_of(statement) or ""
        return [], [line.removeprefix(indent) for line in self._lines(variable, statement).splitlines()]

    @property
    def _olds(self) -> list[Part]:
        return list(dict.fromkeys(one.old for one in self._guarded if one.old))

    def _moved_out(self) -> list[Edit]:
        """Take out the parts that only other models keep. `_branches` gives them back."""
        if not all(one.style is self._sample.style and one.value is not one.node for one in self._olds):
            raise CannotWriteError(self._change.made, "a part cannot be moved under a condition")
        if any(one.style is Style.STATEMENT and one.node.parent is not self._sample.node.parent for one in self._olds):
            raise CannotWriteError(self._change.made, "a part is already under a condition")
        removals = [PartChange(one, one.name, None, self._why) for one in self._olds]
        return self._jvm._change_parts(self._change, removals)

    def _branches(self, owner: str, step: str) -> list[str]:
        """The lines of an `if` for each set of changes, and of an `else` for the other models."""
        arms = []
        for models, changes in self._cases():
            unchanged = (old for old in self._olds if all(one.old is not old for one in changes))
            own = [self._as_written(old, owner) for old in unchanged]
            for one in (one for one in changes if one.value is not None):
                _refuse_if_passed_through(self._change, one.old)
                own += self._jvm.statement(self._change, owner, one.name, one.value)
            arms.append((self._test(models), own))
        others = [self._as_written(old, owner) for old in self._olds]
        if len(arms) == 1 and not arms[0][1]:
            return [f"if ({_negated(arms[0][0])}) {{", *(step + line for line in others), "}"]
        lines: list[str] = []
        for test, own in arms:
            lines += [f"{'} else ' if lines else ''}if ({test}) {{", *(step + line for line in own)]
        return [*lines, *(["} else {", *(step + line for line in others)] if others else []), "}"]

    def _as_written(self, part: Part, owner: str) -> str:
        """The statement that gives the object this part."""
        callee = part.node.get("callee")
        if not callee:
            value = Keep(part.value) if part.value else None
            return " ".join(self._jvm.statement(self._change, owner, part.name, value))
        return owner + part.node.document.code.slice(callee.end - len(callee.name), part.node.end) + self._jvm.end


def _refuse_if_passed_through(change: ObjectChange, old: Part | None) -> None:
    """`putAdditionalBodyProperty` takes JSON, and not the type of the builder's own method."""
    if old and old.is_quoted and old.node.kind is Kind.CALL and not change.is_plain:
        raise CannotWriteError(old.node, "the value is passed through as JSON")


def _negated(test: str) -> str:
    return " && ".join(one.replace(" == ", " != ") if " == " in one else f"!{one}" for one in test.split(" || "))


def indent_step(near: Node) -> str:
    return "\t" if layout.line_before(near).startswith("\t") else layout.indent_step(near, "    ")


def owner_text(part: Part) -> str:
    return "" if part.owner.form == RECEIVER else f"{part.owner.text}."


def chain_end(start: Node) -> Node:
    """The last call of a chain that still gives the same object or builder."""
    while (access := start.within(Kind.MEMBER, "object")) and (call := access.within(Kind.CALL, "callee")):
        if not part_at(call) or access.name in ("toString", "let", "run", "toRequestBody"):
            break
        start = call
    return start


def statement_in(block: Node | None, node: Node) -> Node | None:
    return next((one for one in (node, *node.ancestors()) if one.parent is block), None)


def last_filler(change: ObjectChange, variable: str, first: Node, moved: Sequence[Part] = ()) -> Node:
    """The last statement that fills an object, from `first` on, before any that may send it."""
    gone = [*moved, *(one.old for one in change.changes if one.value is None and not one.models)]
    fillers = {statement_in(first.parent, one.node) for one in change.parts if one not in gone}
    uses = (one for one in first.document.around(variable, first.parent) if one.kind is Kind.NAME)
    sending = (one for one in uses if one.slot != "object" or (one.parent and one.parent.name in _FINISHERS))
    end = min((one.start for one in sending if one.start > first.end), default=len(first.document.code.utf8))
    return max([first, *(one for one in fillers if one and one.end <= end)], key=lambda one: one.end)


def below(statement: Node, lines: Sequence[str], why: str) -> Edit:
    """In a block that is all on one line, they go beside it."""
    document, end = statement.document, layout.end_of_line(statement)
    indent = layout.indent_of(statement)
    if indent is None or (statement.parent and statement.parent.end <= end):
        sign = "" if document.language == "java" else ";"
        text = " ".join(line.strip() for line in lines)
        return document.edit(statement.outer_end, statement.outer_end, f"{sign} {text}", why)
    newline = document.code.newline_at(end)
    return document.edit(end, end, "".join(newline + indent + line for line in lines), why)


def _joined(lines: Sequence[str], near: Node) -> str:
    return (near.document.code.newline_at(near.start) + (layout.indent_of(near) or "")).join(lines)
