"""Write C#."""

import re
from codecs import BOM_UTF8
from collections.abc import Sequence
from dataclasses import replace

from registry.patterns import lazy_pattern
from rewriters.languages.document import Document
from rewriters.languages.editing.changes import Change, Value
from rewriters.languages.editing.writer import Cannot, CannotWriteError, answering, edits_of
from rewriters.languages.nodes import Kind
from rewriters.languages.parts import Part, Style
from rewriters.languages.writers import csharp_types
from rewriters.languages.writers.changes import ObjectChange, PartChange
from rewriters.languages.writers.csharp_guards import CSharpGuardWriter
from rewriters.languages.writers.csharp_types import is_anonymous
from rewriters.languages.writers.guards import GuardWriter
from rewriters.languages.writers.idioms import Idioms
from rewriters.languages.writers.objects import ObjectWriter
from rewriters.source import Edit

_IDIOMS = Idioms(
    pair="{key} = {value}",
    declaration="var {name} = {value};",
    import_line="using {};",
    table="new {{ {} }}",
    row="{key} = {value}",
    choice="{test} ? {yes} : {no}",
    put='{object}["{key}"] = {value};',
    remove='{object}.Remove("{key}");',
    set_field="{object}.{key} = {value};",
)
_JSON_OBJECT = lazy_pattern(r"\b(?:JsonObject|JObject)\b")
_FULL_NAME = lazy_pattern(r"global::([\w.]+)\.(\w+)")
_USING = lazy_pattern(rb"(?m)^(?:\xef\xbb\xbf)?((?:global )?using (?:static )?[\w.]+(?: = [^;\r\n]+)?);[^\r\n]*")
# A project with implicit usings has no need to write any of these.
_IMPLICIT_USING = lazy_pattern(r"using System(?:\.(?:Collections\.Generic|IO|Linq|Net\.Http|Threading(?:\.Tasks)?))?;")
_NULLABLE = lazy_pattern(r"\b(?:string|object)\?|#nullable enable")


class CSharpWriter(ObjectWriter):
    @answering
    def change_object(self, change: ObjectChange) -> list[Edit]:
        if change.is_plain:
            csharp_types.check_its_readers(change)
        is_guarded = any(one.models for one in change.changes)
        if not is_guarded or not is_anonymous(change.made) or change.nulls_are_sent is False:
            return [*csharp_types.cast_among_alternatives(change), *edits_of(super().change_object(change))]
        if csharp_types.has_its_members_read(change):
            raise CannotWriteError(change.made, "other code counts on this object's type")
        as_a_dictionary = _AsADictionary(self.idioms).convert(change)
        return self._as_two_objects(change) if isinstance(as_a_dictionary, Cannot) else as_a_dictionary

    def _as_two_objects(self, change: ObjectChange) -> list[Edit]:
        made, for_all = change.made, [one for one in change.changes if not one.models]

        def text_with(own: Sequence[PartChange]) -> str:
            text = made.document.code.utf8[made.start : made.end]
            edits = self._change_parts(change, [*for_all, *own])
            for edit in sorted(edits, key=lambda one: (one.start, one.end), reverse=True):
                text = text[: edit.start - made.start] + edit.text.encode() + text[edit.end - made.start :]
            return text.decode()

        around, own = CSharpGuardWriter(change, self.idioms, self).as_two_objects(text_with)
        return [*around, *self._change_parts(change, [*for_all, *own])]

    def _guard_writer(self, change: ObjectChange) -> GuardWriter:
        return CSharpGuardWriter(change, self.idioms, self)

    @answering
    def add_import(self, document: Document, name: str, why: str) -> list[Edit]:
        """It may be a `#pragma` line, which goes below the usings."""
        if name.startswith("#pragma"):
            return self._add_pragma(document, name, why)
        line, code = self.idioms.import_line.format(name), document.code
        usings = [one for one in _USING.finditer(code.utf8) if not re.match(rb"using static|.*=", one[1])]
        if document.holds(line):
            return []
        earlier = [one for one in usings if _rank(one[1].decode(errors="replace")) < _rank(line)]
        if earlier:
            return [document.edit(earlier[-1].end(), earlier[-1].end(), code.newline_at(0) + line, why)]
        start = usings[0].start(1) if usings else _start_of(document)
        return [document.edit(start, start, line + code.newline_at(0) * (1 if usings else 2), why)]

    def _add_pragma(self, document: Document, name: str, why: str) -> list[Edit]:
        code, warnings = document.code, re.findall(r"[A-Z]+\d+", name)
        if re.search(rf"#pragma warning restore (?:.*\b)?(?:{'|'.join(warnings)}).*\s*[^\s/][\s\S]*;", code.text):
            raise CannotWriteError(document.root, "the file turns a warning on again that this edit needs off")
        opening = code.text.partition("{")[0].partition("(")[0]
        if all(re.search(rf"#pragma warning disable .*{one}", opening) for one in warnings):
            return []
        newline, usings = code.newline_at(0), list(_USING.finditer(code.utf8))
        end = usings[-1].end() if usings else _start_of(document)
        return [document.edit(end, end, newline * 2 + name if usings else name + newline * 2, why)]

    def sample(self, change: ObjectChange) -> Part:
        """A library's options may have no initializer yet, and their lists are no pattern for a property."""
        if change.is_plain or any(one.name == "model" for one in change.parts):
            return super().sample(change)
        made = change.made
        items = (one for one in change.parts if one.style is Style.ITEM and one.key[0] < one.key[1])
        return next(items, Part("", made, made, (made.start, made.start), None, Style.ITEM))

    def _add_part(self, change: ObjectChange, new: PartChange, edits: list[Edit], items: list[Change]) -> None:
        made, sample = change.made, self.sample(change)
        if sample.name:
            return super()._add_part(change, new, edits, items)
        added = [one for one in change.changes if not one.old and not one.models]
        if new is added[0]:
            texts = (self.part_text(change, one.name, one.value, sample) for one in added)
            start, gap = (made.start, "") if made.kind is Kind.MAP else (made.end, " ")
            edits.append(made.document.edit(start, made.end, f"{gap}{{ {', '.join(texts)} }}", new.why))
        return None

    def key_text(self, change: ObjectChange, name: str, sample: Part) -> str:
        """No naming policy alters a name in snake case, so only a policy that writes it allows another spelling."""
        is_converted = is_anonymous(change.made) and change.made.document.holds("SnakeCase")
        if sample.is_quoted or (change.is_plain and not (is_converted and sample.written_key[:1].isupper())):
            return name
        return name.title().replace("_", "")

    def value_text(self, value: "Value | None", sample: Part) -> str:
        made = sample.owner
        target = next(iter(made.document.around(made.name)), made) if made.kind is Kind.NAME else made
        declaration = target.within(Kind.ASSIGN, "target") or made.within(Kind.ASSIGN, "value") or made
        opening = made.document.code.slice(declaration.outer_start, declaration.outer_end).partition("{")[0]
        if isinstance(value, dict) and (kind := _JSON_OBJECT.search(opening)):
            nodes = replace(self.idioms, table=f"new {kind[0]} {{{{ {{}} }}}}", row='["{key}"] = {value}')
            return ObjectWriter(nodes).value_text(value, sample)
        return shortened(super().value_text(value, sample), made.document)


class _AsADictionary(CSharpWriter):
    """An anonymous object cannot lose a member, so it becomes a dictionary, which a guard can change."""

    @answering
    def convert(self, change: ObjectChange) -> list[Edit]:
        made, document = change.made, change.made.document
        if not change.nulls_are_sent:
            raise CannotWriteError(made, "it is not known how this object is serialised")
        why = "A dictionary can differ from one model to another, which an anonymous object cannot."
        has_implicit_usings = not _IMPLICIT_USING.search(document.code.text)
        mark = "?" if has_implicit_usings or _NULLABLE.search(document.code.text) else ""
        for_all = [one for one in change.changes if not one.models]
        return [
            document.edit(made.start, made.start + len("new"), f"new Dictionary<string, object{mark}>", why),
            *(_key_in_brackets(part, why) for part in change.parts if not _gets_a_new_key(part, for_all)),
            *self._change_parts(change, for_all),
            *self._guard_writer(change).as_statements(),
            *([] if has_implicit_usings else edits_of(self.add_import(document, "System.Collections.Generic", why))),
        ]

    def key_text(self, change: ObjectChange, name: str, sample: Part) -> str:
        return f'["{name}"]'


def shortened(code: str, document: Document) -> str:
    """Rows give types their full names, which a file that uses the namespace does not need."""
    return _FULL_NAME.sub(lambda name: name[2] if document.holds(f"using {name[1]};") else name[0], code)


def _rank(using: str) -> tuple[bool, bool, str]:
    """Editors put global usings first, and then those of `System`."""
    return not using.startswith("global"), not using.startswith("using System"), using.removesuffix(";")


def _start_of(document: Document) -> int:
    return len(BOM_UTF8) if document.code.utf8.startswith(BOM_UTF8) else 0


def _key_in_brackets(part: Part, why: str) -> Edit:
    written = part.node.name.lstrip("@")
    key = f'["{written if written.islower() else part.name}"]'
    return part.node.document.edit(*part.key, key if part.written_key else f"{key} = ", why)


def _gets_a_new_key(part: Part, changes: Sequence[PartChange]) -> bool:
    own = (one for one in changes if one.old is part)
    return any(one.value is None or one.name != part.name or not part.written_key for one in own)


WRITER = CSharpWriter(_IDIOMS)
