"""The role of an ID that is only part of a string."""

import re

from rewriters.diagnostics import Code, report
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind
from rewriters.requests.recognise import Recogniser
from rewriters.results import Role
from rewriters.scan import naming
from rewriters.scan.sighting import Sighting, Verdict, follow

_COMPARED_BEFORE = re.compile(r"""[=!]=\s*\\?["']\Z""")
_SETTING_BEFORE = re.compile(
    r"""(?P<flag>(?<![\w-])--?)?(?P<name>[A-Za-z_][\w.-]*)(?:\\?["'])?\s*(?P<sign>[=:]|\s)\s*(?:\\?["'])?\Z"""
)
_API_PATH = re.compile(r":[a-z]+(?:[A-Z]|$)|/(?:invoke|converse|chat/|completions|embeddings)")
_NAME_LIST = re.compile(r"[\w./:@-]+(?:\s*[,;|]\s*[\w./:@-]+)+")
_PROSE_KEYS = re.compile(r"(?i)desc|help|doc|prompt|message|text|example|summary|note|comment|content|title|usage|body")


def is_api_url(sighting: Sighting) -> bool:
    after = sighting.document.code.slice(sighting.end, sighting.end + 30)
    is_api_host = (
        sighting.written.platform not in (None, "gateway", "openrouter") and "/docs" not in sighting.written.prefix
    )
    return bool(_API_PATH.match(after)) or (is_api_host and sighting.node.inner[1] <= sighting.outer[1] + 1)


def judge(sighting: Sighting, recogniser: Recogniser) -> Verdict:
    """The ID is part of a longer text: a sentence, a command line, or a request body."""
    node, code = sighting.node, sighting.document.code
    line_start = max(code.line_span(code.line(sighting.start))[0], node.inner[0], sighting.outer[0] - 200)
    before = code.slice(line_start, sighting.outer[0])
    own = naming.own_names(node)
    is_script = sighting.document.family is Family.DATA or sighting.document.language in ("shell", "text")
    is_script |= sighting.document.host is not None and node.name.startswith("!")  # a notebook's shell line
    if re.match(r"\s*(?:#|//|echo\b)", before) or (is_script and own and _PROSE_KEYS.search(own[0])):
        return Role.PROSE, "in text for people"
    if is_script and (_COMPARED_BEFORE.search(before) or before.endswith(("^", "^("))):
        return Role.CONDITION, "compared or matched"
    if _NAME_LIST.fullmatch(node.name) and any(map(naming.names_a_model, own)):
        sighting.names = own
        if any(map(naming.is_offered, own)):
            return Role.CATALOG, "in a list of choices"
        follow(sighting, recogniser)
        return Role.USE, f"one of the models in {own[0]}"
    setting = _SETTING_BEFORE.search(before)
    name = sighting.written.variable or (
        setting["name"] if setting and (setting["flag"] or setting["sign"] in "=:") else ""
    )
    is_sentence = bool(re.search(r"\s", node.name))
    is_body = bool(setting) and re.search(r"""[{,]\s*\\?["']\w+\\?["']\s*:\s*\\?["']\Z|^\s*"\w+": *"\Z""", before)
    if (naming.names_a_model(name) and (is_script or is_body or not is_sentence)) or (
        is_script and sighting.written.is_url and is_api_url(sighting)
    ):
        sighting.names = [name]
        if not is_sentence:
            follow(sighting, recogniser)
        elif (is_body or "curl" in node.name) and sighting.document.family is not Family.OTHER_CODE:
            sighting.diagnostics.append(report(Code.REQUEST_IN_TEXT, sighting))
        return Role.USE, f"the setting {name}, inside a longer text" if name else "in a URL"
    if is_sentence or node.within(Kind.TEMPLATE) or sighting.written.is_url:
        return Role.PROSE, "in text for people"
    return Role.MENTION, "part of a longer name"
