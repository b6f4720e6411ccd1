"""The referee serves a bot only now and then, which must cost the bot nothing."""

from contextlib import closing
from pathlib import Path

import pytest

from cardpit.protocol import http2
from cardpit.referee import remote
from cardpit.referee.channel import PATH
from cardpit.referee.player_factory import socket_folder
from cardpit.referee.players import Forfeit
from cardpit.runtimes.limits import Limits
from cardpit.v1 import bot_pb2 as pb
from cardpit_engine.matches.setups import Setup

SETUP = Setup.from_ladder("klondike", 1, seed="s")


class ScriptedBot:
    """A process that is always asleep. The test writes to its stream."""

    output, status = "", None

    def launch(self, program, address, limits):
        self.stream = http2.Stream()
        self.stream.open(f"unix:{address}", PATH.decode(), {})
        return self

    def send(self, **fields):
        self.stream.send(pb.BotMessage(**fields).SerializeToString())

    def exit_status(self, timeout=0):
        return self.status

    def cpu_seconds(self):
        return 0

    def idle_fraction(self):
        return 1

    def explain_crash(self, detail):
        return detail

    resident_bytes = stop = cpu_seconds


@pytest.fixture
def seat(monkeypatch):
    """A bot and its player. As on a busy host, each poll has time for only one read."""
    monkeypatch.setattr(remote, "POLL_SECONDS", 1e-6)
    bot = ScriptedBot()
    with socket_folder() as folder:
        socket, limits = Path(folder, "socket"), Limits(idle_seconds=2.5e-6)
        with closing(remote.RemotePlayer(None, SETUP, socket, bot.launch, limits, int)) as player:
            yield bot, player


def greet(bot, player):
    bot.send(hello=pb.Hello(versions=[1]))
    player.wait_until_ready()


def test_a_failure_sent_just_before_an_exit_is_read(seat):
    bot, player = seat
    bot.send(failure=pb.Failure(detail="no room", out_of_memory=True))
    bot.status = 1
    with pytest.raises(Forfeit) as raised:
        player.wait_until_ready()
    assert (raised.value.kind, raised.value.detail) == ("memory", "no room")


def test_a_bot_is_not_asleep_while_its_answer_waits_to_be_read(seat, monkeypatch):
    bot, player = seat
    greet(bot, player)
    monkeypatch.setattr("cardpit.referee.channel.READ_BYTES", 1)
    player.start(0, 0, "seed")
    player.send(last=True)
    bot.send(answers=pb.Answers())
    assert player.collect() == {}
    player.start(1, 0, "seed")
    player.send(last=True)
    with pytest.raises(Forfeit, match="neither answered nor ran"):
        player.collect()


def test_a_bot_with_no_turn_has_its_pings_answered(seat):
    bot, player = seat
    greet(bot, player)
    bot.stream._write_frame(http2.PING, 0, http2.CONNECTION, b"anybody?")
    assert player.collect() == {}
    assert bot.stream._socket.recv(1000).endswith(b"anybody?")
