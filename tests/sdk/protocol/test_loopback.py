"""The transport that Windows uses: a port on loopback, and a secret for each process."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import grpc
import pytest

from cardpit.referee.channel import BotChannel
from cardpit.referee.match import Entrant, Referee
from cardpit.referee.processes import Program, launch_trusted
from cardpit_engine.matches.setups import Setup
from tests import bots, languages
from tests.refereeing import faults, match

PRINTS_ADDRESS = "print(os.environ['CARDPIT_REFEREE'], os.environ.get('CARDPIT_SECRET'))"


@pytest.fixture
def loopback(monkeypatch):
    monkeypatch.setenv("CARDPIT_TRANSPORT", "loopback")


def call(address, message, *metadata):
    """Sends one message on a new stream, and returns the replies."""
    options = [("grpc.enable_http_proxy", 0)]
    with grpc.insecure_channel(f"127.0.0.1:{address.port}", options) as channel:
        play = channel.stream_stream("/cardpit.v1.Referee/Play")
        return list(play(iter([message]), metadata=metadata, timeout=60))


def test_python_and_node_play_the_same_match_over_either_transport(tmp_path, monkeypatch):
    folder = bots.write(tmp_path / "python", bots.source()).parent
    node = tmp_path / "node"
    node.mkdir()
    for name, content in languages.node_files().items():
        (node / name).write_bytes(content)
    entrants = [
        Entrant("python", Program(folder, "bot.py")),
        Entrant("node", Program(node, "bot.js", runtime="node")),
    ]
    setup = Setup.from_ladder("texas_holdem", 2, options={"hands": 3}, deals=2, seed="x")
    usual = Referee(setup, entrants).play()
    monkeypatch.setenv("CARDPIT_TRANSPORT", "loopback")
    assert Referee(setup, entrants).play() == usual
    assert faults(usual) == [None, None]


def test_every_process_has_a_secret_of_its_own(tmp_path, loopback):
    addresses = []

    def launch(program, address, limits):
        addresses.append(address)
        return launch_trusted(program, address, limits)

    outcome = match(tmp_path, bots.source(PRINTS_ADDRESS), "basic", launch=launch)
    assert len({address.secret for address in addresses}) == len(addresses) == 2
    for address in addresses:
        assert f"127.0.0.1:{address.port} {address.secret}" in outcome.logs[0]


def test_a_unix_socket_has_no_secret(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDPIT_SECRET", "inherited")
    outcome = match(tmp_path, bots.source(PRINTS_ADDRESS), game="klondike")
    target, secret = outcome.logs[0].splitlines()[1].split()
    assert (target.startswith("unix:/"), secret) == (True, "None")


def test_a_call_without_the_secret_is_refused_and_the_bot_keeps_its_place():
    with ThreadPoolExecutor(1) as pool, closing(BotChannel(None)) as channel:
        address = channel.address
        for secret in (None, "", "0" * 32, address.secret[:-1]):
            metadata = [] if secret is None else [("cardpit-secret", secret)]
            stranger = pool.submit(call, address, b"stranger", *metadata)
            while not stranger.done():
                assert channel.receive(0.01) is None
            assert stranger.exception().code() == grpc.StatusCode.UNIMPLEMENTED
        bot = pool.submit(call, address, b"hello", ("cardpit-secret", address.secret))
        assert channel.receive(60) == b"hello"
        channel.send(b"welcome")
        channel.end_stream()
        assert bot.result() == [b"welcome"]
