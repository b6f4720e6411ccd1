"""A Python bot's end of its one gRPC stream, written straight onto the socket as HTTP/2 frames.

Every leg starts new bots, and `grpcio` would take as long to import as all the rest of one. Its
threads would also charge the bot's clock six times as much for each batch.
"""

import socket
import struct
from contextlib import suppress

DATA, HEADERS, RESET, SETTINGS, PING, WINDOW_UPDATE = 0, 1, 3, 4, 6, 8
END_STREAM = ACK = 1
END_HEADERS = 4
CONNECTION, CALL = 0, 1  # the streams
INITIAL_WINDOW_SIZE = 4  # a setting
FIRST_WINDOW, WIDEST_WINDOW, LARGEST_FRAME = 2**16 - 1, 2**31 - 1, 2**14
PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
PREFIX = 5  # bytes before each message: a zero, and its length


class StreamClosed(Exception):
    """The referee has ended the stream, or has gone."""


class Stream:
    def __init__(self) -> None:
        self._socket = socket.socket(socket.AF_UNIX)
        self._frames = self._socket.makefile("rb", buffering=2**16)
        self._received = bytearray()
        self._unacknowledged = 0
        # How many more bytes the referee will take, on the connection and in the call.
        self._room = {CONNECTION: FIRST_WINDOW, CALL: FIRST_WINDOW}
        self._first_window = FIRST_WINDOW

    def open(self, target: str, method: str) -> None:
        fields = {
            ":method": "POST",
            ":scheme": "http",
            ":authority": "localhost",
            ":path": method,
            "content-type": "application/grpc",
            "te": "trailers",
        }
        literals = "".join(
            f"\0{len(name):c}{name}{len(text):c}{text}" for name, text in fields.items()
        )
        self._socket.connect(target.removeprefix("unix:"))
        self._socket.sendall(PREFACE)
        self._write(SETTINGS, 0, CONNECTION, struct.pack(">HI", INITIAL_WINDOW_SIZE, WIDEST_WINDOW))
        self._write(WINDOW_UPDATE, 0, CONNECTION, (WIDEST_WINDOW - FIRST_WINDOW).to_bytes(4))
        self._write(HEADERS, END_HEADERS, CALL, literals.encode())

    def send(self, message: bytes) -> None:
        rest = len(message).to_bytes(PREFIX) + message
        while rest:
            if (size := min(len(rest), LARGEST_FRAME, *self._room.values())) <= 0:
                self._read()
                continue
            self._write(DATA, 0, CALL, rest[:size])
            rest, self._room = rest[size:], {one: room - size for one, room in self._room.items()}

    def receive(self) -> bytes:
        received = self._received
        while len(received) < (end := PREFIX + int.from_bytes(received[1:PREFIX])):
            self._read()
        message = bytes(received[PREFIX:end])
        del received[:end]
        return message

    def _read(self) -> None:
        """Takes one frame. The referee pads none, and its headers hold nothing of use."""
        head = self._next(9)
        kind, flags, stream = head[3], head[4], int.from_bytes(head[5:])
        body = self._next(int.from_bytes(head[:3]))
        if kind == DATA:
            self._take(body)
        elif kind == WINDOW_UPDATE:
            self._room[stream] += int.from_bytes(body)
        elif kind in (SETTINGS, PING) and not flags & ACK:
            if kind == SETTINGS:
                self._adopt(dict(struct.iter_unpack(">HI", body)))
            self._write(kind, ACK, CONNECTION, body if kind == PING else b"")
        elif kind == RESET or (kind == HEADERS and flags & END_STREAM):
            raise StreamClosed

    def _next(self, size: int) -> bytes:
        with suppress(ConnectionError):
            if len(data := self._frames.read(size)) == size:
                return data
        raise StreamClosed

    def _take(self, data: bytes) -> None:
        self._received += data
        self._unacknowledged += len(data)
        if self._unacknowledged > WIDEST_WINDOW // 2:
            for stream in self._room:
                self._write(WINDOW_UPDATE, 0, stream, self._unacknowledged.to_bytes(4))
            self._unacknowledged = 0

    def _adopt(self, settings: dict[int, int]) -> None:
        window = settings.get(INITIAL_WINDOW_SIZE, self._first_window)
        self._room[CALL] += window - self._first_window
        self._first_window = window

    def _write(self, kind: int, flags: int, stream: int, body: bytes) -> None:
        head = len(body).to_bytes(3) + struct.pack(">BBI", kind, flags, stream)
        try:
            self._socket.sendall(head + body)
        except ConnectionError:
            raise StreamClosed from None
