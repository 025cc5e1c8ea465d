"""Find the request parameters that are set in the same string as a model: a command, config or an unread body."""

from registry.patterns import lazy_pattern
from rewriters.plan.parameters.unfollowed.nearby_settings import WORDS_OF_STRINGS, Setting, spelling_of, squashed
from rewriters.scan.long_text import LongText

_KEY = lazy_pattern(rb"""(?<![\w-])[A-Za-z_][\w-]*+(?=["']?[\0 \t]*[:=])|(?<=\s--)[a-z][\w-]*+""")
_QUOTED_WORD = lazy_pattern(rb"""(?:(?<=["'])|(?<=["']\0)|(?<=: ))[\w-]++(?=["']|\0*\n)""")
_VALUE = lazy_pattern(r"""["']?\s*[:=]?\s*([^,;\n]*)""")
_LONGEST_VALUE = 100


class InText:
    def __init__(self, text: LongText) -> None:
        self._text = text
        # With several models in one text, a parameter may be another's.
        self._has_one_model = len(self._words("model")) <= 1

    def find(self, parameter: str) -> list[Setting]:
        document, found = self._text.whole.document, []
        for start, end in self._words(parameter):
            value = _VALUE.match(self._text.after(end, _LONGEST_VALUE))
            location = document.location(start)
            found.append(Setting(value[1] if value else "", document.at(start), location, self._has_one_model))
        return found

    def holds(self, text: str) -> bool:
        return text in self._text.whole.text

    def _words(self, parameter: str) -> list[tuple[int, int]]:
        memo = self._text.whole.document.memo
        if (key := (self._text, parameter)) not in memo:
            memo[key] = self._find_words(parameter)
        words: list[tuple[int, int]] = memo[key]
        return words

    def _find_words(self, parameter: str) -> list[tuple[int, int]]:
        code, spelling = self._text.whole.document.code, spelling_of(parameter)
        spans = self._text.search(_QUOTED_WORD if parameter in WORDS_OF_STRINGS else _KEY)
        return [
            (start, end)
            for start, end in spans
            if spelling.fullmatch(squashed(code.slice(start, end))) and not self._is_commented_out(start)
        ]

    def _is_commented_out(self, offset: int) -> bool:
        return self._text.before(offset, _LONGEST_VALUE).rpartition("\n")[2].lstrip().startswith(("#", ";", "//"))
