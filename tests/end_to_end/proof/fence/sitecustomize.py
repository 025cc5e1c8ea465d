"""Loaded before each Python program: the stand-in is the only address it can look up or connect to."""

import os
import sys

_ALLOWED = ("127.0.0.1", int(os.environ["STAND_IN_PORT"]))


def _fence(event, args):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        address = args[1]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        address = args[:2]
    else:
        return
    if address not in (_ALLOWED, None):
        raise PermissionError(f"fenced in: {address} is not the stand-in")


sys.addaudithook(_fence)
