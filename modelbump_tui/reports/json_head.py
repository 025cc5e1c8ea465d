"""The fields that our JSON reports begin with."""

from datetime import date

from modelbump_tui.version import version


def json_head(schema_version: int, today: date, registry_as_of: date) -> dict[str, object]:
    return {
        "schema_version": schema_version,
        "tool": "modelbump",
        "version": version(),
        "checked_on": today.isoformat(),
        "registry_as_of": registry_as_of.isoformat(),
    }
