"""Client libraries: which of their calls are requests, and how each spells a parameter.

The fields of these classes are the keys of `libraries.toml` and of the files in `request_types/`, where every name is
in snake case. A library that knows only the models in its own table also needs a rule with `libraries`: `add` where a
parameter describes the model, as AutoGen's `model_info` does, and `person` where nothing can.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, reduce
from typing import Any

from registry.load import frozen, read_toml
from registry.records import record

Spellings = Mapping[str, list[str]]  # a rule's name for a parameter, and the paths that it may be written at


@dataclass(frozen=True, eq=False)
class Release:
    """How a library differs while a package is held in a range of versions."""

    package: str
    since: str = ""  # with `below`, the range of versions
    below: str = ""
    apis: tuple[str, ...] = ()  # where it applies; empty for all
    traits: tuple[str, ...] = ()  # added to the library's
    params: Spellings = field(default_factory=dict)  # in place of the library's own, as `needs` and `values` are
    does_not_handle: tuple[str, ...] = ()  # rules to take out of `handles`
    needs: str | None = None
    takes_any_keyword: bool = False
    uses_chat_unless: str = ""  # the API is Chat Completions, unless the model's call has this text
    values: Mapping[str, str] = field(default_factory=dict)
    id_attribute: str = ""  # where a model object keeps its ID, for a guard to test
    default_model: str = ""  # in place of the call's own


@dataclass(frozen=True, eq=False)
class Library:
    id: str
    name: str
    checked: str = ""  # the version that was read
    language: str = ""  # empty for both
    modules: tuple[str, ...] = ()  # the imports that mean this library
    package: str = ""  # its name in a manifest
    # Other packages that bring this one in, and share its version numbers. They count where the package itself is not
    # declared, and `*` stands for any text: `brought_by = ["org.springframework.ai:spring-ai-*openai*"]`.
    brought_by: tuple[str, ...] = ()
    platform: str = ""  # the one that it always calls
    since: Mapping[str, str] = field(default_factory=dict)  # the first version that knows each keyword
    # A pin is not raised to a pre-release in `since`, but to its stable release, if that came out and is listed here.
    stable: tuple[str, ...] = ()
    since_is_for_types: bool = False  # older versions send the keyword, and only their types lack it
    pass_through: str = ""  # where a keyword goes that the pinned release lacks
    takes_any_keyword: bool = False  # it sends any keyword as it is
    implies: Mapping[str, Any] = field(default_factory=dict)  # the `package` beneath it, with that one's own `since`
    # By maker, the `package` that serves its models and what that `needs`.
    providers: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    strict_since: str = ""  # the first version that refuses sampling parameters
    needs: str = ""  # the lowest version that is known to handle the targets
    camel_case: bool = False
    enums: Mapping[str, str] = field(default_factory=dict)  # by parameter, the enum that its values belong to
    bare: Mapping[str, str] = field(default_factory=dict)  # the platform for a maker's ID with no prefix
    extras: tuple[str, ...] = ()  # objects whose keys are passed through
    params: Spellings = field(default_factory=dict)  # its own spellings; `[]` if it cannot send one
    params_by_api: Mapping[str, Spellings] = field(default_factory=dict)  # spellings for one API alone
    untyped: tuple[str, ...] = ()  # keys that its TypeScript types lack, which are written in a cast
    handles: tuple[str, ...] = ()  # the rules that it takes care of itself, as `rule` or `rule@target`
    # The first release that does; under an older pin the rule applies.
    handles_since: Mapping[str, str] = field(default_factory=dict)
    family: tuple[str, ...] = ()  # how the modules begin that add nothing to its model objects, beyond the consumers
    global_settings: str = ""  # a pattern for code that changes every request
    router: str = ""  # the class that gives models names of its own
    id_attribute: str = ""  # of every model that a call can be given
    traits: tuple[str, ...] = ()  # what it is known for, from `[signs.traits]`; rules ask about these as facts
    releases: tuple[Release, ...] = ()
    # How a typed library spells a value, as in `openai.Int({})`. `{Word}` and `{WORD}` change a word's case.
    values: Mapping[str, str] = field(default_factory=dict)
    imports: Mapping[str, str] = field(default_factory=dict)  # what that spelling needs
    unset: str = ""  # the value that keeps a field from being sent
    # For a parameter that is given to a client or an agent, the words that show it anywhere in the application.
    added_by: Spellings = field(default_factory=dict)
    overridden_by: tuple[str, ...] = ()  # the types that give one call options in place of the model object's
    # The settings that name a model for all calls, each with its doubt.
    model_settings: Mapping[str, str] = field(default_factory=dict)

    def changed_by(self, release: Release) -> "Library":
        library = replace(
            self,
            traits=(*self.traits, *release.traits),
            params={**self.params, **release.params},
            values={**self.values, **release.values},
            handles=tuple(one for one in self.handles if one.partition("@")[0] not in release.does_not_handle),
            id_attribute=release.id_attribute or self.id_attribute,
            takes_any_keyword=self.takes_any_keyword or release.takes_any_keyword,
        )
        if release.needs is None:
            return library
        providers = {maker: {**provider, "needs": release.needs} for maker, provider in self.providers.items()}
        return replace(library, needs=release.needs, providers=providers)


@dataclass(frozen=True, eq=False)
class CallForm:
    library: Library
    names: tuple[str, ...]  # how the callee ends
    api: str = ""  # empty when the model decides
    distinctive: bool = False  # it counts even when its client cannot be traced
    model: tuple[str, ...] = ("model",)  # where the model goes; `#0` is the first argument
    options: str = ""  # the argument that holds the parameters, where it is not the usual one
    client: str = ""  # the argument that is the client, where the call is no method of it
    made_by: tuple[str, ...] = ()  # the calls that make its client, where that is what takes the model
    under: tuple[str, ...] = ()  # the object that holds the parameters; a spelling that starts with `/` steps out of it
    extras: tuple[str, ...] = ()
    params: Spellings = field(default_factory=dict)
    camel_case: bool = False
    later: tuple[str, ...] = ()  # methods that add parameters afterwards: a list, or a key of `[methods]`
    forcing: tuple[str, ...] = ()  # those that force a tool
    hides: tuple[str, ...] = ()  # arguments that may hold any parameter
    first_block: str = ""  # the path of a reply's first block
    replies_with_text: bool = False  # its methods give strings, and not messages
    doubt: str = ""  # why a fix of this call is never safe
    removed_in: Mapping[str, str] = field(default_factory=dict)  # by language, the first release without the call
    removed_resources: tuple[str, ...] = ()  # the same call works without this member of the callee, and its parent
    only_on_its_parent: tuple[str, ...] = ()  # the options for which that parent has to stay
    takes_any_keyword: bool = False
    untyped: tuple[str, ...] = ()  # what this call sends on, though its types lack it
    default_model: str = ""  # the model if the call names none
    carries_model: bool = False  # it only wraps the model
    takes_no_parameters: bool = False
    openai_api: str = ""  # the API that it calls for OpenAI's models
    chat_signs: tuple[str, ...] = ()  # text in the route that chooses Chat Completions instead
    bodies: tuple[str, ...] = ()  # for raw HTTP: where the body is passed
    body_keys: tuple[str, ...] = ()  # a body with all of these is a request, wherever it is posted
    settings: tuple[str, ...] = ()  # the prefixes under which Spring Boot binds its options, in place of `names`
    narrows_to: Mapping[str, str] = field(default_factory=dict)  # by API, a subtype that has the fields it lacks
    address_keys: tuple[str, ...] = ()  # the settings that send it to another host
    endpoints: Mapping[str, str] = field(default_factory=dict)  # for raw HTTP: the API for each ending of a URL


@cache
def in_releases(form: CallForm, releases: tuple[Release, ...]) -> CallForm:
    """The call as it is in these releases of its library. The same releases always give the same object."""
    if not releases:
        return form
    default = next((one.default_model for one in releases if one.default_model), form.default_model)
    return replace(form, library=reduce(Library.changed_by, releases, form.library), default_model=default)


@record
class Consumer:
    """Calls that take a library's model object, and send it a parameter of their own."""

    modules: tuple[str, ...]
    names: tuple[str, ...]
    sends: str
    unless: str = ""  # a pattern for the text of a call that does not


@record
class Relay:
    """A call that hands on the model objects in its options."""

    wraps: str = ""  # the option that its result stands for
    tables: Mapping[str, str] = field(default_factory=dict)  # each method of its result, and the option that it reads
    fallback: str = ""  # the option that serves the keys which those tables lack
    middleware: str = ""  # the option that may alter requests
    harmless: tuple[str, ...] = ()  # the middleware that does not


@record
class ClientKeys:
    url_keys: tuple[str, ...]
    nested_keys: tuple[str, ...]
    platform_keys: Mapping[str, str]
    provider_keys: tuple[str, ...]
    location_keys: tuple[str, ...]
    default_locations: Mapping[str, str]
    tracing_wrappers: tuple[str, ...]
    option_classes: tuple[str, ...]
    variables: Mapping[str, list[str]]


@record
class Signs:
    strict_header: str
    strict_since: str
    answering_roles: tuple[str, ...]
    prompt_makers: tuple[str, ...]
    free_tool_choices: tuple[str, ...]
    written_tool_call: str
    in_the_file: Mapping[str, str]
    output_items: str
    sdk_classes: str
    closed_types: tuple[str, ...]
    unlisted_models: tuple[Mapping[str, str], ...]
    request_keys: tuple[str, ...]
    inputs: tuple[str, ...]
    rebinding: tuple[str, ...]
    structuring: tuple[str, ...]
    passed_to_the_model: tuple[str, ...]
    reads: Spellings
    traits: Mapping[str, str]


@record
class ReplySigns:
    """How LangChain's model objects give replies, and how code reads one."""

    content: str
    text: str
    text_since: Mapping[str, str]
    giving_one: tuple[str, ...]
    giving_several: tuple[str, ...]
    giving_a_model: tuple[str, ...]
    giving_no_message: tuple[str, ...]
    keeps_the_message: str
    pipe: str
    parser: str
    listening: Mapping[str, str]
    other_sources: tuple[str, ...]
    stand_in: str


@record
class SinkNames:
    """The calls that send no request."""

    shows: tuple[str, ...]
    stores: tuple[str, ...]
    asks_about: tuple[str, ...]
    record_keys: tuple[str, ...]
    logger: str
    tests: tuple[str, ...]
    tests_of_literals: tuple[str, ...]
    by_name: str
    in_go: str


@record
class Libraries:
    forms: tuple[CallForm, ...]
    apis: Mapping[str, Spellings]
    bodies: Mapping[str, list[str]]
    tokenizer_calls: frozenset[str]
    closed_tokenizers: Mapping[str, Mapping[str, str]]
    lookup_packages: tuple[str, ...]
    lookup_words: frozenset[str]
    sinks: SinkNames
    clients: ClientKeys
    signs: Signs
    replies: ReplySigns
    consumers: tuple[Consumer, ...]
    held_by: Mapping[str, Mapping[str, dict[str, str]]]
    relays: Mapping[str, Relay]  # by imported name

    @property
    def modules(self) -> frozenset[str]:
        """The top-level names that always mean a library, whatever the repository calls its own files."""
        return frozenset(module.partition(".")[0] for form in self.forms for module in form.library.modules)


def forms_in(table: dict[str, Any]) -> Iterator[CallForm]:
    """Read the `library` rows of a data file."""
    for key, row in table.get("library", {}).items():
        calls = table["calls"][row.pop("calls")] if "calls" in row else row.pop("call")
        releases = tuple(Release(**frozen(one)) for one in row.pop("release", ()))
        library = Library(id=key, releases=releases, **frozen(row))
        for call in calls:
            methods = {"later": table["methods"][call["later"]]} if isinstance(call.get("later"), str) else {}
            yield CallForm(library, **frozen(call | methods))


@cache
def bundled_libraries() -> Libraries:
    table = read_toml("libraries.toml")
    lookups = table["lookups"]
    return Libraries(
        tuple(forms_in(table)),
        table["api"],
        table["bodies"],
        frozenset(lookups["tokenizer"]),
        lookups["closed"],
        tuple(lookups["packages"]),
        frozenset(lookups["words"]),
        SinkNames(**frozen(table["sinks"])),
        ClientKeys(**frozen(table["clients"])),
        Signs(**frozen(table["signs"])),
        ReplySigns(**frozen(table["replies"])),
        tuple(Consumer(**frozen(row)) for row in table["consumers"]),
        table["held_by"],
        {name: Relay(**frozen(row)) for row in table["relay"] for name in row.pop("names")},
    )
