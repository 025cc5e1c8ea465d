"""Opens the user's editor at a line."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from rewriters.options import InputError

# Editors that do not take `+line`. Those with a window of their own must also be told to wait.
_ARGUMENTS = {
    **dict.fromkeys(("code", "code-insiders", "codium", "cursor", "windsurf"), ("--wait", "--goto", "{file}:{line}")),
    **dict.fromkeys(("subl", "zed"), ("--wait", "{file}:{line}")),
    **dict.fromkeys(("idea", "pycharm", "webstorm", "goland", "mate"), ("--wait", "--line", "{line}", "{file}")),
    **dict.fromkeys(("hx", "helix"), ("{file}:{line}",)),
    **dict.fromkeys(("notepad", "open"), ("{file}",)),
    "notepad++": ("-n{line}", "{file}"),
}
_FALLBACKS = ("notepad",) if os.name == "nt" else ("editor", "nano", "vi")


def editor_command(file: Path, line: int) -> list[str]:
    """`file` is absolute, so that its name is never taken for an option."""
    variable = next((name for name in ("VISUAL", "EDITOR") if os.environ.get(name, "").strip()), None)
    setting = os.environ[variable].strip() if variable else next(filter(shutil.which, _FALLBACKS), None)
    if not setting:
        raise InputError("No editor was found. Set EDITOR, and start the review again: it will resume.")
    try:
        words = [setting] if shutil.which(setting) else _split(setting)
    except ValueError as error:
        raise InputError(f"{variable} cannot be read: {str(error).lower()}.") from None
    program = shutil.which(str(Path(words[0]).expanduser()))
    if not program:
        raise InputError(f"{variable} names {words[0]}, which was not found.")
    arguments = _ARGUMENTS.get(Path(program).stem.lower(), ("+{line}", "{file}"))
    return [program, *words[1:], *(word.format(file=file, line=line) for word in arguments if word not in words)]


def _split(setting: str) -> list[str]:
    """On Windows a backslash is part of a path, not an escape."""
    return shlex.split(setting.replace("\\", "\\\\") if os.name == "nt" else setting)


def run_editor(command: list[str]) -> str:
    """What went wrong, if anything. It does not raise, since the screen has to be put back in any case."""
    try:
        code = subprocess.run(command, check=False).returncode
    except OSError as error:
        return f"The editor could not be started: {error.strerror}."
    return f"The editor ended with status {code}." if code else ""
