"""Follow a value forward to everywhere that it can go."""

from dataclasses import replace

from registry.patterns import lazy_pattern
from rewriters.flow.backward import positions
from rewriters.flow.backward.origins import Origins
from rewriters.flow.forward.accessing import Accessing
from rewriters.flow.forward.linked import Linked
from rewriters.flow.forward.links import Links
from rewriters.flow.forward.passing import Passing
from rewriters.flow.forward.search import Search
from rewriters.flow.forward.storing import Storing
from rewriters.flow.names import calls, scopes, shell_names, tables, text_bodies
from rewriters.flow.names.environment import variable_set_by
from rewriters.flow.reach import MOST_FILES, MOST_FILES_NAMING_A_MODEL, Arrival, Attribute, Path, Reach, Trail
from rewriters.flow.values import ANY, is_a_sentence
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node

_MORE_OF_AN_ID = lazy_pattern(r"[\w.@-]")
# Syntax with no value of its own, or with only a truth or markup as its value.
_DEAD_END = lazy_pattern(
    r"(?!raise|throw)\w+_(?:statement|clause|declaration|item|body|default)|not_operator|comparison_operator"
    r"|unary_expression|jsx_\w+|\w*type\w*|keys|instanceof|is|is not|[<>]=?"
)


class Tracer:
    """One search. A model's name is followed further than other values, and also by matching names."""

    def __init__(self, origins: Origins, links: Links, most_steps: int, is_model: bool) -> None:
        self._origins = origins
        self._links = links
        self._is_model = is_model
        self._search = Search(most_steps, MOST_FILES_NAMING_A_MODEL if is_model else MOST_FILES)
        self._storing = Storing(self._search, origins, links)
        self._accessing = Accessing(self._search, origins, self._storing)
        self._linked = Linked(self._search, origins)
        self._passing = Passing(self._search, origins, links, self._storing)

    def run(self, start: Node, path: Path) -> Reach:
        search = self._search
        search.go(start, path)
        self._drain()
        if self._is_model and not search.reach.stop:
            search.trail = Trail(is_guess=True)
            namesakes = self._links.namesakes(search.reach.holders)
            search.reach.gaps += namesakes.gaps
            for node in namesakes.items:
                search.jump(node, ())
            self._drain()
        return search.reach

    def run_to_first_stop(self, start: Node) -> Reach:
        """Ends as soon as a search that this one relies on stops early."""
        self._search.go(start, ())
        reach, checked = self._search.reach, 0
        for node, path, is_target in self._search.steps():
            (self._store if is_target else self._step)(node, path)
            if any(gap.stops_the_search for gap in reach.gaps[checked:]):
                break
            checked = len(reach.gaps)
        return reach

    def run_to_bases(self, cls: Node) -> Reach:
        """Follows a class only as far as it can become a base, and so into few of the calls that it is given to."""
        self._search.go(cls, ())
        for node, path, is_target in self._search.steps():
            given = node.parent if node.parent and node.parent.kind in (Kind.PAIR, Kind.SPREAD) else node
            if not (call := given.within(Kind.CALL, "arg")) or self._may_derive(call):
                (self._store if is_target else self._step)(node, path)
        return self._search.reach

    def _may_derive(self, call: Node) -> bool:
        if call.slot == "base" or calls.wrapped(call):
            return True
        functions = self._origins.callees(call) if not calls.receiver(call) else ()
        return any(one.kind is Kind.FUNCTION and any(one.document.offsets("class", one)) for one in functions)

    def _drain(self) -> None:
        for node, path, is_target in self._search.steps():
            (self._store if is_target else self._step)(node, path)

    def _store(self, target: Node, path: Path) -> None:
        if not (target.document.is_linked_by_name and self._linked.store(target, path)):
            self._storing.store(target, path)

    def _step(self, node: Node, path: Path) -> None:
        if path:
            self._search.reach.passages.append(node)
        else:
            self._search.reach.places.setdefault(node, self._search.trail)
            for reader in self._links.environment_readers(variable_set_by(node), node):
                self._search.jump(reader, (), stored=scopes.binder(reader) is not None)
            if node.slot == "item" and self._is_model and (variable := variable_set_by(node)):
                self._linked.into_readers((variable,), node)  # Compose's `- NAME=value`
        if node.kind is Kind.MODULE:
            self._into_importers(node, path)
            if self._is_model and node.document.family is Family.DATA:
                self._linked.into_readers(path, node)
            return
        if node.document.is_jvm_settings and not path:
            self._linked.arrive(node)  # code may read the same key
        if not path and self._is_model and self._into_plain_bodies(node):
            return
        if readers := list(shell_names.readers_of(node)):
            for reader in readers:
                self._search.jump(reader, path)
            return
        if node.document.is_linked_by_name and self._linked.leave(node, path):
            return
        if node.kind is Kind.CLASS and path:
            self._storing.into_class(node, path)
        if node.kind in (Kind.FUNCTION, Kind.CLASS):
            self._search.go(node.get("target"), path, stored=True)
        if node.parent:
            self._leave(node, node.parent, path)

    def _into_plain_bodies(self, node: Node) -> bool:
        bodies = self._origins.request_objects.plain.given(node)
        self._search.reach.arrivals += (Arrival(body, ("model",), self._search.trail) for body in bodies)
        for tested in (one for body in bodies for one in text_bodies.tested_models(body)):
            self._search.go(tested, ())
        return bool(bodies)

    def _into_importers(self, module: Node, path: Path) -> None:
        files = self._links.importing_files(module, path, self._search.most_files)
        importers = self._links.importers(module, path, files.items)
        self._search.reach.gaps += (*files.gaps, *importers.gaps)
        for importer, rest in importers.items:
            self._search.jump(importer, rest, stored=importer.slot == "target")
        self._search.lose_in_unparsed(self._origins.project.documents(files.items))

    def _leave(self, node: Node, parent: Node, path: Path) -> None:
        kind, slot = parent.kind, node.slot
        if kind in (Kind.ASSIGN, Kind.PARAM) and slot == "value":
            is_added = parent.form == "update" and path and path[0].isdecimal()
            self._search.go(parent.get("target"), (ANY, *path[1:]) if is_added else path, stored=True)
            self._search.go(parent if kind is Kind.ASSIGN and parent.slot != "body" else None, path)
        elif slot in ("option", "case"):
            self._search.go(parent, path)
        elif kind is Kind.PAIR and slot == "value" and parent.parent:
            if not path:
                self._search.reach.holders.append(parent)
            self._passing.into(parent.parent, (parent.name or ANY, *path))
        elif kind is Kind.SPREAD and parent.parent and path:
            self._passing.spread(parent, parent.parent, path)
        elif kind is Kind.LIST and slot == "item":
            self._search.go(parent, (positions.position_of(node, parent, self._origins).as_item, *path))
        elif kind is Kind.LOOP and slot == "value" and path and (path[0] == ANY or path[0].isdecimal()):
            self._search.go(parent.get("target"), path[1:], stored=True)
        elif kind in (Kind.MEMBER, Kind.INDEX) and slot == "object" and parent.slot != "target":
            self._accessing.access(parent, path)
        elif kind is Kind.CALL and slot == "arg":
            if path and calls.method_name(parent) == "sorted":
                self._accessing.sort(parent, path[1:])
            self._passing.argument(parent, node, path)
        elif kind is Kind.CALL and slot == "callee" and path and isinstance(path[0], Attribute):
            if not calls.keyword(parent, path[0]):
                self._search.go(parent, path)  # an instance has its class's attributes
        elif kind is Kind.CLASS and slot == "base" and path:
            self._search.jump(parent, path)
        elif kind is Kind.RETURN and (function := parent.enclosing(Kind.FUNCTION)):
            self._passing.out_of(function, path)
        elif kind is Kind.TEMPLATE:
            self._join(node, parent, path)
        elif kind is Kind.MODULE and parent.document.family is Family.DATA:
            self._search.go(parent, path)
        elif kind is Kind.SWITCH and slot == "test" and not path:
            self._into_cases(parent)
        elif slot == "key" and not path and tables.key_given_back(parent, self._origins):
            self._search.go(parent, path)
        elif kind is Kind.LOOP and slot == "value" and tables.only_serves_lookups(parent, self._origins):
            return
        elif _hands_on(node, parent, path):
            self._search.lose(parent)
        elif path and isinstance(path[0], Attribute):
            self._as_annotation(node, path)

    def _into_cases(self, switch: Node) -> None:
        for case in switch.all("case"):
            self._search.go(case.get("target"), (), stored=True)
            is_python = case.document.family is Family.PYTHON
            if is_python and any(one.kind in (Kind.OTHER, Kind.ASSIGN) for one in case.all("operand")):
                self._search.lose(switch)

    def _join(self, part: Node, template: Node, path: Path) -> None:
        tagged = template.within(Kind.CALL, "arg")
        if tagged and tagged.end == template.end and self._origins.entered(tagged):
            self._search.lose(tagged)
            return
        if path:
            self._search.go(template if not template.form else None, (ANY, *path[1:]))
            return
        if is_a_sentence(template):
            return
        index = template.children.index(part)
        before = "".join(next(iter(self._origins.texts(one)), "{}") for one in template.children[:index])
        after = template.children[index + 1 : index + 2]
        is_extended = bool(after) and any(
            text == "{}" or _MORE_OF_AN_ID.match(text) for text in self._origins.texts(after[0])
        )
        trail = replace(self._search.trail, prefix=before + self._search.trail.prefix)
        is_reworded = trail.is_reworded or any(one.kind is Kind.STRING for one in template.children[index + 1 :])
        self._search.go(
            template, (), trail=replace(trail, is_extended=trail.is_extended or is_extended, is_reworded=is_reworded)
        )

    def _as_annotation(self, node: Node, path: Path) -> None:
        """Whatever is declared to be of a class may hold any of its instances."""
        annotation = next((one for one in [node, *node.ancestors()][:4] if one.slot == "type"), None)
        if annotation and annotation.parent:
            self._search.jump(annotation.parent.get("target"), path, stored=True)


def _hands_on(node: Node, parent: Node, path: Path) -> bool:
    """Whether syntax that is not followed may give the value to other code."""
    if parent.kind is Kind.OTHER:
        return not _DEAD_END.fullmatch(parent.name)
    if node.slot == "key":
        return not path and (parent.kind is Kind.PAIR or parent.slot == "target")  # a loop over the table gives it
    is_taken_apart = parent.kind is Kind.SWITCH or (parent.kind is Kind.LOOP and node.slot == "value")
    return is_taken_apart and bool(path) and (parent.kind is Kind.SWITCH or isinstance(path[0], Attribute))
