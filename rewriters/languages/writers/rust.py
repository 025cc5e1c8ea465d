"""Write Rust."""

from rewriters.languages.writers.idioms import Idioms
from rewriters.languages.writers.objects import ObjectWriter

WRITER = ObjectWriter(
    Idioms(
        pair="{key}: {value}",
        declaration="let {name} = {value};",
        import_line="use {};",
        table="{{ {} }}",
        row='"{key}": {value}',
        choice="if {test} {{ {yes} }} else {{ {no} }}",
        condition=("if {} {{", "}"),
    )
)
