"""Give the new model its own enum member or constant, and point what chose the old one at it."""

import re
from collections import defaultdict
from collections.abc import Sequence

from registry.patterns import lazy_pattern
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code
from rewriters.files.kinds import is_test
from rewriters.flow.names import scopes
from rewriters.flow.values import nodes
from rewriters.languages.choose import writer_of
from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Add, Copy, EnumMember
from rewriters.languages.editing.text_writer import line_below
from rewriters.languages.editing.writer import Cannot
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.dependents import choices, imports, labels, tables, widening
from rewriters.plan.draft import Draft, Use
from rewriters.plan.test_code import assertions
from rewriters.scan import naming
from rewriters.scan.conditions import tests_on
from rewriters.scan.named_models import is_an_enum, name_of
from rewriters.scan.sighting import References

_AFFIXES = lazy_pattern(r"(?i)((?:(?:model|openai|anthropic|google)_)*).*?(_model)?")


class Repointing:
    """For one fix. `removed` are the entries that it takes out of pickers."""

    def __init__(self, draft: Draft, analysis: Analysis, removed: Sequence[Node]) -> None:
        self._draft = draft
        self._analysis = analysis
        self._removed = removed
        self._declared: dict[tuple[Node, str], str] = {}
        self._extended: set[tuple[Node, str]] = set()
        self._needed: dict[Node, set[str]] = defaultdict(set)  # by a reference, the new names that are read at it
        self._gone: set[Node] = set()

    def plan(self) -> None:
        named = [(use, use.sighting.references) for use in self._draft.uses if use.sighting.references]
        for use, references in named:
            name = self._declare(use, references)
            for reference in references.chosen:
                self._repoint(use, reference, name)
            for reference in references.others:
                if is_test(reference.document.path):
                    self._in_a_test(use, references, reference, name)
                else:
                    self._in_code(use, reference, name)
        if named:
            self._draft.edits += imports.updated(self._needed, self._gone)

    def _declare(self, use: Use, references: References) -> str:
        """Return the new model's name in the enum or module, which gets one if it has none."""
        owner, new, literal = references.owner, use.whole_texts[1], use.sighting.node
        if (owner, new) not in self._declared:
            found = (one for one in owner.document.around(new, owner) if one.name == new and one.slot == "value")
            beside = (one.parent for one in found if one.parent and _is_declared_in(one.parent, owner))
            existing = next((one for one in beside if _letters(name_of(one)) & _letters(new)), None)
            name = name_of(existing) if existing else _name_for(new, like=name_of(literal.parent or owner))
            self._declared[owner, new] = name
            if not existing:
                self._declared[owner, new] = self._add(use, owner, name)
            elif early := next((one for one in references.chosen if _runs_before(one, existing)), None):
                self._draft.write(use, Cannot(early, "the new model's constant is declared below this line"))
        return self._declared[owner, new]

    def _add(self, use: Use, owner: Node, name: str) -> str:
        """Return the name that is declared, which another fix may have picked."""
        literal, (old, new) = use.sighting.node, use.whole_texts
        declaration, code = literal.parent or owner, literal.document.code
        why = f"{name_of(declaration)} goes on meaning {old}, so {new} gets a name of its own."
        if any(literal.document.around(name, owner)):
            self._draft.write(use, Cannot(declaration, "the name for the new model is taken"))
        elif is_an_enum(owner):
            member = Add(owner, EnumMember(name, Copy.of_string(literal, new)), why, below=declaration)
            added = choices.add_member(self._draft, member, name, new)
            if not isinstance(added, Cannot):
                return added
            self._draft.write(use, added)
        elif code.line(declaration.start) == code.line(literal.end) and ";" not in layout.line_before(literal):
            ending = ";" if ";" in code.slice(literal.outer[1], literal.outer[1] + 1) else ""
            line = layout.line_before(literal) + code.slice(*literal.outer) + ending
            line = line.replace(name_of(declaration), name, 1).replace(old, new)
            self._draft.edits.append(line_below(literal, line, why))
        else:
            self._draft.write(use, Cannot(declaration, "the constant is not on a line of its own"))
        return name

    def _repoint(self, use: Use, reference: Node, name: str) -> None:
        self._gone.add(reference)
        if any(entry.contains(reference) for entry in self._removed):
            return
        if _is_shorthand(reference):
            self._draft.write(use, Cannot(reference, "the constant's name is also a key here"))
        start = reference.end - len(reference.name)
        self._draft.edits.append(reference.document.edit(start, reference.end, name, use.why))
        self._needed[reference].add(name)

    def _in_code(self, use: Use, reference: Node, name: str) -> None:
        """A table or list that has the old name gains the new one, since the value may be looked up there."""
        row, listed = reference.within(Kind.PAIR, "key"), reference.within(Kind.LIST, "item")
        container = row.parent if row else listed
        spelled = reference.text.removesuffix(reference.name) + name
        if not container:
            if widening.widen(self._draft, use, reference, spelled):
                self._needed[reference].add(name)
            elif tests_on(reference):
                self._draft.report(use, Code.COMPARISON_FLIPS, reference)
            return
        if listed and any(map(naming.is_not_sent, naming.names_above(reference)[:1])):
            return
        keys = (item.get("key") or item for item in container.children)
        if (container, name) in self._extended or any(key.name == name for key in keys):
            return
        self._extended.add((container, name))
        edits_before = len(self._draft.edits)
        if row and (dated := self._alias_target(row)):
            self._rows_of_alias(use, dated, name)
            return
        if row:
            self._draft.named_rows.add((container, use.whole_texts[1]))
            tables.add_row(self._draft, use, row, spelled, use.sighting.node)
        else:
            copy = Copy(reference, [(reference.start, reference.end, spelled)])
            change = Add(container, copy, f"This list has {use.old_text}, and the value moves.")
            self._draft.write(use, writer_of(container.document).change_items([change]))
            self._draft.report(use, Code.LIST_EXTENDED, container)
        if len(self._draft.edits) > edits_before:
            self._needed[reference].add(name)

    def _alias_target(self, row: Node) -> Node | None:
        """The constant that a row such as `GPT_4O: GPT_4O_2024_05_13` turns its key into before other look-ups."""
        key, value = row.get("key"), row.get("value")
        if not key or not value or value.kind is not Kind.NAME:
            return None
        keys, values = (nodes(self._analysis.origins.of(one), Kind.STRING) for one in (key, value))
        is_a_snapshot = len(keys) == len(values) == 1 and values[0].name.startswith(f"{keys[0].name}-")
        return value if is_a_snapshot else None

    def _rows_of_alias(self, use: Use, dated: Node, name: str) -> None:
        """The new model needs no alias, so it is looked up under its own name where the snapshot is."""
        for binding in scopes.bindings_of(dated):
            for reference in scopes.uses_of(binding):
                if reference.within(Kind.PAIR, "key"):
                    self._in_code(use, reference, name)

    def _in_a_test(self, use: Use, references: References, reference: Node, name: str) -> None:
        """A test that gives the old name to the code gets it back, whatever the default is."""
        case = reference.enclosing(Kind.FUNCTION)
        in_its_case = (one for one in references.others if one.enclosing(Kind.FUNCTION) is case)
        if not assertions.is_expected(reference) or any(map(assertions.is_given, in_its_case)):
            return
        held = use.sighting.reach.places
        if any(other in held for test in tests_on(reference) if test.how == "==" for other in test.against):
            self._repoint(use, reference, name)
        else:
            self._draft.report(use, Code.TEST_EXPECTS_OLD, reference)


def _name_for(model: str, like: str) -> str:
    affixes = _AFFIXES.fullmatch(like)
    before, after = affixes.groups("") if affixes else ("", "")
    name = before + re.sub(r"\W", "_", labels.without_a_date(model)) + after
    return name.lower() if like.islower() else name.upper()


def _letters(text: str) -> set[str]:
    """The words of a name. `DEFAULT` shares none with a model, and may be changed to another."""
    return set(re.findall(r"[a-z]+", text.lower()))


def _is_declared_in(declaration: Node, owner: Node) -> bool:
    if declaration.form == "member":
        return declaration.parent is owner
    scope = declaration.enclosing(Kind.MODULE, Kind.CLASS, Kind.BLOCK, Kind.FUNCTION)
    return declaration.kind is Kind.ASSIGN and scope is owner


def _runs_before(reference: Node, declaration: Node) -> bool:
    return reference.document is declaration.document and reference.start < declaration.start


def _is_shorthand(reference: Node) -> bool:
    pair = reference.within(Kind.PAIR)
    return pair is not None and pair.text == reference.text and not scopes.binder(reference)
