"""Signs that a whole value which reaches no request is not in use, though it may be named like a model setting."""

import re

from registry.patterns import lazy_pattern
from registry.platforms import words_of
from rewriters.files.kinds import is_test
from rewriters.flow.names import calls
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node
from rewriters.requests.recognise import Recogniser
from rewriters.requests.sinks import Sink
from rewriters.results import Role
from rewriters.scan import naming
from rewriters.scan.conditions import replaces_its_match, tests_on
from rewriters.scan.sighting import Sighting, Verdict

A_FIELD_OF_A_RECORD = "a field of a record"

_QUERY = lazy_pattern(
    r"\.(?:filter|filter_by|exclude|where|eq|find_?[Oo]ne|find_by|count_?[Dd]ocuments|(?:update|delete)_?[Mm]any)$"
)
_WHERE = lazy_pattern(r"(?i)\bwhere\b")
_PLACEHOLDER = lazy_pattern(r"\?|%s|\$\d")
_SERIALISERS = ("stringify", "dumps", "dict")
_RESPONDER = lazy_pattern(
    r"(?:res|resp|response|reply|c|ctx|\w*Response)(?:\.\w+\(\))*\.(?:json|send|JSON)|jsonify|(?:JSON|Json)Response"
)
_RECORDS = frozenset(["log", "track", "record", "capture", "labels", "counter", "histogram", "increment"])
_LABELLING_KEYS = frozenset(["labels", "annotations", "tags", "attributes"])
_LABELLING_KEYS_IN_CODE = frozenset(["metadata", "meta", "extra"])
_OUTCOME_WORDS = frozenset(["success", "ok", "healthy", "event", "timestamp", "latency", "elapsed", "usage"])
_SETTING_WORDS = frozenset(["messages", "prompt", "contents", "temperature", "max", "key", "system", "instructions"])
OLD_WORDS = frozenset(
    ["old", "legacy", "previous", "prev", "deprecated", "retired", "obsolete", "stale", "former", "outdated", "from"]
)
_COUNTERPARTS = {"old": "new", "from": "to"}


def judge(sighting: Sighting, recogniser: Recogniser) -> Verdict | None:
    node = sighting.node
    if _is_only_looked_up(sighting, recogniser):
        return Role.MENTION, "only looked up for a tokenizer or a cost"
    pair = node.within(Kind.PAIR, "value")
    if pair and pair.parent and naming.is_a_reply(pair.parent):
        return Role.MENTION, "in a recorded reply"
    if any(name.lower() in ("example", "examples") for name in naming.names_above(node)):
        return Role.PROSE, "in an example"
    if _is_in_a_query(node):
        return Role.CONDITION, "in a query"
    if _is_the_old_side(sighting):
        return Role.CONDITION, "the old side of a migration"
    return _as_a_label(sighting, recogniser)


def _is_only_looked_up(sighting: Sighting, recogniser: Recogniser) -> bool:
    found, outer = sighting.destinations, naming.expression_around(sighting.node)
    if found.lookups and not found.strangers and not _is_stored(sighting) and outer is sighting.node:
        return True
    call = outer.enclosing(Kind.CALL, Kind.FUNCTION, Kind.ASSIGN)
    if not call or call.kind is not Kind.CALL:
        return False
    # A function of the repository's own may go by its name, as long as the value is followed to its end there.
    sounds_so = recogniser.sinks.sounds_like_a_lookup(calls.method_name(call)) and not found.strangers
    return sounds_so or recogniser.sinks.is_lookup(call) or "Tokenizer" in calls.dotted(calls.receiver(call))


def _is_stored(sighting: Sighting) -> bool:
    """Whether an attribute or a key holds it, and not only a variable or an argument."""
    return any(holder.kind is not Kind.NAME for holder in sighting.reach.holders if holder.form != "keyword")


def _is_in_a_query(value: Node) -> bool:
    """Whether it picks the rows that have this model, and is not written to them."""
    if value.slot == "value" and "where" in naming.names_above(value):
        return True
    argument = naming.outermost_container(value)
    call = argument.within(Kind.CALL, "arg")
    if not call:
        return False
    first, *parameters = calls.positional(call) or [argument]
    if _QUERY.search(calls.dotted(call.get("callee"))):
        # The second object of `updateMany(filter, update)` is what gets written.
        return argument is first or argument.kind is not Kind.MAP
    where = _WHERE.search(first.text) if first.kind in (Kind.STRING, Kind.TEMPLATE) else None
    listed = value.parent.children if value.parent and value.parent.kind is Kind.LIST else parameters
    if not where or value not in listed:
        return False
    return listed.index(value) >= len(_PLACEHOLDER.findall(first.text, 0, where.start()))


def _is_the_old_side(sighting: Sighting) -> bool:
    """Whether it names what stored values are moved away from. Moving it would leave them where they are."""
    places = [node for node in sighting.reach.places if not is_test(node.document.path)]
    given_on = (arrival for arrival in sighting.destinations.strangers if naming.names_a_model(arrival.path[-1]))
    if any(not _QUERY.search(calls.dotted(arrival.call.get("callee"))) for arrival in given_on):
        return False
    tests = [test for place in places for test in tests_on(place)]
    is_sought = any(map(_is_in_a_query, places)) or any(map(is_replaced, places))
    words = set(words_of(sighting.names[0])) if sighting.names else set()
    if not OLD_WORDS.isdisjoint(words):
        return is_sought or bool(tests) or _has_a_counterpart(sighting, words)
    is_a_setting = "default" in words or naming.expression_around(sighting.node) is not sighting.node
    if is_a_setting or _is_stored(sighting):
        return False
    is_upgraded = any(replaces_its_match(test.node, other) for test in tests for other in test.against)
    return is_upgraded or (is_sought and len(sighting.destinations.strangers) <= 1)


def is_replaced(place: Node) -> bool:
    call = place.within(Kind.CALL, "arg")
    is_replacing = call is not None and calls.method_name(call).lower() in ("replace", "replaceall", "gsub", "sub")
    return is_replacing and call is not None and calls.positional(call)[:1] == [place]


def _has_a_counterpart(sighting: Sighting, words: set[str]) -> bool:
    """Whether `NEW_MODEL` is written beside `OLD_MODEL`, or `to` beside `from`."""
    for old in words & _COUNTERPARTS.keys():
        name = re.sub(old, _COUNTERPARTS[old], sighting.names[0], flags=re.I)
        if re.search(rf"(?i)\b{re.escape(name)}\W?\s*[=:]".encode(), sighting.document.code.utf8):
            return True
    return False


def _as_a_label(sighting: Sighting, recogniser: Recogniser) -> Verdict | None:
    """A literal that is written straight into a log record, a metric or an answer only says which model was used."""
    node = sighting.node
    if _is_a_fallback_in_a_record(sighting):
        return Role.MENTION, A_FIELD_OF_A_RECORD
    name_words = {word for name in sighting.names[:1] for word in words_of(name)}
    if node.slot not in ("value", "arg") or not node.parent or node.parent.kind not in (Kind.PAIR, Kind.CALL):
        return None
    is_code = node.document.family is not Family.DATA
    if call := _consumer(node):
        method_words = words_of(calls.method_name(call))
        is_shown = recogniser.sinks.of(call) is Sink.SHOWS and node.document.family is not Family.OTHER_CODE
        if (is_shown and not calls.option_name(call)) or not _RECORDS.isdisjoint(method_words[:1]):
            return Role.MENTION, "only logged"
        if _RESPONDER.fullmatch(calls.dotted(call.get("callee"))) and "default" not in name_words:
            return Role.MENTION, "a label in an answer"
    holder = {name.lower() for name in naming.names_above(node)[:1]}
    if holder & _LABELLING_KEYS or (is_code and holder & _LABELLING_KEYS_IN_CODE):
        return Role.MENTION, "a label"
    if is_code and "default" not in name_words and _tells_of_an_outcome(node.parent.parent):
        return Role.MENTION, A_FIELD_OF_A_RECORD
    return None


def _is_a_fallback_in_a_record(sighting: Sighting) -> bool:
    """As in `{timestamp, model: model || "id"}`, where the record is followed to its end."""
    field = naming.expression_around(sighting.node).within(Kind.PAIR, "value")
    is_in_sight = bool(sighting.destinations.sinks) and not sighting.destinations.gaps_in_code
    return field is not None and is_in_sight and _tells_of_an_outcome(field.parent)


def _tells_of_an_outcome(record: Node | None) -> bool:
    """Whether an object says how something went, and has none of a request's settings."""
    if not record or record.kind not in (Kind.MAP, Kind.CALL) or record.document.language == "text":
        return False
    fields = [item for item in record.children[:40] if item.kind is Kind.PAIR]
    statuses = (value.name for item in fields if item.name == "status" and (value := item.get("value")))
    words = {word for name in (*(item.name for item in fields), *statuses) for word in words_of(name)}
    return bool(words & _OUTCOME_WORDS) and not words & _SETTING_WORDS


def _consumer(value: Node) -> Node | None:
    """The call that is given this value, however it is wrapped in objects and serialised."""
    call = naming.outermost_container(value).within(Kind.CALL, "arg")
    return _consumer(call) if call and calls.method_name(call) in _SERIALISERS else call
