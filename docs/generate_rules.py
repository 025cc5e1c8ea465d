"""Write rules.md from the registry's data: `python docs/generate_rules.py`."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path

from docs.tables import code, table
from registry.libraries import Library, bundled_libraries
from registry.request_types import request_types
from registry.rules.rulebook import Action, Rule, bundled_rulebook

PAGE = Path(__file__).with_name("rules.md")
INTRODUCTION = """# Request rules

<!-- Generated from registry/data by docs/generate_rules.py. -->

What a request must change for each new model, and the client libraries in which ModelBump makes that change. The rules
come from providers' documentation, SDK source and third-party reports. None was tested against a live API;
[proof.md](proof.md) says what was. A target that is not listed has no rules on record, so its fixes are `review`.
"""
LANGUAGES = {"go": "Go", "maven": "Java, Kotlin", "nuget": "C#", "rubygems": "Ruby", "composer": "PHP", "cargo": "Rust"}
TESTS = {"is": "is", "not": "is not", "below": "is below", "has": "includes", "sometimes": "is sometimes"}


def conditions(rule: Rule) -> Iterator[str]:
    for label, names in (("API", rule.apis), ("from", rule.old), ("in", rule.libraries), ("on", rule.platforms)):
        if names:
            yield f"{label} {code(*names)}"
    for name, condition in rule.when.items():
        if isinstance(condition, Mapping):
            ((test, wanted),) = condition.items()
            yield f"{code(name)} {TESTS[test]} {code(*(wanted if isinstance(wanted, list) else [wanted]))}"
        else:
            yield f"{code(name)} is {condition}"
    if rule.after:
        yield f"after {code(rule.after)}"


def effect(rule: Rule) -> str:
    params = code(*rule.params)
    given = f" if {params} is set" if params else ""
    return {
        Action.RENAME: f"Rename {params} to {code(rule.to)}" + (f" = {code(rule.value)}" if rule.value else ""),
        Action.DROP: f"Remove {params}"
        + (f" if {code(*rule.only)}" if rule.only else "")
        + (f" unless {code(*rule.keep)}" if rule.keep else ""),
        Action.ADD: f"Add {params} = {code(rule.value)}",
        Action.SET: f"Set {params} = {code(rule.value)}",
        Action.MAP: f"In {params}: " + ", ".join(f"{code(old)} to {code(new)}" for old, new in rule.values.items()),
        Action.READ_TEXT_BLOCKS: "Read the reply's text alone",
        Action.PERSON: f"`manual`{given}",
        Action.DOUBT: f"`review`{given}",
        Action.NOTE: "A note",
    }[rule.action]


def rule_row(rule: Rule) -> list[str]:
    why = rule.why.format(old="the old model", target="the target", param="it")
    when = "; ".join([f"to {code(*rule.targets)}"] * bool(rule.targets) + list(conditions(rule)))
    return [code(rule.id), when, effect(rule), why[0].upper() + why[1:], f"[{rule.confidence}]({rule.source})"]


def library_row(library: Library) -> list[str]:
    forms = [form for form in bundled_libraries().forms if form.library is library]
    calls = dict.fromkeys(name for form in forms for name in form.endpoints or form.names if name != "()")
    return [library.name, library.checked, code(*calls), code(*library.handles)]


def request_type_rows() -> Iterator[list[str]]:
    for ecosystem, language in LANGUAGES.items():
        for library, forms in groupby(request_types(ecosystem), key=lambda form: form.library):
            names = dict.fromkeys(name for form in forms for name in (*form.names, *form.settings))
            since = ", ".join(f"{code(param)} {release}" for param, release in library.since.items())
            yield [language, library.name, code(library.package), library.checked, code(*names), since]


def page() -> str:
    rulebook = bundled_rulebook()
    targets = [
        [code(*profile.models), "yes" if profile.takes_ordinary_request else "no", profile.rejects]
        for profile in rulebook.profiles
    ]
    parts = [INTRODUCTION, "## Targets\n", table(["Models", "Takes an ordinary request", "Rejects"], targets)]
    for maker, rules in groupby(rulebook.rules, key=lambda rule: rule.maker):
        parts += [f"## {maker} rules\n", table(["Rule", "When", "Does", "Why", "Source"], list(map(rule_row, rules)))]
    libraries = dict.fromkeys(form.library for form in bundled_libraries().forms)
    header = ["Library", "Checked with", "Calls", "Rules that it takes care of itself"]
    parts += ["## Libraries\n", table(header, list(map(library_row, libraries)))]
    header = ["Language", "Library", "Package", "Checked with", "Types, calls and settings", "Has a field since"]
    return "\n".join([*parts, "## Libraries of other languages\n", table(header, list(request_type_rows()))])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
