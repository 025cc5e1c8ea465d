"""Tell a table, list or enum that offers models from a setting that chooses one."""

import re
from itertools import islice

from registry.patterns import lazy_pattern
from registry.platforms import words_of
from rewriters.files.kinds import is_test
from rewriters.flow.names import calls, classes
from rewriters.languages.document import Family
from rewriters.languages.nodes import Kind, Node
from rewriters.results import Role
from rewriters.scan import naming
from rewriters.scan.sighting import Sighting, Verdict

_FIGURES = frozenset(["price", "pricing", "cost", "context", "window", "score"])
_REQUEST_KEYS = frozenset(["messages", "prompt", "route", "extra_body", "extraBody", "body", "providerOptions"])
_LONGEST_LABEL = 40
_LONGEST_OPTION = 100  # a picker's label may go on to describe the model
_CASE = lazy_pattern(rb"[ \t]*case \w+ *=")
_SEVERAL = 3
_LONGEST_COMMAND = 100


def listed(sighting: Sighting) -> Verdict | None:
    outer = naming.expression_around(sighting.node)
    own = sighting.names[0] if sighting.names else ""
    pair = outer.within(Kind.PAIR, "value")
    if _is_a_proxys_name(sighting):
        return Role.CATALOG, "the name that a proxy offers"
    if outer.within(Kind.LIST, "item") and not any(map(naming.names_a_model, sighting.names)):
        return _in_list(sighting, outer)
    row = naming.row_of(pair or outer)
    if pair and not row and own == "value" and any(map(naming.names_a_model, sighting.names[1:])):
        return None  # a setting that keeps its label beside it
    if pair and _is_described(pair, sighting, is_row=row is not None):
        return Role.CATALOG, "described for a picker or a price list"
    is_named_in_its_row = naming.names_a_model(own) and (pair or (row and row.get("arg") not in (None, outer)))
    if row and not is_named_in_its_row and not _makes_a_client(row):
        is_setting = pair and own in ("value", "default") and any(map(naming.names_a_model, sighting.names[1:]))
        return None if is_setting or (not pair and _is_only_row(row)) else (Role.CATALOG, "a row of a table of models")
    if pair and pair.parent and pair.form == "member" and not own.lower().startswith("default"):
        return Role.CATALOG, "a member of an enum"
    holder = pair.parent if pair else outer.parent.within(Kind.CLASS) if outer.parent else None
    if (holder and holder.kind is Kind.CLASS and classes.is_enum(holder)) or _is_a_case_of_an_enum(sighting):
        return Role.CATALOG, "a member of an enum"
    if (pair and _is_a_model(pair.name)) or (_in_row_keyed_by_model(pair, sighting) and not is_secondary(own)):
        return Role.CATALOG, "in a table keyed by model"
    if naming.spells(own, sighting.written.name) and (
        holder or not naming.names_a_model(own) or own.lower().startswith("model")
    ):
        return Role.CATALOG, "a constant named after the model"
    return None


def taken_from_its_list(sighting: Sighting) -> Verdict | None:
    """What is listed is in use all the same where code picks out this very entry, or reads it as a table's value."""
    onward = {
        place: trail
        for place, trail in sighting.reach.places.items()
        if not place.contains(sighting.node) and not trail.is_guess and not is_test(place.document.path)
    }
    settings = [(place, name) for place in onward if (name := _setting_given(place))]
    chosen = next(((place, name) for place, name in settings if not onward[place].is_picked), None)
    if chosen and _can_be_singled_out(sighting):
        return Role.USE, f"chosen as {chosen[1]} at {chosen[0].place}"
    pair = sighting.node.within(Kind.PAIR, "value")
    if not pair or pair.form == "member" or any(one.kind is Kind.LIST for one in pair.ancestors()):
        return None
    if readers := [*(one.request.call for one in sighting.visits if not one.trail.is_guess), *dict(settings)]:
        return Role.USE, f"the value of a table, which is read at {readers[0].place}"
    is_for_figures = any(map(naming.is_not_sent, naming.names_above(sighting.node)))
    if _is_a_model(pair.name) and not _is_one_model(pair.name, sighting.written.name) and not is_for_figures:
        return Role.USE, "what a table puts in the place of another model"
    return None


def _can_be_singled_out(sighting: Sighting) -> bool:
    """A loop takes every item of a list, and a default is taken from its start."""
    item = naming.expression_around(sighting.node)
    listed = item.within(Kind.LIST, "item")
    is_looped_over = any(holder.within(Kind.LOOP, "target") for holder in sighting.reach.holders)
    return not is_looped_over and (not listed or listed.children[0] is item)


def _setting_given(place: Node) -> str:
    """The name of the model setting or argument that this expression is the value of, if it is one."""
    outer = naming.expression_around(place)
    pair = outer.within(Kind.PAIR, "value")
    if outer.slot != "value" or (pair and (naming.row_of(pair) or _is_in_a_keyed_row(pair))):
        return ""
    return next(
        (one for one in naming.own_names(place) if naming.names_a_model(one) and not naming.is_offered(one)), ""
    )


def _is_in_a_keyed_row(pair: Node) -> bool:
    row = pair.parent.within(Kind.PAIR, "value") if pair.parent else None
    return row is not None and (not row.name or _is_a_model(row.name))


def _is_one_model(first: str, second: str) -> bool:
    """Whether two IDs may be spellings of one model, as an alias and its snapshot are."""
    shorter, longer = sorted((set(words_of(first)), set(words_of(second))), key=len)
    return shorter - {"latest"} <= longer


def _is_a_proxys_name(sighting: Sighting) -> bool:
    """In a LiteLLM proxy's config, fallbacks and aliases name its own groups. Only `litellm_params` names models."""
    document = sighting.document
    if not document.holds("litellm_params") or "litellm_params" in naming.names_above(sighting.node):
        return False
    group = rf"""model_name["']?\s*[:=]\s*["']?{re.escape(sighting.node.name)}(?![\w.:/-])"""
    return bool(re.search(group.encode(), document.code.utf8))


def _is_a_case_of_an_enum(sighting: Sighting) -> bool:
    """Swift is read line by line, so its enums are known by their keyword."""
    code = sighting.document.code
    line_start = code.line_span(code.line(sighting.start))[0]
    return sighting.document.language == "text" and bool(_CASE.match(code.utf8, line_start))


def _is_described(pair: Node, sighting: Sighting, is_row: bool) -> bool:
    """Whether the object is about this model, with its display name or its prices, and one of several such."""
    siblings = [item for item in (pair.parent.children[:40] if pair.parent else ()) if item.kind is Kind.PAIR]
    appearances = re.finditer(re.escape(pair.name.encode()), pair.document.code.utf8)
    is_one_of_many = is_row or len(list(islice(appearances, _SEVERAL))) == _SEVERAL
    if not is_one_of_many or is_secondary(pair.name):
        return False
    if any(_is_its_label(item.get("value"), sighting) for item in siblings):
        return True
    return is_row and any(not _FIGURES.isdisjoint(words_of(item.name)) for item in siblings)


def label_beside(sighting: Sighting) -> Node | None:
    """The model's name for people, with its version, in the same object."""
    pair = naming.expression_around(sighting.node).within(Kind.PAIR, "value")
    values = (item.get("value") for item in (pair.parent.children[:40] if pair and pair.parent else ()))
    labels = (one for one in values if one and one is not sighting.node and _is_its_label(one, sighting))
    return next((one for one in labels if any(map(str.isdigit, one.name))), None)


def _is_its_label(value: Node | None, sighting: Sighting, longest: int = _LONGEST_LABEL) -> bool:
    text = value.name if value and value.kind is Kind.STRING else ""
    if len(text) >= longest or "$" in text or text == text.lower():
        return False
    brand = re.split(r"[^a-z]", sighting.written.name.rpartition("/")[2].lower())[0]
    is_its_name = any(map(str.isdigit, text)) or len(set(words_of(text)) & set(words_of(sighting.written.name))) > 1
    return brand in text.lower() and is_its_name


def _makes_a_client(row: Node) -> bool:
    return row.kind is Kind.CALL and not {"chat", "llm"}.isdisjoint(words_of(calls.method_name(row)))


def _is_only_row(row: Node) -> bool:
    return row.parent is not None and len(row.parent.children) == 1


def is_secondary(name: str) -> bool:
    """In a row about one model, `weak_model` names another, which is called."""
    return naming.names_a_model(name) and not re.fullmatch(r"(?i)(?:api|base|litellm)?_?model_?(?:id|name|key)?", name)


def _is_a_model(text: str) -> bool:
    return bool(re.search(r"[a-z]-.*\d|\d.*-[a-z]", text)) and " " not in text


def _in_row_keyed_by_model(pair: Node | None, sighting: Sighting) -> bool:
    above = pair.parent.within(Kind.PAIR, "value") if pair and pair.parent else None
    return above is not None and _is_a_model(above.name) and sighting.written.name in above.name


def _in_list(sighting: Sighting, item: Node) -> Verdict | None:
    listed = item.parent
    above = naming.names_above(item)
    if listed is None or (above and naming.is_not_sent(above[0])):
        return Role.MENTION, "in a list of labels"
    if above and naming.is_offered(above[0]):
        return Role.CATALOG, "in a list of choices"
    if above and words_of(above[0])[-1:] == ["aliases"]:
        return Role.CATALOG, "in a list of other names"
    if flag := _flag_before(item, listed):
        sighting.names = [flag]
        return Role.USE, f"the value of {flag} in a command"
    is_default = naming.expression_around(listed).kind is Kind.CHOICE and any(map(naming.names_a_model, above[:1]))
    has_a_label = any(_is_its_label(one, sighting, _LONGEST_OPTION) for one in listed.children[:3])
    is_looped = not has_a_label and _is_each_called(sighting)
    if any(map(naming.is_tried_in_turn, above[:2])) or is_default or is_looped or _is_sent_whole(listed, above):
        sighting.names = ["model", *above]
        return None
    has_other_names = any(one.kind is Kind.STRING and one is not item for one in listed.children)
    if listed.within(Kind.CALL, "arg") and listed.children[1:] and not has_other_names:
        return None  # the parameters of a statement, say
    return Role.CATALOG, "in a list of models"


def _is_sent_whole(listed: Node, above: list[str]) -> bool:
    """Whether the list is a setting: a gateway's `models` in a request, or a config's list of one."""
    pair = listed.within(Kind.PAIR, "value")
    if not pair or not pair.parent or not naming.names_a_model(pair.name):
        return False
    is_in_a_request = not _REQUEST_KEYS.isdisjoint([*above[1:3], *(item.name for item in pair.parent.children[:40])])
    is_a_list_of_one = len(listed.children) == 1 and listed.document.family is Family.DATA and len(above) <= 2
    return is_in_a_request or is_a_list_of_one


def _flag_before(item: Node, command: Node) -> str:
    if len(command.children) > _LONGEST_COMMAND or not (index := command.children.index(item)):
        return ""
    flag = command.children[index - 1]
    is_flag = flag.kind is Kind.STRING and flag.name.startswith("-")
    return flag.name if is_flag and (flag.name == "-m" or naming.names_a_model(flag.name.lstrip("-"))) else ""


def _is_each_called(sighting: Sighting) -> bool:
    """Whether a loop hands every item on as a model."""
    is_looped = any(holder.within(Kind.LOOP, "target") for holder in sighting.reach.holders)
    handed = (
        node for node in sighting.reach.places if node.within(Kind.CALL, "arg") or node.within(Kind.PAIR, "value")
    )
    is_passed_on = sighting.destinations.strangers or any(one.within(Kind.PARAM) for one in sighting.reach.holders)
    is_named = any(naming.names_a_model(holder.name) for holder in sighting.reach.holders)
    return is_looped and (bool(sighting.visits) or (is_named and bool(is_passed_on) and any(handed)))
