"""The gRPC server on one bot's own address.

It has no threads, and serves the bot only while the referee calls it. `grpcio`'s server hands each
message from thread to thread, which costs more than playing the moves in a small batch.
"""

import secrets
import selectors
import socket
import sys
from contextlib import suppress
from pathlib import Path
from time import monotonic

from cardpit.protocol import constants
from cardpit.protocol.http2 import StreamClosed
from cardpit.referee.grpc_connection import GrpcConnection, Headers
from cardpit.referee.system.addresses import LOOPBACK_HOST, Address, Loopback

PATH = f"/{constants.SERVICE}/{constants.METHOD}".encode()
READ_BYTES = 2**14
MAX_CONNECTIONS = 16  # before the bot's call has begun. Another one replaces the oldest.


class _Client:
    """One accepted socket, and the events that the selector watches it for."""

    def __init__(self, line: socket.socket, grpc: GrpcConnection) -> None:
        self.socket, self.grpc = line, grpc
        self.events = selectors.EVENT_READ


class BotChannel:
    """Serves one bot's `Play` stream.

    Messages stay as bytes, so that the referee can report a malformed one as the bot's fault.
    """

    def __init__(self, path: Path | None) -> None:
        """With no `path` for a Unix socket, it listens on loopback."""
        self._path, self._secret = path, "" if path else secrets.token_hex(16)
        self._listener = _listen(path)
        self.address: Address = path or Loopback(self._listener.getsockname()[1], self._secret)
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._listener, selectors.EVENT_READ)
        self._clients: list[_Client] = []
        self._bot: _Client | None = None  # the one whose call was accepted

    def receive(self, timeout: float) -> bytes | None:
        """Returns the bot's next message, or None if that takes over `timeout` seconds.

        Raises StreamClosed once the stream has ended or broken, and every message has been read.
        """
        if (bot := self._bot) and not bot.grpc.ended:
            self._read(bot)  # which mostly saves waiting, since it has run while the referee did
        deadline = None
        while True:
            if bot := self._bot:
                # A bot has to read each reply first, or else the replies could pile up here.
                grpc = bot.grpc
                due = grpc.ended or not (grpc.output or grpc.held)
                if due and (message := grpc.next_message()) is not None:
                    return message
                if grpc.ended:
                    self.end_stream()
                    raise StreamClosed
            now = monotonic()
            deadline = deadline or now + timeout
            if now >= deadline:
                return None
            self.serve(deadline - now)

    def send(self, *messages: bytes) -> None:
        """Replies to the bot without waiting. `serve` and `receive` send what does not fit yet."""
        if self._bot:
            for message in messages:
                self._bot.grpc.reply(message)
            self._write(self._bot)

    def serve(self, timeout: float = 0) -> None:
        """Accepts, reads and writes what it can, after waiting up to `timeout` seconds for any."""
        for key, events in self._ready(timeout):
            if key.data is None:
                self._accept()
            elif key.data in self._clients:
                if events & selectors.EVENT_WRITE:
                    self._write(key.data)
                self._read(key.data)

    def has_work(self) -> bool:
        """Whether there is anything to accept, read or write at this moment."""
        return bool(self._ready(0))

    def end_stream(self) -> None:
        if self._bot:
            self._bot.grpc.finish()
            self._write(self._bot)

    def close(self) -> None:
        self.end_stream()
        self._selector.close()
        self._listener.close()
        while self._clients:
            self._clients.pop().socket.close()
        if self._bot:
            self._bot.socket.close()
        if self._path:
            self._path.unlink(missing_ok=True)

    def _ready(self, timeout: float) -> list[tuple[selectors.SelectorKey, int]]:
        # Windows cannot wait for no sockets.
        return self._selector.select(timeout) if self._selector.get_map() else []

    def _accept(self) -> None:
        if self._bot:
            return
        try:
            line, _ = self._listener.accept()
        except (BlockingIOError, ConnectionError):  # it has gone again
            return
        line.setblocking(False)
        if not self._path:
            with suppress(OSError):
                line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if len(self._clients) == MAX_CONNECTIONS:
            self._drop(self._clients[0])
        self._clients.append(client := _Client(line, GrpcConnection(self._accepts)))
        self._selector.register(line, client.events, client)
        self._write(client)

    def _accepts(self, headers: Headers) -> bool:
        """Whether a call is the bot's: it is for `Play`, and has the secret if there is one."""
        given = headers.get(constants.SECRET_HEADER.encode(), b"")
        known = not self._secret or secrets.compare_digest(given, self._secret.encode())
        return known and headers.get(b":path") == PATH

    def _read(self, client: _Client) -> None:
        try:
            data = client.socket.recv(READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if data:
            client.grpc.feed(data)
        else:
            client.grpc.finish()
        if client.grpc.call and not self._bot:
            self._keep_only(client)
        if client.grpc.output:
            self._write(client)
        if client.grpc.ended:
            self._drop(client)

    def _write(self, client: _Client) -> None:
        if unwritten := client.grpc.output:
            try:
                del unwritten[: client.socket.send(unwritten)]
            except BlockingIOError:
                pass
            except OSError:  # it has gone, but its last message may still be there to read
                unwritten.clear()
        events = selectors.EVENT_READ | (selectors.EVENT_WRITE if unwritten else 0)
        if events != client.events and client in self._clients:
            client.events = events
            self._selector.modify(client.socket, events, client)

    def _keep_only(self, bot: _Client) -> None:
        self._bot = bot
        self._selector.unregister(self._listener)
        self._listener.close()
        for other in [client for client in self._clients if client is not bot]:
            self._drop(other)

    def _drop(self, client: _Client) -> None:
        """Stops reading from a client. The bot's socket stays open, for the end of its stream."""
        self._clients.remove(client)
        self._selector.unregister(client.socket)
        if client is not self._bot:
            client.socket.close()


def _listen(path: Path | None) -> socket.socket:
    if sys.platform != "win32" and path:
        listener = socket.create_server(str(path), family=socket.AF_UNIX)
    else:
        listener = socket.create_server((LOOPBACK_HOST, 0))
    listener.setblocking(False)
    return listener
