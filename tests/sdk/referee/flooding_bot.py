"""A bot that sends its referee far too much, while keeping to HTTP/2's flow control."""

import os
import socket
import struct
import sys
import time
import zlib

MB = 2**20
DATA, HEADERS, SETTINGS, PING, WINDOW_UPDATE = 0, 1, 4, 6, 8
HELLO = b"\0\0\0\0\4\n\2\x08\1"


class Stream:
    def __init__(self, **more):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(os.environ["CARDPIT_REFEREE"].removeprefix("unix:"))
        self.socket.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n")
        self.incoming, self.first_window = self.socket.makefile("rb"), 65535
        self.windows = {0: 65535, 1: 65535}
        headers = {":method": "POST", ":scheme": "http", ":path": "/cardpit.v1.Referee/Play"}
        headers |= {":authority": "x", "content-type": "application/grpc", "te": "trailers"}
        pairs = (f"\0{len(k):c}{k}{len(v):c}{v}" for k, v in (headers | more).items())
        self.frame(SETTINGS, 0, 0, b"")
        self.frame(HEADERS, 4, 1, "".join(pairs).encode())

    def frame(self, kind, flags, stream, payload):
        head = struct.pack(">IBI", len(payload) << 8 | kind, flags, stream)
        self.socket.sendall(head + payload)

    def send(self, data):
        data = memoryview(data)
        while data:
            if (room := min(16384, len(data), *self.windows.values())) <= 0:
                self.listen()
                continue
            self.frame(DATA, 0, 1, data[:room])
            self.windows = {stream: left - room for stream, left in self.windows.items()}
            data = data[room:]

    def listen(self):
        head, flags, stream = struct.unpack(">IBI", self.incoming.read(9))
        kind, payload = head & 255, self.incoming.read(head >> 8)
        if kind == WINDOW_UPDATE:
            self.windows[stream] += int.from_bytes(payload)
        if kind == SETTINGS and not flags:
            window = dict(struct.iter_unpack(">HI", payload)).get(4, self.first_window)
            self.windows[1] += window - self.first_window
            self.first_window = window
        if kind in (SETTINGS, PING) and not flags:
            self.frame(kind, 1, 0, payload * (kind == PING))


def one_endless_message():
    stream = Stream()
    stream.send(struct.pack(">BI", 0, 2**30))
    for _ in range(400):
        stream.send(bytes(MB))


def a_compressed_message():
    packer = zlib.compressobj(1, wbits=31, strategy=zlib.Z_RLE)
    packed = b"".join(packer.compress(bytes(MB)) for _ in range(200)) + packer.flush()
    Stream(**{"grpc-encoding": "gzip"}).send(struct.pack(">BI", 1, len(packed)) + packed)


def messages_out_of_turn():
    stream = Stream()
    for _ in range(400):
        stream.send(HELLO * (MB // len(HELLO)))


def many_connections():
    for stream in [Stream() for _ in range(200)]:
        stream.send(struct.pack(">BI", 0, MB) + bytes(60_000))


def another_protocol():
    with socket.socket(socket.AF_UNIX) as line:
        line.connect(os.environ["CARDPIT_REFEREE"].removeprefix("unix:"))
        for _ in range(400):
            line.sendall(b'{"move": "fold"}\n' * 60_000)


if __name__ == "__main__":
    try:
        globals()[sys.argv[1]]()
    except (OSError, struct.error):
        print("cut off")
    time.sleep(600)
