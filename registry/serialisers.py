"""How JSON libraries annotate the fields of an application's own types."""

from collections.abc import Mapping
from dataclasses import field
from functools import cache

from registry.load import frozen, read_toml
from registry.records import record


@record
class Serialiser:
    types: tuple[str, ...] = ()  # of a text and of a table
    sign: str = ""
    sign_in_the_application: str = ""
    name: str = ""  # the annotation that gives a field its name on the wire
    omit: str = ""  # the one that leaves a field without a value out
    name_and_omit: str = ""  # where one annotation has to say both
    ignore: str = ""  # the one that never sends a field
    new_field: str = ""  # for a type that literals make: a field, which each literal sets
    computed: tuple[str, ...] = ()  # for any other: the lines of a member that works its value out from the model
    fixed: tuple[str, ...] = ()  # where there is no such member: the lines of a field that every model gets
    tables_need: str = ""  # a package that the type of a table comes from
    some: tuple[str, ...] = ("{}", "{}")  # a text and a table, as the values of a new field
    nothing: str = "null"
    imports: Mapping[str, str] = field(default_factory=dict)  # by a word that needs it


@cache
def serialisers(language: str) -> tuple[Serialiser, ...]:
    return tuple(Serialiser(**frozen(row)) for row in read_toml("serialisers.toml").get(language, ()))
