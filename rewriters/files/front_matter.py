"""Which Markdown and prompt files open with settings, as opposed to facts about a page.

The first sign decides: a prompt file's name or a tool's folder says yes, a key of a post or a model card says no, a key
of a request says yes, and a folder of docs or a title says no. With no sign, it is settings.
"""

import re
from pathlib import Path

from registry.patterns import lazy_pattern
from registry.user_files.decoding import decode

SUFFIXES = (".md", ".markdown", ".mdx", ".mdc", ".prompt", ".prompty")
_HEAD_BYTES = 64_000

# A prompt file may have a licence above its front matter.
_FRONT_MATTER = lazy_pattern(
    rb"(?:#[^\r\n]*+[\r\n]++)*+\s*+---[ \t]*(?=[\r\n])(.*?)[\r\n](?:---|\.\.\.)[ \t]*(?![^\r\n])", re.S
)
_KEY = lazy_pattern(rb"""(?<![^\r\n])["']?([\w.-]+)["']?[ \t]*:""")
_MODEL_KEY = lazy_pattern(rb"""(?i)(?:model|llm|engine|deployment)[\w-]{0,40}+["']?[ \t]*:""")
_PROMPT_FILE = lazy_pattern(
    r"\.(?:mdc|prompty?|(?:prompt|agent|chatmode|instructions)\.mdx?)$|(?:^|/)skill\.md$"
    r"|(?:^|/)\.(?!vitepress|docusaurus|changeset)[\w-]+/(?:.*/)?(?:agent|command|skill|prompt|chatmode|workflow|droid)s?/"
)
_PROMPT_FOLDER = lazy_pattern(r"(?:^|/)(?:(?:sub)?agent|command|skill|prompt|persona)s?/")
_SITE_FOLDER = lazy_pattern(r"(?:^|/)_?(?:blog|posts?|docs?|documentation|articles|news|changelog|website|notes|wiki)/")
# Keys of a post, a docs page, a model card or a saved conversation.
_PAGE_KEY = lazy_pattern(
    rb"(?i)date|layout|slug|permalink|sidebar\w*|nav_\w+|pub\w*date|publish\w*|draft|excerpt|categories|cover\w*|ms\.\w+"
    rb"|base_model|pipeline_tag|model-index|library_name|generated\w*|timestamp|created\w*|transcri\w+|cost|tokens"
)
_REQUEST_KEY = lazy_pattern(rb"(?i)temperature|top_?p|max_?\w*tokens|(?:allowed-)?tools|system\w*|parameters|config")


def settings_span(path: str, code: bytes) -> tuple[int, int] | None:
    """Where the file's front matter lies, if it chooses a model. A page's only says what the page is about."""
    found, path = _FRONT_MATTER.match(code), path.lower()
    if not found or not _MODEL_KEY.search(found[1]):
        return None
    if _PROMPT_FILE.search(path):
        return found.span(1)
    keys = _KEY.findall(found[1])
    if not code.lstrip().startswith(b"---") or any(map(_PAGE_KEY.fullmatch, keys)):
        return None  # the lines are two rules under a heading, or describe a page
    is_a_page = _SITE_FOLDER.search(path) or (b"title" in keys and not _PROMPT_FOLDER.search(path))
    return found.span(1) if not is_a_page or any(map(_REQUEST_KEY.fullmatch, keys)) else None


def opens_with_settings(root: Path, path: str) -> bool:
    if not path.lower().endswith(SUFFIXES) or (root / path).is_symlink() or not (root / path).is_file():
        return False
    try:
        with (root / path).open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return bool(_PROMPT_FILE.search(path.lower()))  # so that it is named as unread
    # Most documents are told from their first bytes, in any encoding, and are never decoded.
    may_have_one = b"---" in head[:40].replace(b"\0", b"") or _PROMPT_FILE.search(path.lower())
    return bool(may_have_one) and settings_span(path, decode(head).text.encode()) is not None
