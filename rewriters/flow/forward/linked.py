"""The steps of a forward search that only the languages which are linked by name have."""

from rewriters.flow.backward.origins import Origins
from rewriters.flow.forward import variants
from rewriters.flow.forward.search import Search
from rewriters.flow.gaps import GapKind
from rewriters.flow.names import calls
from rewriters.flow.names.linked import go_flags, settings
from rewriters.flow.names.linked.dotnet_settings import Sections
from rewriters.flow.names.linked.fields import Field
from rewriters.flow.reach import Arrival, Path
from rewriters.languages import parts
from rewriters.languages.nodes import Kind, Node

_PLAIN_NAMES = ("model", "model_id", "model_name")


class Linked:
    def __init__(self, search: Search, origins: Origins) -> None:
        self._search = search
        self._origins = origins

    def store(self, target: Node, path: Path) -> bool:
        """Follow a value that is assigned to a field. False if the target is none."""
        if not (field := self._origins.fields.at(target)):
            return False
        self._into_field(field, target, path)
        if field.owner is None and target.kind is Kind.MEMBER and parts.wire_name(field.name) in _PLAIN_NAMES:
            self._search.lose(target.get("object") or target)  # libraries' objects have such fields too
        return True

    def arrive(self, value: Node) -> list[Node]:
        """Record the requests whose model this value is."""
        requests = self._origins.request_objects.requests_given(value)
        self._search.reach.arrivals += (Arrival(made, ("model",), self._search.trail) for made in requests)
        return requests

    def leave(self, node: Node, path: Path) -> bool:
        """Follow a value into a request, a field or a setting. False if it goes on as it would in any language."""
        requests = [] if path else self.arrive(node)
        holder = node.within(Kind.PAIR, "value") or node
        if requests:
            self._search.reach.holders += [holder] if holder is not node else []
        elif flag := go_flags.defaulting_to(node):
            self._into_flag(flag, node, path)
        elif (conversion := node.within(Kind.CALL, "arg")) and self._is_a_conversion(conversion):
            self._search.go(conversion, path)
        elif function := variants.function_choosing(node):
            return self._to_callers_of_its_variant(node, function, path)
        elif field := self._origins.fields.given(node):
            self._into_field(field, holder, path)
        elif (call := holder.within(Kind.CALL, "arg")) and call.slot == "decorator" and call.parent:
            self._search.go(call.parent.get("target"), path, stored=True)  # as the default in `@Value` is
        elif call and (key := settings.key_set_by(call, node)):
            return self.into_readers((*key, *path), call)
        elif node.within(Kind.RETURN) and not node.enclosing(Kind.FUNCTION):  # a PHP file of settings
            stem = node.document.path.rpartition("/")[2].partition(".")[0]
            return self.into_readers((stem, *path), node)
        else:
            return False
        return True

    def _to_callers_of_its_variant(self, value: Node, function: Node, path: Path) -> bool:
        callers = self._origins.callers(function)
        own = [call for call in callers.calls if not variants.is_for_another_variant(call, value, function)]
        if callers.is_open or callers.gaps or not own or len(own) == len(callers.calls):
            return False
        for call in own:
            self._search.jump(call, path)
        return True

    def into_readers(self, key: Path, setting: Node) -> bool:
        readers = list(settings.readers(key, setting, self._origins.packages, self._origins.project))
        readers = Sections(self._origins.packages, self._origins.fields).readers(key, setting, readers)
        for reader in readers:
            self._search.jump(reader, (), stored=reader.slot == "target")
        return bool(readers)

    def _is_a_conversion(self, call: Node) -> bool:
        """In Go, calling a type of the repository's own converts its argument."""
        document = call.document
        return document.language == "go" and self._origins.packages.is_own_type(
            calls.dotted(call.get("callee")), document
        )

    def _into_flag(self, flag: go_flags.Flag, default: Node, path: Path) -> None:
        names, holder = self._origins.packages, flag.holder
        readers = go_flags.readers(flag, default, names)
        for reader in readers:
            self._search.jump(reader, path)
        is_bound = [
            self.into_readers(tuple(key.split(".")), default) for key in go_flags.bound_keys(flag, default, names)
        ]
        if holder and holder.slot != "body":
            self._search.go(holder, path, stored=holder.kind is not Kind.CALL)
        elif not readers and not any(is_bound):
            self._search.lose(default, GapKind.READ_BY_NAME)

    def _into_field(self, field: Field, holder: Node, path: Path) -> None:
        readers = self._origins.fields.reads(field, holder)
        requests = [] if path else self._origins.request_objects.types_given(field, holder)
        self._search.reach.arrivals += (Arrival(cls, ("model",), self._search.trail) for cls in requests)
        self._search.reach.gaps += readers.gaps
        if not path and calls.method_name(holder) == "":
            self._search.reach.holders.append(holder)
        for reader in readers.items:
            self._search.jump(reader, path)
        if not readers.items and not requests and field.owner and holder.slot != "target":
            self._search.lose(holder, GapKind.READ_BY_NAME)  # only a serialiser can read it
