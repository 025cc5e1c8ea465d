"""Which platform a request goes to, judged by its own client."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from registry.libraries import Library
from registry.patterns import lazy_pattern
from registry.request_types import OWN_TYPE, PLAIN
from rewriters.diagnostics import Code, Diagnostic, Rank, report
from rewriters.files.kinds import is_test
from rewriters.flow.backward.members import changes_among
from rewriters.flow.evidence import ALIASES, Evidence
from rewriters.flow.names import calls
from rewriters.flow.values import External, Value, Values, Variable, is_nothing, nodes
from rewriters.languages.document import LINKED_BY_IMPORT, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.requests import entries, option_changes
from rewriters.requests.entries import Entry
from rewriters.requests.merged_request import MergedRequest
from rewriters.requests.recognise import Recogniser, Visit, urls_of
from rewriters.requests.request import Request

_OFF = ("", "0", "false")
_UNKNOWN_BASE = lazy_pattern(r"\{\}(?:/(?!.*deployments/).*)?")


@dataclass
class Client:
    evidence: Evidence
    platforms: list[str | None] = field(default_factory=list)  # one for each client that it may be; None for no sign
    doubts: list[Diagnostic] = field(default_factory=list)
    options: list[Entry] = field(default_factory=list)
    made_by: list[Node] = field(default_factory=list)  # the calls that make it, and those that make its backend
    is_traced: bool = True  # whether we can see where it is made


class Clients:
    def __init__(self, recogniser: Recogniser) -> None:
        self._flow = recogniser.flow
        self._origins = recogniser.flow.origins
        self._addresses = recogniser.addresses
        self._platforms = recogniser.registry.platforms
        self._keys = recogniser.libraries.clients
        self._other_client = cache(self._find_other_client)
        self._module_settings = cache(self._find_module_settings)
        self._is_an_address_set = cache(self._find_address_set)
        self._set_in_code = cache(lambda variable: list(self._origins.outside.set_in_code(variable)))
        self._known: dict[tuple[Request, Node | None], Client] = {}

    def of(self, visit: Visit) -> Client:
        key = (visit.request, visit.carrier)
        if key not in self._known:
            self._known[key] = client = Client(Evidence(self._flow))
            self._judge(visit.request, visit.carrier or visit.request.call, client)
        return self._known[key]

    def name_of(self, call: Node) -> str:
        """What a call is known by, with the package that it comes from."""
        imported = [value.name for value in self._origins.of(call.get("callee")) if isinstance(value, External)]
        return " ".join(imported) or calls.method_name(call)

    def _judge(self, request: Request, call: Node, client: Client) -> None:
        if request.is_an_object:
            self._judge_by_addresses(request, client)
            return
        if request.form.endpoints:
            address = calls.keyword(call, "url") or next(iter(calls.positional(call)), None)
            urls = [*(urls_of(request.flow, call) or ["{}"]), *self._documented(address)]
            client.platforms += self._of_urls(urls, call, client)
            return
        given = [entry.value for entry in request.at((request.form.client,))] if request.form.client else []
        owners = self._origins.of(next(iter(given), None) or calls.called(call))
        values = [one for value in owners for one in self._unwrapped(value) if not _is_a_mock(one, call)]
        made = [value for value in values if isinstance(value, External) and value.is_imported]
        for value in made or [External(calls.dotted(calls.called(call)), is_imported=False)]:
            options = [entry for one in (*value.calls, call) for entry in self._options(one, client.evidence)]
            options += (entry for one in value.calls for entry in self._set_afterwards(one, client.evidence))
            if value.is_imported and not value.calls:
                settings = self._module_settings(value.name.partition(".")[0])
                near = self._origins.outside.beside(call, (entry.node for entry in settings))
                settings = [entry for entry in settings if entry.node in near]
                options += [entry for entry in settings if entry.node.document is call.document] or settings
            client.options += options
            client.made_by += [*value.calls, *self._backends(options)]
            by_options = list(self._of_options(options, client))
            by_name = self._platforms.of_name(value.name) if value.is_imported else None
            client.platforms += [request.library.platform or by_name] if by_name or not by_options else by_options
            if value.is_imported and not by_name and not value.name.startswith(request.library.modules):
                client.doubts.append(report(Code.OTHER_HOST, value.calls[0] if value.calls else call))
        client.is_traced = bool(made) and len(made) == len(values)
        if not any(client.platforms):
            client.doubts += self._redirections(request, client.is_traced)

    def _judge_by_addresses(self, request: Request, client: Client) -> None:
        """A library has the provider's address by default. A body of the application's own has none."""
        client.is_traced = False
        if isinstance(request, MergedRequest) and (configured := request.configured_addresses()) is not None:
            client.platforms += (one for at, urls in configured.items() for one in self._of_urls(urls, at, client))
            return
        is_a_clients = bool(request.form.made_by)  # which has the provider's address unless code gives it another
        places = self._origins.request_objects.clients.endpoints_of(request.call) if is_a_clients else [request.call]
        addresses = [one for place in places for one in self._addresses.near(place, request.api)]
        if is_a_clients and places and not addresses:
            client.doubts.append(report(Code.OTHER_HOST, *places))
        for entry in () if addresses else request.at(("base_url",)):
            client.platforms += self._of_urls(self._origins.texts(entry.value), entry.node, client)
        for address in addresses:
            client.platforms += self._of_urls([address.url], address.at, client)
        if not addresses and request.form in (PLAIN, OWN_TYPE) and not self._is_given_to_a_library(request):
            client.doubts.append(report(Code.OTHER_HOST, request))

    def _is_given_to_a_library(self, request: Request) -> bool:
        """Ruby's and PHP's clients take a plain table."""
        document = request.call.document
        return document.language in ("ruby", "php") and bool(self._origins.packages.paths("OpenAI", request.call))

    def _backends(self, options: list[Entry]) -> list[Node]:
        named = (entry for entry in options if entry.name in self._keys.provider_keys)
        values = (value for entry in named for value in self._origins.of(entry.value))
        return [call for value in values if isinstance(value, External) for call in value.calls]

    def _unwrapped(self, value: Value) -> Values:
        """The client inside a wrapper that only traces its calls."""
        wrapper = value.calls[0] if isinstance(value, External) and len(value.calls) == 1 else None
        is_tracing = wrapper and calls.method_name(wrapper) in self._keys.tracing_wrappers
        inner = calls.positional(wrapper)[:1] if wrapper and is_tracing else []
        return self._origins.of(inner[0]) if inner else (value,)

    def _options(self, call: Node, evidence: Evidence) -> Iterator[Entry]:
        fields = entries.of_call(self._origins, call)
        found = fields.entries + option_changes.entries_set(
            option_changes.changes(fields, call, self._flow, evidence, ALIASES), self._flow
        )
        for entry in list(found):
            if entry.name.startswith("#") and call.document.family is Family.JAVASCRIPT:
                found += entries.of_value(self._origins, entry.value).entries
                found += self._configured(entry.value, evidence)
        for entry in found:
            yield entry
            if entry.name in self._keys.nested_keys:
                yield from entries.of_value(self._origins, entry.value).entries

    def _configured(self, argument: Node | None, evidence: Evidence) -> Iterator[Entry]:
        """The options inside `new OpenAIApi(new Configuration({...}))`."""
        for value in self._origins.of(argument):
            if isinstance(value, External) and value.name.removesuffix("()") in self._keys.option_classes:
                yield from (entry for call in value.calls for entry in self._options(call, evidence))

    def _set_afterwards(self, made: Node, evidence: Evidence) -> list[Entry]:
        """As in `client.base_url = ...`."""
        if not self._is_an_address_set(made.document.family):
            return []
        changes = changes_among(evidence.follow(made, (), ALIASES).places)
        found = option_changes.entries_set((one.node for one in changes), self._flow)
        return [entry for entry in found if entry.name in self._keys.url_keys and not self._keeps_its_own(entry)]

    def _keeps_its_own(self, entry: Entry) -> bool:
        """Unless a variable is set that the repository does not set, just as with the SDK's own."""
        others = [value for value in self._origins.of(entry.value) if not isinstance(value, Variable)]
        return bool(others) and all(
            isinstance(one, External) and one.name.endswith(f").{entry.name}") for one in others
        )

    def _find_address_set(self, family: Family) -> bool:
        """Saves following every client."""
        project, keys = self._origins.project, self._keys.url_keys
        is_set = re.compile(rb"(?<!self)(?<!this)\.(?:%s)\s*=(?!=)" % "|".join(keys).encode())
        paths = {path for key in keys for path in project.holding(f".{key}", family)}
        return any(is_set.search(project.code(family)[path]) for path in paths)

    def _find_module_settings(self, module: str) -> list[Entry]:
        """Assignments such as `openai.api_base = ...`."""
        project, found = self._origins.project, []
        for key in (*self._keys.url_keys, *self._keys.provider_keys):
            dotted = f"{module}.{key}"
            is_set = re.compile(rb"%s\s*(?:=(?!=)|:)" % re.escape(dotted.encode()))
            for document in project.documents(project.matching(is_set, [dotted], Family.PYTHON)):
                for match in is_set.finditer(document.code.utf8):
                    node = document.at(match.start() + len(module) + 1)
                    if node.slot == "target" and node.parent and calls.dotted(node) == dotted:
                        is_certain = node.enclosing(Kind.BLOCK) is None
                        found.append(Entry(key, node, node.parent.get("value"), is_certain=is_certain))
        return found

    def _of_options(self, options: list[Entry], client: Client) -> Iterator[str | None]:
        named = [
            entry
            for entry in options
            if entry.name in self._keys.platform_keys or entry.name in self._keys.provider_keys
        ]
        signs = [sign for entry in named for sign in self._of_named(entry)]
        if any(signs):
            yield from signs
            return
        for entry in (entry for entry in options if entry.name in self._keys.url_keys):
            values = self._origins.of(entry.value)
            if not entry.is_certain or any(isinstance(value, Variable) or is_nothing(value) for value in values):
                yield None
            urls = [] if all(map(is_nothing, values)) else self._origins.texts(entry.value)
            urls += self._documented(entry.value)
            yield from self._of_urls(urls, entry.node, client, may_be_unset=any(map(is_nothing, values)))

    def _documented(self, address: Node | None) -> list[str]:
        """The addresses that the README shows for its variable, if they are all a provider's own."""
        parts = [address, *(part for one in nodes(self._origins.of(address), Kind.TEMPLATE) for part in one.children)]
        variables = (value for part in parts for value in self._origins.of(part) if isinstance(value, Variable))
        urls = [url for variable in variables for url in self._origins.outside.documented_addresses(variable.name)]
        return urls if all(map(self._is_a_providers_own, urls)) else []

    def _is_a_providers_own(self, url: str) -> bool:
        platform = self._platforms.of_url(url)
        return platform is not None and bool(self._platforms[platform].api)

    def _of_urls(self, urls: list[str], at: Node, client: Client, may_be_unset: bool = False) -> Iterator[str | None]:
        """An address that is set at run time is only a note when its default is the provider's."""
        unknown = [url for url in urls if _UNKNOWN_BASE.fullmatch(url)]
        written = [url for url in urls if url not in unknown]
        is_its_default = (bool(written) or may_be_unset) and all(map(self._is_a_providers_own, written))
        for url in urls:
            if url in unknown and is_its_default:
                client.doubts.append(report(Code.OTHER_HOST, at, rank=Rank.NOTE))
            else:
                yield self._of_url(url, at, client)

    def _of_named(self, entry: Entry) -> Iterator[str | None]:
        for value in self._origins.of(entry.value):
            text = value.name if isinstance(value, Node) else None
            if is_nothing(value) or (text is not None and text.lower() in _OFF):
                yield None
            elif entry.name in self._keys.platform_keys:
                yield self._keys.platform_keys[entry.name]
            else:
                yield self._platforms.of_name(text or (value.name if isinstance(value, External) else ""))
        if not entry.is_certain:
            yield None

    def _of_url(self, url: str, at: Node, client: Client) -> str | None:
        platform = self._platforms.of_url(url.replace("{}", "x"))
        host = url.partition("://")[2].partition("/")[0]
        if platform is None or (host.replace("{}", "").strip(":") == "" and "{}" in host):
            if url:
                client.doubts.append(report(Code.OTHER_HOST, at))
            return (
                self._platforms.of_name(at.text)
                if "/deployments/" not in url
                else self._platforms.by_prefix["deployments/"]
            )
        return platform

    def redirecting_variables(self, maker: str, at: Node) -> Iterator[Diagnostic]:
        """A doubt for each variable that sends this maker's clients elsewhere without a word in the code."""
        for variable in self._keys.variables.get(maker, ()):
            written = [(value, value.name) for value in self._origins.outside.definitions(variable, at)]
            in_code = self._origins.outside.beside(at, self._set_in_code(variable))
            written += ((value, text) for value in in_code for text in self._origins.texts(value))
            for value, setting in written:
                text = setting.removeprefix(f"{variable}=")
                if (
                    text.lower() not in (*_OFF, maker)
                    and self._platforms.of_url(text) != maker
                    and not text.startswith("$")
                ):
                    yield report(Code.OTHER_HOST, value)

    def _redirections(self, request: Request, is_traced: bool) -> Iterator[Diagnostic]:
        yield from self.redirecting_variables(request.api.partition(".")[0], request.call)
        application = self._origins.project.applications.of(request.call.document.path)
        if not is_traced and (other := self._other_client(request.library, application)):
            yield report(Code.OTHER_HOST, other, request)

    def _find_other_client(self, library: Library, application: str) -> Node | None:
        """A client in the repository that does not go to the library's maker."""
        project = self._origins.project
        families = [family for family in LINKED_BY_IMPORT if family.value == library.language]
        paths = [path for module in library.modules[:1] for path in project.holding(module, *families)]
        hosts = (word for platform in self._platforms.all.values() for word in platform.words)
        sign = re.compile("|".join([*self._keys.url_keys, *self._keys.platform_keys, *map(str.title, hosts)]).encode())
        for path in (path for path in paths if not project.applications.is_outside(path, application)):
            source = project.source(path)
            is_likely = source and not is_test(path) and sign.search(source.utf8)
            document = project.document(path) if is_likely else None
            targets = (
                [
                    one.get("target")
                    for one in document.imports_with(*library.modules)
                    if one.name.startswith(library.modules)
                ]
                if document
                else []
            )
            for call in (call for target in targets if target for call in self._constructions(target)):
                probe = Client(Evidence(self._flow))
                platforms = [one for one in self._of_options(list(self._options(call, probe.evidence)), probe) if one]
                is_named = self._platforms.of_name(calls.dotted(call))
                if is_named or probe.doubts or any(not self._platforms[one].api for one in platforms):
                    return call
        return None

    def _constructions(self, imported: Node) -> Iterator[Node]:
        for node in imported.document.around(imported.name):
            call = (node.within(Kind.MEMBER, "object") or node).within(Kind.CALL, "callee")
            if call and calls.method_name(call)[:1].isupper():
                yield call


def _is_a_mock(client: Value, request: Node) -> bool:
    """Whether a test makes it, and hands it to the application's own request."""
    made = client.calls[:1] if isinstance(client, External) else ()
    return any(is_test(call.document.path) for call in made) and not is_test(request.document.path)
