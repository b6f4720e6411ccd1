"""The server's end of one gRPC connection. It turns bytes into messages and back, with no I/O."""

import zlib
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress

from h2 import events
from h2.config import H2Configuration
from h2.connection import H2Connection
from h2.errors import ErrorCodes
from h2.exceptions import H2Error

from cardpit.protocol.http2 import PREFIX_SIZE

MAX_MESSAGE_BYTES = 2**20
OK, RESOURCE_EXHAUSTED, UNIMPLEMENTED, INTERNAL = 0, 8, 12, 13  # gRPC's status codes
RESPONSE_HEADERS = ((":status", "200"), ("content-type", "application/grpc"))
GZIP_OR_DEFLATE = 32 + zlib.MAX_WBITS

# A frame costs the referee far more than it costs its sender. So the bytes that are not part of a
# message have an allowance: so many to begin with, some for each reply, and a share of all data.
FIRST_ALLOWANCE, ALLOWANCE_A_REPLY, DATA_BYTES_TO_ONE_ALLOWED = 2**17, 1024, 64

Headers = Mapping[bytes, bytes]


class GrpcConnection:
    """Serves one bidirectional call: the first whose headers `accepts` approves."""

    def __init__(self, accepts: Callable[[Headers], bool]) -> None:
        self.call: int | None = None
        """The id of the call's stream, once it has begun."""
        self.ended = False
        """Whether the client will send no more, or has broken the protocol."""
        self._accepts, self._allowance = accepts, FIRST_ALLOWANCE
        self._received = bytearray()
        self._unsent: deque[memoryview] = deque()  # frames' data that flow control holds back
        self._responding = self._finished = False
        self._http = H2Connection(H2Configuration(client_side=False))
        self._http.initiate_connection()

    def feed(self, data: bytes) -> None:
        """Handles bytes from the client."""
        self._allowance -= len(data)
        try:
            for event in self._http.receive_data(data):
                self._handle(event)
        except Exception:  # whatever a client's bytes make h2 raise is the client's fault
            self.ended = self._finished = True
        if self._allowance < 0 or len(self._received) > PREFIX_SIZE + MAX_MESSAGE_BYTES:
            self.finish(RESOURCE_EXHAUSTED)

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

    def reply(self, *messages: bytes) -> None:
        data = b"".join([len(message).to_bytes(PREFIX_SIZE) + message for message in messages])
        self._allowance += ALLOWANCE_A_REPLY + len(data) // DATA_BYTES_TO_ONE_ALLOWED
        self._unsent.append(memoryview(data))

    def finish(self, status: int = OK) -> None:
        """Ends the call, and drops what is left to send."""
        if self.call and not self._finished:
            headers = () if self._responding else RESPONSE_HEADERS
            with suppress(H2Error):  # the client has ended it first
                self._http.send_headers(self.call, [*headers, _status(status)], end_stream=True)
        self.ended = self._finished = True

    @property
    def has_unsent(self) -> bool:
        return bool(self._unsent)

    def bytes_to_send(self) -> bytes:
        """Takes what should be written to the client now."""
        try:
            self._frame_unsent()
        except H2Error:  # the client has broken the stream
            self.ended = self._finished = True
        return self._http.data_to_send()

    def _frame_unsent(self) -> None:
        http, unsent = self._http, self._unsent
        while unsent and self.call and not self._finished:
            if not self._responding:
                http.send_headers(self.call, RESPONSE_HEADERS)
                self._responding = True
            room = min(http.local_flow_control_window(self.call), http.max_outbound_frame_size)
            if room <= 0:
                break
            if len(data := unsent.popleft()) > room:
                unsent.appendleft(data[room:])
            http.send_data(self.call, data[:room])

    def _handle(self, event: events.Event) -> None:
        if isinstance(event, events.DataReceived):
            self._http.acknowledge_received_data(event.flow_controlled_length, event.stream_id)
            if event.stream_id == self.call:
                self._received += event.data
                self._allowance += len(event.data) + len(event.data) // DATA_BYTES_TO_ONE_ALLOWED
        elif isinstance(event, events.RequestReceived):
            if self.call:
                self._http.reset_stream(event.stream_id, ErrorCodes.REFUSED_STREAM)
            elif self._accepts(dict(event.headers)):
                self.call = event.stream_id
            else:
                refusal = [*RESPONSE_HEADERS, _status(UNIMPLEMENTED)]
                self._http.send_headers(event.stream_id, refusal, end_stream=True)
        elif isinstance(event, events.StreamEnded):
            self.ended |= event.stream_id == self.call
        elif isinstance(event, events.ConnectionTerminated) or (
            isinstance(event, events.StreamReset) and event.stream_id == self.call
        ):
            self.ended = self._finished = True

    def _decompress(self, packed: bytes) -> bytes | None:
        decompressor = zlib.decompressobj(GZIP_OR_DEFLATE)
        with suppress(zlib.error):
            message = decompressor.decompress(packed, MAX_MESSAGE_BYTES + 1)
            if decompressor.eof and len(message) <= MAX_MESSAGE_BYTES:
                return message
        self._received.clear()
        self.finish(INTERNAL)
        return None


def _status(code: int) -> tuple[str, str]:
    return "grpc-status", str(code)
