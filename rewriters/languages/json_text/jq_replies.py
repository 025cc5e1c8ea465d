"""Make a jq filter take a reply's text block, wherever it is among the blocks."""

import re

from rewriters.languages.json_text import placeholders
from rewriters.languages.json_text.characters import characters_of, text_of
from rewriters.languages.nodes import Kind, Node
from rewriters.source import Edit


def read_the_text_block(program: Node, why: str) -> list[Edit]:
    """Empty unless this is a jq program in which every reader of the first block can be changed."""
    if program.kind is not Kind.STRING or not placeholders.is_jq(program.enclosing(Kind.CALL)):
        return []
    characters = characters_of(program)
    text = text_of(characters)
    readers = list(re.finditer(r"(?<![^\s(|,\[])\.content\[0\](?=\??\.text\b)", text))
    quoting = characters[0].quoting if characters else None
    if not quoting or not quoting.opening or len(readers) != text.count("content[0]"):
        return []
    block = quoting.spell('(.content // [] | map(select(.type == "text")))[0]')
    return [
        program.document.edit(characters[one.start()].start, characters[one.end() - 1].end, block, why)
        for one in readers
    ]
