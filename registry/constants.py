"""The constants that SDKs have for models: which model a name stands for, and what can take its place."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from functools import cache, cached_property
from string import ascii_lowercase, digits

from registry.index import Registry
from registry.load import frozen, read_toml
from registry.model import Model
from registry.patterns import lazy_pattern
from registry.records import record

_NO_DIGITS, _NO_LETTERS = (str.maketrans("", "", characters) for characters in (digits, ascii_lowercase))
_SEPARATOR = lazy_pattern(r"[^a-z0-9]")


@record
class Sdk:
    languages: tuple[str, ...] = ()
    imported: tuple[str, ...] = ()  # with `languages`, which SDK the row is for
    is_text: bool = False  # a string does anywhere
    is_object: bool = False  # no string does, so the fix is manual
    text_methods: tuple[str, ...] = ()  # a string does as an argument of these
    text_keys: tuple[str, ...] = ()  # or as the value of these
    typed: str = ""  # the conversion to write elsewhere
    package: str = ""
    typed_since: str = ""  # older releases of the package lack the type


@record
class ConstantFacts:
    brands: tuple[str, ...]
    from_a_client: re.Pattern[str]
    from_a_tokenizer: re.Pattern[str]
    text_accessors: tuple[str, ...]  # members that a string replaces together with the constant
    respelled: Mapping[str, str]
    prefixes: Mapping[str, str]
    irregular: Mapping[str, str]
    sdks: tuple[Sdk, ...]

    def sdk(self, language: str, origin: str) -> Sdk | None:
        fitting = (sdk for sdk in self.sdks if language in sdk.languages)
        return next((sdk for sdk in fitting if any(sign in origin for sign in sdk.imported)), None)


@cache
def bundled_constants() -> ConstantFacts:
    table = read_toml("constants.toml")
    return ConstantFacts(
        tuple(dict.fromkeys(form for brand in table["brands"] for form in (brand, brand.upper()))),
        lazy_pattern(table["from_a_client"], re.I),
        lazy_pattern(table["from_a_tokenizer"], re.I),
        tuple(table["text_accessors"]),
        table["respelled"],
        table["prefixes"],
        table["irregular"],
        tuple(Sdk(**frozen(row)) for row in table["sdk"]),
    )


class ConstantNames:
    """A constant has the letters of its model's ID, in any order, and its digits in the same order."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._facts = bundled_constants()

    def model(self, constant: str, owner: str = "", platform: str | None = None) -> tuple[Model, str] | None:
        """Find the row and the ID that a constant stands for, on `platform` or else on its maker's.

        Many hosts serve the same open models, so a host's row counts only where something points to that host.
        """
        maker_of = self._registry.platforms.maker_of
        for name, pointed in self._readings(constant, owner):
            rows = self._by_key.get(self._key(name), [])
            hosted = [row for row in rows if row[0].platform == (pointed or platform)]
            if found := hosted or [row for row in rows if row[0].platform == maker_of(row[0].id) and not pointed]:
                return found[0]
        return None

    def may_be_a_model(self, constant: str, owner: str = "") -> bool:
        return any(self._key(name) in self._by_key for name, _ in self._readings(constant, owner))

    def _readings(self, constant: str, owner: str) -> Iterator[tuple[str, str]]:
        """The name with fewer and fewer prefixes, then behind its owner, as in `Claude::SONNET_37`, or a brand."""
        name, pointed = _squashed(self._facts.irregular.get(constant, constant)), ""
        yield name, pointed
        while prefix := next((one for one in self._facts.prefixes if name.startswith(one)), ""):
            name, pointed = name.removeprefix(prefix), self._facts.prefixes[prefix] or pointed
            yield name, pointed
        yield _squashed(owner + constant), ""
        if not constant.isalpha():
            yield from ((_squashed(shape + constant), "") for shape in self._registry.forms.shapes)

    def _key(self, name: str) -> str:
        name = _squashed(name)
        for word, spelling in self._facts.respelled.items():
            name = name.replace(word, spelling)
        return "".join(sorted(name.translate(_NO_DIGITS))) + name.translate(_NO_LETTERS)

    @cached_property
    def _by_key(self) -> dict[str, list[tuple[Model, str]]]:
        """A whole ID comes before an undated one, and of two snapshots the last to end comes first."""
        registry, found = self._registry, dict[str, list[tuple[Model, str]]]()
        channel = lazy_pattern(rf"-(?:{'|'.join(registry.forms.channels)})$")
        ranked = []
        for model in registry.models:
            end = model.shutdown or (date.min if model.status == "gone" else date.max)
            for name in (model.id, *model.aliases):
                family = registry.family(name)
                spellings = (name, family, channel.sub("", family))
                ranked += [
                    ((step, -end.toordinal()), self._key(spelling), model, name)
                    for step, spelling in enumerate(spellings)
                    if not spelling.isalpha() and spelling not in spellings[:step]
                ]
        for _, key, model, name in sorted(ranked, key=lambda one: one[0]):
            found.setdefault(key, []).append((model, name))
        return found


def _squashed(name: str) -> str:
    return _SEPARATOR.sub("", name.lower())
