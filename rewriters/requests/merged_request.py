"""A request whose options Spring merges: those of every profile, then one profile's, then those that code gives."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from registry.libraries import CallForm
from registry.patterns import lazy_pattern
from registry.request_types import request_types
from registry.rules.view import Given
from rewriters.files.kinds import is_test
from rewriters.flow.names import calls
from rewriters.flow.names.linked import bound_settings
from rewriters.flow.names.linked.bound_settings import Section
from rewriters.flow.names.linked.objects import Built
from rewriters.flow.reach import Path
from rewriters.languages.nodes import Kind, Node
from rewriters.requests import portable_options
from rewriters.requests.entries import Entry, Fields
from rewriters.requests.object_request import ObjectRequest

_MAKES_A_MODEL = ("ChatModel.builder(", "new OpenAiChatModel(", "new AnthropicChatModel(")
_OFTEN_REJECTED = ("max-tokens", "temperature", "top-p", "top-k", "frequency-penalty", "presence-penalty")
_NUMBER = lazy_pattern(r"-?\d*\.?\d+")
_TRUTH = {"true": True, "false": False}


def settings_form(form: CallForm, api: str) -> CallForm | None:
    """The row for the settings that are merged with this request, if its library has any."""
    own = (one for one in request_types("maven") if one.library.id == form.library.id and one.settings)
    if form.settings:
        return next(one for one in own if one.settings == form.settings)
    return next((one for one in own if one.api == api), None)


def _may_be_defaults(options: Built) -> bool:
    return any(calls.method_name(call) == "defaultOptions" for call in options.takers)


class MergedRequest(ObjectRequest):
    """`call` is the builder that names the model, or the key that does."""

    def fields(self, path: Path) -> Fields:
        if path or path in self._fields:
            return super().fields(path)
        fields = super().fields(path)
        for built, is_certain in self._inherited:
            entries = (one for one in self._options_of(built) if not self._is_overridden(one, fields))
            fields.entries += [replace(one, is_certain=is_certain) for one in entries]
        for built in self._later:
            if not built.named(*self.form.model):
                fields.entries += (replace(one, is_certain=False) for one in self._options_of(built))
                fields.unseen += built.unseen
        fields.unseen += self._set_by_variables(_OFTEN_REJECTED)
        return fields

    def inheriting_models(self) -> list[Node]:
        """A profile or a builder that names another model still gets these options."""
        later = [part.value for built in self._later for part in built.named(*self.form.model) if part.value]
        return [*later, *(self._set_by_variables(self.form.model) if self._section else ())]

    def paths(self, name: str) -> list[Path]:
        return super().paths(name) or ([(name,)] if self.narrower_type(self.built) else [])

    def narrower_type(self, built: Built) -> str:
        form = self.flow.origins.request_objects.form_of(built.made)
        return portable_options.own_type_for(built, form, self.api, self.flow.project)

    def is_inherited(self, built: Built) -> bool:
        return any(one is built for one, _ in self._inherited)

    @property
    def shared_settings(self) -> Hashable:
        has_any = self._section or self._sections
        return (self._settings, self.flow.project.applications.of(self.call.document.path)) if has_any else None

    def keys_named(self, name: str) -> list[Node]:
        """In every profile."""
        sections = filter(None, [self._section, *self._sections])
        return [part.node for section in sections for part in section.parts if part.name == name]

    def configured_addresses(self) -> dict[Node, list[str]] | None:
        """The settings that give it an address, with `{}` for a variable. None if code gives it one instead."""
        if not self._section and self._has_its_own_model_object:
            return None
        keys = {bound_settings.squashed(key) for key in self._settings.address_keys}
        found = bound_settings.values_near(self.call, self.flow.project, keys)
        is_one_profile = self._section is not None and not self._section.is_for_every_profile
        if is_one_profile and (own := [one for one in found if one.document is self.call.document]):
            found = own
        elif self._section:  # a profile with a model of its own has that model's address
            others = [one.models[0].node.document for one in self._sections if one.models]
            general = [one.parts[0].node.document for one in self._sections if one.is_for_every_profile]
            found = [
                one for one in found if one.document in (self.call.document, *general) or one.document not in others
            ]
        return {value: self._texts(value) for value in found}

    def _texts(self, value: Node) -> list[str]:
        variables = bound_settings.variables_in(value)
        defined = (one.name for name in variables for one in self.flow.origins.outside.definitions(name, value))
        written = [bound_settings.default_of(value), *(text.rpartition("=")[2] for text in defined)]
        return [*filter(None, written), *(["{}"] if variables else [])]

    def _given(self, entry: Entry) -> Given[Entry]:
        if not entry.value or not entry.node.document.is_jvm_settings or entry.value.kind is Kind.LIST:
            return super()._given(entry)
        text = bound_settings.default_of(entry.value)
        is_open = bool(bound_settings.variables_in(entry.value))
        constant = float(text) if _NUMBER.fullmatch(text) else _TRUTH.get(text, text or None)
        return Given(entry, (constant,) if text or not is_open else (), is_open, entry.is_certain)

    @cached_property
    def _settings(self) -> CallForm:
        return settings_form(self.form, self.api) or self.form

    @cached_property
    def _has_its_own_model_object(self) -> bool:
        """Spring gives the settings only to the one that it makes itself."""
        paths = (path for word in _MAKES_A_MODEL for path in self.flow.origins.packages.paths(word, self.call))
        return not all(map(is_test, paths))

    def _set_by_variables(self, names: Sequence[str]) -> list[Node]:
        """Spring also binds `SPRING_AI_OPENAI_CHAT_OPTIONS_MAX_TOKENS`, wherever that is set."""
        keys = (f"{prefix}.{name}" for prefix in self._settings.settings for name in names)
        values = bound_settings.values_near(self.call, self.flow.project, set(map(bound_settings.squashed, keys)))
        return [value for value in values if not value.parent or not bound_settings.section_of(value.parent)]

    @cached_property
    def _section(self) -> Section | None:
        return bound_settings.section_of(self.call)

    @cached_property
    def _sections(self) -> list[Section]:
        """The others of its application."""
        found = bound_settings.sections_near(self.call, self.flow.project, self._settings)
        return [one for one in found if one is not self._section]

    @cached_property
    def _inherited(self) -> list[tuple[Built, bool]]:
        """What its own options are laid over, and whether they always are."""
        if self._section:
            below = [] if self._section.is_for_every_profile else self._sections
            return [(self._built_of(one), True) for one in below if one.is_for_every_profile]
        # From Spring AI 2 on, options that are given to a `Prompt` take the place of the settings.
        may_stand_alone = self._has_its_own_model_object or self.call.document.holds("Prompt(")
        return [(self._built_of(one), one.is_for_every_profile and not may_stand_alone) for one in self._sections]

    @cached_property
    def _later(self) -> list[Built]:
        """What may be laid over its own options."""
        if not self._section:  # a client's default options and one call's own are merged too
            unnamed = (one for one in self._builders() if not one.named(*self.form.model))
            return [one for one in unnamed if _may_be_defaults(self.built) or _may_be_defaults(one)]
        inherited = [built for built, _ in self._inherited]
        sections = (one for one in self._sections if self._section.is_for_every_profile or not one.models)
        later = [built for built in map(self._built_of, sections) if not any(built is one for one in inherited)]
        return [*later, *self._builders()]

    def _builders(self) -> Iterator[Built]:
        origins = self.flow.origins
        forms = [one for one in request_types("maven") if one.library.id == self.library.id]
        for name in (name for form in forms if form.api in (self.api, "") for name in form.names):
            found = origins.objects.made_as(name, self.call)
            yield from (origins.objects.built(made) for made in found if origins.request_objects.form_of(made) in forms)

    def _built_of(self, section: Section) -> Built:
        return self.flow.origins.objects.built((section.models or section.parts)[0].node)

    def _options_of(self, built: Built) -> list[Entry]:
        return [one for one in self._fields_of(built).entries if one.name not in self.form.model]

    def _is_overridden(self, inherited: Entry, fields: Fields) -> bool:
        """Only by what a fix leaves in place. Once an option is renamed or removed, the inherited one is sent again."""
        own = self.read(one for one in fields.named(inherited.name) if one.is_certain)
        is_effort = (inherited.name,) in self.paths("reasoning_effort")
        return own.is_set and (is_effort or (self.api.startswith("openai") and tuple(own.constants) == (1,)))
