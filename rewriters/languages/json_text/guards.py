"""Give JSON text some items for some models only: through a variable in a hole, or in jq through a condition."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import cast

from registry.patterns import lazy_pattern
from rewriters.languages.editing import layout, statements
from rewriters.languages.editing.writer import NO_PLACE_FOR_A_GUARD, CannotWriteError
from rewriters.languages.json_text.characters import HOLE, Character, Quoting, new_characters, text_of
from rewriters.languages.json_text.idioms import IDIOMS
from rewriters.languages.json_text.read import TextNode
from rewriters.languages.nodes import WRAPPER, Kind, Node
from rewriters.languages.parts import wire_name
from rewriters.languages.writers.changes import ObjectChange, PartChange
from rewriters.source import Edit

Items = list[list[Character]]
_NEEDS_MORE_ESCAPES = lazy_pattern(r"[\\$'%\n]")
_NUMBERED = lazy_pattern(r"\{\d+\}")
_IN_TURN = lazy_pattern(r"\{\}|%[\d.]*[a-z]")
_BODY_KEY = lazy_pattern(rb'(?:messages|contents|input)[\\"]+\s*:')


class TextGuard:
    def __init__(
        self,
        change: ObjectChange,
        model: Node,
        anchor: TextNode,
        olds: Mapping[TextNode, list[Character]],
        item_of: Callable[[PartChange], list[Character]],
    ) -> None:
        """The hole goes before the `anchor`. The `olds` are the items that leave the text, and other models keep."""
        self._table, self._anchor = cast(TextNode, change.made), anchor
        self._text, self._document = anchor.written_in, anchor.document
        self._idioms = IDIOMS[self._document.language]
        self._model = model
        self._is_the_root = not isinstance(self._table.parent, TextNode)
        self._scope = anchor.function_or_file
        self._name = self._new_name()
        self._gone = [one.old.node for one in change.changes if one.old and (one.value is None or one.models)]
        guarded = [one for one in change.changes if one.models]
        self._why = " ".join([*dict.fromkeys(one.why for one in guarded), "Other models get the request as it was."])
        self._otherwise: Items = list(olds.values())
        self._cases: list[tuple[list[str], Items]] = []
        by_changes: dict[tuple[int, ...], list[str]] = defaultdict(list)
        for name in dict.fromkeys(name for one in guarded for name in one.models):
            by_changes[tuple(index for index, one in enumerate(guarded) if name in one.models)].append(name)
        for indexes, models in by_changes.items():
            own = [guarded[index] for index in indexes]
            kept = [item for pair, item in olds.items() if all(not one.old or one.old.node is not pair for one in own)]
            self._cases.append((models, [*kept, *(item_of(one) for one in own if one.value is not None)]))

    def _refusal(self) -> CannotWriteError:
        return CannotWriteError(self._table, NO_PLACE_FOR_A_GUARD)

    def _new_name(self) -> str:
        """Each body in a function, and each table in a body, has a variable of its own."""
        name, holder = self._idioms.name, self._table.parent
        if holder and not self._is_the_root:
            name = name.replace("model", wire_name(holder.name) if "_" in name else holder.name)
        earlier = _BODY_KEY.findall(self._document.code.utf8, self._scope.start, self._text.expression.start)
        return f"{name}{len(earlier) + 1}" if earlier and self._document.language != "shell" else name

    def edits(self) -> Iterator[Edit]:
        if self._text.is_jq:
            # Inside an object, jq takes a sum only in brackets.
            yield from [] if self._is_the_root else [self._insert(self._table.start, "(")]
            yield self._insert(self._table.end, self._added_in_jq() + ("" if self._is_the_root else ")"))
            return
        statement = self._statement()
        if (indent := layout.indent_of(statement)) is None or not self._is_named_freely():
            raise self._refusal()
        (start, _), newline = statements.start_with_comments(statement), self._document.code.newline_at(statement.start)
        yield self._insert(start, "".join(indent + line + newline for line in self._lines(statement)))
        yield from self._new_hole()

    def _insert(self, offset: int, text: str) -> Edit:
        return self._document.edit(offset, offset, text, self._why)

    def _added_in_jq(self) -> str:
        def table(items: Items) -> str:
            spelled = ("".join(self._in_jq(one, quoting) for one in item) for item in items)
            return "{" + ", ".join(spelled) + "}"

        quoting = self._text.characters[self._table.last - 1].quoting
        hole = next((one for one in self._text.characters if one.value is self._model), None)
        is_guarded = self._table.slot == "option" or any(one.kind is Kind.SPREAD for one in self._table.children)
        if not quoting or is_guarded:
            raise self._refusal()
        if hole and hole.quoting:
            model = self._document.code.slice(hole.start, hole.end)
        else:  # the shell puts it into the program
            word = _word(self._model)
            model = quoting.spell('"') + (word if quoting.interpolates else f"'\"{word}\"'") + quoting.spell('"')
        tests = (" or ".join(model + quoting.spell(f' == "{name}"') for name in names) for names, _ in self._cases)
        arms = " el".join(f"if {test} then {table(items)}" for test, (_, items) in zip(tests, self._cases, strict=True))
        return f" + ({arms} else {table(self._otherwise)} end)"

    def _in_jq(self, character: Character, quoting: Quoting | None) -> str:
        if quoting and character.value and not character.quoting:
            return _word(character.value) if quoting.interpolates else f"'\"{_word(character.value)}\"'"
        if not quoting or (character.end and character.quoting != quoting):
            raise self._refusal()
        return self._document.code.slice(character.start, character.end) or quoting.spell(character.text)

    def _statement(self) -> Node:
        """The one that puts the model into the text. Its variables must be known above it."""
        node = self._text.filler or self._text.expression
        while node.parent and node.parent.kind not in (Kind.BLOCK, Kind.MODULE, Kind.CASE):
            node = node.parent
            is_conditional = node.kind is Kind.CHOICE or node.name == "if_statement"
            is_apart = node.kind in (Kind.FUNCTION, Kind.CLASS, Kind.LOOP) or node.form == "comprehension"
            if is_apart or (is_conditional and node.form != WRAPPER and not self._reads_only_variables()):
                raise self._refusal()
        is_apart = self._document.language == "ruby" and self._text.expression.text[0] not in "\"'%"  # a heredoc
        is_global = self._is_go and not node.enclosing(Kind.FUNCTION)
        if is_apart or is_global or not self._is_known_above(node) or not node.contains(self._anchor):
            raise self._refusal()
        return node

    def _moved(self) -> list[Node]:
        """The expressions that the guard works out above the statement."""
        return [self._model, *(one.value for item in self._otherwise for one in item if one.value)]

    def _reads_only_variables(self) -> bool:
        return self._document.language == "shell" or all(one.kind is Kind.NAME for one in self._moved())

    def _is_known_above(self, statement: Node) -> bool:
        names = (one for moved in self._moved() for one in moved.walk() if one.kind is Kind.NAME)
        return not any(
            other.slot == "target" and statement.start <= other.start < name.start
            for name in names
            for other in self._document.around(name.name)
        )

    @property
    def _is_go(self) -> bool:
        return self._document.language == "go"

    def _is_named_freely(self) -> bool:
        return not any(self._document.offsets(self._name, self._scope))

    def _lines(self, statement: Node) -> list[str]:
        idioms, otherwise = self._idioms, self._string(self._otherwise)
        arms = [(self._test(models), self._string(items)) for models, items in self._cases]
        if idioms.choice:
            for index, (test, value) in enumerate(reversed(arms)):
                otherwise = idioms.choice.format(test=test, yes=value, no=f"({otherwise})" if index else otherwise)
            return [idioms.declaration.format(name=self._name, value=otherwise)]
        is_local = not self._is_go and statement.enclosing(Kind.FUNCTION) is not None and self._document.holds("local ")
        lines = ["local " * is_local + idioms.declaration.format(name=self._name, value=otherwise)]
        step = "\t" if self._is_go or "\t" in layout.line_before(statement) else layout.indent_step(statement, "  ")
        for test, value in arms:
            if self._is_go:
                lines += [f"if {test} {{", f"{step}{self._name} = {value}", "}"]
            else:
                lines += [f"if {test}; then", f"{step}{self._name}={value}", "fi"]
        return lines

    def _test(self, names: Sequence[str]) -> str:
        model = _word(self._model) if self._document.language == "shell" else self._model.text
        return self._idioms.either.join(self._idioms.test.format(model=model, name=name) for name in names)

    def _string(self, items: Items) -> str:
        """Each item ends with a comma, unless no key follows the hole."""
        idioms, quote = self._idioms, self._idioms.quote
        characters = [one for item in items for one in (*item, *new_characters(", "))]
        characters = characters[:-2] if self._anchor in self._gone else characters
        if _NEEDS_MORE_ESCAPES.search(text_of(characters)):
            raise self._refusal()
        spelled = ""
        for is_a_hole, run in groupby(characters, key=lambda one: one.text == HOLE):
            if not is_a_hole:
                spelled += layout.quoted(text_of(list(run)), quote)[1:-1]
                continue
            hole, *others = run
            if others or not hole.value or not idioms.as_text:
                raise self._refusal()
            is_simple = hole.value.kind in (Kind.NAME, Kind.MEMBER, Kind.CALL)
            value = idioms.as_text.format(hole.value.text if is_simple else f"({hole.value.text})")
            between = f'"{_word(hole.value)}"' if self._document.language == "shell" else idioms.joined.format(value)
            spelled += quote + between + quote
        return quote + spelled + quote if spelled or not self._is_go else '""'

    def _new_hole(self) -> Iterator[Edit]:
        idioms, quoting = self._idioms, self._text.characters[self._anchor.first].quoting
        assert quoting
        name, opening = idioms.sigil + self._name, quoting.opening
        if self._text.filler:
            yield from self._new_placeholder(self._text.filler, quoting)
        elif quoting.interpolates and idioms.interpolated:
            hole = idioms.interpolated.format(name)
            yield self._insert(self._anchor.start, f"{{{hole}}}" if opening.startswith("$$") else hole)
        elif opening and idioms.joined and not opening.endswith(('"""', "'''")):
            yield self._joined_hole(name, opening)
        else:
            raise self._refusal()

    def _joined_hole(self, name: str, opening: str) -> Edit:
        joined, start = self._idioms.joined.format(name), self._anchor.start
        string = self._document.at(start)
        is_untouched = all(one.start > start for one in self._gone)
        if string.kind is Kind.STRING and string.inner[0] == start and is_untouched and self._is_added_on(string):
            return self._insert(string.start, joined.split(maxsplit=1)[-1])
        return self._insert(start, opening[-1] + joined + opening)

    def _is_added_on(self, string: Node) -> bool:
        return self._document.code.utf8[: string.start].rstrip().endswith((b"+", b"."))

    def _new_placeholder(self, filler: Node, quoting: Quoting) -> Iterator[Edit]:
        name, is_shell = self._idioms.sigil + self._name, self._document.language == "shell"
        every = [one for one in self._text.characters if one.text == HOLE and one.quoting]
        staying = [one for one in every if not any(gone.start <= one.start < gone.end for gone in self._gone)]
        written = [self._document.code.slice(one.start, one.end) for one in every]
        arguments = [one.argument for one in staying if one.argument and _is_listed(one.argument)]
        if not self._is_the_root:
            raise self._refusal()
        if every and every == staying and all(map(_NUMBERED.fullmatch, written)):
            yield self._insert(self._anchor.start, f"{{{len(set(written))}}}")
            yield self._insert(filler.children[-1].outer_end, f", {name}")
        elif arguments and len(arguments) == len(staying) and all(map(_IN_TURN.fullmatch, written)):
            yield self._insert(self._anchor.start, "{}" if quoting.doubles_braces else "%s")
            word, comma = (f'"${name}"', " ") if is_shell else (name, ", ")
            if earlier := sum(one.start < self._anchor.start for one in staying):
                yield self._insert(arguments[earlier - 1].outer_end, comma + word)
            else:
                yield self._insert(arguments[0].outer_start, word + comma)
        else:
            raise self._refusal()


def _is_listed(argument: Node) -> bool:
    return argument.parent is not None and argument.parent.kind in (Kind.CALL, Kind.LIST)


def _word(value: Node) -> str:
    """What a shell script has in a hole, without its quotes."""
    return value.document.code.slice(*value.outer).strip('"')
