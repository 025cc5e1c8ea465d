"""Items come and go in lists of any layout, without a scan."""

import ast
import json
import re

from hypothesis import given, note
from hypothesis import strategies as st

from rewriters.languages.choose import parse, writer_of
from rewriters.languages.editing import layout
from rewriters.languages.editing.changes import Add, Remove
from rewriters.languages.nodes import Kind
from rewriters.source import Source
from tests.properties.seeded import seeded

SPACES = ("", " ", "\n", "\n  ", "\n\n  ")
COMMENTS = {
    "a.py": ("  # so, on\n  ", "\n  # so, on\n", " \\\n"),
    "a.js": (" // so, on\n  ", " /* so, on */", "/*\n*/"),
}


@seeded(400)
@given(st.data(), st.sampled_from([("a.py", "[]"), ("a.py", "()"), ("a.js", "[]")]), st.integers(2, 5))
def test_the_list_holds_what_was_asked_for_and_keeps_its_comments(data, form, size):
    path, brackets = form
    gap = st.sampled_from(SPACES + COMMENTS[path])
    items = [f"{data.draw(gap)}{number}{data.draw(gap)}" for number in range(size)]
    trailing = f",{data.draw(gap)}" if data.draw(st.booleans()) else ""
    source = Source(path, f"x = {brackets[0]}{','.join(items)}{trailing}{brackets[1]}\n".encode())
    dropped, added = data.draw(st.sets(st.integers(0, size - 1))), data.draw(st.sampled_from([[], [8], [8, 9]]))
    container = parse(source).at(4)
    assert container.kind is Kind.LIST
    nodes = layout.items_of(container)

    changes = [*(Remove(nodes[n], "Why.") for n in dropped), *(Add(container, n, "Why.") for n in added)]
    edits = writer_of(container.document).change_items(changes)

    after = source.apply(edits).text
    note(f"{source.text}\n{after}")
    if path == "a.py":
        result = list(ast.literal_eval(after[4:]))
    else:
        result = json.loads(re.sub(r"(\d\s*),\s*]", r"\1]", re.sub(r"(?s)//[^\n]*|/\*.*?\*/", "", after[4:])))
    assert result == [n for n in range(size) if n not in dropped] + added
    assert after.count("so, on") == source.text.count("so, on")
