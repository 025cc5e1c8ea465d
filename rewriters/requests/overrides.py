"""Code that changes every request of a library from afar: a replaced SDK method, or a global setting."""

import re

from rewriters.flow.names import calls
from rewriters.languages.nodes import Kind, Node
from rewriters.requests.request import Request


def override_of(request: Request) -> Node | None:
    """Find the first, outside tests."""
    form = request.form
    if form.distinctive and not form.endpoints:
        owner, _, method = f".{calls.dotted(calls.called(request.call))}".replace("()", "").rpartition(".")
        # Without its first letter the name fits the SDK's class too, and the pattern still starts with a literal.
        if method.isidentifier() and (owner := re.escape(owner.rpartition(".")[2][1:])):
            assigned, patched = rf"(?:\.prototype)?\.{method}\s*=(?![=>])", rf"""\s*,\s*["']{method}["']\s*,"""
            return _find(
                request, (*form.names, request.libraries.signs.sdk_classes), f"{owner}(?:{assigned}|{patched})"
            )
    settings = request.library.global_settings
    return _find(request, request.library.modules, settings) if settings else None


def _find(request: Request, words: tuple[str, ...], pattern: str) -> Node | None:
    """Only in the files that hold one of the `words`."""
    project, family = request.flow.project, request.call.document.family
    if (key := ("override", family, pattern)) not in project.memo:
        sign = re.compile(pattern.encode())
        places = (
            document.at(match.start())
            for document in project.documents(project.matching(sign, words, family))
            for match in sign.finditer(document.code.utf8)
            if not document.is_comment(match.start()) and document.at(match.start()).kind is not Kind.STRING
        )
        project.memo[key] = next(places, None)
    found: Node | None = project.memo[key]
    return found
