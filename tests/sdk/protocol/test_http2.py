"""The Python bot's own HTTP/2, against gRPC's."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from random import Random

import grpc
import pytest

from cardpit.protocol import http2
from cardpit.referee.channel import BotChannel
from cardpit.referee.player_factory import socket_folder
from cardpit.referee.processes import Program, launch_trusted
from cardpit.runtimes.limits import Limits
from cardpit.v1 import bot_pb2 as pb


@contextmanager
def connected_to(reply, *options):
    handler = {"Play": grpc.stream_stream_rpc_method_handler(reply)}
    with socket_folder() as folder, ThreadPoolExecutor(1) as pool:
        server = grpc.server(
            pool, [grpc.method_handlers_generic_handler("test", handler)], options=options
        )
        server.add_insecure_port(target := f"unix:{Path(folder, 'socket')}")
        server.start()
        stream = http2.Stream()
        try:
            stream.open(target, "/test/Play", {})
            yield stream, server
        finally:
            server.stop(None).wait()


def echo_and_reverse(requests, context):
    for request in requests:
        yield from (request, request[::-1])


@pytest.mark.parametrize("probing", [0, 1])
def test_messages_of_any_size_go_both_ways(probing):
    rng = Random(0)
    sizes = [0, 1, 2**14 - 5, 2**14 - 4, 2**16, 2**20, 3, *rng.choices(range(2**17), k=60)]
    with connected_to(echo_and_reverse, ("grpc.http2.bdp_probe", probing)) as (stream, _):
        for message in map(rng.randbytes, sizes):
            stream.send(message)
            assert (stream.receive(), stream.receive()) == (message, message[::-1])


def test_a_stream_outlasts_its_window(monkeypatch):
    monkeypatch.setattr(http2, "MAX_WINDOW", 2**17)
    with connected_to(echo_and_reverse) as (stream, _):
        for _ in range(5):
            stream.send(bytes(2**18))
            assert stream.receive() == stream.receive() == bytes(2**18)


def test_the_last_message_arrives_before_the_end():
    with connected_to(lambda requests, context: iter([next(requests)])) as (stream, _):
        stream.send(b"bye")
        assert stream.receive() == b"bye"
        with pytest.raises(http2.StreamClosed):
            stream.receive()


def test_a_server_that_goes_away_ends_the_stream():
    with connected_to(echo_and_reverse) as (stream, server):
        server.stop(None).wait()
        with pytest.raises(http2.StreamClosed):
            stream.receive()


def test_a_failed_bot_stays_until_the_referee_ends_the_stream(tmp_path):
    (tmp_path / "bot.py").write_text("raise MemoryError")
    channel = BotChannel(socket := tmp_path / "socket")
    process = launch_trusted(Program(tmp_path, "bot.py"), socket, Limits())
    try:
        assert pb.BotMessage.FromString(channel.receive(60)).failure.out_of_memory
        channel.send(pb.RefereeMessage(batch=pb.Batch()).SerializeToString())
        assert process.exit_status(1) is None
        channel.close()
        assert process.exit_status(60) == 0
    finally:
        channel.close()
        process.stop()
