"""Choose the files to scan."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import field
from datetime import date
from functools import cached_property
from pathlib import Path

from registry.patterns import lazy_pattern
from registry.records import record
from rewriters.files.build_output import BUILD_FOLDERS, BuildOutput
from rewriters.files.front_matter import opens_with_settings
from rewriters.files.ignore_terms import patterns_in_force
from rewriters.files.listing import (
    FOREIGN_FOLDERS,
    FOREIGN_MARKS,
    State,
    ignore_spec,
    list_files,
    read_patterns,
    work_tree,
)
from rewriters.options import InputError
from rewriters.source import Source

IGNORE_FILES = (".modelbumpignore", ".arolignore")

NEITHER_CODE_NOR_CONFIG = lazy_pattern(
    r"""(?:\.(?:md|mdx|mdc|markdown|rst|adoc|asciidoc|org|tex|txt|rtf|po|pot|lock|lockb|lockfile|csv|tsv|log|map|patch|diff
    |sarif|svg|png|jpe?g|gif|webp|ico|bmp|tiff?|pdf|mp[34]|wav|ogg|webm|mov|woff2?|[ot]tf|eot|zip|[gx]z|bz2|zst|tar|tgz|7z|jar
    |whl|py[cod]|so|dylib|dll|exe|class|wasm|bin|db|sqlite3?|parquet|np[yz]|pkl|pt|onnx|safetensors|docx|xlsx|pptx)
    |\.min\.[cm]?js|[-.]lock\.(?:json|ya?ml|hcl)|^npm-shrinkwrap\.json|^go\.sum|^\.(?:git|modelbump|arol)ignore|^\.git|^\.\w+rules
    |^(?:readme|changelog|changes|history|news|licen[sc]e|notice|authors|copying|metadata|record|pkg-info))$""",
    re.X,
)
_COMMONEST = (".py", ".ts", ".tsx", ".go", ".java")  # told apart without the slow pattern
_MINIFIED = (".min.js", ".min.mjs", ".min.cjs")
_DOCS = (".md", ".mdx", ".markdown", ".rst", ".adoc")
_REQUIREMENTS = lazy_pattern(r"(?:^|/)(?:[^/]*(?:requirements|constraints)[^/]*|requirements/[^/]+)\.(?:txt|in)$", re.I)

_Anchored = Sequence[tuple[Path, Sequence[str]]]


@record
class Selection:
    root: Path
    scanned: tuple[str, ...]
    named: frozenset[str]  # given as files, so read whatever they are
    nearby: tuple[str, ...]  # outside the scanned paths: a fix may still lead into them
    excluded: tuple[str, ...]  # never edited, but a fix must know if it reaches them
    docs: tuple[str, ...]  # under the scanned paths; read only when their edits are asked for
    unread: tuple[str, ...] = ()  # neither code nor config
    built: tuple[str, ...] = ()  # build output under the scanned paths
    closed: tuple[str, ...] = ()  # folders under the scanned paths that cannot be opened
    sparse: frozenset[str] = frozenset()  # files that a sparse checkout may have left out
    ignore_files: tuple[str, ...] = ()  # those that speak of the scanned paths
    stand_ins: Mapping[str, Source] = field(default_factory=dict)  # read in place of these files
    is_confined: bool = False  # not even a link to a folder is followed out of the root

    @cached_property
    def paths(self) -> frozenset[str]:
        """All the code and config."""
        return frozenset((*self.scanned, *self.nearby, *self.excluded))


def is_requirements_file(path: str) -> bool:
    return path.lower().endswith((".txt", ".in")) and bool(_REQUIREMENTS.search(path))


def leads_out(path: Path, folder: Path) -> bool:
    """Whether `path`, with its links followed, lies outside `folder`. It need not exist."""
    return not Path(os.path.realpath(path)).is_relative_to(folder)


def refuse_outside(paths: Iterable[Path], folder: Path | None) -> None:
    for path in paths:
        if folder and leads_out(path, folder):
            raise InputError(f"{path} leads outside {folder}, and nothing outside that folder is read.")


def find_root(paths: Sequence[Path], within: Path | None = None) -> Path:
    """The top of the work tree that holds all of `paths`; outside git, the current folder if that holds them."""
    refuse_outside(paths, within)  # first, so that no message tells whether such a path exists
    folders = [path if path.is_dir() else path.parent for path in map(_existing, paths or [Path()])]
    if within:
        return within
    try:
        common = Path(os.path.commonpath(folders))
    except ValueError:
        raise InputError("The paths are on different drives. Scan them one at a time.") from None
    if top := work_tree(common):
        return top
    here = Path.cwd().resolve()
    return here if common.is_relative_to(here) else common


def _existing(path: Path) -> Path:
    try:
        return path.resolve(strict=True)
    except (OSError, RuntimeError) as error:
        reason = "no such file or folder" if isinstance(error, FileNotFoundError) else "it cannot be opened"
        raise InputError(f"{path}: {reason}.") from None


def select(
    paths: Sequence[Path],
    exclude: Sequence[str],
    exclude_in: _Anchored = (),
    force_exclude: bool = False,
    today: date = date.min,
    within: Path | None = None,
) -> Selection:
    root = find_root(paths, within)
    given = [_existing(path) for path in paths or [Path()]]
    named = frozenset(path.relative_to(root).as_posix() for path in given if not path.is_dir())
    prefixes = tuple(_prefix(path, root) for path in given if path.is_dir())
    offered, named = (named, frozenset[str]()) if force_exclude else (frozenset[str](), named)
    found = _found(root, prefixes, whole_root=bool(offered or work_tree(root)))
    listed = sorted(_inside(found, root) if within else found)
    ignore_files = sorted({*IGNORE_FILES, *(name for name in listed if name.rpartition("/")[2] in IGNORE_FILES)})
    refuse_outside(map(root.joinpath, ignore_files), within)
    in_force = [((root / name).parent, patterns_in_force(read_patterns(root / name), today)) for name in ignore_files]
    is_excluded = _exclusion(root, prefixes, exclude, [*in_force, *exclude_in])
    build_output = BuildOutput(root, listed)
    scanned, nearby, excluded = sorted(named), list[str](), list[str]()
    unread, built, closed = list[str](), list[str](), list[str]()
    for name in listed:
        below, state = found[name]
        is_wanted = name.startswith(prefixes) or name in offered
        if name in named:
            continue
        if state is State.CLOSED:
            closed += [name] if is_wanted and not is_excluded(name) else []
        elif not _is_code_or_config(root, name):
            unread.append(name)
        elif name.endswith(_MINIFIED) or build_output.holds(name, below, state is not State.UNTRACKED):
            built += [name] if is_wanted and not is_excluded(name) else []
        else:
            (excluded if is_excluded(name) else scanned if is_wanted else nearby).append(name)
    docs = [
        name
        for name in unread
        if name.lower().endswith(_DOCS) and name.startswith(prefixes) and not is_excluded(name)
        if found[name][1] is State.TRACKED or BUILD_FOLDERS.isdisjoint(found[name][0].split("/"))
    ]
    return Selection(
        root,
        scanned=tuple(sorted(scanned)),
        named=named,
        nearby=tuple(nearby),
        excluded=tuple(excluded),
        docs=tuple(docs),
        unread=tuple(unread),
        built=tuple(built),
        closed=tuple(closed),
        sparse=frozenset(name for name in listed if found[name][1] is State.SPARSE),
        ignore_files=tuple(name for name in ignore_files if _speaks_of(name, (*prefixes, *offered))),
        is_confined=within is not None,
    )


def _found(root: Path, prefixes: tuple[str, ...], whole_root: bool) -> dict[str, tuple[str, State]]:
    """Each path that is no dependency's, with its part below the folder that was listed, and its state."""
    # Outside a repository the root may be any large folder, so only the given ones are listed.
    tops = [""] if whole_root else []
    # A folder that is asked for is read, whatever it is called.
    tops += [one for one in prefixes if not tops or not (FOREIGN_FOLDERS | BUILD_FOLDERS).isdisjoint(one.split("/"))]
    found = {top + name: (name, state) for top in tops for name, state in list_files(root / top)}
    marks = tuple(f"/{mark}" for mark in FOREIGN_MARKS)
    marked = tuple(name.rpartition("/")[0] + "/" for name, (below, _) in found.items() if below.endswith(marks))
    return {
        name: (below, state)
        for name, (below, state) in found.items()
        if FOREIGN_FOLDERS.isdisjoint(below.split("/")[:-1]) and not name.startswith(marked)
    }


def _inside(names: Collection[str], root: Path) -> list[str]:
    """git still lists the files of a tracked folder that a link has replaced."""
    outside = {folder for folder in {name.rpartition("/")[0] for name in names} if leads_out(root / folder, root)}
    return [name for name in names if name.rpartition("/")[0] not in outside]


def _is_code_or_config(root: Path, path: str) -> bool:
    if path.endswith(_COMMONEST):
        return True
    name = path.rpartition("/")[2].lower()
    if not NEITHER_CODE_NOR_CONFIG.search(name) or name.endswith(_MINIFIED) or is_requirements_file(path):
        return True
    if "." in name:
        return name.endswith(".env.txt") or opens_with_settings(root, path)  # Notepad adds the .txt
    return _is_a_script(root / path)  # `news` and `history` are commands as well as documents


def _is_a_script(path: Path) -> bool:
    try:
        if path.is_symlink() or not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(2) == b"#!"
    except OSError:
        return False


def _prefix(folder: Path, root: Path) -> str:
    return "" if folder == root else folder.relative_to(root).as_posix() + "/"


def _speaks_of(ignore_file: str, paths: tuple[str, ...]) -> bool:
    folder = ignore_file[: ignore_file.rfind("/") + 1]
    return folder.startswith(paths) or any(path.startswith(folder) for path in paths)


def _exclusion(
    root: Path, prefixes: tuple[str, ...], exclude: Sequence[str], exclude_in: _Anchored
) -> Callable[[str], bool]:
    """An ignore file speaks from its own folder; `--exclude` from the root and from each scanned folder."""
    lists = [(base, [pattern.removeprefix("./") for pattern in exclude]) for base in {"", *prefixes}]
    lists += [(_prefix(folder, root), list(patterns)) for folder, patterns in exclude_in]
    specs = [(base, ignore_spec(patterns)) for base, patterns in lists if patterns]
    return lambda name: any(name.startswith(base) and spec.match_file(name[len(base) :]) for base, spec in specs)
