"""Plans made by hand, so that the screens' tests do not move with the engine's wording."""

from dataclasses import replace
from datetime import date
from pathlib import Path

from registry.model import Calendar, Model, Status
from rewriters.results import Finding, Fix, Move, Plan, Role, Safety
from rewriters.source import Edit, Source
from tests.helpers.plans import blocker, doubt, note, todo

CALENDAR = Calendar(date(2026, 12, 25))


def model(name, shutdown=None, prices=(None, None), context=None, **more):
    fields = {"input_price": prices[0], "output_price": prices[1], "context_tokens": context, **more}
    status = Status.ANNOUNCED if shutdown else Status.LIVE
    return Model("acme", name, status=status, shutdown=shutdown, source="https://example.com/deprecations", **fields)


RETIRED = model("old-small-1", date(2026, 4, 20), (0.25, 1.25), 200_000)
SOON = model("old-large-2", date(2027, 1, 14), (2.5, 10), 128_000)
LATER = model("old-embed-3", date(2027, 5, 7), shutdown_is_earliest=True)
LIVE = model("new-model-4", None, (1, 5), 200_000)


class Builder:
    def __init__(self, files, root=Path()):
        self.root = root
        self.sources = {
            path: Source(path, text if isinstance(text, bytes) else text.encode()) for path, text in files.items()
        }
        self.findings = []
        self.fixes = []

    def edit(self, path, old, new, why="", after=0):
        start = self.sources[path].utf8.index(old.encode(), after)
        return Edit(path, start, start + len(old.encode()), new, why)

    def finding(self, path, old, role=Role.USE, detail="passed as the model", after=0):
        source = self.sources[path]
        line, column = source.position(source.utf8.index(old.id.encode(), after))
        finding = Finding(
            *(path, line, column, old.id, role, old.severity(CALENDAR), f"model = {old.id}", detail),
            shutdown=old.shutdown,
            shutdown_is_earliest=old.shutdown_is_earliest,
            days_left=old.days_left(CALENDAR.today),
            source=old.source,
        )
        self.findings.append(finding)
        return finding

    def fix(self, path, old=RETIRED, safety=Safety.SAFE, also=(), after=0, **more):
        swap = self.edit(path, old.id, LIVE.id, f"{LIVE.id} replaces {old.id}.", after)
        fix = Fix(
            f"{path}@{swap.start}",
            (self.finding(path, old, after=after),),
            (Move(old.id, LIVE.id, old, LIVE, "Acme's recommendation"),),
            safety,
            () if safety is Safety.MANUAL else (swap, *also),
        )
        self.fixes.append(replace(fix, **more))
        return self.fixes[-1]

    def plan(self, **more):
        findings, fixes = tuple(self.findings), tuple(self.fixes)
        plan = Plan(self.root, CALENDAR, date(2026, 12, 1), findings, fixes, len(self.sources), (), self.sources)
        return replace(plan, **more)


FILES = {
    "app/triage.py": """\
def choose_queue(ticket):
    return client.messages.create(
        model="old-small-1",
        max_tokens=10,
    )
""",
    "web/summary.ts": """\
const message = await client.messages.create({
  model: "old-small-1",
  temperature: 0.7,
  top_p: 0.9,
  ...options,
});
""",
    "app/settings.py": '# Drafts go to customers.\nREPLY_MODEL = "old-large-2"\n',
    "app/replies.py": "reply = client.chat.create(\n    model=REPLY_MODEL,\n    max_tokens=400,\n)\n",
    "app/search.py": 'def embed(text):\n    return client.embed(model="old-embed-3", input=text)\n',
    "app/prices.py": 'PRICES = {"old-small-1": 0.25}\nREPORT_MODEL = "new-model-4"\n',
}


def sample_plan(root=Path()):
    """Four fixes: safe, review, safe across two files, manual. Two findings have none."""
    build = Builder(FILES, root)
    build.fix("app/triage.py")
    build.fix(
        "web/summary.ts",
        safety=Safety.REVIEW,
        also=[build.edit("web/summary.ts", "  top_p: 0.9,\n", "", "It takes temperature or top_p, not both.")],
        diagnostics=(
            doubt("The request also takes ...options, which cannot be seen.", "web/summary.ts:5"),
            note("Answers may vary more without top_p.", "web/summary.ts:2"),
        ),
    )
    build.fix(
        "app/settings.py",
        SOON,
        also=[build.edit("app/replies.py", "max_tokens", "max_completion_tokens", "It rejects max_tokens.")],
        diagnostics=(todo("Change REPLY_MODEL where it is deployed.", "app/settings.py:2"),),
    )
    build.fix(
        "app/search.py",
        LATER,
        Safety.MANUAL,
        diagnostics=(
            blocker("Vectors from two models cannot be compared.", "app/search.py:2"),
            todo("Rebuild the index with the new model.", "app/search.py:2"),
        ),
    )
    build.finding("app/prices.py", RETIRED, Role.CATALOG, "a key of a price table")
    build.finding("app/prices.py", LIVE)
    return build.plan()


def large_plan(size):
    line = 'ask(model="old-small-1")\n'
    build = Builder({"calls.py": line * size})
    for number in range(size):
        build.fix("calls.py", after=number * len(line))
    return build.plan()
