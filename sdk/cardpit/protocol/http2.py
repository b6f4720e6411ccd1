"""A Python bot's end of its one gRPC stream, written straight onto the socket as HTTP/2 frames.

Every leg starts new bots, and `grpcio` would double the time that one takes to start. Its
threads would also charge the bot's clock six times as much for each batch.
"""

import errno
import socket
import struct
import sys
from collections.abc import Mapping

DATA, HEADERS, RST_STREAM, SETTINGS, PING, WINDOW_UPDATE = 0, 1, 3, 4, 6, 8  # frame types
END_STREAM = ACK = 1
END_HEADERS = 4
CONNECTION, CALL = 0, 1  # stream ids
INITIAL_WINDOW_SIZE, FRAME_SIZE = 4, 5  # settings' ids
DEFAULT_WINDOW, MAX_WINDOW, MAX_FRAME_SIZE = 2**16 - 1, 2**31 - 1, 2**14
LARGEST_FRAME_SIZE = 2**24 - 1  # to which a setting can raise `MAX_FRAME_SIZE`
PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
PREFIX_SIZE = 5  # bytes before each message: a zero, and its length
FRAME_HEAD = struct.Struct(">IBI")  # the length and the type together, the flags, and the stream
READ_BYTES = 2**16
CLOSING_ON_MACOS = (errno.ENOTCONN, errno.EPROTOTYPE)  # from a write while the other end closes


class StreamClosed(Exception):
    """The referee has ended the stream, or has gone."""


class Stream:
    """One bidirectional gRPC call. It sends and receives whole messages."""

    def __init__(self) -> None:
        self._unread = bytearray()  # frames
        self._received = bytearray()  # the data that they held
        self._unacknowledged = 0
        # Flow control: how many more bytes the referee accepts, on the connection and in the call.
        self._send_windows = {CONNECTION: DEFAULT_WINDOW, CALL: DEFAULT_WINDOW}
        self._initial_window = DEFAULT_WINDOW

    def open(self, target: str, method: str, metadata: Mapping[str, str]) -> None:
        fields = {
            ":method": "POST",
            ":scheme": "http",
            ":authority": "localhost",
            ":path": method,
            "content-type": "application/grpc",
            "te": "trailers",
            **metadata,
        }
        # HPACK literals, with no indexing and no Huffman coding.
        literals = "".join(
            f"\0{len(name):c}{name}{len(text):c}{text}" for name, text in fields.items()
        )
        self._socket = _connect(target)
        self._socket.sendall(PREFACE)
        settings = INITIAL_WINDOW_SIZE, MAX_WINDOW, FRAME_SIZE, LARGEST_FRAME_SIZE
        self._write_frame(SETTINGS, 0, CONNECTION, struct.pack(">HIHI", *settings))
        self._write_frame(WINDOW_UPDATE, 0, CONNECTION, (MAX_WINDOW - DEFAULT_WINDOW).to_bytes(4))
        self._write_frame(HEADERS, END_HEADERS, CALL, literals.encode())

    def send(self, message: bytes) -> None:
        rest, windows = len(message).to_bytes(PREFIX_SIZE) + message, self._send_windows
        while rest:
            if (size := min(len(rest), MAX_FRAME_SIZE, windows[CONNECTION], windows[CALL])) <= 0:
                self._read_frame()
                continue
            windows[CONNECTION] -= size
            windows[CALL] -= size
            self._write_frame(DATA, 0, CALL, rest[:size])
            rest = rest[size:]

    def receive(self) -> bytes:
        received = self._received
        while len(received) < (end := PREFIX_SIZE + int.from_bytes(received[1:PREFIX_SIZE])):
            self._read_frame()
        message = bytes(received[PREFIX_SIZE:end])
        del received[:end]
        return message

    def _read_frame(self) -> None:
        """Reads and handles one frame. The referee pads none, and its headers are ignored."""
        unread = self._unread
        while len(unread) < FRAME_HEAD.size:
            self._read_more()
        first, flags, stream = FRAME_HEAD.unpack_from(unread)
        kind, end = first & 255, FRAME_HEAD.size + (first >> 8)
        while len(unread) < end:
            self._read_more()
        body = unread[FRAME_HEAD.size : end]
        del unread[:end]
        if kind == DATA:
            self._on_data(body)
        elif kind == WINDOW_UPDATE:
            self._send_windows[stream] += int.from_bytes(body)
        elif kind in (SETTINGS, PING) and not flags & ACK:
            if kind == SETTINGS:
                self._on_settings(dict(struct.iter_unpack(">HI", body)))
            self._write_frame(kind, ACK, CONNECTION, bytes(body) if kind == PING else b"")
        elif kind == RST_STREAM or (kind == HEADERS and flags & END_STREAM):
            raise StreamClosed

    def _read_more(self) -> None:
        try:
            data = self._socket.recv(READ_BYTES)
        except ConnectionError:
            data = b""
        if not data:
            raise StreamClosed
        self._unread += data

    def _on_data(self, data: bytearray) -> None:
        self._received += data
        self._unacknowledged += len(data)
        if self._unacknowledged > MAX_WINDOW // 2:
            for stream in self._send_windows:
                self._write_frame(WINDOW_UPDATE, 0, stream, self._unacknowledged.to_bytes(4))
            self._unacknowledged = 0

    def _on_settings(self, settings: dict[int, int]) -> None:
        window = settings.get(INITIAL_WINDOW_SIZE, self._initial_window)
        self._send_windows[CALL] += window - self._initial_window
        self._initial_window = window

    def _write_frame(self, kind: int, flags: int, stream: int, body: bytes) -> None:
        try:
            self._socket.sendall(FRAME_HEAD.pack(len(body) << 8 | kind, flags, stream) + body)
        except OSError as error:
            if isinstance(error, ConnectionError) or error.errno in CLOSING_ON_MACOS:
                raise StreamClosed from None
            raise


def _connect(target: str) -> socket.socket:
    """Connects to `unix:PATH` or `HOST:PORT`."""
    if sys.platform != "win32" and target.startswith("unix:"):
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(target.removeprefix("unix:"))
        return connection
    host, _, port = target.rpartition(":")
    connection = socket.socket()
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.connect((host, int(port)))
    return connection
