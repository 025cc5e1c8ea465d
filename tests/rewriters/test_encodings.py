"""Files in any encoding keep every byte outside an edit."""

import codecs
import os
import sys

import pytest

from registry.user_files.decoding import decode
from tests.helpers.engine import plan_of, rewritten

TEXTS = {
    "a.py": 'CAFÉ = "crème"; MODEL = "{}"  # né\nx = 1',
    "a.ts": 'const café = "crème", model = `{}`; // né\n',
    "a.json": '{{"café": "crème", "model": "{}"}}\n',
    "a.yaml": "café: crème\nmodel: {} # né\n",
    "a.toml": '"café" = "crème"\nmodel = "{}"\n',
    "a.ini": "[café]\nmodel = {} ; né\n",
    ".env.example": "CAFE=crème\nMODEL={}\n",
    "Dockerfile": "# né\nENV A=crème MODEL={}\n",
    "a.swift": '// né\nlet model = "{}"\n',
}
ENCODINGS = [
    (b"", "utf-8"),
    (codecs.BOM_UTF8, "utf-8"),
    (b"", "latin-1"),
    (b"", "cp1252"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (b"", "utf-16-le"),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("mark", "encoding"), ENCODINGS)
def test_only_the_id_changes_and_columns_count_characters(tmp_path, mark, encoding, newline):
    def saved(model):
        return {name: mark + text.format(model).replace("\n", newline).encode(encoding) for name, text in TEXTS.items()}

    plan = plan_of(tmp_path, saved("gpt-4o"))

    assert rewritten(plan) == saved("gpt-6-luna")
    for finding in plan.findings:
        line = TEXTS[finding.path].format("gpt-4o").split("\n")[finding.line - 1]
        assert finding.column == line.index("gpt-4o") + 1


def test_bytes_that_no_encoding_explains_are_kept(tmp_path):
    plan = plan_of(tmp_path, {"a.py": b'# \x81\xff\x0c\nMODEL = "gpt-4o"\n'})
    assert rewritten(plan) == {"a.py": b'# \x81\xff\x0c\nMODEL = "gpt-6-luna"\n'}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_whose_name_is_not_utf8_is_fixed(tmp_path):
    name = os.fsdecode(b"\xff.py")
    assert rewritten(plan_of(tmp_path, {name: b'MODEL = "gpt-4o"\n'})) == {name: b'MODEL = "gpt-6-luna"\n'}


REQUEST = (
    'import OpenAI from "openai";\n'
    'new OpenAI().chat.completions.create({messages: [{role: "user", content: "%s"}], model: %s});\n'
)


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        # The last byte of each of these three is a backslash.
        ("機能", "shift_jis"),
        ("成功", "big5"),
        ("乗", "gbk"),
        ("안녕", "euc_kr"),
        ("設定", "euc_jp"),
        ("Привет", "cp1251"),
        ("設定", "utf-16-le"),
        ("設定", "utf-16-be"),
        ("設定", "utf-32"),
        ("\0", "utf-8"),
        ("\x1b[0m", "utf-8"),
    ],
)
def test_a_request_after_other_scripts_is_found_and_fixed(tmp_path, words, encoding):
    plan = plan_of(tmp_path, {"a.js": (REQUEST % (words, '"gpt-4o"')).encode(encoding)})
    assert [finding.detail for finding in plan.findings] == ["reaches the request at a.js:2"]
    fixed = REQUEST % (words, '"gpt-6-luna", reasoning_effort: "none"')
    assert rewritten(plan) == {"a.js": fixed.encode(encoding)}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "*\n",
        "*.log\n",
        "#*" * 40 + "\nA=gpt-4o\n\n",
        "é",
        "設定/\n",
        "café/\n",
        "# 🚀🚀🚀 ✨ → ★\n",
        "# ────────\n",
        "# Привет\n",
        '# coding: latin-1\na = "é"\n',
    ],
)
def test_short_utf8_is_not_taken_for_something_else(text):
    assert decode(text.encode()) == (text, "utf-8", b"")


def test_a_file_that_does_not_encode_back_is_not_edited(tmp_path):
    # Windows-31J has this sign at 0x81E0 too, and writes that one.
    data = (REQUEST % ("機能@", '"gpt-4o"')).encode("cp932").replace(b"@", b"\x87\x90")
    (fix,) = plan_of(tmp_path, {"a.js": data}).fixes
    assert (fix.safety, fix.edits, fix.diagnostics[0].code) == ("manual", (), "rewrite-failed")
    assert "does not encode back to the same bytes" in fix.doubts[0]
