"""Decide what a placeholder reply says: a text, JSON that fits, or a call of a tool."""

import json
from collections.abc import Sequence
from dataclasses import field
from uuid import uuid4

from registry.records import record
from rewriters.verify.placeholders.schemas import WORD, example
from rewriters.verify.shapes import Json
from rewriters.verify.turns import turns

TEXT = f"This is a {WORD} reply from ModelBump."
SIGNATURE = "cGxhY2Vob2xkZXI="  # of reasoning, which a client has to send back as it is
INPUT_TOKENS, OUTPUT_TOKENS = 10, 10
AUTO, NONE, REQUIRED = "auto", "none", "required"


@record
class Tool:
    name: str
    schema: Json


@record
class Content:
    text: str = ""
    tool: str = ""
    arguments: Json = field(default_factory=dict)

    @property
    def written(self) -> str:
        """The text, or else the arguments as JSON."""
        return json.dumps(self.arguments) if self.tool else self.text

    @property
    def pieces(self) -> list[str]:
        """A stream has more than one, as a real one does."""
        middle = len(self.written) // 2
        return [self.written[:middle], self.written[middle:]]


def content_for(body: Json, tools: Sequence[Tool], choice: str, forced: str, schema: Json | None) -> Content:
    """`choice` is AUTO, NONE or REQUIRED, and `forced` names the one tool that must be called, if any.

    Left free, a conversation gets one call, so that its tool loop runs once and ends. Where a call is required, the
    tools are called in turn, since such a loop ends only at one of them.
    """
    rounds = sum(turn.has_results for turn in turns(body))
    is_begun = rounds or any(turn.calls for turn in turns(body))
    if tools and (forced or choice == REQUIRED or (choice == AUTO and not is_begun)):
        tool = next((one for one in tools if one.name == forced), tools[rounds % len(tools)])
        arguments = example({"type": "object", **tool.schema})
        return Content(tool=tool.name, arguments=arguments if isinstance(arguments, dict) else {})
    return Content(TEXT if schema is None else json.dumps(example(schema) if schema else {}))


def new_id(prefix: str) -> str:
    return prefix + uuid4().hex[:24]
