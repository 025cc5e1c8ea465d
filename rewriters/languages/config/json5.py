"""Read JSON5, which is one JavaScript value."""

from dataclasses import replace

from rewriters.languages.document import Family
from rewriters.languages.javascript.read import JAVASCRIPT

JSON5 = replace(JAVASCRIPT, language="json", family=Family.DATA)
