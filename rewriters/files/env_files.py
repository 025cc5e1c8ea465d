"""Which files hold environment variables, and so perhaps secrets."""

import re

from registry.patterns import lazy_pattern

_ENV_FILE = lazy_pattern(r"(?:^|/)(?:\.env(?:[._-][^/]*)?|[^/]+\.env(?:\.[^/]*)?|env\.[^/]*|\.envrc|\.flaskenv)$", re.I)
_SOURCE_SUFFIX = lazy_pattern(r"\.(?:[cm]?[jt]sx?|py|go|rb|rs|php|java|kt|cs|json|ya?ml|toml|md|html)$", re.I)
_EXAMPLE = lazy_pattern(r"(?:^|[._-])(?:example|sample|template|dist|tpl|tmpl)s?(?:$|[._-])", re.I)


def is_env_file(path: str) -> bool:
    return "env" in path.lower() and bool(_ENV_FILE.search(path)) and not _SOURCE_SUFFIX.search(path)


def is_private_env_file(path: str) -> bool:
    """An env file that is not an example to be copied."""
    return is_env_file(path) and not _EXAMPLE.search(path.rpartition("/")[2])
