"""Read a Markdown or prompt file: its front matter as YAML, and the rest as text for people."""

from dataclasses import replace

from registry.patterns import lazy_pattern
from rewriters.files.front_matter import settings_span
from rewriters.languages.config.yaml import YAML
from rewriters.languages.document import Document
from rewriters.languages.nodes import Kind, Node
from rewriters.source import Source

# The tools that read these files take the rest of a line as its value, even where YAML would not:
# `description: Use it when: ...`, `globs: *.ts`, `argument-hint: [file] [line]`.
_LOOSE_VALUE = lazy_pattern(
    rb"""(?m)^([\w-]+:[ \t]+)(?:[^\s"'\[{|>&#][^\n#]*?:(?=\s)|[*@`%<]|\[[^\]\n]*\][ \t]*[^\s#\],])[^\r\n]*"""
)


def read_prompt_file(source: Source) -> Document:
    start, end = settings_span(source.path, source.utf8) or (0, 0)

    def front_matter_only(code: bytes) -> bytes:
        settings = _LOOSE_VALUE.sub(lambda line: line[1].ljust(len(line[0]), b"x"), code[start:end])
        return b"#" * start + (YAML.mask(settings) if YAML.mask else settings) + b"\n"

    document = replace(YAML, mask=front_matter_only).parse(source)
    above, below = Node(Kind.PROSE, (0, start)), Node(Kind.PROSE, (end + bool(end), len(source.utf8)))
    document.root = Node(Kind.MODULE, document.root, body=[above, *document.root.children, below])
    document.root.document = document
    return document
