"""Find the values that are given to a name such as `api_key`.

This reads text and not a tree, so that it works in any file, in comments, and in config that stands inside a string.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache, lru_cache

from registry.patterns import lazy_pattern
from rewriters.masking.signs import Span, is_harmless, is_not_words, is_random, signs

_LONGEST_NAME = 80
_NAME_CHARACTERS = b"abcdefghijklmnopqrstuvwxyz0123456789_-."
_REST_OF_NAME = lazy_pattern(rb"\w*+(?:[.-]\w++)*+")
_WORD = lazy_pattern(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_QUOTES = (b'"', b"'", b"`")

# What can stand between a name and its value.
_LINK = lazy_pattern(
    rb"""
    (?P<closed>\\*+["'`])?
    (?: (?P<entry> (?:,|[ ]\{)? \s{1,80}+ \\*+["']? (?:[Vv]alue|default) \\*+["']? [ ]*+ [:=] )  # on to `value: ...`
      | (?P<item> \r?\n [ ]*+ -[ ] | </key> \s{0,80}+ <string> )                # the next item of a list
      | (?P<default> :[-=](?=[^\s"']) )                                         # ${API_KEY:-...}
      | [\])!]{0,2}+ [ \t]*+ (?:
          (?P<compared> [=!]==? )
        | (?P<fallback> \|\|=? | \?\?=? | \?: | or\b )
        | (?P<typed> (?: :[ ]?[\w&'\[\]<>|?. ]{1,40}?[ ] | string[ ] ) =(?=\s) )  # api_key: str = ...
        | (?P<assigned> => | :?= | \?= | <- | :(?![?+]) )
      )
      | (?P<argument> , )
      | (?P<call> \( )
      | (?P<element> > )
      | (?P<spaced> [ ] )
    ) [ \t]*+
    """,
    re.X,
)
_QUOTED = lazy_pattern(
    rb"""[rbfu@$]{0,2}+(?:
        (?P<long>\"\"\"|''') (?P<lines>[\s\S]{0,8000}?) (?P=long)
      | ` (?P<template>[^`]{0,8000}+) `
      | (?P<quote>\\*+["']) (?P<line>(?:\\.|[^\\\r\n])*?) (?:(?P=quote)|(?=[\r\n])|\Z)
    )""",
    re.X,
)
_AFTER_A_STRING = lazy_pattern(rb"\s|[),;\]}](?:[\s),;]|\Z)|[+.,][\s$\w(.\[\])]*[+.,]\s*\Z")
_CALLEE = lazy_pattern(rb"""\b(\w++)\(\s*+\\*+["']\Z""")
_JOINED = lazy_pattern(rb"""(["'])(?:[ ]?|\s{0,80}+\+\s{0,80}+)\1[^\s"'\\]++(?=\1)""")
_SCHEME = lazy_pattern(rb"(?i:bearer|basic|token|api-?key)[ ]+")
_BARE_WORD = lazy_pattern(rb"""(?:\$?\{\{.{0,200}?\}\}|\$?\{[^\s{}"']{0,200}+\}|[^\s"'`\\,;&<>(){}\[\]])++""")
_PLAIN_WORD = lazy_pattern(rb"[\w+/.~%-]++=*+(?![(\[])")
_SHELL_WORD = lazy_pattern(rb"""(?:\$\{\{.{0,200}?\}\}|[^\s"'`\\;])++""")
_REST_OF_LINE = lazy_pattern(rb"\S++(?:[ \t]++[^\s#]\S*+)*+")
_STARTS_ITS_LINE = lazy_pattern(rb"""(?:\A|[\r\n])[ \t#;-]*+["']?\Z""")
_BLOCK_SCALAR = lazy_pattern(rb"[|>][+-]?[ \t]*(?=[\r\n])")
_NUMBER = lazy_pattern(rb"[\d_]{1,7}|\d*\.\d+(?:e-?\d+)?|\de-\d+")
_NOT_A_COUNT = rb"""(?!\w{0,80}+["']?: (?:%s)[,\r\n])""" % _NUMBER.pattern
_TOKEN = lazy_pattern(rb"(?<![\w+/-])[\w+/-]{16,}+=*+(?![(.]\w)")
_UUID = lazy_pattern(rb"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_LONG_RUN = lazy_pattern(rb"[A-Za-z0-9+/]{16,}")
_INDENT = lazy_pattern(rb"[ \t]*")
_OPENS_MORE = lazy_pattern(rb"[\[{(]|\r?\n")
_LONGEST_VALUE = 2000


class _Holds(Enum):
    NOTHING = auto()
    PERHAPS = auto()
    SECRET = auto()


def spans(text: bytes, *, is_code: bool) -> Iterator[Span]:
    lowered, done = text.lower(), 0
    for word in _any_word().finditer(lowered):
        if word.start() < done:
            continue
        floor = max(word.start() - _LONGEST_NAME, 0)
        start = floor + len(lowered[floor : word.start()].rstrip(_NAME_CHARACTERS))
        done = _end(_REST_OF_NAME, text, word.end())
        if _holds(text[start:done]) is not _Holds.NOTHING and (link := _LINK.match(text, done)):
            for value in _values(text, start, link, is_code):
                yield value
                if value[0] == link.end():
                    done = value[1]  # a name inside a secret adds nothing


@cache
def _any_word() -> re.Pattern[bytes]:
    """A table of models has thousands of token counts and prices, so the pattern itself passes over those."""
    words = (word.encode() + _NOT_A_COUNT * (word == "token") for word in sorted(signs().words))
    return re.compile(b"|".join(words))


def _words(name: bytes) -> list[str]:
    return [word.lower() for word in _WORD.findall(name.decode())]


@lru_cache(maxsize=4096)
def _holds(name: bytes) -> _Holds:
    known, words = signs(), _words(name)
    while words and words[-1] in known.suffixes:
        words.pop()
    is_text = "".join(words[-2:]) in known.text_tokens or "".join(words[-1:]) in known.text_tokens
    if "".join(words).endswith(known.endings) and not is_text:
        return _Holds.SECRET
    singular = {*words, *(word.removesuffix("s") for word in words)}
    is_near = not known.words.isdisjoint(singular) or any(word.endswith(known.endings) for word in singular)
    return _Holds.PERHAPS if is_near else _Holds.NOTHING


def _values(text: bytes, start: int, link: re.Match[bytes], is_code: bool) -> Iterator[Span]:
    """`start` is that of the name, which ends where `link` starts."""
    name, before = text[start : link.start()], text[max(start - _LONGEST_NAME, 0) : start]
    if link["spaced"] and not (name.startswith(b"-") or before.endswith((b"ENV ", b"setx ", b"#define "))):
        return
    if link["item"] and not (name.startswith(b"--") or before.endswith(b"<key>")):
        return
    if link["element"] and not before.endswith(b"<"):
        return
    is_in_a_query = name == b"key" and link[0] == b"=" and before.endswith((b"?", b"&"))
    is_sure = (is_in_a_query or _holds(name) is _Holds.SECRET) and _gives_the_value(name, before, link)
    if is_sure and not is_code and _BLOCK_SCALAR.match(text, link.end()):
        yield _end(_BLOCK_SCALAR, text, link.end()), _end_of_block(text, start, link.end())
        return
    if value := _quoted(text, link.end()):
        is_text = True
        value = (value[0], _end_of_joined(text, value[1]) if is_sure else value[1])
    elif link["call"] or link["argument"] or link["fallback"] or link["compared"]:
        return
    else:
        is_text = not is_code or _is_inside_text(name, before, link)
        value = _bare(text, name, before, link, is_code) if is_sure and is_text else _plain(text, link.end())
    if value and _is_secret(name, text[slice(*value)], is_sure=is_sure, is_text=is_text):
        yield value
    if (link["assigned"] or link["typed"]) and (is_sure or _OPENS_MORE.match(text, link.end())):
        yield from _random_parts(text, start, link.end())


def _gives_the_value(name: bytes, before: bytes, link: re.Match[bytes]) -> bool:
    """False where what follows is as likely to be something else, such as the next name in a list."""
    if link["argument"]:
        call = _CALLEE.search(before)
        is_set = bool(call and not signs().setters.isdisjoint(_words(call[1])))
        return bool(link["closed"]) and (is_set or name.startswith(b"--"))
    if link["call"]:
        return signs().readers.isdisjoint(_words(name.rpartition(b".")[2])[:1])
    return not link["compared"]


def _is_inside_text(name: bytes, before: bytes, link: re.Match[bytes]) -> bool:
    """Whether a value without quotes, in code, is part of a header, a URL, a connection string or a shell line."""
    if link["closed"] or link["typed"]:
        return False
    if link["default"] or link["element"] or link["spaced"] or name.startswith(b"--"):
        return True
    if before.endswith((*_QUOTES, b"${")):
        return not link[0].startswith(b" ")  # with a space, it is a line of code in a notebook
    is_variable = name.isupper() and not before.endswith((b"(", b", "))
    return link[0] == b"=" and (is_variable or before.endswith((b"?", b"&", b";", b"\\")))


def _is_secret(name: bytes, value: bytes, *, is_sure: bool, is_text: bool) -> bool:
    if is_harmless(value):
        return False
    if not is_text:
        return len(value) >= 16 and b"." not in value and _has_random_part(value)
    if is_sure:
        return not (b"token" in name.lower() and _NUMBER.fullmatch(value))
    return b" " not in value and b"://" not in value and is_not_words(value)


def _quoted(text: bytes, at: int) -> Span | None:
    """The inside of the string at `at`, which may be on the next line, in brackets, wrapped, or a fallback."""
    start = _end(_before_a_string(), text, at)
    if not (match := _QUOTED.match(text, start)):
        return None
    first, last = match.span(next(group for group in ("line", "lines", "template") if match[group] is not None))
    is_a_key = start > at and text.startswith(b":", match.end())
    # In `input("Password: ")` the quote ends a string, and what follows is code.
    line = text[max(start - _LONGEST_VALUE, 0) : start].rpartition(b"\n")[2]
    quote = text[first - 1 : first]
    is_an_end = line.count(quote) % 2 and (quote == b"`" or _AFTER_A_STRING.match(text, first, last))
    return None if is_a_key or is_an_end else (min(_end(_SCHEME, text, first), last), last)


@cache
def _before_a_string() -> re.Pattern[bytes]:
    wrappers = b"|".join(map(re.escape, signs().wrappers))
    wrapped = rb"(?:%s)?\(\s{0,80}+(?:default=)?|\{(?=[\"'`])" % wrappers
    first_choice = rb"[\w.$]{1,80}+(?:[(\[][^()\[\]\n]{0,80}+[)\]])?[ ]*+(?:\|\||\?\?|or\b)\s{0,80}+"
    return re.compile(rb"(?:\\\r?\n)?\s{0,80}+(?:%s|%s)?" % (wrapped, first_choice))


def _end_of_joined(text: bytes, end: int) -> int:
    """Where the inside of the last string ends, of those that are joined to the one whose inside ends at `end`."""
    while joined := _JOINED.match(text, end):
        end = joined.end()
    return end


def _plain(text: bytes, at: int) -> Span | None:
    """A value without quotes, where only the characters of a generated key would make it a secret."""
    return match.span() if (match := _PLAIN_WORD.match(text, at)) else None


def _bare(text: bytes, name: bytes, before: bytes, link: re.Match[bytes], is_code: bool) -> Span | None:
    """A value without quotes, which ends where its kind of file would end it."""
    start = _end(_SCHEME, text, link.end())
    if is_code or link["default"] or before.endswith((b"<", b"<key>", b"?", b"&", b";")):
        pattern = _BARE_WORD
    elif link["spaced"] or (link[0] == b"=" and (name.isupper() or name.startswith(b"-"))):
        pattern = _SHELL_WORD
    elif link["entry"] or (_STARTS_ITS_LINE.search(before) and bool(link["closed"]) == before.endswith(_QUOTES)):
        pattern = _REST_OF_LINE
    else:
        pattern = _BARE_WORD
    end = _end(pattern, text, start)
    is_a_flag = link["spaced"] and text.startswith(b"-", start)
    is_an_expression = pattern is _BARE_WORD and text.startswith((b"(", b"["), end)
    if end == start or is_a_flag or is_an_expression or text.startswith((b"[", b"{", b"#"), start):
        return None
    return start, start + len(text[start:end].rstrip(b","))


def _random_parts(text: bytes, start: int, at: int) -> Iterator[Span]:
    """The keys in an expression, a list or a table that the name at `start` is given."""
    for token in _TOKEN.finditer(text, at, _end_of_block(text, start, at)):
        if _has_random_part(token[0]):
            yield token.span()


def _has_random_part(value: bytes) -> bool:
    return bool(_UUID.search(value)) or any(map(is_random, _LONG_RUN.findall(value)))


def _end_of_block(text: bytes, start: int, at: int) -> int:
    """The end of the line at `at`, and of the lines after it that are indented under the name at `start`."""
    line_start = text.rfind(b"\n", 0, start) + 1
    indent = text[line_start : _end(_INDENT, text, line_start)]
    block = re.compile(rb"[^\n]*+(?:\n%s(?:[ \t]|- )[^\n]*+)*+" % indent)
    match = block.match(text, at, at + _LONGEST_VALUE)
    return match.end() if match else at


def _end(pattern: re.Pattern[bytes], text: bytes, at: int) -> int:
    """Where the pattern's match at `at` ends, or `at` if there is none."""
    return match.end() if (match := pattern.match(text, at)) else at
