"""Read a Gradle build script, in Groovy or Kotlin. It is a program, so only the usual ways to write one are known."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import partial

from registry.patterns import lazy_pattern
from rewriters.languages.grammar import blank
from rewriters.manifests.dependency import Dependency, Written
from rewriters.manifests.files import Files, Range, declaration
from rewriters.manifests.formats.boms import version_in_use
from rewriters.manifests.formats.gradle_catalog import Artifact, coordinates, read_catalog
from rewriters.manifests.formats.properties import resolved, text_of
from rewriters.source import Source

_SCRIPTS = ("build.gradle", "build.gradle.kts")
_STRING = rb"""(?:"(?:\$\{[^{}\r\n]*+\}|\\.|[^"\\\r\n])*+"|'(?:\\.|[^'\\\r\n])*+')"""
_STRING_OR_COMMENT = lazy_pattern(rb"%b|(//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z))" % _STRING)
_VALUE = rb"(?:%b|[A-Za-z_][\w.]*+(?:\(%b?\))?)" % (_STRING, _STRING)
# A configuration and what it is given: a notation, an entry of a catalog, or the three parts by name.
_DECLARATION = lazy_pattern(
    rb"""\b(?P<verb>\w*(?:[iI]mplementation|[aA]pi|[cC]ompile|[cC]ompileOnly|[rR]untimeOnly)|mavenBom|dependency)\b
    ["']?[ \t]*(?:\(\s*)?(?P<platform>(?:[\w.]+\.)?(?:enforcedP|p)latform\s*\(\s*)?
    (?:group\s*[:=]\s*(?P<group>%b)\s*,\s*name\s*[:=]\s*(?P<name>%b)(?:\s*,\s*version\s*[:=]\s*(?P<version>%b))?
      |(?P<notations>%b(?:\s*,\s*%b)*)(?:\s*\+\s*(?P<added>%b))?)
    (?:[ \t)]*\{\s*version\s*\{\s*(?:strictly|require)[ (]*(?P<rich>%b))?"""
    % ((_VALUE,) * 4 + (_STRING,) + (_VALUE,) * 2),
    re.X,
)
_VARIABLE = lazy_pattern(
    rb"""(?:\b(\w++)(?:[ \t]*:[ \t]*String)?[ \t]*(?:[=:]|\ by\ extra[ \t]*[({])
    |\[["']([\w.-]+)["']\][ \t]*=|\bset\([ \t]*["']([\w.-]+)["'][ \t]*,)[ \t]*(%b)(?![ \t]*[+.])"""
    % _STRING,
    re.X,
)
_PROPERTY = lazy_pattern(rb"(?<![^\r\n])[ \t]*([\w.-]+)[ \t]*[=:][ \t]*(\S+)")
_APPLIED = lazy_pattern(rb"""apply[ (]+from\s*[:=]\s*(?:[\w.]+\()?["'](?:\$\{?[\w.]+\}?/)?([^"']+)""")
_REFERENCE = r"\$(\{[^}]*\}|[A-Za-z_][\w.]*)"


def read(source: Source, files: Files) -> Iterator[Dependency]:
    above = [one for one in files.upwards(source.path, *_SCRIPTS) if one.path != source.path]
    scripts = [one for script in (*reversed(above), source) for one in (*_applied(script, files), script)]
    variables, catalog = dict[str, Range](), dict[str, list[Artifact]]()
    for one in reversed(list(files.upwards(source.path, "gradle.properties"))):
        variables |= files.once(_properties, one)
    for one in (*_beside_the_build(source, "buildSrc/", (".kt", ".groovy"), files), *scripts):
        variables |= files.once(_variables, one)
    variables["version"] = text_of(variables.get("version"))  # as plain text: the project's own is never to be raised
    for one in _beside_the_build(source, "gradle/", (".versions.toml",), files):
        entries = files.once(read_catalog, one)
        catalog |= entries.artifacts
        variables |= entries.versions
        files.broken.update([one.path] if entries.is_broken else [])

    managed: dict[str, Range] = {}
    own: list[tuple[Written, Range | None]] = []
    for script in scripts:
        for found in _DECLARATION.finditer(files.once(_code, script)):
            is_managing = found["platform"] or found["verb"] in (b"mavenBom", b"dependency")
            for name, held in _artifacts(found, script.path, variables, catalog):
                if held is not None and (is_managing or script is not source):
                    managed[name] = held
                if not is_managing and script is source:
                    own.append((Written(name, source.path, *found.span()), held))
    managed |= {name.text: held for name, held in own if held is not None}  # as under `constraints`
    for place, held in own:
        yield declaration("maven", place, source, version_in_use(place.text, held, managed))


def _value_of(variables: Mapping[str, Range], expression: str) -> Range | None:
    """Look up such as `rootProject.ext.ai` or `property("ai")`. Names are in lower case."""
    plain = re.sub(r"\.(?:get|tostring)\(\)$| as string$", "", expression.strip("{} "))
    quoted = re.search(r"""["']([\w.-]+)["']""", plain)
    names = [quoted[1]] if quoted else [plain, plain.rpartition(".")[2]]
    return next((variables[name] for name in names if name in variables), None)


def _artifacts(
    found: re.Match[bytes], path: str, variables: Mapping[str, Range], catalog: Mapping[str, list[Artifact]]
) -> Iterator[Artifact]:
    def value(start: int, end: int) -> Range:
        """A string as it is written, or a reference to the variable."""
        text = found.string[start:end].decode()
        return Written(text[1:-1], path, start + 1, end - 1) if text[0] in "\"'" else f"${{{text}}}"

    def known(held: Range | None) -> Range:
        return resolved(held, _REFERENCE, partial(_value_of, variables))

    last = next((value(*found.span(key)) for key in ("rich", "version", "added") if found[key]), None)
    artifacts: list[Artifact] = []
    if found["group"]:
        artifacts.append((":".join(text_of(value(*found.span(key))) for key in ("group", "name")), None))
    for one in re.compile(_VALUE).finditer(found.string, *found.span("notations")) if found["notations"] else ():
        given = value(*one.span())
        notation = given if isinstance(given, Written) else _value_of(variables, one[0].decode().lower())
        entry = catalog.get(one[0].decode().removesuffix(".get()"))
        artifacts += entry or ([coordinates(notation)] if isinstance(notation, Written) else [])
    for name, held in artifacts:
        if ":" in (name := text_of(known(name))):
            yield name, None if last is None and held is None else known(last or held)


def _code(script: Source) -> bytes:
    """With spaces in place of the comments."""
    return _STRING_OR_COMMENT.sub(lambda found: blank(found) if found[1] else found[0], script.utf8)


def _variables(script: Source) -> dict[str, Range]:
    """A name that is given two values may have either."""
    variables: dict[str, Range] = {}
    for found in _VARIABLE.finditer(_code(script)):
        name, text = (found[1] or found[2] or found[3]).decode().lower(), found[4][1:-1].decode()
        variables[name] = "" if name in variables else Written(text, script.path, found.start(4) + 1, found.end(4) - 1)
    return variables


def _properties(source: Source) -> dict[str, Range]:
    found = _PROPERTY.finditer(source.utf8)
    return {one[1].decode().lower(): Written(one[2].decode(), source.path, *one.span(2)) for one in found}


def _applied(script: Source, files: Files) -> Iterator[Source]:
    """The scripts that it reads with `apply from`."""
    for found in _APPLIED.finditer(files.once(_code, script)):
        yield from list(files.upwards(script.path, posixpath.normpath(found[1].decode())))[:1]


def _beside_the_build(script: Source, folder: str, suffixes: tuple[str, ...], files: Files) -> list[Source]:
    """The files in the nearest such folder."""
    folders = script.path.split("/")[:-1]
    homes = ("/".join([*folders[:depth], folder]) for depth in range(len(folders), -1, -1))
    everywhere = [one for one in files.ending(*suffixes) if folder in one.path]
    return next(filter(None, ([one for one in everywhere if one.path.startswith(home)] for home in homes)), [])
