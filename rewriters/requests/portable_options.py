"""Spring AI's options that suit any provider. With one provider, its own type can take their place."""

from registry.libraries import CallForm
from registry.patterns import lazy_pattern
from rewriters.flow.names.linked.objects import Built
from rewriters.languages.document import Family
from rewriters.project import Project

_STARTER = lazy_pattern(r"spring-ai-starter-model-(?!chat-memory|transformers)([\w-]+)")
_IN_BOTH = ("model", "temperature", "max_tokens", "top_p", "frequency_penalty", "presence_penalty")


def own_type_for(built: Built, form: CallForm | None, api: str, project: Project) -> str:
    """The provider's type, with its package. It is empty unless every use of these options could take that."""
    wanted, document = form.narrows_to.get(api, "") if form else "", built.made.document
    if not wanted or document.holds("ChatOptions.Builder") or any(one.name not in _IN_BOTH for one in built.parts):
        return ""
    paths = project.holding("spring-ai-starter-model-", Family.DATA, Family.OTHER_CODE)
    sources = (project.source(path) for path in paths if not project.applications.are_apart(document.path, path))
    providers = {name for source in sources if source for name in _STARTER.findall(source.text)}
    return wanted if providers == {api.partition(".")[0]} else ""
