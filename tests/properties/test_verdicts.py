"""Making a search harder never makes a fix safe.

Each sample program that is held back gets harmless files, or a longer way from the ID to its constant.
"""

import re

import pytest
from hypothesis import given
from hypothesis.strategies import sampled_from

from tests.programs.loading import all_programs
from tests.properties.seeded import scratch, seeded

MANY = 40  # more files than a search for an object opens
CONSTANT = re.compile(r'^(?:export )?(?:const )?(\w+) = ("(?:gpt-4o|claude-3-haiku-20240307)");?$', re.M)
PYTHON_NAME = re.compile(r"^(?:(?:def|class) (\w+)|(\w+) = )", re.M)


def home_of_the_constant(files):
    """The top-level Python or JavaScript file that gives the retiring ID a name, if exactly one does."""
    homes = [path for path, text in files.items() if re.fullmatch(r"\w+\.(py|mjs)", path) and CONSTANT.search(text)]
    is_in_a_string = len(homes) == 1 and CONSTANT.split(files[homes[0]])[0].count('"""') % 2 == 1
    return homes[0] if len(homes) == 1 and not is_in_a_string else None


def with_harmless_files(files, home):
    """Many files that print each of the file's names."""
    if home.endswith(".py"):
        names = {function or variable for function, variable in PYTHON_NAME.findall(files[home])}
        text = "".join(f"from {home[:-3]} import {name}\nprint({name})\n" for name in sorted(names))
        return files | {f"a{number:02}.py": text for number in range(MANY)}
    exported = re.sub(r"^(const|function|class) ", r"export \1 ", files[home], flags=re.M)
    names = re.findall(r"^export (?:const|function|class) (\w+)", exported, re.M)
    text = "".join(f'import {{ {name} }} from "./{home}";\nconsole.log({name});\n' for name in names)
    return files | {home: exported} | {f"a{number:02}.mjs": text for number in range(MANY)}


def by_way_of_modules(files, home):
    """The ID is written in one module, and many others hand it on."""
    match = CONSTANT.search(files[home])
    if home.endswith(".py"):
        hops = {f"hop{number}.py": f"from hop{number - 1} import MODEL_ID\n" for number in range(1, MANY + 1)}
        first, last = {"hop0.py": f"MODEL_ID = {match[2]}\n"}, f"from hop{MANY} import MODEL_ID\n"
    else:
        hops = {f"hop{n}.mjs": f'export {{ MODEL_ID }} from "./hop{n - 1}.mjs";\n' for n in range(1, MANY + 1)}
        first = {"hop0.mjs": f"export const MODEL_ID = {match[2]};\n"}
        last = f'import {{ MODEL_ID }} from "./hop{MANY}.mjs";\n'
    return files | first | hops | {home: last + given_instead(files[home], match, "MODEL_ID")}


def by_way_of_functions(files, home):
    """The ID is returned through many functions."""
    match = CONSTANT.search(files[home])
    function = "def model{}():\n    return {}\n" if home.endswith(".py") else "function model{}() {{ return {}; }}\n"
    hops = [function.format(number, f"model{number - 1}()" if number else match[2]) for number in range(MANY + 1)]
    return files | {home: "".join(hops) + given_instead(files[home], match, f"model{MANY}()")}


def by_way_of_a_package(files, home):
    """The ID goes through a function that cannot be seen."""
    match = CONSTANT.search(files[home])
    if home.endswith(".py"):
        line, call = "from toolkit import pick\n", f"pick(model={match[2]})"
    else:
        line, call = 'import { pick } from "toolkit";\n', f"pick({{ model: {match[2]} }})"
    return files | {home: line + given_instead(files[home], match, call)}


def given_instead(text, match, expression):
    return text[: match.start(2)] + expression + text[match.end(2) :]


NOT_SAFE = [one for one in all_programs() if one.expected["safety"] in ("review", "manual") and not one.targets]
# A use that is only presumed is left out, since a file that prints its constant is evidence of what it is for.
HELD_BACK = [
    one for one in NOT_SAFE if home_of_the_constant(one.files) and "presumed-use" not in one.expected.get("codes", "")
]


def test_there_are_programs_to_try():
    assert len(HELD_BACK) > 200


def check_still_held_back(program, way):
    files = way(program.files, home_of_the_constant(program.files))
    with scratch() as folder:
        assert any(fix.safety != "safe" for fix in program.plan(folder, files).fixes), program.id


@pytest.mark.parametrize("way", [with_harmless_files, by_way_of_modules, by_way_of_functions])
@seeded(50)
@given(program=sampled_from(HELD_BACK))
def test_a_harder_search_never_makes_a_fix_safe(way, program):
    check_still_held_back(program, way)


@seeded(50)
@given(program=sampled_from([one for one in HELD_BACK if not any("claude-3" in text for text in one.files.values())]))
def test_hiding_the_way_never_makes_a_fix_safe_for_a_target_that_refuses_an_ordinary_request(program):
    check_still_held_back(program, by_way_of_a_package)
