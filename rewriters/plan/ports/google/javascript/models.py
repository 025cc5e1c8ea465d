"""Port model objects and their chats.

What held a model object holds its ID afterwards, or with settings its `{ model, config }`. Where its calls cannot name
the client, it holds `{ ai, request }`.
"""

from collections.abc import Iterator, Mapping, Sequence

from rewriters.flow.names import calls
from rewriters.flow.values import nodes
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports.calls import only_literal
from rewriters.plan.ports.google import following, objects
from rewriters.plan.ports.google.javascript.clients import Clients
from rewriters.plan.ports.google.javascript.replies import Replies
from rewriters.plan.ports.google.splicing import Group, Pieces, Splicer
from rewriters.plan.ports.port import CannotPortError, Port

_SETTINGS = ("generationConfig", "systemInstruction", "safetySettings", "tools", "toolConfig")
_OF_A_CHAT = ("sendMessage", "sendMessageStream", "getHistory")


def calls_on(port: Port, maker: Node) -> list[Node]:
    members = objects.members_of(port, maker, "a model object")
    return [following.call_of(one, port.facts.calls, "a model object") for one in members]


class Models:
    """Model objects that share calls, and so take one form."""

    def __init__(self, port: Port, splicer: Splicer, makers: Sequence[Node], used_in: Sequence[Node]) -> None:
        self._port, self._splicer, self._makers, self._calls = port, splicer, makers, used_in
        self._replies = Replies(port, splicer)
        self._given = {maker: _pairs(maker.get("arg"), maker, ("model", *_SETTINGS)) for maker in makers}
        self._carries_its_client = not self._can_reach_the_client()
        has_settings = any(self._config(maker, _settings(self._given[maker])) for maker in makers)
        self._is_an_id = not has_settings and not self._carries_its_client
        port.calls += [*makers, *used_in]

    @property
    def type_name(self) -> str:
        """In TypeScript, the type of what a model object has become."""
        request = "{ model: string; config?: GenerateContentConfig }"
        if self._carries_its_client:
            return f"{{ ai: GoogleGenAI; request: {request} }}"
        return "string" if self._is_an_id else request

    def write(self) -> None:
        for maker in (one for one in self._makers if one.slot != "object"):
            model = following.required(self._given[maker], "model", maker)
            request = _object([[model], *self._config_entry(maker, _settings(self._given[maker]))])
            if self._carries_its_client:
                request = _object([_entry("ai", calls.receiver(maker) or maker), ["request: ", request]])
            is_a_body = maker.document.code.slice(0, maker.start).rstrip().endswith("=>")
            as_an_object: Pieces = ["(", request, ")"] if is_a_body else [request]
            self._splicer.rebuild(maker, [following.value_of(model)] if self._is_an_id else as_an_object)
        for call in self._calls:
            self._write_call(call)

    def _write_call(self, call: Node) -> None:
        name, owner, argument = calls.method_name(call), calls.receiver(call) or call, call.get("arg")
        if call.all("arg")[1:]:
            raise CannotPortError(call, "the port has no equal for the request options of one call")
        own: dict[str, Node] = {}
        if name == "startChat":
            own = _pairs(argument, call, ("history", *_SETTINGS)) if argument else {}
            rest = list(self._history(own.get("history")))
            self._write_chat(call)
        elif argument and argument.kind is Kind.MAP and calls.keyword(call, "contents"):
            own = _pairs(argument, call, ("contents", *_SETTINGS))
            rest = [[own["contents"]]]
        else:
            rest = [_entry("contents", self._prompt(argument, call))]
        if name.startswith("generateContent"):
            self._replies.of_a_request(call, is_streamed=name.endswith("Stream"))
        elif name != "startChat":
            (self._replies.of_a_count if name == "countTokens" else self._replies.of_an_embedding)(call)
        client, held = self._client_and_request(call, owner)
        config: list[Pieces] = []
        if name in ("countTokens", "embedContent"):
            model = self._only_the_id(call, owner, held)
        else:
            model, config = self._model_and_config(call, owner, held, _settings(own))
        request: Pieces = held if model[0] == "..." and not rest and not config else [_object([model, *rest, *config])]
        self._splicer.rebuild(call, [*client, f".{self._port.facts.calls[name]}(", *request, ")"])

    def _can_reach_the_client(self) -> bool:
        try:
            for call in self._calls:
                self._client(call, self._splicer.trial())
        except CannotPortError:
            return False
        return True

    def _client_and_request(self, call: Node, owner: Node) -> tuple[Pieces, Pieces]:
        """The second is what the model object has become, at this call."""
        if not self._carries_its_client or owner in self._given:
            return self._client(call, self._splicer), [owner]
        is_computed = any(one.kind is Kind.CALL for one in owner.walk())
        name = following.named_above(self._splicer, owner, ("model", "gemini")) if is_computed else owner
        return [name, ".ai"], [name, ".request"]

    def _client(self, call: Node, splicer: Splicer) -> Pieces:
        clients = [calls.receiver(maker) or maker for maker in self._makers]
        if len({(one.document, one.text) for one in clients}) > 1:
            raise CannotPortError(call, "it is called on model objects of different clients")
        return Clients(self._port, splicer).at(call, self._makers[0], clients[0])

    def _only_the_id(self, call: Node, owner: Node, held: Pieces) -> Pieces:
        if any(self._config(maker, _settings(self._given[maker])) for maker in self._makers):
            if any(maker.all("arg")[1:] for maker in self._makers):
                raise CannotPortError(call, "the model object's request options would not apply to this call")
            self._port.warn(call, self._port.facts.tables["counts_less"])
        if owner in self._given:
            return [following.required(self._given[owner], "model", owner)]
        return _entry("model", owner) if self._is_an_id else ["model: ", *held, ".model"]

    def _model_and_config(
        self, call: Node, owner: Node, held: Pieces, own: Mapping[str, Node]
    ) -> tuple[Pieces, list[Pieces]]:
        """In the old SDK, a call's `generationConfig` took the place of the model's, and left its other settings."""
        if owner in self._given:
            model = following.required(self._given[owner], "model", owner)
            return [model], self._config_entry(owner, _settings(self._given[owner]) | dict(own))
        if self._is_an_id:
            return _entry("model", owner), self._config_entry(None, own)
        if not own:
            return ["...", *held], []
        if self._makers[1:] or (owner.kind is Kind.CALL and not self._carries_its_client):
            raise CannotPortError(call, "its settings cannot be laid over those of the model object")
        inherited = _settings(self._given[self._makers[0]])
        kept: list[Pieces] = [["...", *held, ".config"]] if self._config(self._makers[0], inherited) else []
        if "generationConfig" in own and "generationConfig" in inherited:
            names = [*inherited, *(["httpOptions"] if self._makers[0].all("arg")[1:] else [])]
            kept = [[f"{name}: ", *held, f".config.{name}"] for name in names if name not in own]
        return ["...", *held], [["config: ", _object([*kept, *self._config(None, own)])]]

    def _config_entry(self, maker: Node | None, settings: Mapping[str, Node]) -> list[Pieces]:
        items = self._config(maker, settings)
        if len(items) == 1 and items[0][0] == "...":
            return [["config: ", *items[0][1:]]]
        return [["config: ", _object(items)]] if items else []

    def _config(self, maker: Node | None, settings: Mapping[str, Node]) -> list[Pieces]:
        """The new SDK would drop a `generationConfig` key without an error, so its items go into `config` itself."""
        items: list[Pieces] = []
        for name, pair in settings.items():
            value = following.value_of(pair)
            if name != "generationConfig":
                items.append([pair])
            else:
                items += ([one] for one in value.children) if value.kind is Kind.MAP else [["...", value]]
        for options in maker.all("arg")[1:] if maker else ():
            _pairs(only_literal(self._port, options), options, self._port.facts.tables["request_options"])
            items.append(_entry("httpOptions", options))
        return items

    def _prompt(self, argument: Node | None, call: Node) -> Node:
        if not argument or argument.kind is Kind.SPREAD:
            raise CannotPortError(call, "its prompt is not in view")
        for table in nodes(self._port.analysis.origins.of(argument), Kind.MAP):
            if not {one.name for one in table.children} <= {"text", "inlineData", "fileData"}:
                raise CannotPortError(table, "the port has no equal for a request that is written in this way")
        return argument

    def _history(self, pair: Node | None) -> Iterator[Pieces]:
        history = following.value_of(pair) if pair else None
        if not pair or not history or (history.kind is Kind.LIST and not history.children):
            return
        origins = self._port.analysis.origins
        for turn in nodes(origins.items(origins.of(history), history), Kind.MAP):
            if nodes(origins.member([turn], "parts", turn), Kind.STRING, Kind.TEMPLATE):
                raise CannotPortError(turn, "the parts of a turn are a string, which the new SDK does not take")
        yield [pair]

    def _write_chat(self, start: Node) -> None:
        for member in objects.members_of_a_chat(self._port, start):
            call = following.call_of(member, _OF_A_CHAT, "a chat")
            if member.name == "getHistory":
                if call.slot == "object" and call.parent and call.parent.name == "then":
                    raise CannotPortError(call, "the new getHistory gives no promise")
                continue
            if call.all("arg")[1:]:
                raise CannotPortError(call, "the port has no equal for the request options of one call")
            self._port.calls.append(call)
            self._replies.of_a_request(call, is_streamed=member.name.endswith("Stream"))
            message = _entry("message", self._prompt(call.get("arg"), call))
            self._splicer.rebuild(call, [member, "(", _object([message]), ")"])


def _pairs(table: Node | None, call: Node, known: Sequence[str]) -> dict[str, Node]:
    if not table or table.kind is not Kind.MAP:
        raise CannotPortError(call, "its options are not written in the call")
    for pair in table.children:
        if following.value_of(pair) and pair.name not in known:
            raise CannotPortError(pair, f"the port has no equal for {pair.name}")
    return {pair.name: pair for pair in table.children}


def _settings(given: Mapping[str, Node]) -> dict[str, Node]:
    return {name: pair for name, pair in given.items() if name in _SETTINGS}


def _entry(key: str, value: Node) -> Pieces:
    return [value] if value.document.code.slice(*value.outer) == key else [f"{key}: ", value]


def _object(items: Sequence[Pieces]) -> Group:
    return Group("{ ", items, " }")
