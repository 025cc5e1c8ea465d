"""A request whose body is a plain table, and so has the shape that its API has on the wire."""

import re
from functools import cached_property

from registry.libraries import CallForm
from rewriters.flow.names import model_urls
from rewriters.flow.reach import Path
from rewriters.languages import parts
from rewriters.languages.nodes import Node
from rewriters.requests.entries import Entry
from rewriters.requests.object_request import ObjectRequest


class PlainRequest(ObjectRequest):
    @cached_property
    def _http(self) -> CallForm:
        return next((one for one in self.libraries.forms if self.api in one.endpoints.values()), self.form)

    @cached_property
    def unseen(self) -> list[Node]:
        return self._unseen_parts()

    def _unseen_parts(self) -> list[Node]:
        return [node for path in dict.fromkeys([(), self._home]) for node in self.fields(path).unseen]

    @property
    def _home(self) -> Path:
        """The table that holds the parameters."""
        return tuple(map(parts.wire_name, self._http.under[:1]))

    def _placed(self, spelling: str) -> list[Path]:
        steps = tuple(spelling.lstrip("/").split("."))
        return [steps if spelling.startswith("/") else (*self._home, *steps)]

    def key_for(self, name: str) -> str:
        """An API that takes camel case takes underscores too, and a body that has those keeps to them."""
        has_underscores = any("_" in part.written_key for part in self.built.parts)
        is_camel = self._http.camel_case and not has_underscores
        return re.sub(r"_([a-z])", lambda match: match[1].upper(), name) if is_camel else name

    def model_entries(self) -> list[Entry]:
        in_urls = (Entry("model", url.model, url.model) for url in model_urls.urls_beside(self.call))
        return super().model_entries() or list(in_urls)
