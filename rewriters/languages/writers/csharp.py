"""Write C#."""

from rewriters.languages.writers.idioms import Idioms
from rewriters.languages.writers.objects import ObjectWriter

WRITER = ObjectWriter(
    Idioms(
        pair="{key} = {value}",
        declaration="var {name} = {value};",
        import_line="using {};",
        table="new {{ {} }}",
        row="{key} = {value}",
        choice="{test} ? {yes} : {no}",
    )
)
