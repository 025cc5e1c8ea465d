"""Puts a comparison's section into pull request texts that exist already."""

import os
from pathlib import Path

from modelbump_tui.apply.after_commit import saved_text_file
from modelbump_tui.git.storage import git_dir_at
from modelbump_tui.reports.comparison.as_markdown import with_section
from registry.user_files.decoding import decode
from registry.user_files.saving import save_output
from rewriters.files.listing import git_output, work_tree
from rewriters.options import InputError


def texts_to_update(named: Path | None) -> list[Path]:
    """The file that was named, and the text that `fix` saved for the current branch."""
    files = filter(None, (_saved_for_this_branch(), named))
    return list({file.resolve(): file for file in files}.values())


def add_section(file: Path, section: str) -> None:
    """Raises InputError."""
    try:
        read = decode(file.read_bytes())
        # A character that the file's encoding lacks becomes a reference, which Markdown shows as that character.
        save_output(file, read.mark + with_section(read.text, section).encode(read.encoding, "xmlcharrefreplace"))
    except OSError as error:
        raise InputError(f"Could not update the pull request text in {file}: {error.strerror}.") from None


def _saved_for_this_branch() -> Path | None:
    here = Path.cwd().resolve()
    root = work_tree(here)
    git_dir, head = (git_dir_at(root), git_output(root, "symbolic-ref", "-q", "HEAD")) if root else (None, None)
    if not git_dir or not head:
        return None
    file = saved_text_file(git_dir, os.fsdecode(head).strip().removeprefix("refs/heads/"))
    return None if not file.is_file() else file.relative_to(here) if file.is_relative_to(here) else file
