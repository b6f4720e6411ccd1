"""The referee's own gRPC server, against `grpcio`'s client and against single frames."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from queue import SimpleQueue
from random import Random

import grpc
import pytest

from cardpit.protocol import http2
from cardpit.referee.channel import MAX_CONNECTIONS, PATH, BotChannel
from cardpit.referee.grpc_connection import FIRST_ALLOWANCE, MAX_MESSAGE_BYTES
from cardpit.referee.player_factory import socket_folder


@pytest.fixture
def channel():
    with socket_folder() as folder, closing(BotChannel(Path(folder, "socket"))) as served:
        yield served


def opened(channel):
    stream = http2.Stream()
    stream.open(f"unix:{channel.address}", PATH.decode(), {})
    return stream


@pytest.mark.parametrize("compression", list(grpc.Compression))
def test_messages_of_any_size_go_both_ways(channel, compression):
    def echo():
        (outbox := SimpleQueue()).put(b"hello")
        with grpc.insecure_channel(f"unix:{channel.address}", compression=compression) as line:
            for message in line.stream_stream(PATH.decode())(iter(outbox.get, None), timeout=120):
                outbox.put(message[::-1])
        outbox.put(None)

    rng, largest = Random(0), MAX_MESSAGE_BYTES
    sizes = [0, 1, 2**14 - 5, 2**14 - 4, 2**16, *[largest] * 6, *rng.choices(range(999), k=200)]
    with ThreadPoolExecutor(1) as pool:
        bot = pool.submit(echo)
        assert channel.receive(60) == b"hello"
        for size in sizes:
            channel.send(message := rng.randbytes(min(size, 100)).ljust(size))
            assert channel.receive(60) == message[::-1]
        channel.end_stream()
        bot.result()


def test_the_last_message_of_a_bot_that_has_gone_is_still_read(channel):
    stream = opened(channel)
    stream.send(b"bye")
    del stream
    assert channel.receive(60) == b"bye"
    channel.send(b"too late")
    with pytest.raises(http2.StreamClosed):
        channel.receive(60)


def test_a_bot_that_does_not_read_never_blocks_the_referee(channel):
    (stream := opened(channel)).send(b"hello")
    assert channel.receive(60) == b"hello"
    channel.send(large := bytes(range(256)) * 20_000)
    stream.send(b"unread")
    assert channel.receive(0.01) is None
    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(stream.receive)
        while not reading.done():
            channel.serve(0.01)
    assert reading.result() == large
    assert channel.receive(60) == b"unread"


def test_connections_that_make_no_call_do_not_keep_the_bot_out(channel):
    silent = [socket.socket(socket.AF_UNIX) for _ in range(2 * MAX_CONNECTIONS)]
    for line in silent:
        line.connect(str(channel.address))
    opened(channel).send(b"hello")
    assert channel.receive(60) == b"hello"
    for line in silent:
        with line:
            assert len(line.makefile("rb").read()) < 100  # settings, and then the end


def test_endless_frames_that_carry_no_message_end_the_stream(channel):
    stream = opened(channel)

    def ping_until_cut_off():
        for _ in range(2 * FIRST_ALLOWANCE // 17):
            stream._write_frame(http2.PING, 0, http2.CONNECTION, bytes(8))
            channel.receive(1e-9)

    with pytest.raises(http2.StreamClosed):
        ping_until_cut_off()
