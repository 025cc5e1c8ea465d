"""Pair the placeholders of a format, or the variables of a jq program, with the arguments that fill them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, pairwise

from registry.patterns import lazy_pattern
from rewriters.languages.json_text.characters import HOLE, Character, text_of
from rewriters.languages.nodes import Kind, Node

_FORMATS = lazy_pattern(r"(?i)(?:append)?format|[sf]?printf|appendf")
_PERCENT = lazy_pattern(
    r"%[%n]|%(?:(?P<number>\d+)\$|[(<](?P<name>\w+)[)>])?[-+#0-9.,]*[a-zA-Z]|%\[(?P<index>\d+)\][a-z]|%\{(?P<key>\w+)\}"
)
_BRACES = lazy_pattern(r"\{\{|\}\}|\{(?P<name>[\w.]*)(?:[:!,][^{}]*)?\}")
_JQ_VARIABLE = lazy_pattern(r'"(?:[^"\\]|\\.)*"|\$(?P<name>\w+)')
_PLAIN = {"%%": "%", "%n": "\n", "{{": "{", "}}": "}"}


def filler_of(text: Node) -> Node | None:
    """The call or `%` that fills this text's placeholders."""
    parent = text.parent
    if parent and parent.kind is Kind.OTHER:
        return parent if parent.name == "%" and parent.children[0] is text else None
    if parent and text.slot == "object" and (call := parent.within(Kind.CALL, "callee")):
        return call if parent.name in ("format", "formatted") else filler_of(call) if not call.all("arg") else None
    call = (text.within(Kind.PAIR, "value") or text).within(Kind.CALL, "arg")
    return call if call and fills_a_text(call) else None


def fills_a_text(node: Node) -> bool:
    if node.kind is not Kind.CALL:
        return node.kind is Kind.OTHER and node.name == "%"
    return is_jq(node) or _name_of(node) == "formatted" or bool(_FORMATS.fullmatch(_name_of(node)))


def is_jq(call: Node | None) -> bool:
    return call is not None and call.document.language == "shell" and _name_of(call) == "jq"


def filled(characters: list[Character], text: Node, filler: Node) -> list[Character]:
    """`text` is the expression that the filler is given."""
    has_braces = filler.kind is Kind.CALL and filler.document.language in ("python", "csharp", "rust")
    pattern = _JQ_VARIABLE if is_jq(filler) else _BRACES if has_braces else _PERCENT
    if has_braces:
        characters = [
            one._replace(quoting=one.quoting and replace(one.quoting, doubles_braces=True)) for one in characters
        ]
    matches = [one for one in pattern.finditer(text_of(characters)) if not one[0].startswith('"')]
    keys = dict(_keys(matches, first_number=0 if has_braces else 1))
    arguments, uses = _jq_arguments(filler) if is_jq(filler) else _arguments(text, filler), Counter(keys.values())
    is_numbered = any(_written_key(one).isdecimal() for one in keys)
    found, done = [], 0
    for match in matches:
        first, last, key = characters[match.start()], characters[match.end() - 1], keys.get(match, "")
        value, argument = arguments.get(key, (None, None))
        # Taking an argument out would give the later ones other numbers.
        can_go = uses[key] == 1 and not (is_numbered and isinstance(key, int) and key + 1 in arguments)
        meaning = _PLAIN.get(match[0], HOLE)
        found += characters[done : match.start()]
        found.append(Character(meaning, first.start, last.end, first.quoting, value, argument if can_go else None))
        done = match.end()
    return [*found, *characters[done:]]


def _written_key(placeholder: re.Match[str]) -> str:
    return next(filter(None, placeholder.groups()), "")


def _keys(matches: list[re.Match[str]], first_number: int) -> Iterator[tuple[re.Match[str], int | str]]:
    positions = count()
    for match in (one for one in matches if one[0] not in _PLAIN):
        written = _written_key(match)
        yield match, int(written) - first_number if written.isdecimal() else written or next(positions)


def _arguments(text: Node, filler: Node) -> dict[int | str, tuple[Node | None, Node]]:
    """Each value with its whole argument, by position or by name."""
    if filler.kind is Kind.OTHER:
        right = filler.children[-1]
        given = right.all("item") if right.kind in (Kind.LIST, Kind.MAP) else [right]
    else:
        given = [one for one in filler.all("arg") if one.start >= text.end]
    if any(one.kind is Kind.SPREAD for one in given):
        return {}
    return {
        one.name if one.kind is Kind.PAIR else index: (one.get("value") if one.kind is Kind.PAIR else one, one)
        for index, one in enumerate(given)
    }


def _jq_arguments(call: Node) -> dict[int | str, tuple[Node | None, Node]]:
    flags = ((flag, flag.get("value"), value) for flag, value in pairwise(call.all("arg")))
    return {name.name: (value, flag) for flag, name, value in flags if name and flag.name in ("arg", "argjson")}


def _name_of(call: Node) -> str:
    callee = call.get("callee")
    return callee.name if callee else ""
