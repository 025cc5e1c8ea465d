"""Names each repository after the file that holds its report."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from registry.patterns import lazy_pattern

_AROUND_A_NAME = lazy_pattern(r"^\.?modelbump[-_. ]|[-_. ]modelbump$", re.I)
_SAYS_NOTHING = lazy_pattern(r"\.?(?:modelbump|(?:scan|report|baseline|result|artifact)s?|out|build|github)", re.I)


def repository_names(files: Sequence[Path]) -> list[str]:
    """`billing.json` and `billing/scan.json` are both "billing". Namesakes gain the folders that tell them apart."""
    paths = [Path(os.path.abspath(file)) for file in files]  # noqa: PTH100 - a link keeps its own name
    names = _distinct([_telling_parts(path) for path in paths])
    return [name if name and names.count(name) == 1 else str(file) for name, file in zip(names, files, strict=True)]


def _telling_parts(path: Path) -> tuple[str, ...]:
    stem = _AROUND_A_NAME.sub("", path.stem if path.suffix.lower() == ".json" else path.name)
    return tuple(part for part in (*path.parent.parts[1:], stem) if part and not _SAYS_NOTHING.fullmatch(part))


def _distinct(paths: Sequence[tuple[str, ...]]) -> list[str]:
    """The last part of each, with as many before it as it takes. An ending that all of them share is left off."""
    by_ending: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for index, parts in enumerate(paths):
        by_ending[parts[-1:]].append(index)
    names = [""] * len(paths)
    for ending, group in by_ending.items():
        is_settled = len(group) == 1 or not ending
        before = [""] * len(group) if is_settled else _distinct([paths[index][:-1] for index in group])
        kept = ending if is_settled or len(by_ending) > 1 else ()
        for index, start in zip(group, before, strict=True):
            names[index] = "/".join(filter(None, (start, *kept)))
    return names
