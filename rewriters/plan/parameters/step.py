"""One change that the rules ask of one request, for one use."""

from registry.records import record
from registry.rules.ruling import Change
from rewriters.diagnostics import Code, Diagnostic, Rank, report
from rewriters.diagnostics.diagnostic import Located
from rewriters.flow.reach import Path
from rewriters.languages.editing.changes import Value
from rewriters.languages.nodes import Node
from rewriters.plan.draft import Use
from rewriters.plan.parameters import diagnosing
from rewriters.requests.entries import Entry
from rewriters.requests.recognise import Visit
from rewriters.requests.request import Request


@record
class Guard:
    """A change is made only where the expression `model` holds one of these names."""

    model: Node
    names: tuple[str, ...]
    variable: str = ""  # the name that the expression is given first, if it is not plain enough to repeat
    attribute: str = ""  # where the expression is a library's model object, the attribute that holds its name


@record
class Step:
    change: Change[Entry]
    use: Use
    visit: Visit
    guard: Guard | None = None
    home: Node | None = None  # for an addition: an object that the program already gives to this model alone
    detour: Path = ()  # where the parameter goes since the pinned release has no keyword for it
    is_cast: bool = False  # the pinned release's types lack the parameter, or its value

    @property
    def written_param(self) -> str:
        return self.change.to or self.change.param

    @property
    def path(self) -> Path:
        """Where the new parameter is written."""
        return self.detour or self.request.paths(self.written_param)[0]

    @property
    def request(self) -> Request:
        return self.visit.request

    @property
    def why(self) -> str:
        """The reason that its edits give."""
        old, target = self.use.names
        words = {"old": old or target, "target": target, "param": self.request.spelling(self.change.param)}
        return " ".join(rule.why.format_map(words) for rule in (self.change.rule, *self.change.also))

    def as_work(self, code: Code, at: Located | None = None, rank: Rank | None = None) -> Diagnostic:
        """Say what to change and why, at the parameter unless another place is given."""
        at = at or next((entry.node for entry in self.change.spots), self.request.call)
        return self.use.naming(diagnosing.of_change(code, self.change, at, self._spelled, rank))

    def report(self, code: Code, at: Located, *related: Located, **details: str) -> Diagnostic:
        """Make a diagnostic that names the parameter which changes."""
        diagnostic = report(code, at, *related, source=self.change.rule.source).with_details(**details)
        return self.use.naming(diagnostic.with_details(param=self._spelled(self.change.param)))

    def _spelled(self, name: str) -> str:
        """A parameter's name as it is written in this request, or else its whole path in this library."""
        written = next((entry.name for entry in self.change.spots), "")
        if name == self.change.param and written.isidentifier():
            return written
        paths = self.request.paths(name) if name else []
        steps = paths[0][len(self.request.root) :] if paths else (name,)
        return ".".join(step for step in steps if not step.startswith("#")) or name


def nested(keys: Path, value: Value) -> Value:
    """The value inside a table for each key."""
    return {keys[0]: nested(keys[1:], value)} if keys else value
