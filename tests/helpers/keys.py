"""Made-up keys. They are built at run time, so that no scanner takes them for real."""

import random
import string

ALPHANUMERIC = string.ascii_letters + string.digits


def made_up(prefix="", length=40, alphabet=ALPHANUMERIC):
    """The same for the same arguments."""
    return prefix + "".join(random.Random(f"{prefix}{length}").choices(alphabet, k=length))


def private_key(lines=25):
    """The lines of a private key block."""
    body = made_up("", 64 * lines, ALPHANUMERIC + "+/")
    marker = "-----{} RSA " + "PRIVATE KEY-----"
    return [
        marker.format("BEGIN"),
        *(body[at : at + 64] for at in range(0, len(body), 64)),
        "Qx7=",
        marker.format("END"),
    ]


KEY = made_up("sk-" + "proj-", 48)
