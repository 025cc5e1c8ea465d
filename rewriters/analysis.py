"""One repository with the provider facts, and the searches that share their results."""

from collections.abc import Iterable

from registry.index import Registry
from registry.libraries import bundled_libraries
from registry.rules.rulebook import Rulebook, bundled_rulebook
from rewriters.files.model_ids import IdFinder
from rewriters.flow.flow import Flow
from rewriters.flow.reach import MOST_STEPS
from rewriters.manifests import Manifests
from rewriters.options import Options
from rewriters.project import ChangedProject, Project
from rewriters.requests.client import Clients
from rewriters.requests.recognise import Recogniser
from rewriters.source import Source


class Analysis:
    def __init__(
        self, project: Project, registry: Registry, finder: IdFinder, options: Options, most_steps: int = MOST_STEPS
    ) -> None:
        self.project = project
        self.registry = registry
        self.finder = finder
        self.options = options
        self.calendar = options.calendar
        self.libraries = bundled_libraries()
        self.flow = Flow(project, self.libraries.modules, most_steps)
        self.origins = self.flow.origins
        self.manifests = Manifests(project)
        self.recogniser = Recogniser(self.flow, registry, self.libraries, finder, self.manifests)
        self.clients = Clients(self.recogniser)

    @property
    def rulebook(self) -> Rulebook:
        return bundled_rulebook()

    def after(self, changed: Iterable[Source]) -> "Analysis":
        """A fresh look at the repository as it would be with some files changed."""
        return Analysis(ChangedProject(self.project, changed), self.registry, self.finder, self.options)
