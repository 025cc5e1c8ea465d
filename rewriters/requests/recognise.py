"""Tell which calls are requests, and to which API."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from registry.index import Registry
from registry.libraries import CallForm, Libraries, bundled_libraries
from registry.patterns import lazy_pattern
from registry.records import record
from registry.request_types import OWN_TYPE, PLAIN
from rewriters.files.model_ids import IdFinder
from rewriters.files.text_search import matcher
from rewriters.flow.flow import Flow
from rewriters.flow.names import calls
from rewriters.flow.names.linked import bound_settings
from rewriters.flow.reach import Path, Trail
from rewriters.flow.values import External, is_inside, nodes
from rewriters.languages.document import LINKED_BY_IMPORT, Document, Family
from rewriters.languages.json_text.read import TextNode
from rewriters.languages.nodes import Kind, Node
from rewriters.manifests import Manifests
from rewriters.requests import releases
from rewriters.requests.addresses import Addresses
from rewriters.requests.merged_request import MergedRequest, settings_form
from rewriters.requests.object_request import ObjectRequest
from rewriters.requests.own_type_request import OwnTypeRequest
from rewriters.requests.plain_request import PlainRequest
from rewriters.requests.request import Request, default_root
from rewriters.requests.sinks import Sinks
from rewriters.requests.text_request import TextRequest

_SPEAKS_OF_A_REQUEST = lazy_pattern(rb"(?i)openai|anthropic|genai|generateContent|[\"'.]messages\b|\bmessages ?[:=]")


@record
class Visit:
    """A model's name reaches a request."""

    request: Request
    trail: Trail
    carrier: Node | None = None  # the call that wrapped the name on its way, as in `openai("id")`

    @property
    def model(self) -> Node | None:
        """The one expression that the request takes the model's name from, if there is one."""
        if self.carrier:
            return next(iter(calls.positional(self.carrier)), None)
        entries = self.request.model_entries()
        return entries[0].value if len(entries) == 1 else None

    def for_model(self, text: str, former_text: str = "", joined: tuple[Node, ...] = ()) -> "Visit":
        """See the request as it is for one value, which is given as it is written where it starts."""
        if not self.model or self.trail.is_reworded or self.trail.is_extended:
            return self
        if self.model.kind is Kind.STRING and not (self.carrier and self.request.ids_of_models()):
            return self
        request = self.request.for_model(self.model, self.as_sent(text), self.as_sent(former_text), joined)
        return replace(self, request=request)

    def as_sent(self, text: str) -> str:
        """The value as it gets to the request: after what is joined to its start, or with its route cut off."""
        bare = re.split(r"[/:]", text, maxsplit=1)[-1] if self.trail.is_cut else text
        return self.trail.prefix + bare if text else ""


class Recogniser:
    def __init__(
        self, flow: Flow, registry: Registry, libraries: Libraries, finder: IdFinder, manifests: Manifests
    ) -> None:
        self._manifests = manifests
        self.finder = finder
        self.flow = flow
        self.registry = registry
        self.libraries = libraries
        self.addresses = Addresses(flow.project, registry.platforms, libraries)
        self.sinks = Sinks(flow.origins, libraries)
        self._by_last_name: dict[str, list[CallForm]] = defaultdict(list)
        for form in libraries.forms:
            for last in dict.fromkeys(name.rpartition(".")[2] for name in form.names):
                self._by_last_name[last].append(form)
        self._forms: dict[Node, tuple[CallForm, str, Path] | None] = {}
        self._calling: dict[str, dict[str, set[str]]] = {}
        self._requests: dict[tuple[Node, str], Request] = {}

    def request(
        self, call: Node, model: str = "", route: str = "", api: str = "", carrier: Node | None = None
    ) -> Request | None:
        """For a library of many providers, the model, its prefix and the call that wraps it settle the API."""
        if call not in self._forms:
            self._forms[call] = self._recognise(call)
        if not (recognised := self._forms[call]):
            return None
        form, own_api, root = recognised
        api = (
            own_api
            or api
            or self._compatible_api(route, carrier)
            or self._api_for(call, form, model, route + calls.dotted(carrier))
        )
        if (call, api) not in self._requests:
            form = releases.as_installed(form, api, call, self._manifests)
            if _is_an_object(call):
                plain = TextRequest if isinstance(call, TextNode) else PlainRequest
                typed = MergedRequest if settings_form(form, api) else ObjectRequest
                kind = OwnTypeRequest if form is OWN_TYPE else plain if form is PLAIN else typed
                self._requests[call, api] = kind(self.flow, self.libraries, call, form, api)
            else:
                self._requests[call, api] = Request(self.flow, self.libraries, call, form, api, root)
        return self._requests[call, api]

    def files_calling(self, maker: str) -> dict[str, set[str]]:
        """The files that may hold a request to one maker's APIs, each with the last names of those calls."""
        if maker in self._calling:
            return self._calling[maker]
        project = self.flow.project
        found = self._calling[maker] = defaultdict(set)
        for form in self.libraries.forms:
            apis = form.endpoints.values() or [form.api]
            if form.carries_model or not any(api.partition(".")[0] in (maker, "") for api in apis):
                continue
            families = [family for family in LINKED_BY_IMPORT if form.library.language in ("", family.value)]
            told = dict.fromkeys(path for tell in _tells(form, maker) for path in project.holding(tell, *families))
            for name in form.names:
                find = matcher([name])
                for source in filter(None, (project.source(path) for path in told if path not in project.excluded)):
                    if find(source.utf8):
                        found[source.path].add(name.rpartition(".")[2])
        for path in project.holding("odel", Family.OTHER_CODE):
            code = project.code(Family.OTHER_CODE)[path]
            if _SPEAKS_OF_A_REQUEST.search(code) and path not in project.excluded:
                found[path] = set()
        for root in bound_settings.roots():
            found.update((path, set()) for path in project.holding(root, Family.DATA) if path not in project.excluded)
        return found

    def requests_in(self, document: Document, names: Collection[str]) -> list[Request]:
        """The requests whose last name, before any import alias, is one of `names`."""
        if document.family is Family.OTHER_CODE or document.is_jvm_settings:
            objects = self.flow.origins.request_objects
            made = [
                *(objects.requests_in(document) if document.has_request_objects else ()),
                *objects.plain.requests_in(document),
            ]
            return list(filter(None, map(self.request, dict.fromkeys(made))))
        aliases = [
            target.name for one in document.imports_with(*names) if one.form in names and (target := one.get("target"))
        ]
        callees = (node for word in sorted({*names, *aliases}) for node in document.around(word))
        found = dict.fromkeys(call for node in callees if (call := node.within(Kind.CALL, "callee")))
        return list(filter(None, map(self.request, found)))

    def _compatible_api(self, route: str, carrier: Node | None) -> str:
        """Only a host's own provider reads that host's options. OpenAI's, pointed at the same host, does not."""
        makers = self.flow.origins.of(carrier.get("callee")) if carrier else ()
        words = " ".join([route, *(value.name for value in makers if isinstance(value, External))]).lower()
        hosts = (host for host in self.registry.platforms.all.values() if host.compatible_api)
        return next((host.compatible_api for host in hosts if host.id in words), "")

    def _api_for(self, call: Node, form: CallForm, model: str, route: str) -> str:
        maker = self.registry.platforms.maker_of(self.registry.family(model))
        api = self.registry.platforms[maker].api if maker else ""
        if form.openai_api and api.partition(".")[0] == form.openai_api.partition(".")[0]:
            return api if releases.uses_chat(form, route, call, self._manifests) else form.openai_api
        return api

    def _recognise(self, call: Node) -> tuple[CallForm, str, Path] | None:
        if _is_an_object(call):
            form_of_it = self.flow.origins.request_objects.form_of(call)
            if not form_of_it:
                return None
            is_told = form_of_it.api or form_of_it.openai_api
            built = self.flow.origins.objects.built(call)
            return form_of_it, form_of_it.api if is_told else self.addresses.api_of(built), ()
        if calls.is_of_a_string(call):
            return None
        family = call.document.family
        values = self.flow.origins.of(calls.called(call))
        if family not in LINKED_BY_IMPORT or (values and len(nodes(values, Kind.FUNCTION, Kind.CLASS)) == len(values)):
            return None
        names = [value.name for value in values if isinstance(value, External)]
        for name in names:
            for form in self._candidates(name, family):
                if any(is_inside(name, module) for module in form.library.modules):
                    return form, form.api, (form.options,) if form.options else default_root(call)
        for name in (*names, calls.dotted(calls.called(call))):
            for form in self._candidates(name, family):
                if form.endpoints:
                    if found := self._http(call, form):
                        return found
                elif (
                    form.distinctive
                    and Request(self.flow, self.libraries, call, form, "", default_root(call)).model_entries()
                ):
                    return self._of_the_files_library(form, call, name), form.api, default_root(call)
        return None

    def _of_the_files_library(self, form: CallForm, call: Node, name: str) -> CallForm:
        """Several SDKs have OpenAI's calls. With the client out of sight, the one that the file imports is taken."""
        document = call.document
        for twin in (one for one in self._candidates(name, document.family) if one.names == form.names):
            modules = twin.library.modules
            if any(one.name.startswith(modules) for one in document.imports_with(*modules)):
                return twin
        return form

    def _candidates(self, name: str, family: Family) -> Iterator[CallForm]:
        bare = "." + name.replace("()", "")
        last = "()" if name.endswith("()") else bare.rpartition(".")[2]
        for form in self._by_last_name.get(last, ()):
            if form.library.language in ("", family.value) and any(
                bare.endswith(f".{one}") or one == last for one in form.names
            ):
                yield form

    def _http(self, call: Node, form: CallForm) -> tuple[CallForm, str, Path] | None:
        urls = urls_of(self.flow, call)
        api = next((api for ending, api in form.endpoints.items() if any(ending in url for url in urls)), None)
        if not api and (urls or not form.body_keys):
            return None
        probe = Request(self.flow, self.libraries, call, form, api or "", ())
        roots = [tuple(body.split(".")) for body in form.bodies]
        root = next((root for root in roots if probe.at(root)), roots[0])
        if api:
            return form, api, root
        # With no address to go by, the body shows that it is a request, and its model shows to which API.
        is_a_body = set(form.body_keys) <= {entry.name for entry in probe.fields(root).entries}
        return (form, "", root) if is_a_body else None


def _is_an_object(made: Node) -> bool:
    return made.document.has_request_objects or isinstance(made, TextNode)


def urls_of(flow: Flow, call: Node) -> list[str]:
    arguments = [*calls.positional(call)[:2], calls.keyword(call, "url")]
    urls = [text for node in arguments if node for text in flow.origins.texts(node) if "/" in text]
    made = (one for value in flow.origins.of(call.get("callee")) if isinstance(value, External) for one in value.calls)
    bases: list[str] = []
    for client in made:
        if base_url := calls.keyword(client, "base_url", "baseURL"):
            bases += flow.origins.texts(base_url)
    if not bases:
        return urls
    return [url if "://" in url else base.rstrip("/") + url for url in urls for base in bases]


def library_words() -> set[str]:
    """What the searches for requests and clients look for in every file."""
    libraries = bundled_libraries()
    tells = {tell for form in libraries.forms for tell in _tells(form, "")}
    clients = libraries.clients
    variables = (name for names in clients.variables.values() for name in names)
    settings = (f".{key}" for key in (*clients.url_keys, *clients.provider_keys))
    return {*tells, *variables, *settings, libraries.signs.sdk_classes}


def _tells(form: CallForm, maker: str) -> list[str]:
    """A file with this call holds one of these texts."""
    if form.endpoints:
        return [ending for ending, api in form.endpoints.items() if api.startswith(maker)]
    quoted = (f"{module}{quote}" for module in form.library.modules for quote in "\"'")
    return list(
        form.names if form.distinctive else quoted if form.library.language == "javascript" else form.library.modules
    )
