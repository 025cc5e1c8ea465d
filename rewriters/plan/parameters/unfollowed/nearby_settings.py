"""Find the request parameters that are set near a model, in requests of which nothing is on record."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from registry.patterns import lazy_pattern
from registry.records import record
from registry.request_types import UNKNOWN_TYPE
from registry.sdk_signs import bundled_sdk_signs
from rewriters.analysis import Analysis
from rewriters.diagnostics import Location
from rewriters.files import front_matter
from rewriters.files.kinds import is_framework_config, is_test, record_kind
from rewriters.flow.names import calls
from rewriters.languages.document import Document, Family
from rewriters.languages.json_text.read import TextNode
from rewriters.languages.nodes import Kind, Node
from rewriters.scan import idioms, naming
from rewriters.scan.sighting import Sighting

_WORD = lazy_pattern(rb"[A-Za-z_]\w*(?:-[a-z]+)*|\d{4}-\d\d-\d\d")
_VERB = lazy_pattern(r"(?:[sS]et|[wW]ith|[aA]dd)(?:_|(?=[A-Z]))")
_VALUE = lazy_pattern(rb"""[\\"'\]\s]*(?:=>|:=|[=:(,>]|\.Add\(|to\b)?\s*([^,;\r\n]{0,80})""")
_QUOTED_KEY = lazy_pattern(rb"""\\*["']{0,2}\s*[:=]""")
WORDS_OF_STRINGS = ("prefill", "uses_strict_version")  # facts that a value shows, and not a key
_LEADING_NUMBER = lazy_pattern(r"-?\d[\d.]*")
_MOST_NEAR = 20
_SETTINGS_FILES = ("properties", "xml")
_SHORTEST_TELLING = 10  # below this, a name of one word such as `stop` or `n` can mean anything


@record
class Setting:
    value: str
    node: Node
    location: Location
    is_reached: bool = True  # False in a file that the value may get to, but was not followed into


def is_known_by_name(document: Document) -> bool:
    is_settings = document.language in _SETTINGS_FILES or is_framework_config(document.path)
    is_prompt_file = document.path.lower().endswith(front_matter.SUFFIXES)  # whose front matter is a request
    return is_settings or is_prompt_file or document.family is Family.OTHER_CODE


class Nearby:
    """The parameters that may belong to the requests of one use."""

    def __init__(self, sighting: Sighting, maker: str, analysis: Analysis) -> None:
        self._analysis = analysis
        self._maker = maker
        self._own = [sighting.node, *sighting.reach.places, *sighting.reach.passages]
        self._around = _with_ancestors(self._own)
        self._documents = [one for one in dict.fromkeys(node.document for node in self._own) if is_known_by_name(one)]
        self._reached = frozenset(self._documents)
        self.has_requests = bool(self._documents)
        self._is_local = not _leaves_its_file(sighting)
        if not self._is_local:
            memo, key = analysis.project.memo, ("code that speaks of models", maker)
            if key not in memo:
                memo[key] = list(self._other_files())
            others = [one for one in memo[key] if one not in self._reached]
            self._documents += others
            # Any script speaks of models. Only one that also sets a parameter is taken for a request.
            self.has_requests |= bool(others) and any(map(self.find, ("cap", "temperature", "top_p", "prefill")))

    def find(self, parameter: str) -> list[Setting]:
        """Nearest first."""
        found = [one for document in self._documents for one in self._find_in(document, parameter)]
        found.sort(key=lambda one: one.node.enclosing(Kind.FUNCTION, Kind.MODULE) not in self._around)
        return [replace(one, is_reached=one.node.document in self._reached) for one in found]

    def holds(self, text: str) -> bool:
        return any(document.holds(text) for document in self._documents)

    def _find_in(self, document: Document, parameter: str) -> list[Setting]:
        key = ("settings by home", parameter, self._is_local, document in self._reached)
        if key not in document.memo:
            document.memo[key] = self._sorted_by_home(document, parameter)
        by_home: dict[Node | None, _Settings] = document.memo[key]
        offsets = [node.start for node in self._own if node.document is document] or [0]
        found = (one for home in (None, *self._around) if home in by_home for one in by_home[home].near(offsets))
        return sorted(found, key=lambda one: one.node.start)

    def _sorted_by_home(self, document: Document, parameter: str) -> dict[Node | None, "_Settings"]:
        """A setting's home is the code that a model must be in to get it. With none, any model may."""
        by_home: dict[Node | None, _Settings] = defaultdict(_Settings)
        for setting in _settings(document, parameter):
            node = setting.node
            if any(one.contains(node) for one in self._judged_apart(document)):
                continue
            scopes = [self._request_of_a_model(node)]
            if not self._is_telling(node, parameter):
                if node.kind is not Kind.MEMBER:
                    continue
                scopes.append(node.enclosing(Kind.FUNCTION, Kind.MODULE))
            home = min(filter(None, scopes), key=lambda scope: scope.end - scope.start, default=None)
            by_home[home].add(setting)
        return by_home

    def _judged_apart(self, document: Document) -> list[Node]:
        """The code of the requests that the rules can read. A value that is lost is checked against those."""
        if "judged apart" not in document.memo:
            is_code = document.family is Family.OTHER_CODE
            found = self._analysis.recogniser.requests_in(document, ()) if is_code else []
            known = (one for one in found if one.form is not UNKNOWN_TYPE)
            entries = [entry.node for request in known for entry in request.fields(()).entries]
            document.memo["judged apart"] = [
                one.written_in.expression if isinstance(one, TextNode) else one for one in entries
            ]
        nodes: list[Node] = document.memo["judged apart"]
        return nodes

    def _is_telling(self, node: Node, parameter: str) -> bool:
        """Whether it is taken for the parameter even outside the functions that hold the model."""
        if node.kind is Kind.NAME and node.slot == "target" and node.document not in self._reached:
            return node.document.language == "kotlin"  # whose builders are blocks of assignments
        if parameter in WORDS_OF_STRINGS or "_" in parameter or len(parameter) >= _SHORTEST_TELLING:
            return True
        return node.kind in (Kind.STRING, Kind.PAIR) or (node.slot == "target" and node.kind is not Kind.NAME)

    def _request_of_a_model(self, node: Node) -> Node | None:
        """The nearest request around it that spells out a model."""
        for scope in node.ancestors():
            if scope.kind in (Kind.CLASS, Kind.MODULE):
                return None
            is_request = scope.kind in (Kind.MAP, Kind.FUNCTION) or (scope.kind is Kind.CALL and scope.slot != "object")
            if is_request and self._spells_a_model(scope):
                return scope
        return None

    def _spells_a_model(self, scope: Node) -> bool:
        """If ours can get there, a default or one branch of a choice does not count: ours could stand in for it."""
        document = scope.document
        any_counts = self._is_local and scope.kind is Kind.FUNCTION
        if (key := ("around models", any_counts)) not in document.memo:
            models = [one.node for one in _settings(document, "model")] if any_counts else self._plain_models(document)
            document.memo[key] = _with_ancestors(models)
        return scope in document.memo[key]

    def _plain_models(self, document: Document) -> list[Node]:
        nodes = (document.at(hit.start) for hit in self._analysis.finder.find(document.code.utf8))
        given = (node for node in nodes if node.kind is Kind.STRING and node.slot in ("value", "arg"))
        return [
            node
            for node in given
            if not node.within(Kind.ASSIGN)
            and not node.within(Kind.PARAM)
            and naming.expression_around(node) is node
            and any(map(naming.names_a_model, naming.own_names(node)))
        ]

    def _other_files(self) -> Iterator[Document]:
        """Code that speaks of a model, unless it is plainly for another maker."""
        project, platforms = self._analysis.project, self._analysis.registry.platforms
        makers = [platform.id.encode() for platform in platforms.all.values() if platform.api]
        for path in dict.fromkeys(
            path for word in ("odel", "ODEL") for path in project.holding(word, Family.OTHER_CODE)
        ):
            source = project.source(path)
            if source and not is_test(path) and not record_kind(path):
                text = source.utf8.lower()
                named = [maker for maker in makers if maker in text]
                if not named or self._maker.encode() in named:
                    yield from project.documents([path])


class _Settings:
    """Settings of one parameter, in the order of their file."""

    def __init__(self) -> None:
        self._all: list[Setting] = []
        self._first_with_value: dict[str, int] = {}

    def add(self, setting: Setting) -> None:
        number = _LEADING_NUMBER.match(setting.value)
        self._first_with_value.setdefault(number[0] if number else setting.value, len(self._all))
        self._all.append(setting)

    def near(self, offsets: list[int]) -> list[Setting]:
        """Of very many: the nearest to each offset, and one with each value, since the rules judge values."""
        if len(self._all) <= _MOST_NEAR:
            return self._all
        chosen = set(self._first_with_value.values())
        for offset in offsets:
            middle = bisect_left(self._all, offset, key=lambda one: one.node.start)
            first = max(min(middle - _MOST_NEAR // 2, len(self._all) - _MOST_NEAR), 0)
            chosen.update(range(first, first + _MOST_NEAR))
        return [self._all[index] for index in sorted(chosen)]


def _with_ancestors(nodes: Iterable[Node]) -> dict[Node, None]:
    return dict.fromkeys(one for node in nodes for one in (node, *node.ancestors()))


def _leaves_its_file(sighting: Sighting) -> bool:
    """False for a literal or a local variable that goes no further than a request in its own function."""
    family, reach = sighting.document.family, sighting.reach
    if family is not Family.OTHER_CODE:
        return family is Family.DATA
    return any(
        node.within(Kind.RETURN) or _is_shared(node)
        for node in (sighting.node, *reach.places, *reach.passages, *reach.holders)
    ) or any(not _is_a_method(arrival.call) for arrival in reach.arrivals)


def _is_shared(node: Node) -> bool:
    scope = node.enclosing(Kind.FUNCTION, Kind.CLASS)
    is_local = scope.kind is Kind.FUNCTION if scope else node.document.language == "csharp"  # its top level is Main
    return not is_local or (node.kind is Kind.MEMBER and node.slot == "target")


def _is_a_method(call: Node) -> bool:
    """As an SDK's calls are; a plain function may be the application's own, in another file."""
    return calls.receiver(call) is not None


def _settings(document: Document, parameter: str) -> list[Setting]:
    if "words" not in document.memo:
        words = document.memo["words"] = defaultdict(list)
        for word in set(_WORD.findall(document.code.utf8)):
            words[squashed(word.decode())].append(word)
    if (key := ("settings", parameter)) not in document.memo:
        words = document.memo["words"]
        wanted = {one for word in filter(spelling_of(parameter).fullmatch, words) for one in words[word]}
        matches = [one for one in _WORD.finditer(document.code.utf8) if one[0] in wanted] if wanted else []
        if phrase := bundled_sdk_signs().phrases.get(parameter):
            matches += phrase.finditer(document.code.utf8)
        found = (_setting(document, match, parameter in WORDS_OF_STRINGS) for match in matches)
        document.memo[key] = sorted(filter(None, found), key=lambda one: one.node.start)
    settings: list[Setting] = document.memo[key]
    return settings


def spelling_of(parameter: str) -> re.Pattern[str]:
    """Matches its names once they are squashed. A longer one, such as LLM_MAX_TOKENS, is read by some request."""
    plain = squashed(parameter)
    return bundled_sdk_signs().parameters.get(parameter) or re.compile(
        rf"\w*{plain}" if "_" in parameter and plain.isalnum() and len(plain) > 4 else re.escape(plain)
    )


@lru_cache(maxsize=10_000)  # files have most of their words in common
def squashed(word: str) -> str:
    verb = _VERB.match(word)
    return re.sub(r"[_-]", "", word[verb.end() if verb else 0 :].lower())


def _setting(document: Document, word: re.Match[bytes], anywhere: bool) -> Setting | None:
    node, code, written = document.at(word.start()), document.code.utf8, word[0].decode()
    if document.is_comment(word.start()) or node.kind is Kind.PROSE or idioms.is_in_tests(node):
        return None
    if node.kind is Kind.STRING and node.slot != "key" and node.name != written:
        # Inside a longer text: a request body, or a sentence.
        is_quoted = code[word.start() - 1 : word.start()] in (b'"', b"'")
        is_tag = code.endswith(b'json:"', 0, word.start()) and code.startswith(b'"', word.end())  # always sent
        is_set = is_quoted if anywhere else is_tag or bool(_QUOTED_KEY.match(code, word.end()))
    else:
        is_set = anywhere or _is_given(node) or document.language in ("text", "powershell", "batch")
    value = _VALUE.match(code, word.end())
    text = value[1].decode(errors="replace") if value else ""
    return Setting(text, node, document.location(word.start())) if is_set else None


def _is_given(node: Node) -> bool:
    if node.slot in ("key", "target") or node.kind is Kind.PAIR or (node.parent and node.parent.form == "shorthand"):
        return not node.within(Kind.FUNCTION) and not node.within(Kind.PARAM)
    if call := node.within(Kind.CALL, "callee"):
        return bool(call.all("arg"))
    adder = node.within(Kind.MEMBER, "object")  # options.StopSequences.Add(...)
    listed = node.within(Kind.CALL, "arg") or node.within(Kind.LIST, "item")  # body.put("stop", ...)
    return bool(adder and adder.name.startswith("Add")) or bool(listed and node.kind is Kind.STRING)
