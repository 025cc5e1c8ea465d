"""The writers by themselves, with no scan. In a row, `«before→after»` marks what changes."""

import ast
import codecs
import re
import subprocess
import sys

import libcst
import pytest

from rewriters.languages.choose import parse, writer_of
from rewriters.languages.editing import comments
from rewriters.languages.editing.changes import (
    Add,
    Copy,
    EnumMember,
    JoinedText,
    Keep,
    Pair,
    Remove,
    Rename,
    SetValue,
)
from rewriters.languages.editing.writer import Cannot
from rewriters.languages.nodes import Kind
from rewriters.source import EditConflict, Source
from tests.helpers.engine import plan_of, rewritten, write

MARK = re.compile(r"«(.*?)→(.*?)»", re.S)


class File:
    """Asks its writer for changes, naming each node by a word in it."""

    def __init__(self, path, content):
        self.source = Source(path, content if isinstance(content, bytes) else content.encode())
        self.document = parse(self.source)
        self.writer = writer_of(self.document)

    def node(self, name, *kinds):
        kinds = kinds or (Kind.PAIR, Kind.MEMBER, Kind.STRING)
        return next(node for node in self.document.root.walk() if node.name == name and node.kind in kinds)

    def value(self, name):
        entry = self.node(name)
        return entry.get("value") or entry.parent.get("value")

    def rename(self, name, new):
        return Rename(self.node(name), new, f"Rename {name}.")

    def set(self, name, new):
        return SetValue(self.value(name), new, f"Set {name}.")

    def remove(self, name):
        return Remove(self.node(name), f"Remove {name}.")

    def add(self, beside, item):
        return Add(self.node(beside).parent, item, "Add.")

    def copy(self, sample, text):
        return self.add(sample, Copy.of_string(self.node(sample), text))

    def change(self, *changes):
        return self.writer.change_items(changes)

    def retext(self, old, new):
        start = self.document.code.utf8.index(old.encode())
        return self.writer.replace_text(self.document.at(start), start, start + len(old), new, "Move.")

    def after(self, *answers):
        assert not any(isinstance(answer, Cannot) for answer in answers), answers
        return self.source.apply(edit for answer in answers for edit in answer).data


def rename(file):
    return file.change(file.rename("cap", "limit"))


def set_word(file):
    return file.change(file.set("effort", "low"))


def set_table(file):
    return file.change(file.set("effort", {"type": "off", "on": [True, 2]}))


def into_list(file):
    return file.change(file.rename("stop", "stops"), SetValue(file.value("stop"), [Keep(file.value("stop"))], "List."))


def remove(file):
    return file.change(file.remove("heat"))


def add(file):
    return file.change(file.add("model", Pair("effort", "none")))


def move(file):
    return file.change(file.remove("heat"), file.add("model", Pair("extra", {"heat": Keep(file.value("heat"))})))


def choice(file):
    return file.change(file.copy("old", "new"))


def row(file):
    old = file.node("old", Kind.PAIR)
    return file.change(Add(old.parent, Copy(old, [(*old.get("key").inner, "new")]), "Add.", below=old))


def member(file):
    old = file.node("old")
    item = EnumMember("NEW", Copy.of_string(old, "new"))
    return file.change(Add(old.parent.parent, item, "Add.", below=old.parent))


def retext(file):
    return file.retext("old", "new")


def join(file):
    return file.writer.replace(file.node("text"), JoinedText(file.node("content")), "Join.")


def remove_statement(file):
    return file.writer.remove_statement(file.node("heat").parent, "Remove.")


PROMPT = " ".join(['"line"'] * 500)
SUM = " + ".join(["line"] * 500)
CHANGED = [
    ("a.py", rename, "f(«cap→limit» = 5,)"),
    ("a.py", rename, "x = {'«cap→limit»' : 5}"),
    ("a.py", rename, 'options["«cap→limit»"] = 5'),
    ("a.py", rename, "options.«cap→limit» = 5"),
    ("a.py", rename, "if f('é', «cap→limit»=5):\n\tpass"),
    ("a.py", rename, "y = (a\n  .b(«cap→limit»=5)  # why\n  .c())"),
    ("a.py", rename, f"f(({PROMPT}), «cap→limit»=5)"),
    ("a.py", set_word, "f(effort=r'''«high→low»''')"),
    ("a.py", set_word, "async def g():\n    f('a', effort=«(await h())→'low'»)"),
    ("a.py", set_table, 'f(effort=«None→{"type": "off", "on": [True, 2]}»)'),
    ("a.py", into_list, "f(«stop→stops»=«→[»(a  # first\n  or b)«→]»)"),
    ("a.py", remove, "f(a, «heat=1, →»b=2)"),
    ("a.py", remove, "f(a«, heat=1→»)"),
    ("a.py", remove, "f(«heat=1→»)"),
    ("a.py", remove, "f(\n    a,\n«    heat=(\n        1\n    ),\n→»    **b,\n)"),
    ("a.py", remove, "f(\n    a,  # one\n    «heat=1,  →»# two\n)"),
    ("a.py", remove, "x = { 'a': 1\n«    , 'heat': 2\n→»    }"),
    ("a.py", remove, "f(a, \\\n  «heat=1, \\\n  →»b=2)"),
    ("a.py", remove, f"f({SUM}«, heat=1→»)"),
    ("a.py", add, "f(model='m'«→, effort='none'»)"),
    ("a.py", add, 'def g():\n\treturn f(\n\t\tmodel="m",\n«→\t\teffort="none",\n»\t)'),
    ("a.py", add, 'f(\n    model="m"«→,»  # why\n«→    effort="none"\n»)'),
    ("a.py", add, 'x = ({"model": m«→, "effort": "none"»})'),
    ("a.py", add, 'async def g():\n    (await f(model=m«→, effort="none"»)).x'),
    ("a.py", add, "print(f\"{f(model=m«→, effort='none'»)}\")"),
    ("a.py", add, '@f(model=m«→, effort="none"»)\ndef g(): ...'),
    ("a.py", add, 'with f(model=m«→, effort="none"») as stream:\n    pass'),
    ("a.py", add, 'print "Python 2", f(model=m«→, effort="none"»)'),
    ("a.py", move, 'async def g():\n    f(model=m, «heat=await h()→extra={"heat": await h()}»)'),
    ("a.py", move, 'f(«heat=a +\n  b, →»model=m«→, extra={"heat": (a +\n  b)}»)'),
    ("a.py", choice, "x = ('old',«→ 'new',»)"),
    ("a.py", choice, "x = {u'old'«→, u'new'»}"),
    ("a.py", choice, "x = 'a', 'old'«→, 'new'»"),
    ("a.py", choice, "def f(m: Literal['old'«→, 'new'»]): ..."),
    ("a.py", row, "x = {\n  'old': (1, 2),  # dollars\n«→  'new': (1, 2),\n»}"),
    ("a.py", member, "class M(Enum):\n    OLD = 'old'  # going\n«→    NEW = 'new'\n»    def f(self): ()"),
    ("a.py", retext, "x = (\n    '«old→new»'\n)"),
    ("a.py", retext, "def f(model=b'«old→new»'): ..."),
    ("a.py", retext, 'x = f"é {a!r:>4}/«old→new»"'),
    ("a.py", retext, f"x = ({PROMPT} '«old→new»')"),
    ("a.py", retext, "f(a,  # «old→new»\n  b)"),
    ("a.py", retext, "match m:\n    case '«old→new»' | 'b': ..."),
    ("a.py", retext, "f(a=1, a2, model='«old→new»')"),  # the string parses, though its call does not
    (
        "a.py",
        join,
        "x = «→''.join(block.text for block in »f('a').content«[0].text→ if block.type == 'text')»",
    ),
    ("a.py", remove_statement, "if a:\n«    o['heat'] = 1\n→»    f()"),
    ("a.js", rename, "f({ «cap→limit»: 5 })"),
    ("a.js", rename, "f({ «→limit: »cap })"),
    ("a.js", set_word, 'f({ «effort→effort: "low"» })'),
    ("a.js", set_table, "f('a', { effort: «null→{ type: 'off', on: [true, 2] }» })"),
    ("a.js", into_list, "f({ «stop→stops: [stop]» })"),
    ("a.js", into_list, "f({ «stop→stops»: «→[»a /* or */ || b«→]» })"),
    ("a.js", remove, "f({\n  a,\n  «heat: 1, →»// why\n})"),
    ("a.js", add, "f({ 'model': m«→, 'effort': 'none'» })"),
    ("a.js", lambda file: file.change(file.add("model", Pair("x-y", 'a"b'))), 'f({ model«→, "x-y": "a\\"b"» })'),
    ("a.js", join, 'r.content«[0].text→.map((block) => (block.type === "text" ? block.text : "")).join("")»'),
    ("a.ts", add, 'const o = { model«→, effort: "none" as const» };'),
    ("a.ts", add, 'const o: Options = { model«→, effort: "none"» };'),
    ("a.ts", move, "f({ model, «heat: h as number→extra: { heat: h as number }» })"),
    ("a.ts", choice, "type M = 'a' | 'old'«→ | 'new'»;"),
    ("a.ts", choice, "type M =\n  | 'a'\n  | 'old' // going\n«→  | 'new'\n»"),
    ("a.ts", member, "enum M {\n  OLD = 'old',\n«→  NEW = 'new',\n»}"),
    ("a.go", choice, 'package a\nvar m = []string{\n\t"old",\n«→\t"new",\n»}'),
    ("a.rb", choice, "M = %w[a old«→ new»]"),
    ("a.sh", choice, "M=(a old«→ new»)"),
    ("a.json", choice, '["old"«→, "new"»]'),
    ("a.yaml", choice, "m:\n  - old # going\n«→  - new\n»n: 1"),
    ("a.yaml", row, "m:\n  old:\n    a: 1\n«→  new:\n    a: 1\n»  other: 2"),
]

LEFT_ALONE = [
    ("a.py", add, "f(model=m, 5)", "libcst cannot parse"),
    ("a.py", rename, "f(cap=5, x=`a`)", "libcst cannot parse"),
    ("a.py", remove, "f(heat=1, x=" + "[" * 300 + "]" * 300 + ")", "libcst cannot parse"),
    ("a.py", move, f"f(model=m, heat={SUM})", "libcst cannot parse"),
    ("a.py", retext, "x = ur'old'", "libcst cannot parse"),
    ("a.py", lambda file: file.change(file.rename("cap", "a-b")), "f(cap=5)", "not one that Python allows"),
    ("a.py", lambda file: file.change(file.add("cap", Pair("from", 1))), "f(cap=5)", "not one that Python allows"),
    ("a.py", lambda file: file.change(file.add("cap", 1)), "x = {'cap': 5}", "needs a key"),
    ("a.py", lambda file: file.change(file.remove("heat")), "x = {'heat'}", "would not be valid Python"),
    ("a.py", lambda file: file.change(file.remove("heat")), "x = 'heat', 'b'", "not in a list with brackets"),
    ("a.py", member, "class M(Enum): OLD = 'old'", "no place"),
    ("a.py", remove_statement, "f(); o['heat'] = 1", "shares its line"),
    ("a.rb", add, "f({ model: m })", "in this language"),
]


def by_row(rows):
    return [pytest.param(*one, id=f"{one[0]} {one[2][:50]!r}") for one in rows]


@pytest.mark.parametrize(("mark", "newline"), [(b"", "\n"), (codecs.BOM_UTF8, "\r\n")], ids=["LF", "BOM and CRLF"])
@pytest.mark.parametrize(("path", "ask", "marked"), by_row(CHANGED))
def test_only_the_marked_bytes_change(path, ask, marked, mark, newline):
    before, after = (mark + (MARK.sub(side, marked) + "\n").replace("\n", newline).encode() for side in (r"\1", r"\2"))
    file = File(path, before)
    edits = ask(file)
    assert file.after(edits) == after
    assert all(edit.why for edit in edits)
    marked_size = sum(len(old.replace("\n", newline).encode()) for old, _ in MARK.findall(marked))
    assert sum(edit.end - edit.start for edit in edits) <= marked_size


@pytest.mark.parametrize(("path", "ask", "text", "why"), by_row(LEFT_ALONE))
def test_what_cannot_be_written_is_left_alone(path, ask, text, why):
    answer = ask(File(path, text + "\n"))
    assert isinstance(answer, Cannot)
    assert why in answer.why


@pytest.mark.parametrize(("path", "opening", "sign"), [("a.py", "f(", "="), ("a.js", "f({", ": ")])
def test_each_edit_has_its_own_reason(path, opening, sign):
    lines = "".join(f"  {name}{sign}1,\n" for name in ("cap", "heat", "top", "model"))
    file = File(path, f"{opening}\n{lines}{'})' if '{' in opening else ')'}\n")
    edits = file.change(
        file.rename("cap", "max_cap"), file.remove("heat"), file.remove("top"), file.add("cap", Pair("n", 2))
    )
    assert [(file.source.slice(edit.start, edit.end), edit.text, edit.why) for edit in sorted(edits)] == [
        ("cap", "max_cap", "Rename cap."),
        (f"  heat{sign}1,\n", "", "Remove heat."),
        (f"  top{sign}1,\n", "", "Remove top."),
        ("", f"\n  n{sign}2,", "Add."),
    ]


def test_separate_answers_about_one_call_compose():
    file = File("a.py", "x = f(model='old', stop=g(heat=1, n='other'), cap=5).content[0].text\n")
    answers = [ask(file) for ask in (retext, into_list, remove, rename, add, join)]
    assert file.after(*answers, file.retext("other", "next")) == (
        b"x = ''.join(block.text for block in f(model='new', stops=[g(n='next')], limit=5, effort='none').content"
        b" if block.type == 'text')\n"
    )


@pytest.mark.parametrize("listed", ["['a', 'b']", "('a', 'b',)", "[\n 'a',\n 'b',\n]", "[\n 'a',\n 'b'  # last\n]"])
def test_two_fixes_can_each_add_to_one_list(listed):
    file = File("a.py", listed + "\n")
    after = file.after(file.change(file.copy("a", "c")), file.change(file.copy("b", "d")))
    assert list(ast.literal_eval(after.decode())) == ["a", "b", "c", "d"]


def test_two_values_for_one_argument_conflict():
    file = File("a.py", "f(effort=x)\n")
    with pytest.raises(EditConflict):
        file.after(file.change(file.set("effort", "low"), file.set("effort", "high")))


@pytest.mark.parametrize(
    ("path", "text", "above", "beside"),
    [
        ("a.py", "if a:\r\n\told\r\n", "if a:\r\n\t# Hi\r\n\told\r\n", "if a:\r\n\told  # Hi\r\n"),
        ("a.py", "x = \\\n  old\n", None, "x = \\\n  old  # Hi\n"),
        ("a.sh", "#!/bin/old\n", None, "#!/bin/old  # Hi\n"),
        ("a.sh", "old \\\n  a\n", "# Hi\nold \\\n  a\n", None),
        ("Dockerfile", "ENV \\\n  A=old\n", "ENV \\\n  # Hi\n  A=old\n", None),
        ("a.xml", "<a>old</a>\n", "<!-- Hi -->\n<a>old</a>\n", "<a>old</a>  <!-- Hi -->\n"),
        ("a.json", '["old"]\n', None, None),
    ],
)
def test_a_comment_goes_only_where_the_language_allows_one(path, text, above, beside):
    file = File(path, text)
    edits = [place(file.document, text.index("old"), "Hi", "Why.") for place in (comments.above, comments.beside)]
    assert [edit and file.after([edit]).decode() for edit in edits] == [above, beside]


def test_mixed_line_ends_survive():
    file = File("a.py", b"f(\r\n  heat=1,\n  a='''x\r\ny''',\n  model=m,\r\n)\n")
    after = file.after(file.change(file.remove("heat"), file.add("model", Pair("n", 1))))
    assert after == b"f(\r\n  a='''x\r\ny''',\n  model=m,\r\n  n=1,\r\n)\n"


def test_carriage_returns_by_themselves_survive():
    file = File("a.py", b"f(\r  heat=1,\r  model=m,  # why\r)\r")
    after = file.after(file.change(file.remove("heat"), file.add("model", Pair("n", 1))))
    assert after == b"f(\r  model=m,  # why\r  n=1,\r)\r"


def test_a_statement_is_parsed_once_and_whole(monkeypatch):
    parsed, real = [], libcst.parse_module
    monkeypatch.setattr(libcst, "parse_module", lambda text: parsed.append(text.strip()) or real(text))
    statement = "x = f(model='old', cap=5, extra={'heat': 1})"
    file = File("a.py", f"import os\n{statement}\n")
    file.after(*(ask(file) for ask in (retext, rename, remove, add)))
    assert parsed == [statement]


def test_a_call_that_libcst_cannot_parse_is_left_to_a_person(tmp_path):
    call = "import openai\nopenai.chat.completions.create(model='gpt-4o', max_tokens=5, user={})\n"
    plan = plan_of(tmp_path, {"a.py": call.format("0777"), "b.py": call.format("0o777")})
    assert [fix.safety for fix in plan.fixes] == ["manual", "safe"]
    assert plan.fixes[0].diagnostics[0].code == "rewrite-failed"
    assert "libcst cannot parse" in plan.fixes[0].doubts[0]
    assert list(rewritten(plan)) == ["b.py"]


@pytest.mark.parametrize(("path", "is_imported"), [("a.js", False), ("a.py", True)])
def test_libcst_is_imported_only_to_write_python(tmp_path, path, is_imported):
    write(tmp_path, {path: 'MODEL = "gpt-4"\n', "b.py": "# gpt-4 is gone\nimport openai\n"})
    script = "import modelbump_tui, sys; print(len(modelbump_tui.plan(sys.argv[1]).fixes), 'libcst' in sys.modules)"
    result = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True, check=True)
    assert result.stdout.split() == ["1", str(is_imported)]
