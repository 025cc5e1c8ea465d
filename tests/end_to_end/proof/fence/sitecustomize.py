"""Loaded before each Python program: the stand-in is the only address it can look up or connect to."""

import os
import sys

_PORT = os.environ["STAND_IN_PORT"]  # or "any", for `modelbump verify`, which has several


def _fence(event, args):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        address = args[1]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        address = args[:2]
    else:
        return
    is_allowed = address is None or (address[0] == "127.0.0.1" and _PORT in ("any", *map(str, address[1:2])))
    if not is_allowed:
        raise PermissionError(f"fenced in: {address} is not the stand-in")


sys.addaudithook(_fence)
