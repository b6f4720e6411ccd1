"""The server's end of one gRPC connection. It turns bytes into messages and back, with no I/O.

`hpack` reads and writes the headers. The frames (RFC 9113) are handled here, since a library of
HTTP/2 takes longer over a small batch than its moves do.
"""

import struct
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

import hpack

from cardpit.protocol import http2
from cardpit.protocol.http2 import CONNECTION, FRAME_HEAD, PREFIX_SIZE

MAX_MESSAGE_BYTES = 2**20
MAX_PREFIXED_BYTES = PREFIX_SIZE + MAX_MESSAGE_BYTES
OK, RESOURCE_EXHAUSTED, UNIMPLEMENTED, INTERNAL = 0, 8, 12, 13  # gRPC's status codes
RESPONSE_HEADERS = ((":status", "200"), ("content-type", "application/grpc"))
GZIP_OR_DEFLATE = 32 + zlib.MAX_WBITS

GOAWAY, CONTINUATION = 7, 9  # frame types
PADDED, HAS_PRIORITY, PRIORITY_BYTES = 8, 32, 5
HEADER_TABLE_SIZE, DEFAULT_HEADER_TABLE_SIZE = 1, 4096  # a setting's id, and its default
NO_ERROR, REFUSED_STREAM = 0, 7  # error codes
RESERVED_BIT = 2**31  # of a stream's id, and of a window's increment

# A frame costs the referee far more than it costs its sender. So the bytes that are not part of a
# message have an allowance: so many to begin with, some for each reply, and a share of all data.
FIRST_ALLOWANCE, ALLOWANCE_A_REPLY, DATA_BYTES_TO_ONE_ALLOWED = 2**17, 1024, 16
ALLOWANCE_A_DATA_FRAME = 2 * (FRAME_HEAD.size + 4)  # to renew both windows, however small they are

Headers = Mapping[bytes, bytes]


class _BadFrame(Exception):
    """The client has broken HTTP/2."""


class GrpcConnection:
    """Serves one bidirectional call: the first whose headers `accepts` approves."""

    def __init__(self, accepts: Callable[[Headers], bool]) -> None:
        self.call = 0
        """The id of the call's stream, once it has begun."""
        self.ended = False
        """Whether the client will send no more, or has broken the protocol."""
        self.output = bytearray()
        """What is to be written to the client. The writer removes what it has written."""
        self.held: deque[memoryview] = deque()
        """The replies that flow control keeps out of `output` for now."""
        self._accepts, self._allowance = accepts, FIRST_ALLOWANCE
        self._unread = bytearray()  # frames
        self._received = bytearray()  # the call's data
        self._greeted = self._responding = self._finished = False
        self._decoder, self._encoder = hpack.Decoder(), hpack.Encoder()
        self._header_block = bytearray()
        self._headers_begun: tuple[int, int] | None = None  # their stream and first flags
        self._last_stream = self._unacknowledged = 0
        # Flow control: how many more bytes the client accepts, on the connection and in the call.
        self._window = self._call_window = self._initial_window = http2.DEFAULT_WINDOW
        self._frame_size = http2.MAX_FRAME_SIZE
        self._write(http2.SETTINGS, 0, CONNECTION, b"")

    def feed(self, data: bytes) -> None:
        """Handles bytes from the client."""
        self._allowance -= len(data)
        self._unread += data
        try:
            if self._greeted or self._read_preface():
                self._read_frames()
        except (_BadFrame, hpack.HPACKError, struct.error):
            self.finish(INTERNAL)
        # The frame that is still arriving may yet prove to be data.
        overdrawn = self._allowance + len(self._unread) < 0
        if overdrawn or len(self._received) > MAX_PREFIXED_BYTES:
            self.finish(RESOURCE_EXHAUSTED)
        if self.held:
            self._release()

    def next_message(self) -> bytes | None:
        """Takes the client's next message, if all of it has come."""
        received = self._received
        if len(received) < PREFIX_SIZE:
            return None
        size = int.from_bytes(received[1:PREFIX_SIZE])
        if size > MAX_MESSAGE_BYTES:
            self.finish(RESOURCE_EXHAUSTED)
        if size > MAX_MESSAGE_BYTES or len(received) < PREFIX_SIZE + size:
            return None
        compressed, message = received[0], bytes(received[PREFIX_SIZE : PREFIX_SIZE + size])
        del received[: PREFIX_SIZE + size]
        return self._decompress(message) if compressed else message

    def reply(self, message: bytes) -> None:
        if self._finished:
            return
        if not self._responding:
            self._write_headers(self.call, RESPONSE_HEADERS)
            self._responding = True
        self._allowance += ALLOWANCE_A_REPLY + len(message) // DATA_BYTES_TO_ONE_ALLOWED
        self.held.append(memoryview(len(message).to_bytes(PREFIX_SIZE) + message))
        self._release()

    def finish(self, status: int = OK) -> None:
        """Ends the call, and drops the replies that are held."""
        if self.call and not self._finished:
            headers = () if self._responding else RESPONSE_HEADERS
            self._write_headers(self.call, [*headers, _status(status)], http2.END_STREAM)
            if not self.ended:  # or a client may wait for its own half of the stream to close
                self._write(http2.RST_STREAM, 0, self.call, NO_ERROR.to_bytes(4))
        self.ended = self._finished = True
        self.held.clear()

    def _release(self) -> None:
        held = self.held
        while held and (room := min(self._window, self._call_window, self._frame_size)) > 0:
            if len(data := held.popleft()) > room:
                held.appendleft(data[room:])
                data = data[:room]
            self._window -= len(data)
            self._call_window -= len(data)
            self._allowance += ALLOWANCE_A_DATA_FRAME
            self._write(http2.DATA, 0, self.call, data)

    def _read_preface(self) -> bool:
        start = self._unread[: len(http2.PREFACE)]
        if not http2.PREFACE.startswith(start):
            raise _BadFrame
        self._greeted = start == http2.PREFACE
        if self._greeted:
            del self._unread[: len(start)]
        return self._greeted

    def _read_frames(self) -> None:
        unread = self._unread
        while len(unread) >= FRAME_HEAD.size and not self._finished:
            first, flags, stream = FRAME_HEAD.unpack_from(unread)
            kind, size, stream = first & 255, first >> 8, stream % RESERVED_BIT
            # `grpcio`'s server takes any message in one frame, and a bot may rely on that.
            largest = MAX_PREFIXED_BYTES if kind == http2.DATA else http2.MAX_FRAME_SIZE
            if size > largest or (kind == CONTINUATION) != bool(self._headers_begun):
                raise _BadFrame
            if len(unread) < (end := FRAME_HEAD.size + size):
                return
            body = unread[FRAME_HEAD.size : end]
            del unread[:end]
            if kind == http2.DATA:
                self._on_data(flags, stream, body)
            elif kind in (http2.HEADERS, CONTINUATION):
                self._on_headers(flags, stream, body)
            else:
                self._on_control(kind, flags, stream, body)

    def _on_data(self, flags: int, stream: int, body: bytearray) -> None:
        if stream == CONNECTION:
            raise _BadFrame
        if stream != self.call:  # of a call that was refused
            if body:
                self._write(http2.WINDOW_UPDATE, 0, CONNECTION, len(body).to_bytes(4))
            return
        self._unacknowledged += len(body)
        if self._unacknowledged > http2.DEFAULT_WINDOW // 2:
            for one in CONNECTION, stream:
                self._write(http2.WINDOW_UPDATE, 0, one, self._unacknowledged.to_bytes(4))
            self._unacknowledged = 0
        data = _without_padding(body) if flags & PADDED else body
        self._received += data
        self._allowance += len(data) + len(data) // DATA_BYTES_TO_ONE_ALLOWED
        if flags & http2.END_STREAM:
            self.ended = True

    def _on_headers(self, flags: int, stream: int, body: bytearray) -> None:
        if not self._headers_begun:
            self._headers_begun = stream, flags
            body = _without_padding(body) if flags & PADDED else body
            body = body[PRIORITY_BYTES:] if flags & HAS_PRIORITY else body
        begun_on, first_flags = self._headers_begun
        if stream != begun_on or not stream % 2:
            raise _BadFrame
        self._header_block += body
        if flags & http2.END_HEADERS:
            # Even headers that are of no use change the decoder's table.
            fields = self._decoder.decode(bytes(self._header_block), raw=True)
            self._header_block, self._headers_begun = bytearray(), None
            if stream > self._last_stream:
                self._on_call(stream, {bytes(name): bytes(value) for name, value in fields})
            if stream == self.call and first_flags & http2.END_STREAM:
                self.ended = True

    def _on_call(self, stream: int, headers: Headers) -> None:
        self._last_stream = stream
        if self.call:
            self._write(http2.RST_STREAM, 0, stream, REFUSED_STREAM.to_bytes(4))
        elif self._accepts(headers):
            self.call, self._call_window = stream, self._initial_window
        else:
            refusal = [*RESPONSE_HEADERS, _status(UNIMPLEMENTED)]
            self._write_headers(stream, refusal, http2.END_STREAM)

    def _on_control(self, kind: int, flags: int, stream: int, body: bytearray) -> None:
        """Handles any other frame. One of an unknown type is to be ignored."""
        if kind == http2.WINDOW_UPDATE:
            increment = struct.unpack(">I", body)[0] % RESERVED_BIT
            if stream == CONNECTION:
                self._window += increment
            elif stream == self.call:
                self._call_window += increment
        elif kind == http2.SETTINGS and not flags & http2.ACK:
            self._on_settings(dict(struct.iter_unpack(">HI", body)))
            self._write(kind, http2.ACK, CONNECTION, b"")
        elif kind == http2.PING and not flags & http2.ACK:
            self._write(kind, http2.ACK, CONNECTION, body)
        elif kind == http2.RST_STREAM and stream == self.call:
            self._abort()
        elif kind == GOAWAY and struct.unpack_from(">II", body)[1] != NO_ERROR:
            self._abort()  # with no error, the call goes on

    def _abort(self) -> None:
        """Ends the call with no trailers."""
        self._finished = True
        self.finish()

    def _on_settings(self, settings: dict[int, int]) -> None:
        window = settings.get(http2.INITIAL_WINDOW_SIZE, self._initial_window)
        self._call_window += window - self._initial_window
        self._initial_window = window
        self._frame_size = settings.get(http2.FRAME_SIZE, self._frame_size)
        if not http2.MAX_FRAME_SIZE <= self._frame_size <= http2.LARGEST_FRAME_SIZE:
            raise _BadFrame
        table_size = settings.get(HEADER_TABLE_SIZE, DEFAULT_HEADER_TABLE_SIZE)
        if table_size < self._encoder.header_table_size:
            self._encoder.header_table_size = table_size

    def _write_headers(
        self, stream: int, fields: Iterable[tuple[str, str]], flags: int = 0
    ) -> None:
        block = self._encoder.encode(fields, huffman=False)
        self._write(http2.HEADERS, flags | http2.END_HEADERS, stream, block)

    def _write(
        self, kind: int, flags: int, stream: int, body: bytes | bytearray | memoryview
    ) -> None:
        self.output += FRAME_HEAD.pack(len(body) << 8 | kind, flags, stream)
        self.output += body

    def _decompress(self, packed: bytes) -> bytes | None:
        decompressor = zlib.decompressobj(GZIP_OR_DEFLATE)
        with suppress(zlib.error):
            message = decompressor.decompress(packed, MAX_MESSAGE_BYTES + 1)
            if decompressor.eof and len(message) <= MAX_MESSAGE_BYTES:
                return message
        self._received.clear()
        self.finish(INTERNAL)
        return None


def _without_padding(body: bytearray) -> bytearray:
    if not body or body[0] >= len(body):
        raise _BadFrame
    return body[1 : len(body) - body[0]]


def _status(code: int) -> tuple[str, str]:
    return "grpc-status", str(code)
