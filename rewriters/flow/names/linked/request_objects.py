"""Tell which objects are requests, in the languages that are linked by name."""

from registry.libraries import CallForm
from registry.patterns import lazy_pattern
from registry.request_types import OWN_TYPE, PLAIN, UNKNOWN_TYPE, request_types
from rewriters.flow.names import calls
from rewriters.flow.names.linked import bound_settings, go_options, linked_calls
from rewriters.flow.names.linked.clients import Clients
from rewriters.flow.names.linked.fields import Field, Fields
from rewriters.flow.names.linked.objects import Built, Objects
from rewriters.flow.names.linked.packages import Packages
from rewriters.flow.names.plain_bodies import PlainBodies, is_plain
from rewriters.languages import parts, wire_types
from rewriters.languages.document import Document
from rewriters.languages.json_text.read import TextNode
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.parts import Style

_FILLED_IN_MANY_WAYS = ("java", "csharp")  # by constructors, builders and setters, so the type itself is the request
_NAMES_THE_MODEL = lazy_pattern(rb"(?i)model(?:_?(?:name|id))?\b")


class RequestObjects:
    def __init__(self, names: Packages, fields: Fields, objects: Objects) -> None:
        self._names = names
        self._fields = fields
        self._objects = objects
        self.plain = PlainBodies(objects)
        self.clients = Clients(names, fields, objects)
        self._forms: dict[Node, CallForm | None] = {}

    def types_given(self, field: Field, near: Node) -> list[Node]:
        """The types that are requests as a whole and whose model this field is, or the literals that leave it out."""
        owners = (one.enclosing(Kind.CLASS) for one in self._names.declarations(field.name, near))
        if near.document.language == "kotlin":
            return [made for cls in owners if cls and cls.contains(near) for made in self._taking(field, cls)]
        requests = (cls for cls in owners if cls and field.owner in (None, cls.name) and self.form_of(cls))
        return [
            cls
            for cls in requests
            if any(one.written_key == field.name for one in self._objects.built(cls).named("model"))
        ]

    def _taking(self, field: Field, cls: Node) -> list[Node]:
        """The requests of a type that get their model from this field's default."""
        if not any((one.name, one.wire) == (field.name, "model") and one.value for one in wire_types.fields_of(cls)):
            return []
        requests = filter(self.form_of, self._objects.literals_of(cls))
        return [made for made in requests if not self._objects.built(made).named("model")]

    def requests_given(self, value: Node) -> list[Node]:
        """What makes each request whose model this value is."""
        if value.document.is_jvm_settings:
            return [pair for pair in bound_settings.model_keys(value.document) if pair.get("value") is value]
        if on_a_client := self.clients.calls_given(value):
            return on_a_client
        part = parts.giving(value)
        owners = [*(self._objects.makers(part.owner) if part else ()), *filter(None, [_call_around(value)])]
        if part and go_options.is_an_option(part.node):
            owners += go_options.calls_taking(part.node)
        return [
            made
            for made in dict.fromkeys(owners)
            if (form := self.form_of(made))
            and any(one.value is value for one in self._objects.built(made).named(*form.model))
        ]

    def requests_in(self, document: Document) -> list[Node]:
        if document.is_jvm_settings:
            return bound_settings.model_keys(document)
        words = [document.at(match.start()) for match in _NAMES_THE_MODEL.finditer(document.code.utf8)]
        types = (cls for word in words if word.slot == "target" and (cls := word.enclosing(Kind.CLASS)))
        holders = (one for word in words for one in (word.parent, word.parent and word.parent.parent) if one)
        values = (part.value for part in map(parts.part_at, holders) if part and part.value)
        made = (one for value in values for one in self.requests_given(value))
        return list(dict.fromkeys([*made, *filter(self.form_of, types)]))

    def form_of(self, made: Node) -> CallForm | None:
        """None unless it makes a request."""
        if isinstance(made, TextNode):
            return PLAIN if self.plain.is_a_request(made) else None
        if made.document.is_jvm_settings:
            return section.form if (section := bound_settings.section_of(made)) else None
        if made.kind is Kind.CALL and (on_a_client := self.clients.form_of(made)):
            return on_a_client
        if made not in self._forms and made.kind is Kind.CLASS:
            is_a_request = made.document.language in _FILLED_IN_MANY_WAYS and self._is_sent_as_it_is(made)
            self._forms[made] = OWN_TYPE if is_a_request else None
        elif made not in self._forms:
            self._forms[made] = (
                self._find_form(made) if self._objects.makers(made) == [made] or _is_a_method(made) else None
            )
        return self._forms[made]

    def _find_form(self, made: Node) -> CallForm | None:
        if cls := self._objects.class_of(made):
            is_a_request = made.document.language not in _FILLED_IN_MANY_WAYS and self._is_sent_as_it_is(cls)
            return OWN_TYPE if is_a_request and self._objects.makers(made) == [made] else None
        written = f".{parts.written_type(made)}", f".{calls.dotted(made.get('callee')).replace('()', '')}"
        for form in (one for one in request_types(made.document.ecosystem) if not one.made_by):
            is_named = any(one.endswith(f".{name}") for name in form.names for one in written)
            if form.options and self._is_given_to(made, form, is_named):
                return form
            if not form.options and is_named and any(map(made.document.holds, form.library.modules)):
                return form
        built = self._objects.built(made) if self._objects.makers(made) == [made] else Built(made)
        models = built.named("model")
        if not models or not built.named("messages"):
            is_a_table = bool(built.parts) and is_plain(made, (models or built.parts)[0])
            return PLAIN if is_a_table and self.plain.is_a_request(made) else None
        is_a_call = made.kind is Kind.CALL and models[0].style is Style.ITEM
        if is_a_call and linked_calls.callees(made, self._names):
            return None
        return PLAIN if is_plain(made, models[0]) else UNKNOWN_TYPE

    def _is_given_to(self, made: Node, form: CallForm, is_the_call: bool) -> bool:
        """Whether it is the table that this call of a library takes, or that call with keywords in its place."""
        built = self._objects.built(made)
        if not built.named("model") or not all(map(built.named, form.body_keys)):
            return False
        takers = [(made, "#0")] if is_the_call else built.given_to if self._objects.makers(made) == [made] else []
        return any(
            any(f".{calls.dotted(call.get('callee')).replace('()', '')}".endswith(f".{one}") for one in form.names)
            and (form.distinctive or any(map(call.document.holds, form.library.modules)))
            for call, argument in takers
            if argument == form.options
        )

    def _is_sent_as_it_is(self, cls: Node) -> bool:
        """If code hands its model on, the type only carries settings to the place that makes the request."""
        fields = {one.wire: one for one in wire_types.fields_of(cls)}
        if "model" not in fields or "messages" not in fields or cls.document.language in ("ruby", "php"):
            return False
        declared = Field(fields["model"].name, cls.name)
        reads = (one for one in self._fields.reads(declared, cls).items if self._fields.at(one) == declared)
        handed_on = (one for one in reads if not cls.contains(one))
        return not any(parts.giving(one) or one.within(Kind.ASSIGN, "value") for one in handed_on)


def _call_around(value: Node) -> Node | None:
    """A library's call can take the model by position, or as a keyword."""
    return (value.within(Kind.PAIR, "value") or value).within(Kind.CALL, "arg")


def _is_a_method(made: Node) -> bool:
    return made.kind is Kind.CALL and calls.receiver(made) is not None
