"""The `modelbump` command. Nothing is imported until the search path is safe."""

# Even pathlib could be the scanned project's own file.
# ruff: noqa: PTH109, PTH120
import gc
import os
import sys


def main() -> int:
    sys.path[:] = _trusted_search_path()
    # Or Windows would look for git in the current folder first, which is the scanned project.
    if sys.platform == "win32":
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"

    # All that a scan makes lives to its end, so looking for garbage only costs time.
    if sys.argv[1:2] == ["scan"]:
        gc.disable()

    from modelbump_tui.system import signals

    try:
        signals.watch_signals()

        from modelbump_tui.cli.root import run

        return run(sys.argv[1:])
    except KeyboardInterrupt:
        from modelbump_tui.cli import console

        console.complain("interrupted.")
        return signals.exit_code()
    finally:
        gc.freeze()  # or Python would spend long on taking the syntax trees apart as it exits


def _trusted_search_path() -> list[str]:
    """Keeps a project's own `registry.py`, `click.py` or `git/` from being run in place of ours.

    The current folder is dropped. The rest of PYTHONPATH goes last, since some installers supply dependencies that way.
    """
    package = os.path.dirname(os.path.realpath(__file__))
    home = os.path.dirname(package)
    try:
        dropped = {package, os.path.realpath(os.getcwd())} - {home}
    except OSError:
        sys.stderr.write("modelbump: the current folder no longer exists. Change to another one.\n")
        raise SystemExit(2) from None
    added = {os.path.realpath(entry) for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep)} - {home}
    kept = [entry for entry in sys.path if os.path.realpath(entry) not in dropped]
    return sorted(kept, key=lambda entry: os.path.realpath(entry) in added)


if __name__ == "__main__":
    sys.exit(main())
