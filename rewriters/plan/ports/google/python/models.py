"""Port model objects and their chats. What held a model object holds the model's ID afterwards."""

from collections.abc import Sequence
from enum import Enum, auto

from rewriters.flow.names import calls, classes, scopes
from rewriters.languages.editing import layout, statements
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports.google import following, objects
from rewriters.plan.ports.google.python import contents, replies
from rewriters.plan.ports.google.python.clients import Clients
from rewriters.plan.ports.google.python.settings import (
    Setting,
    config_of,
    merged,
    require_no_clash,
    settings_in,
    without_automatic_calls,
)
from rewriters.plan.ports.google.python.work import Work, is_in_a_thread, quoted
from rewriters.plan.ports.google.splicing import Group, Pieces
from rewriters.plan.ports.port import CannotPortError

_OF_A_MODEL = ("generate_content", "generate_content_async", "count_tokens", "count_tokens_async", "start_chat")
_OF_A_CHAT = ("send_message", "send_message_async")


class Home(Enum):
    """Where a model object's settings go."""

    IN_EACH_CALL = auto()
    BESIDE_THE_ID = auto()  # in a variable or attribute of their own
    WITH_THE_ID = auto()  # in a dictionary of keywords, for a model object that is handed around


def calls_on(work: Work, maker: Node) -> list[Node]:
    members = objects.members_of(work.port, maker, "a model object")
    return [_thread_of(one) or following.call_of(one, _OF_A_MODEL, "a model object") for one in members]


def _thread_of(member: Node) -> Node | None:
    """The new SDK's own coroutine takes the place of a call that is run in a thread."""
    call = member.within(Kind.CALL, "arg")
    is_run_there = call and is_in_a_thread(call) and call.get("arg") is member and member.name == "generate_content"
    return call if is_run_there else None


class Models:
    """Model objects that share calls, and so take one form."""

    def __init__(self, work: Work, makers: Sequence[Node], used_in: Sequence[Node]) -> None:
        self._work, self._makers, self._calls = work, makers, used_in
        given = {maker: work.arguments(maker, "GenerativeModel") for maker in makers}
        self._ids = {maker: following.required(given[maker], "model_name", maker) for maker in makers}
        self._history_reads: list[Node] = []
        self._sends = {call: self._sends_of(call) for call in used_in if calls.method_name(call) == "start_chat"}
        every_call = [*used_in, *(send for sends in self._sends.values() for send in sends)]
        self._given = {call: work.arguments(call, _plain_name(call)) for call in every_call}
        self._settings = {node: self._settings_of(node, one) for node, one in (given | self._given).items()}
        self._streams = {call for call in every_call if self._port_reply(call)}
        self._has_settings = any(self._settings[maker] for maker in makers)
        self._config_name = ""
        self._is_laid_over = any(self._settings[call] for call in every_call)  # some call has settings of its own
        self._home = self._choose_home(every_call)
        self._report_split_turns()
        self.lasting = [call for call in used_in if call in self._sends or call in self._streams]
        self.is_an_id = self._home is not Home.WITH_THE_ID
        work.port.calls += [*makers, *every_call]

    def _sends_of(self, start: Node) -> list[Node]:
        sends = []
        for member in objects.members_of_a_chat(self._work.port, start):
            if member.name == "last" and (text := member.within(Kind.MEMBER, "object")) and text.name == "text":
                self._work.splicer.rename(member, "get_history()[-1].parts[0]")
                self._history_reads.append(member)
                continue
            if member.name != "history":
                sends.append(following.call_of(member, _OF_A_CHAT, "a chat"))
                continue
            access = member.within(Kind.MEMBER, "object")
            if member.slot == "target" or (access and access.slot in ("callee", "target")):
                raise CannotPortError(member, "the code changes a chat's history")
            self._work.splicer.rename(member, "get_history()")
            self._history_reads.append(member)
        if len({calls.method_name(one) for one in sends}) > 1:
            raise CannotPortError(start, "one chat is used both with and without await")
        return sends

    def _settings_of(self, call: Node, given: dict[str, Node]) -> list[Setting]:
        found = settings_in(self._work, given)
        if tools := given.get("tools"):
            flags = [self._given[one].get("enable_automatic_function_calling") for one in self._calls]
            automatic = {one.text if one else "False" for one in flags}
            if automatic == {"False"}:
                found.append(without_automatic_calls(tools))
            elif automatic != {"True"}:
                raise CannotPortError(call, "its functions are called automatically only some of the time")
        return found

    def _port_reply(self, call: Node) -> bool:
        """Return whether the call streams."""
        name, stream = _plain_name(call), self._given[call].get("stream")
        if stream and stream.text not in ("True", "False"):
            raise CannotPortError(stream, "it may or may not stream")
        if stream and is_in_a_thread(call):
            raise CannotPortError(stream, "a stream is opened in one thread and read in another")
        if name == "count_tokens":
            replies.port_readers(self._work, call, "count")
        is_a_request = name in ("generate_content", "send_message")
        return is_a_request and replies.port_reply(self._work, call, stream is not None and stream.text == "True")

    def _choose_home(self, every_call: Sequence[Node]) -> Home:
        if not self._has_settings or any(maker.slot == "object" for maker in self._makers):
            return Home.IN_EACH_CALL
        first = self._settings[self._makers[0]]
        can_be_repeated = not self._makers[1:] and all(
            _is_the_same_at(one.value, call) for one in first for call in every_call
        )
        is_named_already = len(first) == 1 and not first[0].key and first[0].value.kind is Kind.NAME
        if can_be_repeated and (self._is_laid_over or is_named_already):
            return Home.IN_EACH_CALL
        targets = [_target_of(maker) for maker in self._makers]
        is_near = all(target and all(_reads(call, target) for call in self._calls) for target in targets)
        if is_near and not any(self._settings[send] for sends in self._sends.values() for send in sends):
            return Home.BESIDE_THE_ID
        return Home.IN_EACH_CALL if self._is_laid_over else Home.WITH_THE_ID

    def _report_split_turns(self) -> None:
        if self._history_reads and any(send in self._streams for sends in self._sends.values() for send in sends):
            following.doubt(self._work.port, self._history_reads[0], self._work.tables["split_turns"])

    def write(self, clients: Clients, config_names: dict[Node, list[str]]) -> None:
        """`config_names` has those that each scope has been given so far."""
        if self._home is Home.BESIDE_THE_ID:
            self._name_the_config(config_names)
        for maker in self._makers:
            self._write_maker(maker)
        for call in self._calls:
            self._write_call(call, clients)
        for start, sends in self._sends.items():
            for send in sends:
                self._write_send(send, start)

    def _name_the_config(self, taken: dict[Node, list[str]]) -> None:
        target = _target_of(self._makers[0]) or self._makers[0]
        is_an_attribute = target.kind is Kind.MEMBER
        scope = (target.enclosing(Kind.CLASS) if is_an_attribute else scopes.scope_of(target)) or target.document.root
        nearby = [
            name for other, own in taken.items() if other.contains(scope) or scope.contains(other) for name in own
        ]
        places = self._work.origins.lineage(scope) if is_an_attribute else [scope]
        name = following.free_name(("config", f"{target.name}_config"), places, nearby)
        taken.setdefault(scope, []).append(name)
        self._config_name = f"self.{name}" if is_an_attribute else name

    def _write_maker(self, maker: Node) -> None:
        work, model, settings = self._work, self._ids[maker], self._settings[maker]
        if maker.slot == "object":
            return
        if self._is_only_an_alias(maker) and maker.parent and (edit := statements.remove(maker.parent, work.port.why)):
            work.port.edits.append(edit)
            return
        pieces: Pieces = [model] if model.kind is not Kind.CHOICE or maker.slot == "value" else ["(", model, ")"]
        if self._home is not Home.IN_EACH_CALL:
            config = config_of(work, settings, maker, as_a_table=self._is_laid_over) if settings else ["None"]
            items: list[Pieces] = [[f"{quoted('model', maker)}: ", model], [f"{quoted('config', maker)}: ", *config]]
            beside = [model, "\n", f"{self._config_name} = ", *config]
            pieces = beside if self._home is Home.BESIDE_THE_ID else [Group("{", items, "}")]
        work.splicer.rebuild(maker, pieces)

    def _is_only_an_alias(self, maker: Node) -> bool:
        """Whether the statement would be `model = name`, in a function whose calls can as well read `name`."""
        target, model = _target_of(maker), self._ids[maker]
        if self._makers[1:] or self._has_settings or not target or not target.kind is model.kind is Kind.NAME:
            return False
        is_local = scopes.scope_of(target).kind is Kind.FUNCTION and bool(maker.parent and maker.parent.parent)
        is_only_called = set(scopes.uses_of(target)) == set(map(_owner, self._calls))
        has_company = any(
            one.parent is (maker.parent or maker).parent for call in self._calls for one in call.ancestors()
        )
        return is_local and is_only_called and has_company and all(_is_the_same_at(model, one) for one in self._calls)

    def _write_call(self, call: Node, clients: Clients) -> None:
        work, given, name = self._work, self._given[call], _plain_name(call)
        owner = _owner(call)
        is_inlined = owner in self._makers or self._is_only_an_alias(self._makers[0])
        model: str | Node = self._ids[owner if owner in self._makers else self._makers[0]] if is_inlined else owner
        if not is_inlined and clients.is_made_late(call) and any(one.kind is Kind.CALL for one in owner.walk()):
            model = following.named_above(work.splicer, owner, ("model", "gemini_model"))  # which may make the client
        items: list[Pieces] = [["model=" if self.is_an_id else "**", model]]
        if name != "start_chat":
            prompt = following.required(given, "contents", call)
            contents.port_prompt(work, prompt)
            items.append(["contents=", prompt])
        if name != "count_tokens":
            items += self._config(call, self._settings[call])
        elif self._has_settings:
            items[0] = items[0] if self.is_an_id else ["model=", model, f"[{quoted('model', call)}]"]
            work.port.warn(call, work.tables["counts_less"])
        if (history := given.get("history")) and (history.kind is not Kind.LIST or history.children):
            contents.port_history(work, history)
            items.append(["history=", history])
        is_async = any(map(_is_async, self._sends.get(call, [call])))
        method = work.port.facts.calls[name] + ("_stream" if call in self._streams else "")
        work.splicer.rebuild(call, [Group(f"{clients.at(call)}{'.aio' if is_async else ''}.{method}(", items, ")")])

    def _write_send(self, send: Node, start: Node) -> None:
        """A message's config takes the place of the chat's, so it has to repeat the model's settings."""
        message = following.required(self._given[send], "content", send)
        contents.port_prompt(self._work, message, is_a_message=True)
        config = self._config(send, self._settings[send]) if self._settings[send] else []
        method = "send_message_stream" if send in self._streams else "send_message"
        if config or calls.method_name(send) != method or send.all("arg") != [message]:
            items: list[Pieces] = [[message], *config]
            self._work.splicer.rebuild(send, [calls.receiver(send) or start, Group(f".{method}(", items, ")")])

    def _config(self, call: Node, own: Sequence[Setting]) -> list[Pieces]:
        if self._home is Home.BESIDE_THE_ID and own:
            for maker in self._makers:
                require_no_clash(self._work, self._settings[maker], own)
            return [["config=", *config_of(self._work, own, call, as_a_table=True, base=self._config_name)]]
        if self._home is not Home.IN_EACH_CALL:
            return [[f"config={self._config_name}"]] if self._config_name else []
        if self._has_settings and self._makers[1:]:
            raise CannotPortError(call, "model objects with settings of their own share a call that has some too")
        inherited = self._settings[self._makers[0]]
        settings = merged(self._work, inherited, own)
        for one in settings:
            if one in inherited and not call.contains(one.value) and not _is_the_same_at(one.value, call):
                raise CannotPortError(one.value, "a setting of the model object cannot be read where it is called")
        return [["config=", *config_of(self._work, settings, call)]] if settings else []


def _plain_name(call: Node) -> str:
    return "generate_content" if is_in_a_thread(call) else calls.method_name(call).removesuffix("_async")


def _is_async(call: Node) -> bool:
    return is_in_a_thread(call) or calls.method_name(call).endswith("_async")


def _owner(call: Node) -> Node:
    method = calls.called(call)
    return (method.get("object") if method else None) or call


def _target_of(maker: Node) -> Node | None:
    """The variable or `self.attribute` that a statement of its own gives the model object to."""
    assignment = maker.within(Kind.ASSIGN, "value")
    target = assignment.get("target") if assignment and assignment.slot == "body" else None
    if not assignment or not target or layout.indent_of(assignment) is None or maker.outer != (maker.start, maker.end):
        return None
    own_scope = target.enclosing(Kind.FUNCTION, Kind.CLASS) or target.document.root
    if target.kind is Kind.NAME:
        return target if scopes.scope_of(target) is own_scope and own_scope.kind is not Kind.CLASS else None
    return target if target.text == f"self.{target.name}" else None


def _reads(call: Node, target: Node) -> bool:
    owner = _owner(call)
    if owner.text != target.text:
        return False
    if target.kind is Kind.NAME:
        return target in scopes.bindings_of(owner)
    return owner.enclosing(Kind.CLASS) is target.enclosing(Kind.CLASS)


def _is_the_same_at(value: Node, call: Node) -> bool:
    """Whether an expression can be worked out at the call instead, with the same result."""
    for node in value.walk():
        if node.kind is Kind.CALL:
            return False
        if node.kind is not Kind.NAME or node.slot == "key":
            continue
        if cls := classes.own_class(node):
            is_set_once = len(classes.assigned(cls, (node.parent or node).name)) == 1
            if not is_set_once or call.enclosing(Kind.CLASS) is not cls:
                return False
        elif not following.is_seen_from(node, call) or _is_bound_again(node):
            return False
    return True


def _is_bound_again(name: Node) -> bool:
    scope = scopes.scope_of(scopes.bindings_of(name)[0])
    found = (one for one in name.document.around(name.name, scope) if one.kind is Kind.NAME and scopes.binder(one))
    return any(one.start > name.start and scopes.scope_of(one) is scope for one in found)
