"""A request in Python or JavaScript, as the rules see it."""

import re
from collections.abc import Callable
from functools import cached_property

from registry.rules.view import Given, Param, Truth, strongest
from rewriters.flow.evidence import Evidence, readers_of
from rewriters.flow.names import calls
from rewriters.flow.reach import Reach
from rewriters.flow.values import External, nodes
from rewriters.languages.nodes import Kind, Node
from rewriters.manifests import Manifests, version
from rewriters.requests import entries, wrappers
from rewriters.requests.client import Client
from rewriters.requests.entries import Entry
from rewriters.requests.numbers import amounts
from rewriters.requests.prefill import Prefill
from rewriters.requests.reply_content import ReplyContent
from rewriters.requests.request import Request

_SET_OUT_OF_SIGHT = Param[Entry]((Given(None, is_open=True),))


class SourceView:
    def __init__(self, request: Request, client: Client, manifests: Manifests) -> None:
        self.evidence = Evidence(request.flow)
        self._request = request
        self._client = client
        self._manifests = manifests
        self._signs = request.libraries.signs
        self._origins = request.flow.origins
        self._questions: dict[str, Callable[[], Truth]] = {
            "prefill": Prefill(request, self.evidence).truth,
            "binds_tools": lambda: self._is_bound("tools") or request.param("tools").is_set,
            "forces_tool": self._forces_tool,
            "structures_output": lambda: any(_method_of(call) != "json_schema" for call in self._structuring),
            "rebuilds_tool_calls": self._rebuilds_tool_calls,
            "uses_strict_version": self._uses_strict_version,
            "reads_url": self._reads_url,
            "reads_content": lambda: bool(self.reply_content.plain or self.reply_content.unclear),
            "picks_an_output_item": self._picks_an_output_item,
        }

    def is_fact(self, name: str) -> bool:
        signs = self._signs
        return any(name in facts for facts in (self._questions, signs.reads, signs.in_the_file, signs.traits))

    def fact(self, name: str) -> Truth:
        if name in self._signs.traits:
            return name in self._request.library.traits
        if pattern := self._signs.in_the_file.get(name):
            document = self._request.call.document
            if (key := ("holds", pattern)) not in document.memo:
                found = re.finditer(pattern.encode(), document.code.utf8)
                document.memo[key] = any(not document.is_comment(match.start()) for match in found)
            return bool(document.memo[key])
        return self._questions[name]() if name in self._questions else self._is_read(name)

    def param(self, name: str) -> Param[Entry]:
        if name == "location":
            return self._location()
        is_a_schema = name == "tools" and any(_method_of(call) == "function_calling" for call in self._structuring)
        return _SET_OUT_OF_SIGHT if is_a_schema or self._is_bound(name) else self._request.param(name)

    def _is_bound(self, name: str) -> bool:
        """Whether a method of the model object, or an agent that is given it, adds this parameter."""
        methods = (calls.method_name(call).lower() for call in self._request.later_calls)
        return (name in ("tools", "functions") and any(name in one for one in methods)) or name in self.sent_by_others

    @cached_property
    def sent_by_others(self) -> dict[str, Node]:
        return wrappers.sent_by_others(self._request)

    def amounts(self, name: str) -> list[float]:
        return [one for entry in self.param(name).spots for one in amounts(entry.value, self._origins)]

    def can_send(self, name: str, value: object = None) -> bool:
        return bool(self._request.paths(name))

    @property
    def _structuring(self) -> list[Node]:
        return [call for call in self._request.later_calls if calls.method_name(call) in self._signs.structuring]

    def _location(self) -> Param[Entry]:
        clients = self._request.libraries.clients
        defaults = clients.default_locations
        backends = [call for call in self._client.made_by if calls.method_name(call) in defaults]
        given = [entry for entry in self._client.options if entry.name in clients.location_keys]
        for backend in (call for call in backends if calls.method_name(call)[0].isupper()):
            given += entries.of_call(self._origins, backend).named("#0")
        if given or not backends:
            found = self._request.read(given or self._set_for_the_file(clients.location_keys))
            return found if found.is_given else _SET_OUT_OF_SIGHT
        return Param(tuple(Given(None, (defaults[calls.method_name(call)],)) for call in backends))

    def _set_for_the_file(self, keys: tuple[str, ...]) -> list[Entry]:
        """The options of a call such as `vertexai.init(location=...)`."""
        setups = (node.within(Kind.CALL, "callee") for node in self._request.call.document.around("init"))
        return [
            entry
            for call in setups
            if call
            for entry in entries.of_call(self._origins, call).entries
            if entry.name in keys
        ]

    def has_unseen_messages(self) -> bool:
        paths = self._request.paths("messages")
        unseen = (node for path in paths for node in self._request.fields(path).unseen)
        return any(not nodes(self._origins.of(node), Kind.STRING, Kind.TEMPLATE) for node in unseen)

    def _is_read(self, name: str) -> bool:
        paths = (tuple(path.split(".")) for path in self._signs.reads[name])
        return any(self.evidence.follow(self._request.call, path, readers_of(path, fact=name)).places for path in paths)

    def _picks_an_output_item(self) -> bool:
        listed = self._signs.output_items
        question = readers_of((listed, "0"), fact="picks_an_output_item")
        return bool(picked(self.evidence.follow(self._request.call, (listed,), question), "0", "1"))

    def _reads_url(self) -> Truth:
        return self._is_read("reads_url") or (False if self._is_read("reads_base64") else None)

    @cached_property
    def reply_content(self) -> ReplyContent:
        return ReplyContent(self._request, self.evidence)

    def _forces_tool(self) -> Truth:
        truths: list[Truth] = [
            calls.method_name(call) in self._request.form.forcing for call in self._request.later_calls
        ]
        truths.append("tool_choice" in self.sent_by_others)
        for entry in self._request.param("tool_choice").spots:
            fields = entries.of_value(self._origins, entry.value)
            texts = [node.name for node in nodes(self._origins.of(entry.value), Kind.STRING)]
            kinds = self._request.read(fields.named("type"))
            choices = [*texts, *kinds.constants] if kinds.is_given or texts else [one.name for one in fields.entries]
            truths.append(any(choice not in self._signs.free_tool_choices for choice in choices))
            truths += [None] if kinds.is_open or (fields.unseen and not texts) else []
        return strongest(truths)

    def _rebuilds_tool_calls(self) -> Truth:
        given = [entry.value for entry in self._request.param("messages").spots if entry.value]
        # Two lists that are joined with `+` have no text of their own.
        if all(any(text.replace("{}", "") for text in self._origins.texts(value)) for value in given):
            return False
        document = self._request.call.document
        is_trimmed = (
            any(re.search(r"\[-?\w*:\]$|\.slice\(-?\w+\)$", value.text) for value in given)
            and self._request.param("tools").is_set
        )
        return (
            is_trimmed
            or bool(re.search(self._signs.written_tool_call, document.code.text))
            or self._keeps_some_blocks()
        )

    def _keeps_some_blocks(self) -> bool:
        """Whether an answer goes back into the history with only some of its blocks."""
        for path in self._request.paths("messages"):
            for entry in self._request.fields(path).entries:
                contents = (
                    entries.of_value(self._origins, entry.value).named("content")
                    if Prefill(self._request, self.evidence).is_answer(entry.value) is not False
                    else []
                )
                for value in (value for content in contents for value in self._origins.of(content.value)):
                    last = value.calls[-1] if isinstance(value, External) and value.calls else None
                    if (isinstance(value, Node) and value.form == "comprehension") or (
                        last and calls.method_name(last) == "filter"
                    ):
                        return True
        return False

    def _uses_strict_version(self) -> Truth:
        request, library = self._request, self._request.library
        own = [*request.fields(()).entries, *request.fields(("#1",)).entries, *request.fields(("#2",)).entries]
        for entry in (*self._client.options, *own):
            headers = entries.of_value(self._origins, entry.value).entries if "headers" in entry.name.lower() else []
            dates = request.read(one for one in headers if one.name.lower() == self._signs.strict_header).constants
            if any(str(date) >= self._signs.strict_since for date in dates):
                return True
        if not (strict := version(library.strict_since)):
            return False
        declared = self._manifests.declared(library.language, library.package, request.call.document.path)
        is_held_back = any(self._manifests.stays_below(one, strict) for one in declared)
        return any(self._manifests.is_at_least(one, strict) for one in declared) or (
            bool(declared) and not is_held_back
        )


def picked(listed: Reach, *positions: str) -> list[Node]:
    """Find where one of these items is taken from a list by its number."""
    items = (node.within(Kind.MEMBER, "object") for node in listed.places)
    return [item for item in items if item and item.name in positions]


def _method_of(call: Node) -> str:
    method = calls.keyword(call, "method")
    return method.name if method else ""
