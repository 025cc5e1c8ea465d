"""Write Kotlin."""

from rewriters.languages.writers.idioms import Idioms
from rewriters.languages.writers.objects import ObjectWriter

WRITER = ObjectWriter(
    Idioms(
        pair="{key} = {value}",
        declaration="val {name} = {value}",
        has_camel_case=True,
        import_line="import {}",
        table="mapOf({})",
        row='"{key}" to {value}',
        choice="if ({test}) {yes} else {no}",
    )
)
