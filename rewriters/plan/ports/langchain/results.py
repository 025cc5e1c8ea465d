"""Follow a LangChain model to each use, and turn a message back into text where the code got a string."""

import re
from collections.abc import Iterator

from rewriters.files.kinds import is_test
from rewriters.flow.names import calls, scopes
from rewriters.flow.reach import Arrival, Reach
from rewriters.flow.values import External, is_nothing
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports import library_names
from rewriters.plan.ports.port import CannotPortError, Port
from rewriters.requests.pins import pins_holding
from rewriters.requests.request import Request
from rewriters.requests.sinks import Sink


class Results:
    def __init__(self, port: Port, request: Request, parser_module: str) -> None:
        self._port, self._request, self._parser_module = port, request, parser_module
        self._tables, self._methods = port.facts.tables, port.facts.tables["methods"]
        self._seen: set[Node] = set()

    def follow(self, model: Node) -> None:
        """`model` makes the model, or binds options to it."""
        if model in self._seen:
            return
        self._seen.add(model)
        reach = self._port.analysis.flow.reach(model)
        understood = {call for place in reach.places for call in self._change_use(place)}
        for arrival in reach.arrivals:
            if arrival.call not in understood and not is_test(arrival.call.document.path):
                self._require_either_kind(arrival)
        for gap in reach.gaps:
            if gap.stops_the_search or (gap.at not in understood and not is_test(gap.at.document.path)):
                raise CannotPortError(gap.at, "the model goes where it cannot be followed")
        self._require_no_old_type(reach)
        for holder in reach.passages:
            if holder.kind is Kind.MAP and holder.within(Kind.SPREAD) and _pipe_around(holder):
                raise CannotPortError(holder, "the model is one of several steps that run side by side")

    def _change_use(self, place: Node) -> Iterator[Node]:
        """Yield the call in which the model is used here, once that is settled."""
        member = place.within(Kind.MEMBER, "object")
        call, name = (member or place).within(Kind.CALL, "callee"), member.name if member else "()"
        if _pipe_around(place) or (place.slot == "arg" and place.parent and calls.method_name(place.parent) == "pipe"):
            self._end_with_a_parser(place, _next_step(place))
            yield place.parent or place
        elif call and name == "pipe":
            self._end_with_a_parser(place, call.get("arg"))
            yield call
        elif sequence := self._sequence_around(place):
            later = [one for one in place.parent.children if one.start > place.start] if place.parent else []
            if not later or not self._is_a_parser(later[0]):
                self._port.put(place, place.outer_end, place.outer_end, f", {self._new_parser(place)}")
            yield sequence
        elif call:
            self._change_call(place, call, name)
            yield call
        elif member and (member.slot == "target" or any(name in names for names in self._methods.values())):
            raise CannotPortError(member, "the code changes the model, or hands one of its methods on")

    def _change_call(self, model: Node, call: Node, name: str) -> None:
        port, methods = self._port, self._methods
        if name in methods["the_same"]:
            return
        if name in methods["a_model"]:
            self.follow(call)
            return
        if not any(name in methods[kind] for kind in ("a_message", "a_list", "a_stream", "replaced")):
            raise CannotPortError(call, f"a chat model's {name} is not known to do the same")
        self._require_only_such_models(model)
        if name in methods["replaced"]:
            arguments = call.all("arg")
            if len(calls.positional(call)) != 1 or any(one.name != "stop" for one in arguments[1:]):
                raise CannotPortError(call, "the model is called with more than a prompt")
            callee = call.get("callee") or model
            start, text = (model.outer_end, ".invoke") if name == "()" else (callee.end - len(name), "invoke")
            port.put(call, start, max(start, callee.end), text)
        if name in methods["a_stream"]:
            self._read_pieces(call)
        elif call.slot != "body":  # a statement of its own, whose result nothing takes
            self._read_text(call, name)

    def _read_text(self, call: Node, name: str) -> None:
        port, text, is_python = self._port, self._text_at(call), call.document.family is Family.PYTHON
        before, after = _around(call)
        is_awaited = "await" in before
        each = f".map((message) => message.{text})" if name in self._methods["a_list"] else f".{text}"
        if not is_awaited and not is_python:
            port.wrap(call, after=f".then((result) => result{each})")
            return
        if not is_awaited and name in self._methods["awaited"]:
            raise CannotPortError(call, "the reply is awaited elsewhere")
        start = call.outer_start + len(before[: before.rindex("await")].encode()) if is_awaited else call.start
        if is_python and name in self._methods["a_list"]:
            opening, closing = f"[message.{text} for message in ", "]"
        elif is_awaited and re.search(r"\(\s*await\s*$", before) and after.startswith(")"):
            port.put(call, call.end + 1, call.end + 1, each)
            return
        else:
            opening, closing = ("(", f"){each}") if is_awaited else ("", each)
        if opening:
            port.put(call, start, start, opening)
        port.put(call, call.end, call.end, closing)

    def _read_pieces(self, call: Node) -> None:
        """The stream's loops read each piece's text. In Python, any other code gets a stream of texts."""
        port, text = self._port, self._text_at(call)
        reach = port.analysis.flow.reach(call)
        loops = [one for place in reach.places if (one := place.within(Kind.LOOP, "value"))]
        pieces = [one for loop in loops if (one := loop.get("target")) and one.kind is Kind.NAME]
        is_only_looped = all(place.within(Kind.LOOP) or place.within(Kind.ASSIGN) for place in reach.places)
        uses = {use: piece for piece in pieces for use in scopes.uses_of(piece)}
        is_plain = all(scopes.bindings_of(use) == [piece] for use, piece in uses.items())
        if is_only_looped and is_plain and len(pieces) == len(loops) and not reach.gaps:
            for loop in loops:
                self._require_only_such_models(loop.get("value") or call)
            for use in uses:
                is_shorthand = use.parent is not None and use.parent.form == "shorthand"
                port.wrap(use, after=f": {use.name}.{text}" if is_shorthand else f".{text}")
        elif call.document.family is Family.PYTHON:
            loop_word = "async for" if calls.method_name(call).startswith("a") else "for"
            port.wrap(call, f"(chunk.{text} {loop_word} chunk in ", ")")
        else:
            raise CannotPortError(call, "the stream goes to code that is no plain loop")

    def _end_with_a_parser(self, model: Node, following: Node | None) -> None:
        """With a parser behind the model, the rest of the pipe and all its readers get the text that they got."""
        if following and self._is_a_parser(following):
            return
        parser = self._new_parser(model)
        if model.document.family is Family.PYTHON and _pipe_around(model):
            self._port.put(model, model.outer_end, model.outer_end, f" | {parser}")
        else:
            step = model.within(Kind.CALL, "arg") or model
            self._port.put(model, step.end, step.end, f".pipe({parser})")

    def _new_parser(self, model: Node) -> str:
        self._require_only_such_models(model)
        name = self._tables["languages"][model.document.language]["parser"]
        spelled = library_names.spelled(self._port, model, self._parser_module, name)
        return f"{spelled}()" if model.document.family is Family.PYTHON else f"new {spelled}()"

    def _text_at(self, node: Node) -> str:
        return str(self._tables["languages"][node.document.language]["text"])

    def _names_of(self, node: Node | None) -> list[str]:
        """What an expression is imported as, or nothing if it can be anything else."""
        values = self._port.analysis.origins.of(node)
        names = [one.name for one in values if isinstance(one, External) and one.is_imported]
        return names if len(names) == len(values) else []

    def _is_a_parser(self, step: Node) -> bool:
        names = self._names_of(step)
        return bool(names) and all(re.fullmatch(self._tables["parser"], name) for name in names)

    def _is_one_of(self, call: Node, wanted: tuple[str, ...]) -> bool:
        pattern = rf"{self._tables['family']}\.(?:{'|'.join(map(re.escape, wanted))})"
        names = self._names_of(call.get("callee"))
        return bool(names) and all(re.fullmatch(pattern, name) for name in names)

    def _sequence_around(self, place: Node) -> Node | None:
        steps = place.within(Kind.LIST, "item")
        call = steps.within(Kind.CALL, "arg") if steps else None
        return call if call and self._is_one_of(call, (self._tables["takers"]["sequence"],)) else None

    def _require_either_kind(self, arrival: Arrival) -> None:
        call, takers, analysis = arrival.call, self._tables["takers"], self._port.analysis
        if analysis.recogniser.sinks.of(call) is Sink.SHOWS and calls.method_name(call) != "isinstance":
            return
        if not self._is_one_of(call, takers["either_kind"]):
            raise CannotPortError(call, "the model is given to code that is not known to take a chat model")
        library, since = takers["adds_up_usage"]["library"], takers["adds_up_usage"]["since"]
        is_mended = self._request.library.id == library and not pins_holding(call, library, since, analysis.manifests)
        if is_mended or call.document.family is not Family.PYTHON:
            return
        members = (place.within(Kind.MEMBER, "object") for place in analysis.flow.reach(call).places)
        has_a_batch = any(one and one.name in takers["methods_for_several"] for one in members)
        if has_a_batch or re.search(takers["asks_for_several"], call.text):
            raise CannotPortError(call, "the chain asks for several replies at once, which this ChatOpenAI fails on")

    def _require_only_such_models(self, place: Node) -> None:
        """Code that takes a message apart would fail on another model's string."""
        analysis = self._port.analysis
        for value in (one for one in analysis.origins.of(place) if not is_nothing(one)):
            made = value.calls if isinstance(value, External) else ()
            requests = [call for call in made if analysis.recogniser.request(call)]
            if not requests:
                raise CannotPortError(place, "the code that uses the model may also be given another kind")
            self._port.partners.update(call for call in requests if call not in self._port.calls)

    def _require_no_old_type(self, reach: Reach) -> None:
        """In the call's own file, the old class is renamed."""
        for holder in reach.holders:
            declared = holder.parent.get("type") if holder.parent else None
            text = declared.text if declared else ""
            if holder.document is self._request.call.document:
                text = re.sub(rf"\b{self._tables['old_class']}\b", "", text)
            if re.search(self._tables["old_types"], text):
                raise CannotPortError(holder, "the model is declared to be of a type that a chat model is not")


def _around(node: Node) -> tuple[str, str]:
    code = node.document.code
    return code.slice(node.outer_start, node.start), code.slice(node.end, node.outer_end)


def _pipe_around(step: Node) -> Node | None:
    """The `a | b` that this is one side of."""
    side = step.within(Kind.SPREAD, "value")
    return side.parent if side and side.parent and side.parent.form == "merge" else None


def _next_step(step: Node) -> Node | None:
    if pipe := _pipe_around(step):
        last = pipe.children[-1].get("value")
        return _next_step(pipe) if last is step else last
    call = step.within(Kind.CALL, "arg")
    member = call.within(Kind.MEMBER, "object") if call else None
    following = member.within(Kind.CALL, "callee") if member and member.name == "pipe" else None
    return following.get("arg") if following else None
