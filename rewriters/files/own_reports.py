"""ModelBump's own JSON reports name old models on purpose. A team keeps one in its repository as a baseline."""

import json

from registry.patterns import lazy_pattern

_OPENS_AN_OBJECT = lazy_pattern(rb'\s*\{\s*"')
_AS_WRITTEN = lazy_pattern(rb'\s*\{\s*"schema_version"\s*:\s*\d+\s*,\s*"tool"\s*:\s*"modelbump"')
_WITH_SORTED_KEYS = lazy_pattern(rb'\s*\{\s*(?:"baseline"\s*:[^\[]{0,1000})?"checked_on"\s*:\s*"[\d-]+"\s*,\s*"fail_')


def is_own_report(text: bytes) -> bool:
    """`text` may be only the start of a large file."""
    if not _OPENS_AN_OBJECT.match(text):
        return False
    if _AS_WRITTEN.match(text) or _WITH_SORTED_KEYS.match(text):
        return True
    try:
        data = json.loads(text) if b'"modelbump"' in text else {}
    except (ValueError, RecursionError):
        return False
    return data.get("tool") == "modelbump" and "schema_version" in data
