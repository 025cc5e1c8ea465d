"""Every diagnostic's code, with its rank and its message. A released code keeps its name and its meaning."""

from enum import IntEnum, StrEnum
from typing import Self


class Rank(IntEnum):
    NOTE = 0  # something behaves differently afterwards
    TO_DO = 1  # something is left to do once the fix is accepted
    DOUBT = 2  # makes the fix `review`
    BLOCKER = 3  # makes the fix `manual`

    @property
    def label(self) -> str:
        """Its name in reports."""
        return self.name.lower().replace("_", "")


class Code(StrEnum):
    """Within a rank, an earlier code is the more serious. A request rule gives its diagnostic the rank of its action.

    In a message, `old` and `target` are model IDs, `param` is a request parameter, and `why` is a rule's own text.
    """

    rank: Rank
    template: str

    def __new__(cls, name: str, rank: Rank = Rank.NOTE, template: str = "") -> Self:
        code = str.__new__(cls, name)
        code._value_, code.rank, code.template = name, rank, template
        return code

    # The new model cannot simply take the old one's place.
    API_RETIRED = "api-retired", Rank.BLOCKER, "{advice}"
    NEEDS_PORT = "needs-port", Rank.BLOCKER, "{why}"
    PORTED = "ported", Rank.DOUBT, "{why}"
    PORT_DIFFERS = "port-differs", Rank.NOTE, "{why}"
    NOT_PORTED = "not-ported", Rank.TO_DO, "It is not ported for you, because {fault}. {advice}"
    EMBEDDING = (
        "embedding",
        Rank.BLOCKER,
        "Vectors from two embedding models cannot be compared. Embed everything again with {target}, and switch the "
        "index and this ID together. To have the ID changed, answer index-rebuilt=yes.",
    )
    FINE_TUNE = (
        "fine-tune",
        Rank.BLOCKER,
        "A fine-tuned model ends with its base, and its name cannot be edited. Fine-tune a live model, or move to a "
        "base model and prompt it.",
    )
    DEPLOYMENT_NAME = (
        "deployment-name",
        Rank.BLOCKER,
        "On {platform} this is the name of a deployment, which may hold any model. Check what it holds, create a "
        "deployment of {target}, and answer deployment.{old}=NAME.",
    )
    STORED_DEFAULT = (
        "stored-default",
        Rank.BLOCKER,
        "This record of the database gives stored rows {old} by default, and is not to be edited. Unless a later "
        "migration has, write one that moves the default and those rows to {target}.",
    )
    LOCAL_SERVER = (
        "local-server",
        Rank.BLOCKER,
        "This goes to a local server, whose {old} is not the provider's. If that server only passes requests on, "
        "check the model there.",
    )
    NO_SUCCESSOR = "no-successor", Rank.BLOCKER, "{id} has no live successor on record. Choose one with --to {id}=NEW."
    TARGET_RETIRED = (
        "target-retired",
        Rank.BLOCKER,
        "{target} is retired on {platform}. Choose another target with --to.",
    )
    TARGET_NOT_ON_PLATFORM = (
        "target-not-on-platform",
        Rank.BLOCKER,
        "The registry has no {platform} ID for {target}. Give that ID with --to.",
    )
    ID_RESPELLED = (
        "id-respelled",
        Rank.BLOCKER,
        "{platform} spells its IDs otherwise, so this name is changed on its way there. The new ID is {target}.",
    )
    INFERENCE_PROFILE = (
        "inference-profile",
        Rank.BLOCKER,
        "On demand, {target} is called through an inference profile, whose region decides where data goes. Answer "
        "bedrock-geography with the one that you want ({regions}, global, ...), and allow both that profile and the "
        "foundation model in the IAM policy.",
    )
    ID_EXTENDED = (
        "id-extended",
        Rank.BLOCKER,
        "More text is joined to this ID, so another model depends on it. Write that model's ID out whole first.",
    )
    ID_FROM_PARTS = (
        "id-from-parts",
        Rank.BLOCKER,
        "{old} is built from parts that vary at run time. Change the parts by hand.",
    )
    CONSTANT_AS_CODE = (
        "constant-as-code",
        Rank.BLOCKER,
        "The SDK's constant for {old} is used as more than a value. Put the new ID in by hand.",
    )
    SEVERAL_PLATFORMS = (
        "several-platforms",
        Rank.BLOCKER,
        "The same value also goes to {platform} here. Give each platform its own setting first.",
    )

    # A request would fail, and no edit mends it.
    PARAMETER_REJECTED = "parameter-rejected", Rank.BLOCKER, "{why}"
    PREFILL = "prefill", Rank.BLOCKER, "{why}"
    FORCED_TOOL = "forced-tool", Rank.BLOCKER, "{why}"
    TOOL_HISTORY = "tool-history", Rank.BLOCKER, "{why}"
    LOCATION = "location", Rank.BLOCKER, "{why}"
    SMALL_CAP = "small-cap", Rank.BLOCKER, "{why}"
    TYPE_LACKS_MODEL = (
        "type-lacks-model",
        Rank.BLOCKER,
        "{package} is held at {version}, and its types do not admit {target}. Upgrade it, or choose a target that it "
        "lists.",
    )
    SHARED_CALL = (
        "shared-call",
        Rank.BLOCKER,
        "This call serves several models, and {other} may not take the change to {param} that another needs. Give "
        "each model its own parameters, or move them to one target.",
    )
    SHARED_CALL_STARVES = (
        "shared-call-starves",
        Rank.BLOCKER,
        "This call has a small token cap, and cannot be given {param} since it also serves other models: {why}",
    )
    SHARED_OPTIONS = (
        "shared-options",
        Rank.BLOCKER,
        "{target} needs a change to {param}, in options that another call must keep as they are. Give this call "
        "options of its own.",
    )
    OPTIONS_KEY_READ = (
        "options-key-read",
        Rank.BLOCKER,
        "{target} needs a change to {param}, and other code reads that key of the options. Keep your own key, and "
        "give the request the new parameter.",
    )
    OPTIONS_TYPED = (
        "options-typed",
        Rank.BLOCKER,
        "{target} needs a change to {param}, and the options have a type of the application's own. Change the type "
        "and the options together.",
    )
    OPTIONS_IN_CONFIG = (
        "options-in-config",
        Rank.BLOCKER,
        "{target} needs a change to {param}, which comes straight from a config file. Change the key there and "
        "wherever it is deployed, or map it in code.",
    )
    PARAMETER_NOT_WRITABLE = (
        "parameter-not-writable",
        Rank.BLOCKER,
        "{change} by hand, since that edit cannot be made here: {why}",
    )
    LIBRARY_CANNOT_SEND = (
        "library-cannot-send",
        Rank.BLOCKER,
        "{param} cannot be sent through {library}: {why}",
    )
    KEYS_COLLIDE = (
        "keys-collide",
        Rank.BLOCKER,
        "This value is a key or a case here, and another one would be {target} too. Merge the two, or choose "
        "different targets with --to.",
    )
    EXCLUDED_FILE = (
        "excluded-file",
        Rank.BLOCKER,
        "The fix has to change this file, which is excluded from the scan. Include the file, or make the change by "
        "hand.",
    )
    REWRITE_FAILED = "rewrite-failed", Rank.BLOCKER, "The rewrite was tried, but {fault}. Make this change by hand."

    # The branch is known to need more than its edits.
    APPLIED_IN_PART = (
        "applied-in-part",
        Rank.DOUBT,
        "As you asked, only a part of this fix is made. Do the rest by hand before you merge.",
    )
    INDEX_TO_REBUILD = (
        "index-to-rebuild",
        Rank.DOUBT,
        "Embed everything again with {target}, and release that index together with this ID. Its vectors may have "
        "another length.",
    )
    DEPLOYMENT_CHOSEN = (
        "deployment-chosen",
        Rank.DOUBT,
        "The fix is planned for {model}. Before you merge, see that the deployment {target} holds it.",
    )
    GEOGRAPHY_CHOSEN = (
        "geography-chosen",
        Rank.DOUBT,
        "Allow both the profile {target} and its foundation model in the IAM policy, and call it from a region in "
        "that geography.",
    )
    LOCATION_CHOSEN = (
        "location-chosen",
        Rank.DOUBT,
        "This client moves to the location {location}. Check that all else that it uses is available there.",
    )
    CHANGES_NEEDED = (
        "changes-needed",
        Rank.DOUBT,
        "{target} needs changes to {param}, and only the ID can be edited here. Make each change by hand.",
    )
    CHANGE_NEEDED = "change-needed", Rank.DOUBT, "{change}: {why}"
    SDK_TOO_OLD = (
        "sdk-too-old",
        Rank.DOUBT,
        "{package} is held at {version}, and this request needs {needed} or later for {param}. Upgrade it, and "
        "refresh the lock file.",
    )
    PIN_RAISED = (
        "pin-raised",
        Rank.DOUBT,
        "{package} is raised from {version} to {needed}, which {target} needs. Install it, and run your tests.",
    )
    VARIABLE_UNUSED = (
        "variable-unused",
        Rank.DOUBT,
        "Removing {param} leaves this variable unused, which the TypeScript settings make an error. Remove the "
        "variable.",
    )
    TYPE_NOT_COVERED = (
        "type-not-covered",
        Rank.DOUBT,
        "This must cover every member of a type that gains {target}. Add an entry or a case for it.",
    )
    COMPARISON_FLIPS = (
        "comparison-flips",
        Rank.DOUBT,
        "This test of the model comes out the other way for {target}. Make it cover the new model.",
    )
    ROW_MISSING = "row-missing", Rank.DOUBT, "The model is looked up in a table that has no row for {target}. Add one."
    CHOICE_MISSING = "choice-missing", Rank.DOUBT, "This list of choices could not be extended. Add {target} to it."
    VALUE_TOO_LONG = "value-too-long", Rank.DOUBT, "This allows {limit} characters, and {target} has more. Widen it."
    RECORDING_STALE = (
        "recording-stale",
        Rank.DOUBT,
        "This recorded a request for {old}, which no longer matches. Record it again.",
    )
    GENERATED_FILE = (
        "generated-file",
        Rank.DOUBT,
        "This file says that it is generated. Change its source too, or the edit is lost.",
    )

    # A request may fail, or its reply may be misread.
    OTHER_PROVIDER = (
        "other-provider",
        Rank.DOUBT,
        "{target} is another provider's model, so the client, its key and any route prefix must change too.",
    )
    SDK_MAY_BE_OLD = (
        "sdk-may-be-old",
        Rank.DOUBT,
        "The release in use may not support {target}. Upgrade {upgrade}.",
    )
    SDK_VERSION_UNKNOWN = (
        "sdk-version-unknown",
        Rank.DOUBT,
        "No manifest shows which release of {library} is in use. Check that it is {needed} or later, for {param}.",
    )
    SDK_TOO_NEW = (
        "sdk-too-new",
        Rank.BLOCKER,
        "This call is gone from {package} {version} on, and nothing holds the package below that. Pin it, or port the "
        "call.",
    )
    SDK_TOOL_LOOP = (
        "sdk-tool-loop",
        Rank.DOUBT,
        "{package} is held at {version}, and tools are used here. Check that in a tool loop it sends the thinking of "
        "{target} back.",
    )
    MODEL_OVERRIDDEN = (
        "model-overridden",
        Rank.DOUBT,
        "The model of this call can also come from {origin}, and older models reject {param}. Change the model there "
        "in the same release, or send that only to {target}.",
    )
    TARGETS_CLASH = (
        "targets-clash",
        Rank.DOUBT,
        "A setting that moves to {other} may also reach this request, whose change to {param} would break it. Move "
        "both to one target with --to.",
    )
    REPLY_SHAPE = "reply-shape", Rank.DOUBT, "{why}"
    REPLY_BLOCK = (
        "reply-block",
        Rank.DOUBT,
        "This code counts on the order or the kind of the reply's blocks, and {target} may add one of thinking. Pick "
        "the blocks or deltas whose type is text.",
    )
    LIBRARY_BEHAVIOUR = "library-behaviour", Rank.DOUBT, "{why}"
    PARAMETER_DOUBTFUL = "parameter-doubtful", Rank.DOUBT, "{why}"
    PARAMETER_UNKNOWN = "parameter-unknown", Rank.DOUBT, "The code does not show {unknown}, which matters here: {why}"
    REASONING_LEFT_ON = (
        "reasoning-left-on",
        Rank.DOUBT,
        "This call also serves other models, so {param} is not added to it: {why}",
    )
    CHANGE_MAY_BE_NEEDED = "change-may-be-needed", Rank.DOUBT, "{change}, if this model is sent here: {why}"
    UNSEEN_OPTIONS = (
        "unseen-options",
        Rank.DOUBT,
        "Some of the request's options are only known at run time. Check that {target} takes all that they can hold.",
    )
    PARAMETER_ELSEWHERE = (
        "parameter-elsewhere",
        Rank.DOUBT,
        "This gives {param} to a model or options that cannot be traced. If they are this request's, check that "
        "{target} takes it.",
    )
    REQUEST_ALTERED = (
        "request-altered",
        Rank.DOUBT,
        "This code may change the library's requests on their way. Check that what it sends suits {target}.",
    )
    SHARED_CALL_CHANGES = (
        "shared-call-changes",
        Rank.DOUBT,
        "This call also serves {other}, which gets the change to {param} too. Check that this suits it.",
    )
    CAP_ABOVE_LIMIT = (
        "cap-above-limit",
        Rank.DOUBT,
        "The token cap here is above the {limit} that {target} allows. Lower it.",
    )
    REQUEST_STILL_REJECTED = (
        "request-still-rejected",
        Rank.DOUBT,
        "After the rewrite, this request could not be shown to suit {target}. Read the diff, and try one request.",
    )
    ENUM_VALUE = (
        "enum-value",
        Rank.DOUBT,
        "The SDK types {param} as its {enum} enum. Import that and use its member if the compiler objects.",
    )
    PARAMETER_IGNORED = (
        "parameter-ignored",
        Rank.DOUBT,
        "No caller sets {param} today, so the fix removes it. A caller that sets it later will be ignored.",
    )
    SIDE_EFFECT_REMOVED = (
        "side-effect-removed",
        Rank.DOUBT,
        "Removing {param} also removes a call or an assignment in its value. Keep that if it has an effect.",
    )
    OPTIONS_READ_WHOLE = (
        "options-read-whole",
        Rank.DOUBT,
        "Code that spells {param} also takes these options whole. Check that it does not count on that key.",
    )

    # The request may go elsewhere, or little is known of the target.
    TARGET_UNKNOWN = "target-unknown", Rank.DOUBT, "{target} is not in the registry, so nothing is known of it."
    TARGET_RETIRING = (
        "target-retiring",
        Rank.DOUBT,
        "{target} is itself retiring. Choose a later target, unless this is a stopgap.",
    )
    NO_RULES = (
        "no-rules",
        Rank.DOUBT,
        "No request rules are on record for {target} on this API, so the parameters are not checked. Try one request.",
    )
    GATEWAY = (
        "gateway",
        Rank.DOUBT,
        "This goes through {platform}, which keeps its own names, dates and parameters. Check that it offers {target}.",
    )
    SPELLING_UNCONFIRMED = (
        "spelling-unconfirmed",
        Rank.DOUBT,
        "The ID has a prefix, tag or region that is not on record for {target}. Check that the new ID exists in this "
        "form.",
    )
    ID_BORROWED = (
        "id-borrowed",
        Rank.DOUBT,
        "{old} is not a known ID on this platform, so it is taken for {other}. Check the platform's own name for "
        "{target}.",
    )
    PLATFORM_ASSUMED = (
        "platform-assumed",
        Rank.DOUBT,
        "Nothing shows where {old} is sent, so it is taken for the model on {platform}. Check that this is the host.",
    )
    OTHER_PLATFORM = (
        "other-platform",
        Rank.DOUBT,
        "The value can also reach a client for {platform}, whose request is left alone. Check that each host which "
        "is given it offers {target}.",
    )
    OTHER_HOST = (
        "other-host",
        Rank.DOUBT,
        "This can send the request to another host than the provider's. Check that the host offers {target}.",
    )
    POLICY_NAMES_MODEL = (
        "policy-names-model",
        Rank.DOUBT,
        "This ARN names the old model. If it is in an IAM policy, allow both the inference profile and the foundation"
        " model for {target}.",
    )

    # A search lost sight of something, and no assumption covers that.
    SEARCH_LIMIT = (
        "search-limit",
        Rank.DOUBT,
        "The search stopped here, because the value goes to more places than are followed. Check that the other "
        "places suit {target}.",
    )
    FILE_UNPARSED = (
        "file-unparsed",
        Rank.DOUBT,
        "This file was read as plain text or in part, because {trouble}. Check what it does with the model.",
    )
    PRESUMED_USE = (
        "presumed-use",
        Rank.DOUBT,
        "Nothing shows what this ID is for, so it is taken for a model that is sent. If it is only a name, ignore it.",
    )
    MARKED_IN_USE = (
        "marked-in-use",
        Rank.DOUBT,
        "This ID was marked as in use, and the scan may not see its requests. Check that {target} takes them.",
    )
    FILE_UNREAD = (
        "file-unread",
        Rank.DOUBT,
        "This was not read ({reason}), and may set the model or send it. Check that what it does suits {target}.",
    )
    UNTRACED_REQUEST = (
        "untraced-request",
        Rank.DOUBT,
        "The value cannot be followed everywhere, and may reach this request, which {target} would reject as it "
        "stands. Check where the value goes, and change each request that gets it.",
    )
    UNKNOWN_CALLEE = (
        "unknown-callee",
        Rank.DOUBT,
        "The model is given to code that cannot be seen. Check any request made there, since {pitfall}.",
    )
    VALUE_LOST = (
        "value-lost",
        Rank.DOUBT,
        "The model is not followed beyond here. Check any request that it goes on to, since {pitfall}.",
    )
    MATCHED_BY_NAME = (
        "matched-by-name",
        Rank.DOUBT,
        "The link to this request rests on matching names. Check that the value really goes here.",
    )
    TOO_MANY_REQUESTS = (
        "too-many-requests",
        Rank.DOUBT,
        "The model goes out of sight, and too many files make requests to check them all. Check that those which it "
        "reaches suit {target}.",
    )
    REQUEST_BY_NAME = (
        "request-by-name",
        Rank.DOUBT,
        "No request was traced here, and parameters were only searched for by name. Check the one that sends this "
        "value, since {pitfall}.",
    )
    REQUEST_UNSEEN = (
        "request-unseen",
        Rank.DOUBT,
        "No request was found for this value. Find and check the one that sends it, since {pitfall}.",
    )
    REQUEST_IN_TEXT = (
        "request-in-text",
        Rank.DOUBT,
        "The request is written as text, so only the ID is rewritten. Check that what is added to it, and the code "
        "that reads its reply, suit {target}.",
    )
    REPLY_LOST = (
        "reply-lost",
        Rank.DOUBT,
        "With {target}, the reply differs in {field}, and it could not be followed to all its readers. Check the code "
        "here that may read it.",
    )
    OPTIONS_LOST = (
        "options-lost",
        Rank.DOUBT,
        "The options go out of sight, and this code reads {param}, which the fix changes. Check whether it reads the "
        "same options.",
    )
    LEFT_BEHIND = (
        "left-behind",
        Rank.DOUBT,
        "This names {old} and not {target}, and the value goes where it cannot be followed. If it can get here, add "
        "the new model.",
    )

    # Other code depends on the value.
    COMPARISON_UNCLEAR = (
        "comparison-unclear",
        Rank.DOUBT,
        "The model is tested or looked up here in a way that cannot be worked out. Check that {target} is covered.",
    )
    MODELS_MERGE = (
        "models-merge",
        Rank.DOUBT,
        "The code tells {old} from another model here, and both would be {target}. Choose different targets with --to"
        " if they must stay apart.",
    )
    CLOSED_TYPE = (
        "closed-type",
        Rank.DOUBT,
        "This has a library's type that lists its models. Check that your release of the library admits {target}.",
    )
    TOKENIZER_UNKNOWN = (
        "tokenizer-unknown",
        Rank.DOUBT,
        "The model is looked up in a library that may not know {target}. For tiktoken, name the encoding {encoding}.",
    )
    TOKENIZER_STAND_IN = (
        "tokenizer-stand-in",
        Rank.DOUBT,
        "{package} does not know {target}, so it is looked up as {stand_in}. Check that this model's token counts and"
        " context size are close enough.",
    )
    TOKENIZER_SHARED = (
        "tokenizer-shared",
        Rank.DOUBT,
        "This also counts tokens for other models, which now get {encoding} too. Check that an estimate is enough for"
        " them.",
    )
    ROW_KEEPS_FIGURES = (
        "row-keeps-figures",
        Rank.DOUBT,
        "This row is keyed by the value, and keeps the old model's figures. Change them to those of {target}.",
    )
    PRICE_STALE = (
        "price-stale",
        Rank.DOUBT,
        "This is a price of {old}, and would pass for one of {target}. Change it to that model's rates, {prices}.",
    )
    COMPARISON_WIDENED = (
        "comparison-widened",
        Rank.DOUBT,
        "This test for {old} now admits {target} too. Check that what follows suits the new model.",
    )
    COMPARISON_MOVED = (
        "comparison-moved",
        Rank.DOUBT,
        "This tested for {old}, and now tests for {target}. Check that what follows suits the new model.",
    )
    TARGET_FOR_THE_LIBRARY = (
        "target-for-the-library",
        Rank.DOUBT,
        "{library} cannot keep {usual} from thinking, which can use up this token cap, so {old} gets {target} instead. "
        "Check that this suits, or choose a target with --to.",
    )
    TARGET_KEPT_APART = (
        "target-kept-apart",
        Rank.DOUBT,
        "The code tells {old} from another model that also moves to {shared}, so it gets {target} instead. "
        "Check that this suits, or choose a target with --to.",
    )
    LIST_EXTENDED = (
        "list-extended",
        Rank.DOUBT,
        "{target} is added to this list, which the model is tested against. Check that it belongs there.",
    )
    ROW_ADDED = "row-added", Rank.DOUBT, "A row for {target} is added to this table. Check its values."
    CHOICE_ADDED = "choice-added", Rank.DOUBT, "A choice for {target} is added here. Check its name or label."
    PICKER_CHANGED = (
        "picker-changed",
        Rank.DOUBT,
        "This list offers {target} in place of {old}. Check its labels, and any choice that users have saved.",
    )
    PRICE_CHANGED = (
        "price-changed",
        Rank.DOUBT,
        "This is taken for the price of {old}, and gets the rates of {target}, {prices}. Check that it is no other's.",
    )
    ID_JOINED = (
        "id-joined",
        Rank.DOUBT,
        "{old} is built from parts, and becomes one string. Remove any part that is now unused.",
    )
    CONSTANT_REPLACED = (
        "constant-replaced",
        Rank.DOUBT,
        "A string takes the place of the SDK's constant, which may leave an import unused or be of the wrong type. "
        "Check that this compiles.",
    )
    DEFAULT_MODEL = (
        "default-model",
        Rank.DOUBT,
        "No model is named here, so the default of {library} is used, {old}. Check that nothing sets another.",
    )
    NAMED_AFTER_MODEL = (
        "named-after-model",
        Rank.DOUBT,
        "This name or label spells the old model, and would stand for {target}. Change it, and any figures beside it.",
    )

    # Tests and docs.
    TEST_EXPECTS_OLD = (
        "test-expects-old",
        Rank.DOUBT,
        "This test expects {old}, and may be asserting this value. Run it, and change it if so.",
    )
    MOCK_NOT_PORTED = (
        "mock-not-ported",
        Rank.DOUBT,
        "This test names a call that the fix ports. Give any stand-in for it the new name and the new reply.",
    )
    MOCK_EXPECTS_OLD = (
        "mock-expects-old",
        Rank.DOUBT,
        "This test may count on the request's old parameters. Run it, and change it if so.",
    )
    TEST_REWRITTEN = (
        "test-rewritten",
        Rank.DOUBT,
        "This test is taken to expect the request, and changes with it. Run it.",
    )
    ONLY_ID_IN_TEST = (
        "only-id-in-test",
        Rank.DOUBT,
        "Only the ID changes in this test. Run it, since it may depend on the old model in other ways.",
    )
    ONLY_ID_IN_TEXT = (
        "only-id-in-text",
        Rank.DOUBT,
        "Only the ID changes in this text. Check that what it says still holds.",
    )

    # Left to do.
    CHANGE_BY_HAND = "change-by-hand", Rank.TO_DO, "{change}: {why}"
    DEPENDENT_BY_HAND = (
        "dependent-by-hand",
        Rank.TO_DO,
        "This code depends on {old}. Change it too, or add {target} beside it.",
    )
    SET_VARIABLE = (
        "set-variable",
        Rank.TO_DO,
        "Wherever {variable} is set to {from_id} outside this repository, set it to {to_id}.",
    )
    RAISE_PIN = "raise-pin", Rank.TO_DO, "Raise {package} from {version} to {needed} or later, which {target} needs."
    REFRESH_LOCK = "refresh-lock", Rank.TO_DO, "This lock file still holds the old release. Refresh it with {command}."
    MAKE_MIGRATIONS = (
        "make-migrations",
        Rank.TO_DO,
        "This is a column's default, which the database and its rows keep. Write a migration, as with {command}.",
    )

    # Good to know.
    REQUEST_REJECTED = "request-rejected", Rank.NOTE, "{target} rejects this request as it stands, because of {param}."
    BEHAVIOUR_CHANGES = "behaviour-changes", Rank.NOTE, "{why}"
    GUARDED = (
        "guarded",
        Rank.NOTE,
        "This call can be given other models too, so only {target} gets the change. They get the request as it was.",
    )
    CHANGE_IS_SHARED = (
        "change-is-shared",
        Rank.NOTE,
        "The model of this call can also come from {origin}, and the change applies to that model too.",
    )
    MESSAGES_UNSEEN = (
        "messages-unseen",
        Rank.NOTE,
        "These messages are built at run time. {target} rejects them if the last is the assistant's.",
    )
    TOKEN_COUNT_APPROXIMATE = (
        "token-count-approximate",
        Rank.NOTE,
        "Token counts here use {encoding}, and are approximate for {target}.",
    )
    TOKENIZER_FALLBACK = (
        "tokenizer-fallback",
        Rank.NOTE,
        "tiktoken does not know {target}, so this code takes its fallback.",
    )
    POLICY_ELSEWHERE = (
        "policy-elsewhere",
        Rank.NOTE,
        "An IAM policy that lists models has to allow both the inference profile and the foundation model of {target}.",
    )
    CHEAPER_TARGET = (
        "cheaper-target",
        Rank.NOTE,
        "{usual} costs {rise} times as much as {old}. The fix is no less safe with {cheaper} ({cost}), which "
        "`--prefer cheaper` chooses.",
    )
    CHEAPER_TARGET_CHOSEN = (
        "cheaper-target-chosen",
        Rank.NOTE,
        "{usual} would cost {rise} times as much as {old}, so it gets {cheaper} ({cost}). "
        "A cheaper model may answer less well.",
    )
    TIERS_MERGE = "tiers-merge", Rank.NOTE, "{pair} would both be {target}, so two tiers become one model."
    FALLBACK_MERGES = (
        "fallback-merges",
        Rank.NOTE,
        "{pair} would both be {target}, so a model and its fallback become one model.",
    )
    SUCCESSOR_UNCONFIRMED = (
        "successor-unconfirmed",
        Rank.NOTE,
        "{target} is only {confidence} as the successor of {old}.",
    )
    ABOUT_THE_MODEL = "about-the-model", Rank.NOTE, "{remark}"
    SNAPSHOT_UNKNOWN = (
        "snapshot-unknown",
        Rank.NOTE,
        "Not in the registry. It looks like a snapshot of {other}{ending}.",
    )
    MIGRATION_GUIDE = "migration-guide", Rank.NOTE, "Migration guide: {url}"
    OLD_RELEASE_IN_USE = (
        "old-release-in-use",
        Rank.NOTE,
        "This still runs only because {package} is kept below {version}.",
    )
    LOCKED_VERSION = "locked-version", Rank.NOTE, "{lock} holds {package} at {version}."
    WHOLE_FILE_IGNORED = (
        "whole-file-ignored",
        Rank.NOTE,
        "This line cannot take a comment, so the whole file is ignored.",
    )
    IGNORE_ENDS = "ignore-ends", Rank.NOTE, "The ignore holds through {day}. After that, this is reported again."
    IGNORE_EXPIRED = (
        "ignore-expired",
        Rank.NOTE,
        "This ignore expired after {day}. Remove it, or give it a later date.",
    )
    IGNORE_DATE_UNREADABLE = (
        "ignore-date-unreadable",
        Rank.DOUBT,
        "This ignore does not hold, since its date cannot be read. Write a real day as YYYY-MM-DD.",
    )
    IGNORE_NEVER_ENDS = (
        "ignore-never-ends",
        Rank.NOTE,
        "This ignore never ends. To give it an end, put `until YYYY-MM-DD` straight after `modelbump-ignore`.",
    )

    # What `verify` says of a request that was really sent.
    REQUEST_REFUSED = "request-refused", Rank.BLOCKER, "{why} {change}."
    REQUEST_MALFORMED = "request-malformed", Rank.BLOCKER, "No model takes this request, because {fault}."
    MODEL_RETIRED = "model-retired", Rank.BLOCKER, "{target} was shut down {day}. {advice}."
    PROFILE_MISSING = (
        "profile-missing",
        Rank.BLOCKER,
        "On demand, Bedrock serves {target} only through an inference profile. Put a geography, such as us. or "
        "global., before the ID.",
    )
    REASONING_USES_CAP = (
        "reasoning-uses-cap",
        Rank.DOUBT,
        "{target} reasons before it answers this request, and that can use up a token cap below {needed} before any "
        "text. Raise the cap, or turn reasoning down.",
    )
    MODEL_RETIRING = "model-retiring", Rank.NOTE, "{target} shuts down {day}. {advice}."
    JUDGED_ELSEWHERE = (
        "judged-elsewhere",
        Rank.NOTE,
        "This request goes to {platform}, which has rules of its own, so its parameters are not checked.",
    )
