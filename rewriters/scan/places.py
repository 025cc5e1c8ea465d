"""What a file's path says about the IDs in it."""

import re
from functools import lru_cache

_TEST = re.compile(
    r"""(?:^|/)(?:_*(?i:tests?|specs?|e2e|mocks?|fixtures?|testdata|test[-_]?(?:data|utils?|helpers?)|cypress)_*
    |[\w.-]*[._-](?i:tests?)|(?i:tests?)[-_][\w-]+|(?:android|integration|unit)Test)/
    |(?:^|/)(?:test[_-][^/]*|tests?\.\w+|conftest\.py|[^/]*[._-](?:tests?|spec|e2e|cy|stories|fixtures?|mocks?)\.\w+
    |[^/]*[a-z0-9](?:Tests?|Spec|IT)\.(?:java|kt|cs|php|swift|scala)|[^/]*\.tftest\.hcl|\.env\.test[^/]*)$""",
    re.X,
)
_RECORDING = re.compile(
    r"(?:^|/)_*(?:cassettes|vcr_cassettes|recordings|snapshots)_*/|\.(?:snap|ambr|har|golden)$", re.I
)
_RESULT = re.compile(
    r"""(?:(?:^|/)(?:[\w.]+[-_])?(?:results?|outputs?|logs?|runs|reports|traces|transcripts|trajectories|leaderboards?)/.*
    |[/_.-](?:results?|leaderboard|scores)(?:[-_.][^/]*)?|^results?(?:[-_.][^/]*)?)\.(?:json|ya?ml|xml|html?)$
    |\.(?:jsonl|ndjson)$""",
    re.I | re.X,
)
_MIGRATION = re.compile(
    r"(?:^|/)(?:migrations?|migrate|alembic/versions|drizzle)/(?:.*/)?(?:[Vv]?\d|[0-9a-f]{12}_)"
    r"|(?:^|/)(?:alembic|migrations)/versions/",
    re.I,
)
_FRAMEWORK_CONFIG = re.compile(r"(?:^|/)(?:application[\w-]*\.ya?ml|appsettings[\w.]*\.json)$")
_TRANSLATION = re.compile(r"(?:^|/)_?(?:locales?|i18n|translations?|lang)/.*\.(?:json|ya?ml|properties)$", re.I)


@lru_cache(maxsize=4096)
def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def is_cassette(path: str) -> bool:
    return "cassettes/" in path


def is_migration(path: str) -> bool:
    return bool(_MIGRATION.search(path))


@lru_cache(maxsize=4096)
def record_kind(path: str) -> str:
    """What kind of record of the past this file is, if it is one."""
    if _RECORDING.search(path):
        return "a recording"
    if is_migration(path):
        return "an applied migration"
    return "a file of results" if _RESULT.search(path) else ""


def is_framework_config(path: str) -> bool:
    """Spring and .NET build clients and requests from these files, with no code between."""
    return bool(_FRAMEWORK_CONFIG.search(path))


def is_translation(path: str) -> bool:
    return bool(_TRANSLATION.search(path))
