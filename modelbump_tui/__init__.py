"""Find retired LLM models in a repository, and plan their fixes. docs/api.md describes what is exported here."""

# This runs before the command has made the search path safe, so it imports nothing: not even `typing`.
TYPE_CHECKING = False

__all__ = [
    "Applied",
    "Diagnostic",
    "Finding",
    "Fix",
    "InputError",
    "Judgement",
    "Location",
    "ModelFacts",
    "PlanResult",
    "Remedy",
    "ScanResult",
    "judge",
    "look_up",
    "plan",
    "scan",
]

if TYPE_CHECKING:
    from modelbump_tui.api import judge, look_up, plan, scan
    from modelbump_tui.api_types import (
        Applied,
        Diagnostic,
        Finding,
        Fix,
        Judgement,
        Location,
        ModelFacts,
        PlanResult,
        Remedy,
        ScanResult,
    )
    from rewriters.options import InputError
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        _refuse_namesakes()
        from modelbump_tui import api, api_types

        return getattr(api_types if hasattr(api_types, name) else api, name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]


def _refuse_namesakes() -> None:
    """Two of our packages have common names, and the caller's own must not be run in their place."""
    from importlib.util import find_spec
    from pathlib import Path

    home = Path(__file__).resolve().parent.parent
    for name in ("registry", "rewriters"):
        origin = getattr(find_spec(name), "origin", None)
        if origin and Path(origin).resolve().parent != home / name:
            raise ImportError(
                f"{origin} hides ModelBump's own `{name}` package. "
                "Run the script from another folder, or with `python -P`."
            )
