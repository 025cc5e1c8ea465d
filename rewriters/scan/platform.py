"""Decide which platform serves a sighting: by its spelling, its client, or the settings beside it."""

from collections.abc import Iterator
from itertools import chain

from registry.index import Match
from registry.patterns import lazy_pattern
from registry.platforms import GATEWAY, words_of
from registry.sdk_signs import bundled_sdk_signs
from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, report
from rewriters.flow.names import scopes
from rewriters.flow.values import External
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node
from rewriters.requests.recognise import Visit
from rewriters.scan import naming
from rewriters.scan.nearby_clients import platform_near, platform_of_file
from rewriters.scan.platform_in_text import platform_in_text
from rewriters.scan.sighting import Sighting

_ADDRESS_WORDS = frozenset(["url", "base", "endpoint", "host"])
_PROVIDER_WORDS = frozenset(["provider", "type", "platform", "backend", "vendor"])
_SHARED_WORDS = frozenset(["model", "name", "id", "api", "default", "base", "url"])
_MOST_SIBLINGS = 200
_AZURE = "azure"
_ARM_SCHEMA = lazy_pattern(rb"(?i)/deployment(?:Template|Parameters)\.json")
_HEADING_BYTES = 1000
_TEMPLATES = (".bicep", "azuredeploy.json", "main.json", "template.json")


class PlatformJudge:
    def __init__(self, analysis: Analysis) -> None:
        self._registry = analysis.registry
        self._platforms = analysis.registry.platforms
        self._default = analysis.options.default_platform
        self._clients = analysis.clients
        self._project = analysis.project

    def match(self, sighting: Sighting) -> Match:
        name, spelled = sighting.written.name, self._spelled(sighting)
        home = spelled or self._platforms.maker_of(name)
        self._pass_over(sighting, [visit for visit in sighting.visits if self._is_another_makers(visit, sighting)])
        by_visit = {visit: self._of_visit(visit, name, spelled) for visit in sighting.visits}
        signs = list(dict.fromkeys(sign for found in by_visit.values() for sign in found))
        if not any(sign != home for sign in signs):
            is_settled = spelled and not self._platforms[spelled].makes
            is_traced = any(self._clients.of(visit).is_traced for visit in sighting.visits)
            named = None if is_settled else self._of_setting(sighting, beside=not is_traced)
            named = named or (None if is_settled else platform_in_text(sighting, self._platforms))
            if not named and not is_settled and not is_traced:
                named = self._of_template(sighting) or platform_near(sighting, self._platforms)
                named = named or (None if spelled else platform_of_file(sighting, self._platforms))
            return self._registry.match(name, named or spelled or self._by_default(name, is_traced))
        if home not in signs and _is_passed_on(sighting) and self._names_its_provider(sighting, home):
            self._leave_alone(sighting, sighting.visits)
            return self._registry.match(name, spelled)
        chosen = home if home in signs else signs[0]
        self._weigh_others(sighting, by_visit, chosen)
        return self._registry.match(name, chosen if chosen != home else spelled)

    def _of_template(self, sighting: Sighting) -> str | None:
        """A model in a Bicep or ARM file is a deployment's, if that file or another template makes deployments."""
        document, signs = sighting.document, bundled_sdk_signs()
        is_template = document.language == "bicep" or _ARM_SCHEMA.search(document.code.utf8, 0, _HEADING_BYTES)
        if not is_template or any(map(str.isupper, sighting.names)):  # an application's variable can be for any host
            return None
        if signs.azure_deployment.search(document.code.text):
            return _AZURE
        others = (self._project.source(path) for path in self._project.paths if path.endswith(_TEMPLATES))
        is_served = self._registry.serves(_AZURE, sighting.written.name)
        return _AZURE if is_served and any(one and signs.azure_deployment.search(one.text) for one in others) else None

    def _by_default(self, name: str, is_traced: bool) -> str | None:
        """The team's own platform, if it can serve this model. A maker's client can still be pointed at a gateway."""
        platform = self._platforms[self._default] if self._default else None
        if platform and (platform.is_gateway or platform.is_local):
            return platform.id
        return platform.id if platform and not is_traced and self._registry.serves(platform.id, name) else None

    def _is_another_makers(self, visit: Visit, sighting: Sighting) -> bool:
        maker = self._platforms.maker_of(self._registry.family(sighting.written.name))
        signs = self._clients.of(visit).platforms
        # A client that may point elsewhere can serve any model, but a function that chooses a client picks its maker's.
        if not maker or (any(signs) and not _is_passed_on(sighting)):
            return False
        if visit.carrier:
            words = "".join(
                value.name for value in visit.request.flow.origins.of(visit.carrier) if isinstance(value, External)
            )
            return not any(signs) and not any(
                one and one in words.lower() for one in (maker, self._platforms[maker].owner.lower())
            )
        owner = visit.request.api.partition(".")[0]
        return owner in self._platforms.all and maker != owner

    def _pass_over(self, sighting: Sighting, visits: list[Visit]) -> None:
        """An application for many providers hands one setting to every client, and only the right one runs."""
        if visits and len(visits) < len(sighting.visits):
            self._leave_alone(sighting, visits)

    def _leave_alone(self, sighting: Sighting, visits: list[Visit]) -> None:
        sighting.destinations.visits = [visit for visit in sighting.visits if visit not in visits]
        sighting.left_alone.update(visit.request.site for visit in visits)
        for visit in visits:
            client = self._clients.of(visit)
            is_known = client.is_traced or visit.request.is_an_object
            hosts = {*client.platforms} - {None, visit.request.api.partition(".")[0]}
            goes_to_its_maker = is_known and not hosts and not client.doubts
            if goes_to_its_maker and self._is_another_makers(visit, sighting):
                continue  # that maker never served the old model either
            signs = (self._platforms[sign].name for sign in client.platforms if sign)
            sighting.diagnostics.append(
                report(Code.OTHER_PLATFORM, visit.request, platform=next(signs, "another provider"))
            )

    def _names_its_provider(self, sighting: Sighting, platform: str | None) -> bool:
        """As `provider="openai"` does beside it. An address beside it may still lead elsewhere."""
        pair = naming.expression_around(sighting.node).within(Kind.PAIR, "value")
        if not pair or not pair.parent or len(pair.parent.children) > _MOST_SIBLINGS or self._of_siblings(sighting):
            return False
        related = self._related(pair)
        return any(value.name == platform and _PROVIDER_WORDS & set(words_of(one.name)) for one, value in related)

    def _weigh_others(self, sighting: Sighting, by_visit: dict[Visit, list[str | None]], chosen: str | None) -> None:
        elsewhere = [visit for visit, signs in by_visit.items() if chosen not in signs]
        if _is_passed_on(sighting):
            self._pass_over(sighting, elsewhere)
        for visit in sighting.visits:
            others = (sign for sign in by_visit[visit] if sign != chosen)
            for other in dict.fromkeys(one for one in others if visit in elsewhere or self._may_serve(one, sighting)):
                code = Code.SEVERAL_PLATFORMS if visit in elsewhere else Code.OTHER_PLATFORM
                where = self._platforms[other].name if other else "the maker's own API"
                sighting.diagnostics.append(report(code, visit.request, platform=where))

    def _may_serve(self, platform: str | None, sighting: Sighting) -> bool:
        """A client can be pointed at several hosts. One that never served the old model is not used with it."""
        host = self._platforms[platform] if platform else None
        is_open_ended = not host or host.is_gateway or host.is_local or host.uses_deployments
        return is_open_ended or self._registry.serves(platform or "", sighting.written.name)

    def _spelled(self, sighting: Sighting) -> str | None:
        written, forms = sighting.written, self._registry.forms
        tag = written.tag[1:]
        if (
            written.platform
            or not tag
            or written.is_fine_tune
            or written.is_url
            or (not tag.islower() and not tag[0].isdigit())
        ):
            return written.platform
        if tag in (*forms.routing_tags, *forms.catalogue_tags):
            return GATEWAY
        # Size and version tags belong to local servers.
        return next(platform.id for platform in self._platforms.all.values() if platform.is_local)

    def _of_visit(self, visit: Visit, name: str, spelled: str | None) -> list[str | None]:
        joined = self._registry.read(visit.trail.prefix.replace("{}", "x") + name) if visit.trail.prefix else None
        spelled = (joined.platform if joined else None) or spelled
        maker = self._platforms.maker_of(name)
        if spelled and not self._platforms[spelled].makes and not self._platforms[spelled].is_gateway:
            return [spelled]
        bare = None if spelled else visit.request.library.bare.get(maker or "")
        signs = self._clients.of(visit).platforms or [None]
        # An OpenAI-style client that points at another maker's host serves that maker's models.
        return [sign or spelled or bare or maker for sign in signs]

    def _of_setting(self, sighting: Sighting, beside: bool) -> str | None:
        own: Iterator[str | None] = (self._platforms.of_name(name, is_the_setting=True) for name in sighting.names)
        callees = (self._clients.name_of(arrival.call) for arrival in sighting.destinations.strangers if beside)
        own = chain(own, map(self._platforms.of_name, callees))
        above = (self._platforms.of_name(name) for name in naming.names_above(sighting.node)[:3] if beside)
        return next(filter(None, (*own, *above)), None) or (self._of_siblings(sighting) if beside else None)

    def _of_siblings(self, sighting: Sighting) -> str | None:
        pair = naming.expression_around(sighting.node).within(Kind.PAIR, "value")
        if not pair or not pair.parent or len(pair.parent.children) > _MOST_SIBLINGS:
            return None
        for sibling, value in self._related(pair):
            words = set(words_of(sibling.name))
            if words & _ADDRESS_WORDS and (host := self._platforms.of_url(value.name)):
                return None if self._platforms[host].api else host
            if words & _PROVIDER_WORDS and (named := self._platforms.of_name(value.name)):
                return named
        return None

    def _related(self, pair: Node) -> Iterator[tuple[Node, Node]]:
        """Settings about the same client: `LLM_BASE_URL` goes with `LLM_MODEL`, and `DATABASE_URL` does not."""
        topic = set(words_of(pair.name)) - _SHARED_WORDS
        is_flat = (pair.name.isupper() and pair.document.language != "ini") or (
            pair.document.family is Family.DATA and pair.document.language != "json" and "." in pair.name
        )
        for sibling in pair.parent.children if pair.parent else ():
            value = sibling.get("value") if sibling.kind is Kind.PAIR and sibling is not pair else None
            words = set(words_of(sibling.name))
            about = words - _SHARED_WORDS - _ADDRESS_WORDS - _PROVIDER_WORDS
            is_about_models = (
                bool(about) and about <= {"openai", "llm", "azure"} and not topic & {"anthropic", "claude", "gemini"}
            )
            is_plain = not about and not is_flat and words not in ({"url"}, {"host"})
            if (
                value
                and value.kind is Kind.STRING
                and ((about and about <= topic) or is_plain or (is_about_models and "azure" not in about))
            ):
                yield sibling, value


def _is_passed_on(sighting: Sighting) -> bool:
    """Whether the value goes through a function's parameter, alone or inside an object."""
    reach = sighting.reach
    names = (node for node in (*reach.places, *reach.passages) if node.kind is Kind.NAME)
    return any(binding.enclosing(Kind.PARAM) for node in names for binding in scopes.bindings_of(node))
