"""Tell the platform from the client code around a model, in the languages whose clients are known only by name."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from registry.patterns import lazy_pattern
from registry.platforms import GATEWAY, Platforms
from registry.records import record
from registry.sdk_signs import bundled_sdk_signs
from rewriters.diagnostics import Code, Location, report
from rewriters.files.kinds import is_framework_config
from rewriters.flow.names import scopes
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.results import Role
from rewriters.scan import naming
from rewriters.scan.sighting import Sighting

_DIRECT, _UNKNOWN = "direct", "unknown"
_URL = lazy_pattern(r"https?://[^\s\"'`<>]+")
_WORD = lazy_pattern(r"\w+")
_IS_GIVEN = lazy_pattern(r"\s*(?:=(?!=)|:(?![:=])|\((?!\)))")
_IMPORT = lazy_pattern(r"\s*(?:import|using|use|require)\b")
_DEEPEST = 4
_MOST_STATEMENTS = 200


@record
class _Sign:
    offset: int
    platform: str


def platform_near(sighting: Sighting, platforms: Platforms) -> str | None:
    """The client that the value is handed to decides; failing that, the only kind of client in the file."""
    if sighting.role is not Role.USE:
        return None
    if is_framework_config(sighting.document.path):
        return _of_sections(sighting.node, platforms)
    values = [node for node in (sighting.node, *sighting.reach.places) if node.document.family is Family.OTHER_CODE]
    statements = dict.fromkeys(map(_statement, values[:_MOST_STATEMENTS]))
    found: dict[str, Location] = {}
    clients = bundled_sdk_signs().clients
    for statement in statements:
        memo, key = statement.document.memo, (statement, "", "linked signs")
        if key not in memo:
            memo[key] = _signs_in(_linked(statement), platforms)
        linked = dict(memo[key])
        # A direct client that is given another address is no longer direct. Other files may choose between clients.
        is_a_choice = statement.document is not sighting.document and not linked.keys().isdisjoint(clients)
        found |= linked if is_a_choice else {name: at for name, at in linked.items() if name != _DIRECT} or linked
    for kinds in ((Kind.FUNCTION,), (Kind.MODULE,)):
        around = (statement.enclosing(*kinds) for statement in statements)
        found = found or _signs_in(list(filter(None, around)), platforms)
    if place := found.pop(_UNKNOWN, None):
        sighting.diagnostics.append(report(Code.OTHER_HOST, place))
    if len(found) == 1:
        return next((name for name in found if name != _DIRECT), None)
    sighting.diagnostics += [
        report(Code.OTHER_PLATFORM, place, platform=platforms[name].name)
        for name, place in found.items()
        if name != _DIRECT
    ]
    return None


def platform_of_file(sighting: Sighting, platforms: Platforms) -> str | None:
    """The regional platform that the value's own file sets up, if it shows no sign of the maker's API."""
    document, maker = sighting.document, platforms.maker_of(sighting.written.name)
    for platform, signs in bundled_sdk_signs().regional.items():
        if sighting.role is not Role.USE or signs.maker != maker or not matches_in_code(signs.on, document):
            continue
        if not matches_in_code(signs.off, document) and not matches_in_code(signs.rival, document):
            return platform
    return None


def matches_in_code(pattern: re.Pattern[bytes], document: Document) -> list[re.Match[bytes]]:
    if pattern not in document.memo:
        found = pattern.finditer(document.code.utf8)
        document.memo[pattern] = [match for match in found if not document.is_comment(match.start())]
    matches: list[re.Match[bytes]] = document.memo[pattern]
    return matches


def _of_sections(value: Node, platforms: Platforms) -> str | None:
    """`spring.ai.openai.base-url` is the address for `spring.ai.openai.chat.options.model`."""
    for section in (node for node in value.ancestors() if node.kind is Kind.MAP):
        memo, key = section.document.memo, (section, "host")
        if key not in memo:
            memo[key] = _host_of(section, platforms)
        host: str | None = memo[key]
        if host:
            return None if platforms[host].api else host
    return next(filter(None, map(platforms.of_name, naming.names_above(value))), None)


def _host_of(section: Node, platforms: Platforms) -> str | None:
    pairs = (pair for pair in section.children if bundled_sdk_signs().address.fullmatch(pair.name.replace("-", "")))
    addresses = filter(None, (pair.get("value") for pair in pairs))
    return next(filter(None, (platforms.of_url(address.name) for address in addresses)), None)


def _statement(node: Node) -> Node:
    while node.parent and node.parent.kind not in (Kind.BLOCK, Kind.CLASS, Kind.MODULE):
        if node.document.language == "hcl" and node.parent.slot == "body":
            break
        node = node.parent
    return node


def _linked(statement: Node) -> list[Node]:
    """The statement, and those that make or configure what it names."""
    found, fresh = {statement: None}, [statement]
    for _ in range(_DEEPEST):
        names = (node for one in fresh for node in one.walk() if node.kind is Kind.NAME and node.slot != "callee")
        fresh = [one for one in dict.fromkeys(map(_statement, _makers(names))) if one not in found]
        fresh = [one for one in fresh if one.kind is not Kind.CLASS][:_MOST_STATEMENTS]
        found |= dict.fromkeys(fresh)
    return list(found)


def _makers(names: Iterator[Node]) -> Iterator[Node]:
    for binding in dict.fromkeys(binding for name in names for binding in scopes.bindings_of(name)):
        if not binding.within(Kind.PARAM):
            yield binding
        members = (use.within(Kind.MEMBER, "object") for use in scopes.uses_of(binding))
        yield from (member for member in members if member and member.slot == "target")


def _signs_in(nodes: list[Node], platforms: Platforms) -> dict[str, Location]:
    """Each platform, with the place of a sign of it."""
    found = {}
    for node in nodes:
        document = node.document
        if "client signs" not in document.memo:
            document.memo["client signs"] = _offsets_by_platform(document, platforms)
        for platform, offsets in document.memo["client signs"].items():
            before_end = bisect_left(offsets, node.end)
            if before_end and offsets[before_end - 1] >= node.start:
                found[platform] = document.location(offsets[before_end - 1])
    return found


def _offsets_by_platform(document: Document, platforms: Platforms) -> dict[str, list[int]]:
    found = defaultdict(list)
    for sign in _read_signs(document, platforms):
        if _is_code(document, sign.offset):
            found[sign.platform].append(sign.offset)
    return {platform: sorted(offsets) for platform, offsets in found.items()}


def _is_code(document: Document, offset: int) -> bool:
    code, node = document.code, document.at(offset)
    is_sentence = node.kind is Kind.PROSE or (node.kind is Kind.STRING and " " in node.name)
    return not (
        document.is_comment(offset) or is_sentence or _IMPORT.match(code.slice(*code.line_span(code.line(offset))))
    )


def _read_signs(document: Document, platforms: Platforms) -> Iterator[_Sign]:
    signs = bundled_sdk_signs()
    text = document.code.utf8.decode("latin-1")  # one character a byte, so offsets carry over
    for platform, pattern in (*signs.clients.items(), (_DIRECT, signs.direct)):
        yield from (_Sign(match.start(), platform) for match in pattern.finditer(text))
    hosts = list(_hosts(document, text, platforms))
    yield from hosts
    if not hosts and signs.direct.search(text):
        for word in _WORD.finditer(text):
            if signs.address.fullmatch(word[0]) and _IS_GIVEN.match(text, word.end()):
                yield _Sign(word.start(), _UNKNOWN)


def _hosts(document: Document, text: str, platforms: Platforms) -> Iterator[_Sign]:
    signs = bundled_sdk_signs()
    for url in _URL.finditer(text):
        platform, node = platforms.of_url(url[0]), document.at(url.start())
        if not platform or document.is_comment(url.start()):
            continue
        outer = node.within(Kind.CALL, "arg") or node  # new Uri("...")
        names = [*naming.own_names(node), *naming.own_names(outer)]
        is_address = signs.api_path.search(url[0]) or any(map(signs.address.fullmatch, names))
        # Any program has addresses, and some are on localhost or on a cloud's general hosts.
        is_general = platform == GATEWAY or platforms[platform].is_local or platforms[platform].vendors
        if is_address or not is_general:
            yield _Sign(url.start(), _DIRECT if platforms[platform].api else platform)
