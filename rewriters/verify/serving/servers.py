"""Run the provider and the proxy on loopback, in a thread, for as long as a program needs them."""

import asyncio
import logging
import socket
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from hypercorn.asyncio import serve
from hypercorn.config import Config, Sockets

from rewriters.verify.serving.addresses import LOOPBACK, Addresses
from rewriters.verify.serving.authority import Authority
from rewriters.verify.serving.environment import program_environment
from rewriters.verify.serving.provider import Provider
from rewriters.verify.serving.proxy import Proxy, join
from rewriters.verify.serving.settings import Settings
from rewriters.verify.tally import Tally

_SECONDS_TO_STOP = 5
_SECONDS_IDLE = 600  # a client may be in the middle of sending on a connection that is closed for being idle


@contextmanager
def serving(tally: Tally, settings: Settings) -> Iterator[dict[str, str]]:
    """It gives the environment for the program, which is the user's with our changes."""
    servers = _Servers(tally, settings.environment)
    with tempfile.TemporaryDirectory(prefix="modelbump-verify-") as folder:
        trust = servers.authority.write_trust(Path(folder), settings.environment)
        thread = threading.Thread(target=servers.run, daemon=True)
        thread.start()
        try:
            yield program_environment(settings, Addresses(*servers.ports, *trust))
        finally:
            servers.stop()
            thread.join(_SECONDS_TO_STOP)
    tally.other_hosts |= servers.proxy.other_hosts
    for host in sorted(servers.authority.asked_for - servers.provider.hosts):
        tally.not_judged[f"a connection to {host} whose client did not trust verify's certificate"] += 1


class _Servers:
    def __init__(self, tally: Tally, own: Mapping[str, str]) -> None:
        self.authority = Authority()
        self.provider = Provider(tally)
        # They listen from here on, so a client that is quicker than the thread only waits.
        self._plain, self._secure, self._proxied = (socket.create_server((LOOPBACK, 0), backlog=1024) for _ in range(3))
        self.ports = (_port(self._plain), _port(self._secure), _port(self._proxied))
        self.proxy = Proxy(*self.ports[:2], own)
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda *_: None)  # a client that hangs up is not worth a traceback
        self._is_over = asyncio.Event()

    def run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    def stop(self) -> None:
        with suppress(RuntimeError):  # the loop has ended already
            self._loop.call_soon_threadsafe(self._is_over.set)

    async def _serve(self) -> None:
        listeners = [
            await asyncio.start_server(self._decrypt, sock=self._secure, ssl=self.authority.server_context()),
            await asyncio.start_server(self.proxy.serve, sock=self._proxied),
        ]
        web = asyncio.create_task(serve(self.provider, _OnSocket(self._plain), shutdown_trigger=self._is_over.wait))
        await self._is_over.wait()
        for listener in listeners:
            listener.close()
        await asyncio.wait([web], timeout=1)

    async def _decrypt(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        await join((reader, writer), await asyncio.open_connection(LOOPBACK, self.ports[0]))


def _port(listening: socket.socket) -> int:
    return int(listening.getsockname()[1])


class _OnSocket(Config):
    """Hypercorn, since AWS's SDK for JavaScript speaks only HTTP/2."""

    def __init__(self, listening: socket.socket) -> None:
        super().__init__()
        self._listening = listening
        self.backlog = 1024
        self.graceful_timeout = 0
        self.keep_alive_timeout = _SECONDS_IDLE
        self.errorlog = logging.Logger("modelbump.verify", logging.ERROR)

    def create_sockets(self) -> Sockets:
        return Sockets([], [self._listening], [])
