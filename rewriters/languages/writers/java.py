"""Write Java."""

from rewriters.languages.writers.idioms import Idioms
from rewriters.languages.writers.objects import ObjectWriter

WRITER = ObjectWriter(
    Idioms(
        pair='"{key}", {value}',
        declaration="var {name} = {value};",
        is_equal="{name}.equals({model})",
        has_camel_case=True,
        import_line="import {};",
        table="Map.of({})",
        row='"{key}", {value}',
        choice="{test} ? {yes} : {no}",
    )
)
