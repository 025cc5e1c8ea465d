"""Reads the named repositories one by one. One that cannot be read is a result, not the end."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from modelbump_tui.config.resolve import Asked, configure
from modelbump_tui.git.runner import Git
from modelbump_tui.history.exposure import exposures
from modelbump_tui.history.finding import read_history
from modelbump_tui.history.study import Repository, Unreadable
from modelbump_tui.text import phrases
from rewriters.engine import survey
from rewriters.masking.masks import masked_text
from rewriters.options import InputError


@dataclass(frozen=True)
class Gathering:
    asked: Asked
    rev: str | None
    since: date | None
    with_exposure: bool
    show: Callable[[str], None]  # told what is being done, often
    warn: Callable[[str], None]

    def read(self, paths: Sequence[Path]) -> tuple[tuple[Repository, ...], tuple[Unreadable, ...]]:
        read: dict[Path, Repository] = {}
        unreadable = []
        for number, path in enumerate(paths, 1):
            label = f"[{number}/{len(paths)}] {masked_text(str(path))}: " if len(paths) > 1 else ""
            try:
                root, has_files = _top(path)
                if root not in read:
                    taken = {one.history.name for one in read.values()}
                    read[root] = _named_apart(self._repository(root, has_files, label), root, taken)
            except (InputError, OSError) as error:
                unreadable.append(Unreadable(masked_text(str(path)), masked_text(str(error))))
        return tuple(read.values()), tuple(unreadable)

    def _repository(self, root: Path, has_files: bool, label: str) -> Repository:
        def reading(commits: int) -> None:
            self.show(f"{label}Read {phrases.count(commits, 'commit')}")

        def scanning(stage: str, done: int, total: int) -> None:
            self.show(f"{label}{stage}" + (f", {done:,} of {total:,}" if total else ""))

        configuration = configure([root], self.asked)
        for warning in configuration.warnings:
            self.warn(warning)
        options = configuration.options
        history = read_history(root, configuration.facts.registry, options.calendar, self.rev, self.since, reading)
        if not (self.with_exposure and has_files):
            return Repository(history)
        plan = survey([root], options, scanning)
        return Repository(history, exposures(plan), len(plan.skipped))


def _top(path: Path) -> tuple[Path, bool]:
    """The repository that holds `path`, and whether it has a work tree."""
    if not path.is_dir():
        raise InputError(f"{path} is not a folder. Name a git repository on this machine.")
    git = Git(path)
    if (top := git.attempt("rev-parse", "--show-toplevel")).ok and top.text:
        return Path(top.text).resolve(), True
    if (bare := git.attempt("rev-parse", "--absolute-git-dir")).ok:
        return Path(bare.text).resolve(), False
    if "not a git repository" in bare.complaint:
        raise InputError(f"{path.resolve()} is not in a git repository, so it has no history.")
    raise InputError(f"git cannot use {path.resolve()}: {bare.complaint}")


def _named_apart(repository: Repository, root: Path, taken: set[str]) -> Repository:
    """The summary tells repositories apart by name, so a namesake gets as much of its path as that takes."""
    if repository.history.name not in taken:
        return repository
    tails = ("/".join(root.parts[-length:]) for length in range(2, len(root.parts)))
    name = next((tail for tail in tails if tail not in taken), str(root))
    migrations = tuple(replace(one, repo=name) for one in repository.history.migrations)
    return replace(repository, history=replace(repository.history, name=name, migrations=migrations))
