"""Who calls a method, and whether the answer says that it may be incomplete."""

import pytest

from registry.load import bundled_registry
from registry.model import Calendar
from rewriters.analysis import Analysis
from rewriters.files.model_ids import IdFinder
from rewriters.files.select import select
from rewriters.flow.gaps import GapKind
from rewriters.languages import limits
from rewriters.options import Options
from rewriters.project import Project
from tests.helpers.engine import TODAY

AGENT = "class Agent:\n    def ask(self, model):\n        pass\n"
SCRIPT = "class Agent {\n  ask(model) {}\n}\n"
MADE = "from agent import Agent\nagent = Agent()\n"


def callers_of_ask(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    registry = bundled_registry()
    analysis = Analysis(Project(select([folder], ()), {}), registry, IdFinder(registry), Options(Calendar(TODAY)))
    document = analysis.project.document(next(iter(files)))
    return analysis.flow.callers(next(document.around("ask")).parent)


def lines_of(callers):
    return sorted({call.place for call in callers.calls})


@pytest.mark.parametrize(
    "code",
    [
        "agent.ask(1)",
        "Agent.ask(agent, 1)",
        'getattr(agent, "ask")(1)',
        "later = agent.ask; later(1)",
        "pool.submit(agent.ask, 1)",
        "def run(given: Agent): given.ask(1)",
        "def run(given: Agent = Depends(make)): given.ask(1)",
        "[one.ask(1) for _, one in enumerate([agent])]",
        "[one.ask(1) for _, one in {'a': agent}.items()]",
    ],
)
def test_a_call_is_found(tmp_path, code):
    callers = callers_of_ask(tmp_path, {"agent.py": AGENT, "main.py": f"{MADE}{code}\n"})
    assert (lines_of(callers), callers.is_open) == (["main.py:3"], False)


@pytest.mark.parametrize(
    "code",
    [
        "class Child(Agent):\n    def run(self): self.ask(1)",
        "class Child(Agent):\n    def ask(self, model): super().ask(model)",
        "class Mixin:\n    def run(self): self.ask(1)\nclass Both(Mixin, Agent): pass",
    ],
)
def test_a_call_in_a_related_class_is_found(tmp_path, code):
    assert lines_of(callers_of_ask(tmp_path, {"agent.py": AGENT, "main.py": f"{MADE}{code}\n"})) == ["main.py:4"]


@pytest.mark.parametrize("code", ["new Agent().ask(1);", "const { ask } = new Agent(); ask(1);"])
def test_a_call_in_a_script_is_found(tmp_path, code):
    files = {
        "agent.js": f"{SCRIPT}module.exports = Agent;\n",
        "main.js": f'const Agent = require("./agent");\n{code}\n',
    }
    callers = callers_of_ask(tmp_path, files)
    assert (lines_of(callers), callers.is_open) == (["main.js:2"], False)


@pytest.mark.parametrize(
    "code",
    [
        "class Other:\n    def ask(self, model): pass\nOther().ask(2)",
        "import library\nlibrary.Client().ask(2)",
        '# agent.ask(2)\nprint("agent.ask(2)")',
    ],
)
def test_a_namesake_is_no_caller(tmp_path, code):
    callers = callers_of_ask(tmp_path, {"agent.py": AGENT, "main.py": f"{MADE}agent.ask(1)\n{code}\n"})
    assert (lines_of(callers), callers.is_open) == (["main.py:3"], False)


@pytest.mark.parametrize("code", ["def run(anything): anything.ask(2)", "import library\nlibrary.register(agent.ask)"])
def test_a_call_that_cannot_be_ruled_out_leaves_the_callers_open(tmp_path, code):
    callers = callers_of_ask(tmp_path, {"agent.py": AGENT, "main.py": f"{MADE}agent.ask(1)\n{code}\n"})
    assert (lines_of(callers), callers.is_open) == (["main.py:3"], True)


def test_a_search_for_the_object_that_is_cut_short_is_a_gap(tmp_path):
    steps = "".join(f"def step_{n}(one): step_{n + 1}(one)\n" for n in range(400))
    code = f"{MADE}agent.ask(1)\n{steps}def step_400(one): one.ask(2)\nstep_0(agent)\n"
    callers = callers_of_ask(tmp_path, {"agent.py": AGENT, "main.py": code})
    assert callers.is_open
    assert [gap.why for gap in callers.gaps] == [GapKind.LIMIT]


def test_a_name_in_too_many_files_is_a_gap(tmp_path):
    users = {f"user_{n}.py": f"{MADE}agent.ask(1)\n" for n in range(40)}
    callers = callers_of_ask(tmp_path, {"agent.py": AGENT} | users)
    assert callers.is_open
    assert [gap.why for gap in callers.gaps] == [GapKind.LIMIT]


def test_a_file_that_is_not_parsed_is_a_gap(tmp_path):
    deep = "(" * 2 * limits.DEEPEST_TREE + "1" + ")" * 2 * limits.DEEPEST_TREE
    callers = callers_of_ask(tmp_path, {"agent.py": AGENT, "main.py": f"{MADE}agent.ask({deep})\n"})
    assert callers.is_open
    assert [gap.why for gap in callers.gaps] == [GapKind.UNPARSED_FILE]


def test_a_method_in_a_bundle_is_a_gap(tmp_path):
    callers = callers_of_ask(tmp_path, {"chunk.js": f"{SCRIPT}new Agent().ask(1);{'step();' * 10_000}"})
    assert callers.is_open
    assert [gap.why for gap in callers.gaps] == [GapKind.LIMIT]
