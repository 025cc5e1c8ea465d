"""Pick a file's language, and parse it. A language's module is imported when a file needs it."""

import re
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from registry.patterns import lazy_pattern
from rewriters.files import front_matter
from rewriters.files.env_files import is_env_file
from rewriters.languages import bulky, limits
from rewriters.languages.config.write import ConfigWriter
from rewriters.languages.document import LINKED_BY_NAME, Document, Family
from rewriters.languages.editing.text_writer import TextWriter
from rewriters.languages.editing.writer import Writer
from rewriters.languages.grammar import Grammar
from rewriters.languages.javascript.write import JavaScriptWriter, TypeScriptWriter
from rewriters.source import Source

if TYPE_CHECKING:
    from rewriters.languages.writers.objects import ObjectWriter


class Language(NamedTuple):
    module: str
    member: str  # a Grammar, or a function that reads a Source
    family: Family = Family.OTHER_CODE


PYTHON = Language("python.read", "PYTHON", Family.PYTHON)
NOTEBOOK = Language("readers.notebook", "read_notebook", Family.PYTHON)
JAVASCRIPT = Language("javascript.read", "JAVASCRIPT", Family.JAVASCRIPT)
TYPESCRIPT = Language("javascript.read", "TYPESCRIPT", Family.JAVASCRIPT)
TSX = Language("javascript.read", "TSX", Family.JAVASCRIPT)
PAGE = Language("readers.markup", "read_page", Family.JAVASCRIPT)
GO = Language("readers.go", "GO")
JAVA = Language("readers.java", "JAVA")
KOTLIN = Language("readers.kotlin", "KOTLIN")
CSHARP = Language("readers.csharp", "CSHARP")
RUBY = Language("readers.ruby", "RUBY")
PHP = Language("readers.php", "PHP")
RUST = Language("readers.rust", "RUST")
SHELL = Language("readers.shell", "SHELL")
HCL = Language("config.hcl", "HCL")
BICEP = Language("config.bicep", "BICEP")
POWERSHELL = Language("readers.windows_scripts", "read_powershell")
BATCH = Language("readers.windows_scripts", "read_batch")
JSON = Language("config.json", "JSON", Family.DATA)
JSON5 = Language("config.json5", "JSON5", Family.DATA)
YAML = Language("config.yaml", "YAML", Family.DATA)
TOML = Language("config.toml", "TOML", Family.DATA)
PROMPT_FILE = Language("config.prompt_file", "read_prompt_file", Family.DATA)
XML = Language("readers.markup", "read_xml", Family.DATA)
ENV = Language("config.env", "read_env", Family.DATA)
INI = Language("config.ini", "read_ini", Family.DATA)
PROPERTIES = Language("config.ini", "read_properties", Family.DATA)
DOCKERFILE = Language("config.lines", "read_dockerfile", Family.DATA)
MAKE = Language("config.lines", "read_makefile", Family.DATA)
SQL = Language("config.lines", "read_sql")
TEXT = Language("config.lines", "read_source")

_BY_KERNEL: dict[str, Language] = {
    **dict.fromkeys(["python", "python3"], PYTHON),
    **{one.member.lower(): one for one in (JAVASCRIPT, TYPESCRIPT, GO, JAVA, KOTLIN, RUBY, RUST)},
    "c#": CSHARP,
    "bash": SHELL,
}

_BY_SUFFIX: dict[str, Language] = {
    **dict.fromkeys(["py", "pyi", "pyw"], PYTHON),
    **dict.fromkeys(["js", "jsx", "mjs", "cjs"], JAVASCRIPT),
    **dict.fromkeys(["ts", "mts", "cts"], TYPESCRIPT),
    "tsx": TSX,
    "go": GO,
    "java": JAVA,
    **dict.fromkeys(["kt", "kts"], KOTLIN),
    **dict.fromkeys(["cs", "csx"], CSHARP),
    **dict.fromkeys(["rb", "rake"], RUBY),
    "php": PHP,
    "rs": RUST,
    **dict.fromkeys(["sh", "bash", "zsh", "ksh"], SHELL),
    **dict.fromkeys(["tf", "tfvars", "hcl", "tofu"], HCL),
    **dict.fromkeys(["bicep", "bicepparam"], BICEP),
    **dict.fromkeys(["ps1", "psm1", "psd1"], POWERSHELL),
    **dict.fromkeys(["bat", "cmd"], BATCH),
    "ipynb": NOTEBOOK,
    **dict.fromkeys(["html", "htm", "vue", "svelte"], PAGE),
    **dict.fromkeys(["xml", "csproj", "props", "resx"], XML),
    "sql": SQL,
    "mk": MAKE,
    **dict.fromkeys(["json", "jsonc", "jsonl", "ndjson"], JSON),
    **dict.fromkeys(["yaml", "yml"], YAML),
    "json5": JSON5,
    "toml": TOML,
    **{suffix[1:]: PROMPT_FILE for suffix in front_matter.SUFFIXES},
    **dict.fromkeys(["ini", "cfg", "conf"], INI),
    "properties": PROPERTIES,
}
_BY_WHOLE_NAME: dict[str, Language] = {
    "pipfile": TOML,
    "rakefile": RUBY,
    **dict.fromkeys(["makefile", "gnumakefile", "justfile"], MAKE),
    **dict.fromkeys([".bashrc", ".zshrc", ".profile", ".bash_profile"], SHELL),
}
_BY_INTERPRETER: dict[bytes, Language] = {
    **dict.fromkeys([b"python", b"uv"], PYTHON),
    **dict.fromkeys([b"node", b"nodejs"], JAVASCRIPT),
    **dict.fromkeys([b"deno", b"bun", b"tsx"], TYPESCRIPT),
    **dict.fromkeys([b"sh", b"bash", b"zsh", b"ksh", b"dash"], SHELL),
    b"pwsh": POWERSHELL,
    b"ruby": RUBY,
    b"php": PHP,
}
_DOCKERFILE = lazy_pattern(r"(?:^|\.)(?:docker|container)file(?:\.|$)")
_TEMPLATE_SUFFIX = lazy_pattern(r"\.(?:example|sample|template|dist|tpl|tmpl|j2|jinja2?|in|default)$")
_JSON_START = lazy_pattern(rb'\s*(?:\{\s*(?:"|//|/\*)|\[\s*[{"])')


def _by_name(path: str) -> Language | None:
    name = _TEMPLATE_SUFFIX.sub("", path.rpartition("/")[2].lower())
    if is_env_file(path):
        return ENV
    by_suffix = _BY_SUFFIX.get(name.rpartition(".")[2]) if "." in name else None
    return by_suffix or _BY_WHOLE_NAME.get(name) or (DOCKERFILE if _DOCKERFILE.search(name) else None)


def _by_content(code: bytes) -> Language:
    if code.startswith(b"#!"):
        words = re.findall(rb"[a-z]+", code[:200].partition(b"\n")[0])
        return next(filter(None, map(_BY_INTERPRETER.get, words)), TEXT)
    if code.startswith(b"<?xml"):
        return XML
    return JSON if _JSON_START.match(code) else TEXT


def _language(source: Source) -> Language:
    return _by_name(source.path) or _by_content(source.utf8)


def family_of(source: Source) -> Family:
    """Known without parsing."""
    return _language(source).family


def linked_ecosystem(path: str) -> str:
    """Empty unless the file's language is one of those that are linked by name."""
    language = _by_name(path)
    return LINKED_BY_NAME.get(language.member.lower(), "") if language else ""


def family_by_name(path: str) -> Family | None:
    """For a file that cannot be read. None if its name does not say."""
    language = _by_name(path)
    return language.family if language else None


def may_hide_ids(source: Source) -> bool:
    """Some notebook writers spell quotes as `\\u0022`, which runs into the ID that follows."""
    return source.path.endswith(".ipynb") and b"\\u00" in source.utf8


def parse(source: Source) -> Document:
    return _parse_as(_language(source), source, in_pieces=True)


def parse_whole(source: Source) -> Document:
    """For when every syntax error counts."""
    return _parse_as(_language(source), source)


def _parse_as(language: Language, source: Source, in_pieces: bool = False) -> Document:
    reader = getattr(import_module(f"rewriters.languages.{language.module}"), language.member)
    document: Document
    try:
        if language is NOTEBOOK:
            document = reader(source, lambda kernel: lambda code: _parse_as(_BY_KERNEL.get(kernel, TEXT), code))
        elif language is PYTHON and in_pieces:
            from rewriters.languages.python import pieces

            document = pieces.parse(source)
        elif language is YAML and source.line(len(source.utf8)) > limits.MOST_YAML_LINES:
            from rewriters.languages.config.long_yaml import read_in_parts

            document = read_in_parts(source)
        elif isinstance(reader, Grammar) and bulky.is_bulky(reader, source.utf8):
            document = bulky.parse(reader, source)
        else:
            document = reader.parse(source) if isinstance(reader, Grammar) else reader(source)
    except limits.OverLimitError as error:
        return parse_as_text(source, str(error))
    return document


def parse_as_text(source: Source, trouble: str) -> Document:
    document = _parse_as(TEXT, source)
    document.refusal = trouble
    return document


def writer_of(document: Document) -> Writer:
    if document.family is Family.PYTHON:
        from rewriters.languages.python.write import PythonWriter  # libcst is slow to import

        return PythonWriter()
    if document.family is Family.JAVASCRIPT:
        return TypeScriptWriter() if document.language == "typescript" else JavaScriptWriter()
    if document.is_linked_by_name:
        return object_writer_of(document)
    return ConfigWriter() if document.family is Family.DATA else TextWriter()


def object_writer_of(document: Document) -> "ObjectWriter":
    writer: ObjectWriter = import_module(f"rewriters.languages.writers.{document.language}").WRITER
    return writer
