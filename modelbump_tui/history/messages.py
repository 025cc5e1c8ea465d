"""Reads a migration's target from its commit message, for when the diff names none.

A pair, as in "X to Y", comes first, then a goal, as in "switch to Y", and then the only other model named. If X is not
named, Y must be in the subject. An alias of X, a wildcard, a model that is also being left, a model of another kind and
the name in an assistant's trailer are never targets.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from modelbump_tui.history.names import Named, Names

_TRAILER = re.compile(r"(?im)^[ \t]*[a-z][\w-]*-(?:by|with):.*$")
_WILDCARD = re.compile(r"[-.]?\*|[-.][xX]\b|-?\{|[- ](?:family|series)\b")
_LIST_JOINT = re.compile(r"(?i)[ `'\"]*(?:[,/&+]|\n *[-*] |,? ?\b(?:and|or)\b)[ `'\"]*")

# In the forms, a list of models stands as its number between two marks.
_OLD, _NEW = r"\x01(?P<old>\d+)\x02", r"\x01(?P<new>\d+)\x02"
_GAP = r"(?:(?![.;!?]\s)[^\x01\n]){0,80}?"
_FILLER = r"[ (]*(?:(?:the|a|an|use|using|new|newer|latest|current|model|old|deprecated|retired|\w+'s)[ :]+){0,4}"
_ARROW = r"(?:-{1,2}>|={1,2}>|→|⇒|➜|➔|⟶)"
_MOVE = r"(?:switch|updat|upgrad|downgrad|set|chang|mov|migrat|bump|swap|default|revert|point|port)\w*"
_PAIRS = [
    re.compile(form, re.I)
    for form in (
        rf"{_OLD}[ )]*(?:models? )?(?:{_ARROW}|to\b){_FILLER}(?={_NEW})",
        rf"\bfrom\b{_GAP}{_OLD}{_GAP}\bto\b{_FILLER}(?={_NEW})",
        rf"\bto\b{_FILLER}{_NEW}{_GAP}\bfrom\b{_FILLER}(?={_OLD})",
        rf"\b(?:replac|swap|substitut)\w*{_GAP}{_OLD}{_GAP}\b(?:with|by|for)\b{_FILLER}(?={_NEW})",
        rf"{_OLD}{_GAP}\b(?:(?:replaced|superseded) (?:with|by)|in favou?r of)\b{_FILLER}(?={_NEW})",
        rf"{_NEW}{_GAP}\b(?:instead of|rather than|in place of|replaces|replacing|to replace|supersedes)\b"
        rf"{_FILLER}(?={_OLD})",
    )
]
_GOALS = [
    re.compile(form, re.I)
    for form in (
        rf"\b{_MOVE}{_GAP}\bto\b{_FILLER}{_NEW}",
        rf"\b(?:now us(?:es?|ing)|use)\b{_FILLER}{_NEW}",
        rf"{_ARROW}{_FILLER}{_NEW}",
    )
]
_ALSO_LEFT = [
    re.compile(form, re.I)
    for form in (
        rf"\b(?:remov\w+|drop\w*|delet\w+|deprecat\w+|retir\w+|(?:stop\w*|no longer|not|don't|never) us\w+|from)"
        rf"(?: support for)?{_FILLER}{_OLD}",
        rf"{_OLD} (?:(?:is|are|was|were|has been|have been|too|also) )+(?:deprecated|retired|removed|gone|shut)",
    )
]


@dataclass(frozen=True)
class _Mention:
    start: int
    end: int
    model: Named
    is_wildcard: bool


class MessageReader:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._marks = re.compile("|".join(names.data["assistants"]["marks"]), re.I | re.M)
        spoken = names.data["spoken"]
        self._brand_of: dict[str, str] = spoken["brand_of"]
        brands = "|".join([*spoken["brands"], *self._brand_of])
        forms = names.registry.forms
        tiers = (word for tier in forms.tiers.values() for word in tier)
        words = "|".join([*spoken["words"], *forms.special_words, *tiers])
        part = rf"(?:[rv]?\d+(?:\.\d+)?[ob]?|{words})"
        self._spoken = re.compile(rf"(?<![\w./-])({brands})(?:[ -]{part}(?!\w))+(?!-\w)", re.I)

    def is_assisted(self, author: str, message: str) -> bool:
        return bool(self._marks.search(f"{author}\n{message}"))

    def target(self, message: str, old: Named, left: Collection[str]) -> Named | None:
        """`left` holds the keys of all the models that the commit stops using."""
        # An assistant's signature names a model too.
        lines = _TRAILER.sub("", re.sub("[\x01\x02]", "", message)).splitlines()
        kept = (line for line in lines if not self._marks.search(line.removeprefix("aider: ")))
        text, lists = self._outline(re.sub(r"(?<=\S)\n(?=[a-z0-9])", " ", "\n".join(kept)), old)
        pairs = list(_pairs(text, lists))
        barred = {*left, *(source.model.key for source, _ in pairs)}
        for form in _ALSO_LEFT:
            barred |= {mention.model.key for found in form.finditer(text) for mention in lists[int(found["old"])]}

        def may_be_target(mention: _Mention) -> bool:
            is_barred = mention.is_wildcard or mention.model.key in barred or self._is_alias(mention, old)
            return not is_barred and mention.model.could_replace(old)

        if said := [new for source, new in pairs if self._is_alias(source, old)]:
            return next((new.model for new in said if may_be_target(new)), None)
        barred |= {new.model.key for _, new in pairs}  # these are other models' targets
        with_old = [mentions for mentions in lists if any(self._is_alias(mention, old) for mention in mentions)]
        barred |= {mention.model.key for mentions in with_old for mention in mentions}
        # A long message that never names the old model may name another for any reason.
        subject = text.partition("\n")[0]
        scope = text if with_old or len(left) == 1 else subject
        searches = [[one for found in form.finditer(scope) for one in lists[int(found["new"])]] for form in _GOALS]
        named = lists if with_old else lists[: subject.count("\x01")]
        for search in (*searches, [mention for mentions in named for mention in mentions]):
            if models := {mention.model.key: mention.model for mention in search if may_be_target(mention)}:
                return models.popitem()[1] if len(models) == 1 else None
        return None

    def _is_alias(self, mention: _Mention, old: Named) -> bool:
        """Also true for a shorter way to say it: without its date, or a wildcard that covers it."""
        registry = self._names.registry
        said, own = registry.identity(mention.model.name), registry.identity(old.name)
        is_shorter = own.startswith(f"{said}-") and (mention.is_wildcard or not mention.model.match.model)
        return mention.model.key == old.key or said == registry.family(old.name) or is_shorter

    def _outline(self, message: str, old: Named) -> tuple[str, list[list[_Mention]]]:
        text, done = "", 0
        lists: list[list[_Mention]] = []
        for mention in self._mentions(message, old):
            between = message[done : mention.start]
            if lists and _LIST_JOINT.fullmatch(between):
                lists[-1].append(mention)
            else:
                text += f"{between}\x01{len(lists)}\x02"
                lists.append([mention])
            done = mention.end
        return re.sub(r"[`\"*]|(?<!\w)'|'(?!\w)", "", text + message[done:]), lists

    def _mentions(self, message: str, old: Named) -> Iterator[_Mention]:
        # One byte a character, so that offsets carry over. An arrow's hyphen is no part of a name.
        plain = re.sub(r"--?>", lambda arrow: " " * len(arrow[0]), message).encode("ascii", "replace").lower()
        spans: list[tuple[int, int, str, str, str | None]] = []
        for hit in self._names.find(plain):
            # In `a/b`, the first name is no route to the second.
            start = min(max(hit.outer[0], spans[-1][1] + 1 if spans else 0), hit.start)
            if not hit.written.is_url:
                spans.append(
                    (start, hit.outer[1], message[hit.start : hit.end], hit.written.name, hit.written.platform)
                )
        for found in self._spoken.finditer(message):
            name = re.sub(" ", "-", found[0].lower())
            name = f"{self._brand_of[found[1].lower()]}-{name}" if found[1].lower() in self._brand_of else name
            if " " in found[0] and self._names.find(name.encode()):
                spans.append((found.start(), found.end(), name, name, None))
        done = 0
        for start, end, text, name, platform in sorted(spans, key=lambda span: (span[0], -span[1])):
            if start >= done:
                is_bold = message[:start].endswith("*") and message[end:].startswith("*")
                tail = None if is_bold else _WILDCARD.match(message, end)
                is_wildcard = bool(tail) or name.endswith(("-", "-x", ".x"))
                done = tail.end() if tail else end
                name = re.sub(r"[-.]x$|-$", "", name)
                yield _Mention(start, done, self._names.beside(text, name, platform, old), is_wildcard)


def _pairs(text: str, lists: list[list[_Mention]]) -> Iterator[tuple[_Mention, _Mention]]:
    links = [(int(found["old"]), int(found["new"])) for form in _PAIRS for found in form.finditer(text)]
    olds, news = {old for old, _ in links}, {new for _, new in links}
    for old, new in links:
        # In "A to B, C to D" the middle looks like a list, but its first name ends one pair and the rest start another.
        first, rest = lists[old][:1], lists[old][1:]
        sources = (rest if old < new else first) if old in news and rest else lists[old]
        first, rest = lists[new][:1], lists[new][1:]
        targets = (first if old < new else rest) if new in olds and rest else lists[new]
        if len(sources) == len(targets):
            yield from zip(sources, targets, strict=True)
        else:
            yield from ((source, target) for source in sources for target in targets)
