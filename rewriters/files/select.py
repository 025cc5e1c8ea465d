"""Choose the files to scan, and read them."""

import os
import re
import stat
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from rewriters.files.listing import FOREIGN_FOLDERS, ignore_spec, list_files, read_patterns, work_tree
from rewriters.options import InputError
from rewriters.results import Skipped
from rewriters.source import Source

MAX_BYTES = 2 * 1024 * 1024
IGNORE_FILES = (".modelbumpignore", ".arolignore")

NEITHER_CODE_NOR_CONFIG = re.compile(
    r"""(?:\.(?:md|mdx|mdc|markdown|rst|adoc|asciidoc|org|tex|txt|rtf|po|pot|lock|lockb|lockfile|csv|tsv|log|map|patch|diff
    |sarif|svg|png|jpe?g|gif|webp|ico|bmp|tiff?|pdf|mp[34]|wav|ogg|webm|mov|woff2?|[ot]tf|eot|zip|[gx]z|bz2|zst|tar|tgz|7z|jar
    |whl|py[cod]|so|dylib|dll|exe|class|wasm|bin|db|sqlite3?|parquet|np[yz]|pkl|pt|onnx|safetensors|docx|xlsx|pptx)
    |\.min\.[cm]?js|[-.]lock\.(?:json|ya?ml|hcl)|^npm-shrinkwrap\.json|^go\.sum|^\.(?:git|modelbump|arol)ignore|^\.git|^\.\w+rules
    |^(?:readme|changelog|changes|history|news|licen[sc]e|notice|authors|copying|metadata|record|pkg-info))$""",
    re.X,
)
_COMMONEST = (".py", ".ts", ".tsx", ".go", ".java")  # told apart without the slow pattern
_DOCS = (".md", ".mdx", ".markdown", ".rst", ".adoc")
_REQUIREMENTS = re.compile(r"(?:^|/)(?:[^/]*(?:requirements|constraints)[^/]*|requirements/[^/]+)\.(?:txt|in)$", re.I)

_Anchored = Sequence[tuple[Path, Sequence[str]]]


@dataclass(frozen=True)
class Selection:
    root: Path
    scanned: tuple[str, ...]
    named: frozenset[str]  # given as files, so read whatever they are
    nearby: tuple[str, ...]  # outside the scanned paths: a fix may still lead into them
    excluded: tuple[str, ...]  # never edited, but a fix must know if it reaches them
    docs: tuple[str, ...]  # under the scanned paths; read only when their edits are asked for
    skipped: tuple[Skipped, ...]
    unread: tuple[str, ...] = ()  # neither code nor config


def is_requirements_file(path: str) -> bool:
    return path.lower().endswith((".txt", ".in")) and bool(_REQUIREMENTS.search(path))


def find_root(paths: Sequence[Path]) -> Path:
    """The top of the work tree that holds all of `paths`; outside git, the current folder if that holds them."""
    folders = [path if path.is_dir() else path.parent for path in map(_existing, paths or [Path()])]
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
    paths: Sequence[Path], exclude: Sequence[str], exclude_in: _Anchored = (), force_exclude: bool = False
) -> Selection:
    root = find_root(paths)
    given = [_existing(path) for path in paths or [Path()]]
    named = frozenset(path.relative_to(root).as_posix() for path in given if not path.is_dir())
    prefixes = tuple(_prefix(path, root) for path in given if path.is_dir())
    offered, named = (named, frozenset[str]()) if force_exclude else (frozenset[str](), named)
    unreadable: list[Path] = []
    # Outside a repository the root may be any large folder, so only the given ones are listed.
    tops = [""] if offered or work_tree(root) else []
    tops += [prefix for prefix in prefixes if not tops or not FOREIGN_FOLDERS.isdisjoint(prefix.split("/"))]
    found = {top + name: top for top in tops for name in list_files(root / top, unreadable)}
    environments = tuple(name.removesuffix("pyvenv.cfg") for name in found if name.endswith("/pyvenv.cfg"))
    listed = sorted(
        name
        for name, top in found.items()
        if FOREIGN_FOLDERS.isdisjoint(name[len(top) :].split("/")[:-1]) and not name.startswith(environments)
    )
    is_excluded = _exclusion(root, listed, prefixes, exclude, exclude_in)
    scanned, nearby, excluded, unread = sorted(named), list[str](), list[str](), list[str]()
    for name in listed:
        is_readable = (
            name.endswith(_COMMONEST)
            or not NEITHER_CODE_NOR_CONFIG.search(name.rpartition("/")[2].lower())
            or is_requirements_file(name)
        )
        if is_readable and name not in named:
            is_wanted = name.startswith(prefixes) or name in offered
            (excluded if is_excluded(name) else scanned if is_wanted else nearby).append(name)
        elif not is_readable:
            unread.append(name)
    docs = [
        name for name in listed if name.lower().endswith(_DOCS) and name.startswith(prefixes) and not is_excluded(name)
    ]
    skipped = tuple(Skipped(_prefix(path, root) or "./", "the folder cannot be read") for path in unreadable)
    return Selection(
        root, tuple(sorted(scanned)), named, tuple(nearby), tuple(excluded), tuple(docs), skipped, tuple(unread)
    )


def _prefix(folder: Path, root: Path) -> str:
    return "" if folder == root else folder.relative_to(root).as_posix() + "/"


def _exclusion(
    root: Path, listed: list[str], prefixes: tuple[str, ...], exclude: Sequence[str], exclude_in: _Anchored
) -> Callable[[str], bool]:
    """An ignore file speaks from its own folder; `--exclude` from the root and from each scanned folder."""
    files = {*IGNORE_FILES, *(name for name in listed if name.rpartition("/")[2] in IGNORE_FILES)}
    lists = [(_prefix((root / name).parent, root), read_patterns(root / name)) for name in sorted(files)]
    lists += [(base, [pattern.removeprefix("./") for pattern in exclude]) for base in {"", *prefixes}]
    lists += [(_prefix(folder, root), list(patterns)) for folder, patterns in exclude_in]
    specs = [(base, ignore_spec(patterns)) for base, patterns in lists if patterns]
    return lambda name: any(name.startswith(base) and spec.match_file(name[len(base) :]) for base, spec in specs)


def read(root: Path, name: str, whatever_it_is: bool = False) -> Source | Skipped | None:
    """None for what is passed over in silence: links, devices, binaries, and files that are gone."""
    path = os.path.join(root, name)  # noqa: PTH118 (pathlib costs as much as the read itself)
    try:
        status = os.lstat(path)
        if not stat.S_ISREG(status.st_mode):
            return Skipped(name, "not a regular file") if whatever_it_is else None
        if status.st_size > MAX_BYTES and not whatever_it_is:
            with open(path, "rb") as file:  # noqa: PTH123
                return None if Source(name, file.read(8000)).is_binary else Skipped(name, "larger than 2 MB")
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            source = Source(name, file.read())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        return Skipped(name, f"cannot be read: {error.strerror}")
    if source.is_binary:
        return Skipped(name, "not a text file") if whatever_it_is else None
    return source
