"""Where a verified program finds our servers, and the certificates to trust."""

from pathlib import Path

from registry.records import record

LOOPBACK = "127.0.0.1"


@record
class Addresses:
    plain_port: int
    secure_port: int
    proxy_port: int
    bundle: Path
    java_store: Path
