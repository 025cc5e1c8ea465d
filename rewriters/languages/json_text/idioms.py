"""How each language declares a text that turns on the model, and puts it into a string."""

from registry.records import record


@record
class Idioms:
    name: str  # of the variable
    declaration: str
    choice: str = "{test} ? {yes} : {no}"  # empty where only a statement can choose
    test: str = '{model} == "{name}"'
    either: str = " || "
    quote: str = '"'
    joined: str = " + {} + "  # an expression between two strings
    as_text: str = "{}"  # empty where a number cannot simply be joined to a string
    interpolated: str = ""
    sigil: str = ""


IDIOMS = {
    "shell": Idioms(
        "model_options",
        "{name}={value}",
        "",
        '[ "{model}" = "{name}" ]',
        quote="'",
        joined='"${}"',
        interpolated="${{{}}}",
    ),
    "go": Idioms("modelOptions", "{name} := {value}", "", quote="`", as_text=""),
    "java": Idioms("modelOptions", "String {name} = {value};", test='"{name}".equals({model})'),
    "kotlin": Idioms("modelOptions", "val {name} = {value}", "if ({test}) {yes} else {no}", interpolated="${{{}}}"),
    "csharp": Idioms("modelOptions", "var {name} = {value};", interpolated="{{{}}}"),
    "rust": Idioms(
        "model_options",
        "let {name} = {value};",
        "if {test} {{ {yes} }} else {{ {no} }}",
        as_text="",
        joined="",
        interpolated="{{{}}}",
    ),
    "ruby": Idioms("model_options", "{name} = {value}", quote="'", as_text="{}.to_s", interpolated="#{{{}}}"),
    "php": Idioms(
        "modelOptions",
        "${name} = {value};",
        test="{model} === '{name}'",
        quote="'",
        joined=" . {} . ",
        interpolated="{{{}}}",
        sigil="$",
    ),
    "python": Idioms(
        "model_options",
        "{name} = {value}",
        "{yes} if {test} else {no}",
        either=" or ",
        quote="'",
        as_text="str({})",
        interpolated="{{{}}}",
    ),
    **dict.fromkeys(
        ["javascript", "typescript"],
        Idioms(
            "modelOptions", "const {name} = {value};", test='{model} === "{name}"', quote="'", interpolated="${{{}}}"
        ),
    ),
}
