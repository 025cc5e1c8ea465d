"""What a request must change for each new model.

Each file in `data/rules/` has `[[target]]` tables, which are profiles, and `[[rule]]` tables, which run in order on the
request as the earlier ones left it. `[groups]` names lists of model patterns, and `[sources]` names URLs.

A rule's `when` gives each parameter `given`, `set`, `empty`, `absent`, or a table with `is`, `not`, `has`, `below` or
`sometimes`, which holds where the code chooses between such a value and another. A condition that the code cannot
settle is a doubt.

`when` may also ask about `cap` and `location`, and whether these facts are `set` or `absent`: `prefill`, `binds_tools`,
`forces_tool`, `structures_output`, `rebuilds_tool_calls`, `uses_strict_version`, `reads_content`,
`picks_an_output_item`, and the keys of `[signs.reads]`, `[signs.traits]` and `[signs.in_the_file]` in `libraries.toml`.
Providers give no figure for a cap that is too small to reason in, so the rules' 2,048 is this project's own choice.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

from registry.index import Registry
from registry.load import DATA, bundled_registry, frozen, read_toml
from registry.model import Confidence
from registry.records import record


class Action(StrEnum):
    RENAME = "rename"  # with `to`, and `value` or `as_list`
    DROP = "drop"
    ADD = "add"  # with `value`, as `set` is
    SET = "set"
    MAP = "map"  # with `values`
    READ_TEXT_BLOCKS = "read_text_blocks"
    PERSON = "person"  # no edit keeps the behaviour
    DOUBT = "doubt"
    NOTE = "note"


_REFUSING = (Action.RENAME, Action.DROP, Action.SET, Action.MAP, Action.PERSON)


@dataclass(frozen=True, eq=False)
class Rule:
    """An empty `apis`, `targets`, `old`, `libraries` or `platforms` means any."""

    id: str
    maker: str
    action: Action
    why: str  # a sentence with `{old}`, `{target}` and `{param}`, as `note` and `doubt` are
    source: str  # in the file, a key of `[sources]`
    confidence: Confidence = Confidence.CONFIRMED
    apis: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    old: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    platforms: tuple[str, ...] = ()
    when: Mapping[str, Any] = field(default_factory=dict)
    after: str = ""  # a rule that must have fired
    params: tuple[str, ...] = ()  # dotted for nested ones, with `*` for each item of a list
    only: tuple[object, ...] = ()  # for `drop`: the only values to drop
    keep: tuple[object, ...] = ()  # for `drop`: the values to keep
    quiet: tuple[object, ...] = ()  # for `drop`: the values that earn no note
    may_pass: tuple[object, ...] = ()  # values that a move drops too, but that are not known to be refused
    to: str = ""
    value: object = None
    otherwise: object = None  # for `add`: what the target does without it
    otherwise_needs_cap: int = 0  # the smallest cap that then leaves room for text
    values: Mapping[str, str] = field(default_factory=dict)
    unseen: str = ""  # for a value that the code does not show: "map" it, "keep" it, or else raise a doubt
    as_list: bool = False
    note: str = ""
    doubt: str = ""
    note_if_unsent: str = ""  # all there is to say where a library cannot add it, and the request has no token cap
    code: str = ""  # of its diagnostic, when the usual one for its action is too general
    port: str = ""  # the one that settles its objection, by its name in `data/ports/`
    still_accepted: bool = False  # the request would work without the change
    unconfirmed: bool = False  # no source says that the target rejects it, so it is a doubt if only some runs send it
    suits_older_models: bool = False  # older models of the same maker work with the change
    any_model_takes_it: bool = False  # other models accept the change too, and answer differently for it
    is_not_certain: bool = False  # a request that it objects to may well work

    @property
    def is_a_rejection(self) -> bool:
        """Whether the model refuses what this rule is about, whatever model came before."""
        is_about_the_request = self.action in _REFUSING and bool(self.targets) and not self.old
        is_shown = not (self.still_accepted or self.unconfirmed or self.is_not_certain)
        return is_about_the_request and is_shown and self.confidence is not Confidence.INFERRED


@record
class Profile:
    """A target that has rules on record."""

    models: tuple[str, ...]
    api: str
    rejects: str
    pitfall: str = ""  # the likeliest way in which it fails an ordinary request, as words that follow its name
    tokenizer: str = ""
    other_apis: tuple[str, ...] = ()  # more that its rules cover

    def has_rules_for(self, api: str) -> bool:
        return api.partition(".")[0] == self.api.partition(".")[0] or api in self.other_apis

    @property
    def takes_ordinary_request(self) -> bool:
        return not self.pitfall


class Rulebook:
    def __init__(self, registry: Registry, rules: Iterable[Rule], profiles: Iterable[Profile]) -> None:
        self._registry = registry
        self.rules = tuple(rules)
        self.profiles = tuple(profiles)
        self._applying: dict[tuple[str, str, str, str, str | None], list[Rule]] = {}
        self._matches: dict[tuple[str, tuple[str, ...]], bool] = {}

    def matches(self, name: str, patterns: tuple[str, ...]) -> bool:
        """Whether a model, in any platform's spelling, is one of `patterns`. One with a slash is a whole ID."""
        key = (name, patterns)
        if key not in self._matches:
            family = self._registry.family(name)
            self._matches[key] = any(
                name == pattern if "/" in pattern else fnmatchcase(family, pattern.replace(".", "-"))
                for pattern in patterns
            )
        return self._matches[key]

    def profile(self, name: str) -> Profile | None:
        return next((profile for profile in self.profiles if self.matches(name, profile.models)), None)

    def applying(self, old: str, target: str, api: str, library: str = "", platform: str | None = None) -> list[Rule]:
        """In the order that they must run. With no `old`, those for every old model are among them."""
        if (key := (old, target, api, library, platform)) not in self._applying:
            self._applying[key] = self._find_applying(*key)
        return list(self._applying[key])

    def _find_applying(self, old: str, target: str, api: str, library: str, platform: str | None) -> list[Rule]:
        return [
            rule
            for rule in self.rules
            if (not rule.apis or api in rule.apis)
            and (not rule.libraries or library in rule.libraries)
            and (not rule.platforms or platform in rule.platforms)
            and (not rule.targets or self.matches(target, rule.targets))
            and (not rule.old or not old or self.matches(old, rule.old))
        ]


@cache
def bundled_rulebook() -> Rulebook:
    rules, profiles = [], []
    for path in sorted((DATA / "rules").glob("*.toml")):
        table = read_toml(f"rules/{path.name}")
        groups = table["groups"]
        for row in table["rule"]:
            row |= {key: _expand(row[key], groups) for key in ("targets", "old") if key in row}
            row |= {"maker": table["maker"], "action": Action(row["action"]), "source": table["sources"][row["source"]]}
            rules.append(Rule(**frozen(row | {"confidence": Confidence(row.get("confidence", "confirmed"))})))
        profiles += [Profile(**frozen(row | {"models": _expand(row["models"], groups)})) for row in table["target"]]
    return Rulebook(bundled_registry(), rules, profiles)


def _expand(names: list[str], groups: Mapping[str, list[str]]) -> list[str]:
    return [model for name in names for model in (_expand(groups[name], groups) if name in groups else [name])]
