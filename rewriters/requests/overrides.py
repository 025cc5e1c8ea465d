"""Code that changes every request of a library from afar: a replaced SDK method, or a global setting."""

import re

from rewriters.flow import calls
from rewriters.languages.nodes import Kind
from rewriters.requests.request import Request
from rewriters.scan.places import is_test


def override_of(request: Request) -> str:
    """The place of the first, outside tests."""
    names = calls.dotted(calls.called(request.call)).replace("()", "").split(".")
    if request.form.distinctive and not request.form.endpoints and len(names) > 1:
        owner, method = map(re.escape, names[-2:])
        replaced = (
            rf"""(?i:\b(?:async)?{owner})(?:(?:\.prototype)?\.{method}\s*=(?![=>])|\s*,\s*["']{method}["']\s*,)"""
        )
        if place := _find(request, names[-2][1:], replaced):
            return place
    settings = request.library.global_settings
    return _find(request, request.library.modules[0], settings) if settings else ""


def _find(request: Request, word: str, pattern: str) -> str:
    project, family = request.flow.project, request.call.document.family
    if (key := ("override", family, pattern)) not in project.memo:
        sign, code = re.compile(pattern.encode()), project.code(family)
        paths = (path for path in project.holding(word, family) if not is_test(path) and sign.search(code[path]))
        places = (
            document.at(match.start()).place
            for document in project.documents(paths)
            for match in sign.finditer(document.code.utf8)
            if not document.is_comment(match.start()) and document.at(match.start()).kind is not Kind.STRING
        )
        project.memo[key] = next(places, "")
    return str(project.memo[key])
