"""The code of each port, by the name of its table in `registry/data/ports/`."""

from collections.abc import Callable, Sequence

from rewriters.plan.ports.anthropic import anthropic_to_messages
from rewriters.plan.ports.google import google_genai_js, google_genai_python, google_genai_vertex
from rewriters.plan.ports.images import image_url_to_bytes
from rewriters.plan.ports.langchain import langchain_llm_to_chat
from rewriters.plan.ports.openai import (
    chat_to_responses,
    completions_to_chat,
    functions_to_tools,
    openai_v0,
    stop_to_cut,
)
from rewriters.plan.ports.port import Port
from rewriters.requests.request import Request
from rewriters.results import Fix

# Each ports one call, when a rule asks for it. A call that needs several gets them in this order.
FOR_A_RULE: dict[str, Callable[[Port, Request], None]] = {
    "completions-to-chat": completions_to_chat.port_call,
    "langchain-llm-to-chat": langchain_llm_to_chat.port_call,
    "anthropic-to-messages": anthropic_to_messages.port_call,
    "functions-to-tools": functions_to_tools.port_call,
    "image-url-to-bytes": image_url_to_bytes.port_call,
    "stop-to-cut": stop_to_cut.port_call,
    "chat-to-responses": chat_to_responses.port_call,
}

# Each settles all of one application's notices that its table lists, and works for any model.
FOR_NOTICES: dict[str, Callable[[Port, Sequence[Fix]], None]] = {
    "openai-v0": openai_v0.port_application,
    "google-genai-python": google_genai_python.port_application,
    "google-genai-js": google_genai_js.port_application,
    "google-genai-vertex": google_genai_vertex.port_application,
}
