"""Put the new package in each manifest that declares the old one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from packaging.version import Version

from rewriters.diagnostics import Code, Location, report
from rewriters.manifests import Dependency
from rewriters.manifests.locks import refresh_command
from rewriters.plan.ports.google import following
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.results import Fix
from rewriters.source import Edit, Source

_NAME = rb"[\w@/.-]+"
_CLAUSE = rb"[ \t]*[<>=!~]=?[ \t]*\d[\w.*+!]*"
_TABLE_ENTRY = rb"""["']?(%b)["']?[ \t]*[:=][ \t]*(?:\{[^}\n]*?version[ \t]*=[ \t]*)?["']([^"'\n:/]*)["']""" % _NAME
_REQUIREMENT = rb"(%b)((?:%b(?:[ \t]*,%b)*)?)(?![ \t]*[\w.=@(<>[-])" % (_NAME, _CLAUSE, _CLAUSE)
_SHELL_WORD = rb"(%b)((?:==[\w.*]+)?)(?=\s|\Z)" % _NAME
_SCRIPTS = (".yml", ".yaml", ".sh", ".bat", ".ps1", "Makefile")
_NOT_EDITABLE = "the manifest declares the package in a form that cannot be edited"
_UNUSED = "Keep it if another library loads it by itself."


def swap(port: Port, notices: Sequence[Fix], is_imported: bool) -> None:
    manifests, package = port.analysis.manifests, port.facts.tables["package"]
    if not is_imported:
        port.facts = replace(
            port.facts, change=f"Nothing imports {package['old']}, so it is removed.", differences=_UNUSED
        )
    for path in dict.fromkeys(notice.lead.path for notice in notices):
        source = port.analysis.project.source(path)
        for old in (one for one in manifests.in_file(path) if one.name == package["old"]):
            if not source or old.alias or b"--hash" in source.utf8:
                raise CannotPortError(_place(old), "the manifest holds the package by a hash or under another name")
            _require_no_other_user(port, old)
            new = [one for one in manifests.in_file(path) if one.name == package["new"]]
            if is_imported:
                _require_room(port, old)
            if new or not is_imported:
                port.edits.append(_removal(port, old, source))
            else:
                port.edits += _renaming(port, old, source)
            for one in new if is_imported else ():
                _raise(port, one)
            _list_locks(port, old)
    if is_imported and not port.edits:
        why = f"No manifest declares {package['old']}. Declare {package['new']}{package['range']}, or install it."
        following.doubt(port, port.at, why)
    if is_imported:
        _report_other_installs(port)


def add_beside(port: Port, users: Sequence[str]) -> None:
    """For an old package that has other uses, and so stays."""
    manifests, package = port.analysis.manifests, port.facts.tables["package"]
    declared = (one for user in users for name in package["old"] for one in manifests.declared("python", name, user))
    for old in {one.path: one for one in declared if one.is_direct}.values():
        source = port.analysis.project.source(old.path)
        _require_room(port, old)
        if new := [one for one in manifests.in_file(old.path) if one.name == package["new"]]:
            _raise(port, new[0])
        elif not source or b"--hash" in source.utf8 or old.path.endswith((".ipynb", *users)):
            raise CannotPortError(_place(old), _NOT_EDITABLE)
        else:
            port.edits.append(_addition(port, old, source))
            _list_locks(port, old)


def _addition(port: Port, old: Dependency, source: Source) -> Edit:
    """The new declaration goes before the old one, in its style."""
    package, (line_start, _) = port.facts.tables["package"], source.line_span(old.line)
    before, newline = source.slice(line_start, old.offset), source.newline_at(old.offset)
    requirement, quote = package["new"] + package["range"], before[-1:] if before.endswith(("'", '"')) else ""
    if _is_in_a_command(old, source):
        text = f'"{requirement}" '
    elif re.compile(_TABLE_ENTRY).match(source.utf8, old.offset):
        text = f'{package["new"]}{quote} = "{package["range"]}"{newline}{before}'
    elif quote:
        text = f"{requirement}{quote}," + (newline + before if before.strip() == quote else f" {quote}")
    elif before.strip() in ("", "-"):
        text = requirement + newline + before
    else:
        raise CannotPortError(_place(old), _NOT_EDITABLE)
    return Edit(old.path, old.offset, old.offset, text, port.why)


def _list_locks(port: Port, old: Dependency) -> None:
    for lock in port.analysis.manifests.stale_once_raised(old):
        command = refresh_command(lock, port.facts.tables["package"]["new"])
        port.diagnostics.append(report(Code.REFRESH_LOCK, Location(lock, 1), command=command))


def _report_other_installs(port: Port) -> None:
    """A workflow or a script may install the package without a manifest."""
    project, package = port.analysis.project, port.facts.tables["package"]
    edited = {edit.path for edit in port.edits}
    command = re.compile(rb"\b(?:install|add|i)\b.*" + re.escape(package["old"].encode()))
    for path in (one for one in project.paths if one.endswith(_SCRIPTS) and one not in edited):
        if (source := project.source(path)) and (match := command.search(source.utf8)):
            why = f"This installs {package['old']}. Install {package['new']} here in its place."
            following.doubt(port, Location(path, source.line(match.start())), why)


def _place(dependency: Dependency) -> Location:
    return Location(dependency.path, dependency.line)


def _require_no_other_user(port: Port, old: Dependency) -> None:
    manifests = port.analysis.manifests
    for name, free_from in port.facts.tables.get("needed_by", {}).items():
        for one in manifests.declared(old.ecosystem, name, old.path):
            if not free_from or not manifests.is_at_least(one, Version(free_from)):
                advice = f"upgrade it to {free_from} or later" if free_from else "replace it"
                raise CannotPortError(_place(one), f"{one.name} may need the old SDK too, so {advice} first")


def _require_room(port: Port, old: Dependency) -> None:
    """The new package must install beside the others, on the application's runtime."""
    project, tables = port.analysis.project, port.facts.tables
    new = tables["package"]["new"]
    for name, lowest in tables.get("requires", {}).items():
        for one in port.analysis.manifests.declared(old.ecosystem, name, old.path):
            if one.stays_below(Version(lowest)):
                _make_room(port, one, lowest)
    folder, runtime = old.path[: old.path.rfind("/") + 1], tables["runtime"]
    for name, pattern in runtime["too_old"].items():
        source = project.source(folder + name) if folder + name in project.paths else None
        if source and (match := re.search(pattern.encode(), source.utf8)):
            raise CannotPortError(Location(source.path, source.line(match.start())), f"{new} needs {runtime['name']}")


def _make_room(port: Port, pin: Dependency, lowest: str) -> None:
    """A pin is raised only where the table says that its own users are unlikely to notice."""
    tables = port.facts.tables
    need = f"{tables['package']['new']} can be installed only beside {pin.name} {lowest} or later"
    compatible_from = tables["can_be_raised_from"].get(pin.name)
    edits = port.analysis.manifests.raising(pin, Version(lowest))
    if not edits or not compatible_from or pin.stays_below(Version(compatible_from)):
        raise CannotPortError(_place(pin), need)
    port.edits += edits
    following.doubt(port, _place(pin), f"{need}, so this pin is raised. Run your tests.")


def _raise(port: Port, new: Dependency) -> None:
    manifests, needed = port.analysis.manifests, Version(port.facts.needs[new.ecosystem])
    if manifests.stays_below(new, needed):
        if not (edits := manifests.raising(new, needed)):
            raise CannotPortError(_place(new), f"the new calls need {new.name} {needed} or later")
        port.edits += edits


def _is_in_a_command(old: Dependency, source: Source) -> bool:
    return "ockerfile" in old.path.lower() and source.utf8[old.offset - 1 : old.offset].isspace()


def _declaration(old: Dependency, source: Source) -> re.Match[bytes]:
    """Its groups are the name and the range."""
    for pattern in (_SHELL_WORD,) if _is_in_a_command(old, source) else (_TABLE_ENTRY, _REQUIREMENT):
        if match := re.compile(pattern).match(source.utf8, old.offset):
            return match
    raise CannotPortError(_place(old), _NOT_EDITABLE)


def _renaming(port: Port, old: Dependency, source: Source) -> Iterator[Edit]:
    package, match = port.facts.tables["package"], _declaration(old, source)
    quote = '"' if _is_in_a_command(old, source) else ""  # a shell would take > for a redirection
    between = source.slice(match.end(1), match.start(2))
    text = f"{quote}{package['new']}{between}{package['range']}{quote}"
    yield Edit(old.path, match.start(1), match.end(2), text, port.why)


def _removal(port: Port, old: Dependency, source: Source) -> Edit:
    """The declaration goes with one comma, and with its line if it has that to itself."""
    code, (line_start, line_end) = source.utf8, source.line_span(old.line)
    start, end = old.offset, _declaration(old, source).end()
    if (quote := code[start - 1 : start]) in (b'"', b"'"):
        start, end = start - 1, end + code.startswith(quote, end)
    comma = re.compile(rb"[ \t]*,[ \t]*").match(code, end)
    end = comma.end() if comma else end
    if not comma and (earlier := re.search(rb",\s*\Z", code[:start])) and quote in (b'"', b"'"):
        return Edit(old.path, earlier.start(), end, "", port.why)
    if code[line_start:start].strip() in (b"", b"-") and re.fullmatch(rb"\s*(?:[#;].*|\\)?", code[end:line_end]):
        return Edit(old.path, line_start, min(line_end + len(source.newline_at(line_end)), len(code)), "", port.why)
    if not comma and not code.startswith(b"]", end):
        raise CannotPortError(_place(old), _NOT_EDITABLE)
    return Edit(old.path, start, end, "", port.why)
