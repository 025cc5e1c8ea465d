"""Where a request that is an object is sent. Its client is not followed, so the nearest addresses stand for it."""

import re
from collections.abc import Iterator

from registry.libraries import Libraries
from registry.patterns import lazy_pattern
from registry.platforms import GATEWAY, Platforms, words_of
from registry.records import record
from rewriters.files.kinds import is_test, record_kind
from rewriters.flow.names import model_urls
from rewriters.flow.names.linked.objects import Built
from rewriters.flow.names.plain_bodies import apis_by_address
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.project import Project

_URL = lazy_pattern(rb"""https?://[^\s"'`<>]+""")
_IS_AN_API = lazy_pattern(r"/v1(?:beta)?/?\}?$|/chat/completions|/v1/(?:messages|responses)|\.openai\.azure\.")
_LISTS_MODELS = lazy_pattern(r"/v1/models$")
_MOST_FILES = 40


@record
class Address:
    url: str
    at: Node


class Addresses:
    def __init__(self, project: Project, platforms: Platforms, libraries: Libraries) -> None:
        self._project = project
        self._platforms = platforms
        self._endpoints = {end: api for form in libraries.forms for end, api in form.endpoints.items()}

    def api_of(self, built: Built) -> str:
        """The one API whose path the code around it spells, or else the one maker that its file is named after."""
        made = built.made
        if not built.named("model") and (urls := model_urls.urls_beside(made)):
            return urls[0].api
        for scope in _scopes(made):
            if apis := apis_by_address(built, made.document.code.slice(scope.start, scope.end)):
                return apis.pop() if len(apis) == 1 else ""
        words = words_of(made.document.path.rpartition("/")[2])
        makers = {self._platforms.maker_of(f"{word}-") or word for word in (*words, "".join(words[:2]))}
        named = [one.api for one in self._platforms.all.values() if one.id in makers and _has_messages(one.api)]
        return named[0] if len(named) == 1 else ""

    def near(self, made: Node, api: str) -> list[Address]:
        """Those in its function, or else in its file, or else in its application."""
        for scope in _scopes(made):
            if found := [one for one in self._in(made.document, api) if scope.contains(one.at)]:
                return found
        project, own = self._project, made.document
        paths = [
            path
            for path in project.holding("http", own.family, Family.DATA)
            if not is_test(path) and not record_kind(path) and not project.applications.are_apart(own.path, path)
            if (source := project.source(path)) and any(self._matches(source.utf8, api))
        ]
        found = [one for document in project.documents(paths[:_MOST_FILES]) for one in self._in(document, api)]
        found = [one for one in found if _is_named_in(one.at, own)] or found
        # Many APIs end in `/v1`, so such an address counts only where no other does.
        return [one for one in found if not self._is_any_apis(one.url)] or found

    def _is_any_apis(self, url: str) -> bool:
        host = self._platforms[self._platforms.of_url(url) or GATEWAY]
        is_listed = any(known in url for known in host.hosts)
        return not is_listed and not any(end in url for end in self._endpoints)

    def _in(self, document: Document, api: str) -> Iterator[Address]:
        for match in self._matches(document.code.utf8, api):
            node = document.at(match.start())
            if not document.is_comment(match.start()) and node.kind is Kind.STRING and " " not in node.name.strip():
                yield Address(match[0].decode(errors="replace"), node)

    def _matches(self, code: bytes, api: str) -> Iterator[re.Match[bytes]]:
        return (match for match in _URL.finditer(code) if self._serves(match[0].decode(errors="replace"), api))

    def _serves(self, url: str, api: str) -> bool:
        """Whether it may be the address of this API. Any program has others, on localhost and on general hosts."""
        host = self._platforms[self._platforms.of_url(url) or GATEWAY]
        if own := [one for end, one in self._endpoints.items() if end in url]:
            return api in own or host.compatible_api == api
        if _LISTS_MODELS.search(url):
            return False
        if host.api and not host.compatible_api:
            return host.api.partition(".")[0] == api.partition(".")[0]
        is_known = bool(host.hosts) and not host.is_local and not host.vendors and host.id != GATEWAY
        return (is_known or bool(_IS_AN_API.search(url))) and not api.startswith(("anthropic", "gemini"))


def _is_named_in(url: Node, document: Document) -> bool:
    """Whether the document reads the variable or the constant that holds this address."""
    statement = url.enclosing(Kind.ASSIGN)
    target = statement.get("target") if statement else None
    return target is not None and "_" in target.name and any(document.offsets(target.name))


def _scopes(made: Node) -> list[Node]:
    """A script has its requests one after another, each in a command of its own."""
    commands = (one for one in made.ancestors() if one.within(Kind.MODULE) or one.within(Kind.BLOCK))
    command = next(commands, None) if made.document.language == "shell" else None
    return [*filter(None, [command, made.enclosing(Kind.FUNCTION)]), made.document.root]


def _has_messages(api: str) -> bool:
    return api.endswith((".chat", ".messages"))
