"""Links in text that is published on a code host."""

import re

_THREAD = re.compile(r"\Ahttps://(?=github\.com/[^/]+/[^/]+/(?:issues|pull|discussions)/\d)")


def without_backlink(url: str) -> str:
    """GitHub lists a commit or pull request in every thread that it links to, unless the link goes by this host."""
    return _THREAD.sub("https://redirect.", url)
