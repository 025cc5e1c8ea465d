"""Whether the serialiser of a C# object writes a member that is null."""

from registry.patterns import lazy_pattern
from rewriters.flow.backward.origins import Origins
from rewriters.flow.names import calls
from rewriters.flow.names.linked.makers import all_makers
from rewriters.flow.names.linked.objects import Built
from rewriters.languages.nodes import Kind, Node

_SERIALISES = lazy_pattern(
    r"(?:JsonSerializer\.Serialize\w*|JsonConvert\.SerializeObject|JsonContent\.Create|AsJsonAsync|\.FromObjectAsJson)$"
)
_LOGS = lazy_pattern(r"Log\w*|Write(?:Line)?")
_IS_NO_SETTING = lazy_pattern(r"(?i)token|cancel|^cts?\b|^default$|formatting\.|mediatype")
_LEAVES_NULLS_OUT = lazy_pattern(r"WhenWritingNull|NullValueHandling\.Ignore|IgnoreNullValues = true")
_LEAVES_ZEROS_OUT = lazy_pattern(r"WhenWritingDefault|DefaultValueHandling")


def are_sent(built: Built, origins: Origins) -> bool | None:
    """None unless every call that is given the object is seen to agree."""
    takers = (call for call in built.takers if not _LOGS.fullmatch(calls.method_name(call)))
    answers = {_by_call(call, origins) for call in takers}
    return answers.pop() if len(answers) == 1 else None


def _by_call(call: Node, origins: Origins) -> bool | None:
    name = calls.dotted(call.get("callee"))
    if not _SERIALISES.search(name):
        return None
    after_the_object = call.all("arg")[2 if name.endswith("AsJsonAsync") else 1 :]
    given = [one.get("value") or one if one.kind is Kind.PAIR else one for one in after_the_object]
    settings = [one for one in given if not _IS_NO_SETTING.search(one.text)]
    if not settings:
        has_defaults = "JsonConvert" in name and origins.packages.paths("JsonConvert.DefaultSettings", call)
        return None if has_defaults else True
    makers = all_makers(settings[0], origins.packages, origins.fields)
    if settings[1:] or len(makers) != 1:
        return None
    made = origins.objects.built(makers[0])
    is_a_copy = any(one.name == "#0" and "JsonSerializerDefaults" not in one.node.text for one in made.parts)
    code = " ".join([makers[0].text, *(one.node.text for one in made.parts)])
    is_made_here = makers[0].kind is Kind.MAP or code.startswith("new")
    if is_a_copy or not is_made_here or _LEAVES_ZEROS_OUT.search(code):
        return None
    return not _LEAVES_NULLS_OUT.search(code)
