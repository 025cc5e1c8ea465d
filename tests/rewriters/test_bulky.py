"""A file that is read without keeping its tree gives the same nodes as one that keeps it."""

import json

import pytest

from rewriters.languages import bulky, choose
from rewriters.languages.config.json import JSON
from rewriters.languages.javascript.read import JAVASCRIPT
from rewriters.source import Source
from tests.helpers.engine import plan_of, rewritten

STATEMENTS = (
    'var a=(1,b),{c,d:[e,,f]=[]}=require("x");class G extends H{static i=`t${a?.b}`;get j(){return(this.k)}}'
    "/* a comment */for(const l in m)n=>({...o,[p]:/q/,r(){}});switch(s){case 1:break;default:new T(u||v)}"
)
ROWS = json.dumps({f"row {number}": {"sizes": [number, None, True], "name": "é"} for number in range(2500)})
SAMPLES = {"chunk.js": (JAVASCRIPT, STATEMENTS * 60), "rows.json": (JSON, ROWS)}


def described(document):
    return [(one.kind, one.name, one.form, one.slot, one.outer, one.inner) for one in document.root.walk()]


@pytest.mark.parametrize("name", SAMPLES)
def test_the_nodes_are_the_same(name):
    grammar, text = SAMPLES[name]
    source = Source(name, text.encode())
    assert bulky.is_bulky(grammar, source.utf8)
    assert described(choose.parse(source)) == described(grammar.parse(source))


def test_files_can_be_read_by_turns():
    sources = [Source("chunk.js", (STATEMENTS * count).encode()) for count in (60, 61)]
    one, other = map(choose.parse, sources)
    comment = STATEMENTS.index("a comment")
    for offset in range(0, len(STATEMENTS) * 60, len(STATEMENTS)):
        assert one.at(offset + 4).name == other.at(offset + 4).name == "a"
        assert one.is_comment(offset + comment)
        assert not other.is_comment(offset)


def test_a_broken_script_still_counts_its_errors():
    assert choose.parse(Source("chunk.js", f"{STATEMENTS * 60}f(".encode())).errors


def test_a_request_in_a_minified_script_is_rewritten(tmp_path):
    request = 'import O from"openai";(new O).chat.completions.create({model:"gpt-4o",messages:m,max_tokens:5});'
    (after,) = rewritten(plan_of(tmp_path, {"chunk.js": request + STATEMENTS * 60})).values()
    assert b'"gpt-4o"' not in after
    assert b"max_completion_tokens:5" in after
    assert after.endswith((STATEMENTS * 60).encode())
