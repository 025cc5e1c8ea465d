"""Write Go."""

from rewriters.languages.writers.idioms import Idioms
from rewriters.languages.writers.objects import ObjectWriter

WRITER = ObjectWriter(
    Idioms(
        pair="{key}: {value}",
        declaration="{name} := {value}",
        table="map[string]any{{{}}}",
        row='"{key}": {value}',
        condition=("if {} {{", "}"),
        put='{object}["{key}"] = {value}',
        remove='delete({object}, "{key}")',
        set_field="{object}.{key} = {value}",
    )
)
