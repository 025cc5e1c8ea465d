"""Write Ruby."""

from rewriters.languages.writers.idioms import Idioms
from rewriters.languages.writers.objects import ObjectWriter

WRITER = ObjectWriter(
    Idioms(
        pair="{key}: {value}",
        declaration="{name} = {value}",
        has_single_quotes=True,
        table="{{ {} }}",
        row="{key}: {value}",
        choice="{test} ? {yes} : {no}",
        spread="**({})",
        condition=("if {}", "end"),
    )
)
