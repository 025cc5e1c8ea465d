"""How one language spells the few things that a fix writes. An empty template means that it has no such thing."""

from registry.records import record


@record
class Idioms:
    pair: str  # an item of a literal, for when the object has none to copy
    declaration: str
    is_equal: str = "{model} == {name}"
    has_camel_case: bool = False
    has_single_quotes: bool = False
    indent: str = ""  # one level, in a language whose code all has the same
    sigil: str = ""  # what a variable's name begins with
    import_line: str = ""
    tests_the_request: bool = False  # a guard reads the model from the finished request, which has taken it over

    table: str = ""
    row: str = ""

    # The three ways to write a guard: a conditional value, a conditional table that is spread, and an `if`.
    choice: str = ""
    spread: str = ""
    condition: tuple[str, str] = ("if ({}) {{", "}")
    put: str = ""  # each of these four is a statement about `{object}`
    remove: str = ""
    set_field: str = ""
    call_setter: str = ""
