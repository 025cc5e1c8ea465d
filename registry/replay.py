"""Where `compare` sends a request, and how it reads the reply. It comes from `data/replay.toml`."""

from collections.abc import Mapping
from functools import cache

from registry.load import frozen, read_toml
from registry.records import record


@record
class Api:
    """A place in a request or a reply is keys joined by dots. `*` is any item, and `=VALUE` asks for that value."""

    version: str  # the last step of a base URL, which a person may leave out
    path: str  # what follows it. Without {model} here, the body names the model
    key_header: str
    ended: tuple[str, ...]  # the places that show a finished answer
    input_tokens: tuple[str, ...]  # the places whose sum is the count
    output_tokens: tuple[str, ...]
    total_tokens: str = ""  # some hosts count reasoning only here
    envelope: str = ""  # where an event of a stream holds what a whole reply has at its top
    cut: tuple[str, ...] = ()  # the places and values that show an answer which met its cap
    refused: tuple[str, ...] = ()  # likewise, one that the model or a filter withheld
    asks_for_json: tuple[str, ...] = ()
    choices: str = ""  # the parameter that asks for several answers
    images: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()  # the keys of a body that a replay does without
    stored: tuple[str, ...] = ()  # these refer to something that the request does not hold
    signed: tuple[str, ...] = ()  # these hold reasoning that only the model which wrote it can read
    hosted_tools: tuple[str, ...] = ()  # with these the provider acts, at a cost that no cap bounds
    headers: Mapping[str, str] | None = None  # sent where the recording has none of that name


@record
class Service:
    keys: tuple[str, ...]  # the variables that may hold the user's key. The first that is set counts
    address: str = ""  # without the API's version. Empty where each customer has an address of their own
    addresses: Mapping[str, str] | None = None  # for an API that is served elsewhere, with its version
    apis: tuple[str, ...] = ("openai.chat",)
    key_header: str = ""  # in place of the API's
    cap: str = ""  # the name of the token cap, where it is not the API's usual one
    regions: tuple[str, ...] = ()  # the variables that may fill {region}
    default_region: str = ""


@record
class Replay:
    bad_key_signs: tuple[str, ...]  # words in an error that mean what a 401 does
    no_credit_signs: tuple[str, ...]
    retry_delay: str  # where an error's body says how long to wait
    tokens_an_image: int  # the most that any model counts
    apis: Mapping[str, Api]
    services: Mapping[str, Service]  # by platform


@cache
def bundled_replay() -> Replay:
    table = read_toml("replay.toml")
    apis = {name: Api(**frozen(row)) for name, row in table.pop("apis").items()}
    services = {name: Service(**frozen(row)) for name, row in table.pop("services").items()}
    return Replay(**frozen(table), apis=apis, services=services)
