"""Loaded into each Python process under `modelbump verify`, since aiohttp and others ignore HTTPS_PROXY.

A connection to a provider's host goes to the server on loopback instead, under the same name. This runs in the user's
own Python, so it imports nothing of ours and uses no recent syntax.
"""

import os
import re
import socket
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from typing import Any

# Some clients keep only the address from a look-up, so the port is changed when they connect to this one.
_MARKED = ("127.0.0.77", 443)


def _redirect(providers: str, our_port: int) -> None:
    real_look_up, real_connect = socket.getaddrinfo, socket.socket.connect

    def look_up(host: Any, port: Any, *args: Any, **options: Any) -> Any:
        name = host.decode("latin-1") if isinstance(host, bytes) else str(host)
        if port == _MARKED[1] and re.match(providers, name.lower()):
            return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", _MARKED)]
        return real_look_up(host, port, *args, **options)

    def connect(self: socket.socket, address: Any) -> None:
        real_connect(self, ("127.0.0.1", our_port) if address == _MARKED else address)

    socket.getaddrinfo = look_up
    socket.socket.connect = connect  # type: ignore[method-assign, assignment]


def _run_the_file_that_this_one_hides() -> None:
    here = os.path.dirname(__file__)  # noqa: PTH120
    spec = PathFinder.find_spec("sitecustomize", [one for one in sys.path if one != here])
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


if __name__ == "sitecustomize":
    if "MODELBUMP_VERIFY_HOSTS" in os.environ:
        _redirect(os.environ["MODELBUMP_VERIFY_HOSTS"], int(os.environ["MODELBUMP_VERIFY_PORT"]))
    _run_the_file_that_this_one_hides()
