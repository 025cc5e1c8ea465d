"""The program's HTTPS proxy. What is meant for a provider stays here, and the rest is tunnelled untouched."""

import asyncio
import base64
import ssl
from asyncio import StreamReader, StreamWriter
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import SplitResult, unquote, urlsplit
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

from registry.wire import bundled_wire
from rewriters.verify.serving.addresses import LOOPBACK

_END_OF_HEAD = b"\r\n\r\n"
_ESTABLISHED = b"HTTP/1.1 200 Connection established\r\n\r\n"
_BAD_GATEWAY = b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
_CHUNK = 65_536
_SECONDS_TO_CONNECT = 30

Streams = tuple[StreamReader, StreamWriter]


class Proxy:
    def __init__(self, plain_port: int, secure_port: int, environment: Mapping[str, str]) -> None:
        """The ports are those of our provider. `environment` is the user's, and may name a proxy of their own."""
        self.other_hosts: set[str] = set()  # those that are no provider's, and that the program asked for
        self._plain_port = plain_port
        self._secure_port = secure_port
        settings = {name.lower(): value for name, value in sorted(environment.items())}
        own = settings.get("https_proxy") or settings.get("all_proxy") or ""
        own = own if "://" in own else f"http://{own}"
        self._own_proxy = urlsplit(own) if own.startswith(("http://", "https://")) else None
        self._not_proxied = settings.get("no_proxy", "")

    async def serve(self, reader: StreamReader, writer: StreamWriter) -> None:
        try:
            far = await asyncio.wait_for(self._open(await reader.readuntil(_END_OF_HEAD), writer), _SECONDS_TO_CONNECT)
        except (OSError, ValueError, EOFError, asyncio.LimitOverrunError):
            writer.write(_BAD_GATEWAY)
            writer.close()
        else:
            await join((reader, writer), far)

    async def _open(self, head: bytes, client: StreamWriter) -> Streams:
        first, *fields = head.removesuffix(_END_OF_HEAD).decode("latin-1").split("\r\n")
        method, target, version = first.split(" ")
        address = urlsplit(f"//{target}" if method == "CONNECT" else target)
        if not address.hostname:
            raise ValueError(target)
        is_ours = bundled_wire().is_a_provider(address.hostname)
        if not is_ours:
            self.other_hosts.add(address.hostname)
        if method == "CONNECT":
            far = await (asyncio.open_connection(LOOPBACK, self._secure_port) if is_ours else self._tunnel(address))
            client.write(_ESTABLISHED)
            return far
        # Some releases of axios send a proxy the whole request, and leave the encryption to it.
        far = await (asyncio.open_connection(LOOPBACK, self._plain_port) if is_ours else self._tunnel(address))
        if not is_ours and address.scheme == "https":
            await far[1].start_tls(ssl.create_default_context(), server_hostname=address.hostname)
        path = address._replace(scheme="", netloc="").geturl() or "/"
        kept = [one for one in fields if not one.lower().startswith(("connection:", "proxy-"))]
        lines = [f"{method} {path} {version}", *kept, "Connection: close"]
        far[1].write("\r\n".join(lines).encode("latin-1") + _END_OF_HEAD)
        return far

    async def _tunnel(self, address: SplitResult) -> Streams:
        """Go the way that the program would have gone without us."""
        port, own = address.port or (80 if address.scheme == "http" else 443), self._own_proxy
        if not own or not own.hostname or proxy_bypass_environment(address.netloc, {"no": self._not_proxied}):
            return await asyncio.open_connection(address.hostname, port)
        is_secure = own.scheme == "https"
        reader, writer = await asyncio.open_connection(
            own.hostname, own.port or (443 if is_secure else 80), ssl=is_secure or None
        )
        target = address.netloc if address.port else f"{address.netloc}:{port}"
        lines = [f"CONNECT {target} HTTP/1.1", f"Host: {target}"]
        if own.username:
            login = base64.b64encode(unquote(f"{own.username}:{own.password or ''}").encode()).decode()
            lines.append(f"Proxy-Authorization: Basic {login}")
        writer.write("\r\n".join(lines).encode() + _END_OF_HEAD)
        if (await reader.readuntil(_END_OF_HEAD)).split(b" ")[1:2] != [b"200"]:
            writer.close()
            raise ConnectionRefusedError(target)
        return reader, writer


async def join(near: Streams, far: Streams) -> None:
    """Pass bytes both ways until both sides have finished."""
    try:
        await asyncio.gather(_pass_on(near[0], far[1]), _pass_on(far[0], near[1]))
    finally:
        near[1].close()
        far[1].close()


async def _pass_on(reader: StreamReader, writer: StreamWriter) -> None:
    with suppress(OSError):
        while data := await reader.read(_CHUNK):
            writer.write(data)
            await writer.drain()
        if writer.can_write_eof():
            writer.write_eof()
            return
    writer.close()
