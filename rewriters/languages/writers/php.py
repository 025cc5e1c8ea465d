"""Write PHP."""

from rewriters.languages.writers.idioms import Idioms
from rewriters.languages.writers.objects import ObjectWriter

WRITER = ObjectWriter(
    Idioms(
        pair="'{key}' => {value}",
        declaration="${name} = {value};",
        is_equal="{model} === {name}",
        has_single_quotes=True,
        sigil="$",
        table="[{}]",
        row="'{key}' => {value}",
        choice="{test} ? {yes} : {no}",
        spread="...({})",
        put="{object}['{key}'] = {value};",
        remove="unset({object}['{key}']);",
    )
)
