"""The code of each port, by the name of its table in `registry/data/ports/`."""

from collections.abc import Callable, Sequence

from rewriters.plan.ports import completions_to_chat, stop_to_cut
from rewriters.plan.ports.port import Port
from rewriters.requests.request import Request
from rewriters.results import Fix

# Each ports one call, when a rule asks for it. A call that needs several gets them in this order.
FOR_A_RULE: dict[str, Callable[[Port, Request], None]] = {
    "completions-to-chat": completions_to_chat.port_call,
    "stop-to-cut": stop_to_cut.port_call,
}

# Each settles all of one application's notices that its table lists, and works for any model.
FOR_NOTICES: dict[str, Callable[[Port, Sequence[Fix]], None]] = {}
