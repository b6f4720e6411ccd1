"""Whatever a bot sends, it plays on or gets a plain fault, and the referee stays small."""

import sys
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

import grpc
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cardpit.referee.processes import BotProcess
from cardpit.runtimes.limits import Limits
from cardpit.v1 import bot_pb2 as pb
from tests.refereeing import match
from tests.resource_limits import MB, within_limits


def message(**fields):
    return pb.BotMessage(**fields).SerializeToString()


def answers(*each):
    return message(answers=pb.Answers(answers=each))


HELLO = message(hello=pb.Hello(versions=[1]))
RESIGN = answers({"table": 1, "move": "resign", "cpu_seconds": 0.1})


@st.composite
def damaged(draw, original):
    start = draw(st.integers(0, len(original)))
    end = draw(st.integers(start, min(start + 3, len(original))))
    return original[:start] + draw(st.binary(max_size=3)) + original[end:]


tables = st.sampled_from([1, 1, 1, 0, 2, 2**32 - 1])
texts = st.text() | st.sampled_from(["resign", "draw" + " 9" * 400_000, "\x1b" * 900_000])
an_answer = st.fixed_dictionaries({"table": tables, "move": texts, "cpu_seconds": st.floats()})
# Empty answers, versions, groups within groups, and an endless number.
fillers = st.sampled_from([b"\x12\x02\x0a\x00", b"\x0a\x02\x08\x07", b"\x7b", b"\xff"])
anything = st.one_of(
    st.binary(),
    damaged(HELLO),
    damaged(RESIGN),
    st.lists(an_answer, max_size=2).map(lambda each: answers(*each)),
    st.builds(pb.Failure, table=tables, detail=texts).map(lambda it: message(failure=it)),
    st.builds(
        lambda filler, size: filler * (size // len(filler)),
        fillers,
        st.sampled_from([1000, MB, MB + 4, 8 * MB]),
    ),
)


def sending(*script):
    """A launcher whose bot sends these messages, and then resigns. A thread sends them."""

    def send(socket):
        outbox, lines = SimpleQueue(), iter(script)
        outbox.put(next(lines))
        with grpc.insecure_channel(f"unix:{socket}") as channel, suppress(grpc.RpcError):
            play = channel.stream_stream("/cardpit.v1.Referee/Play")
            for received in map(pb.RefereeMessage.FromString, play(iter(outbox.get, None))):
                if received.HasField("batch"):
                    outbox.put(next(lines, RESIGN if received.batch.turns else answers()))
        outbox.put(None)

    def launch(program, socket, limits):
        process = BotProcess(["/bin/sleep", "600"], env={})
        Thread(target=send, args=[socket], daemon=True).start()
        return process

    return launch


def test_any_message_is_played_or_refused_in_plain_words(tmp_path, thorough, monkeypatch):
    # This bot never exits, so there is no exit to wait for.
    monkeypatch.setattr("cardpit.referee.remote.EXIT_SECONDS", 0)
    monkeypatch.setattr("cardpit.referee.remote.FLUSH_SECONDS", 0)
    kinds = set()

    @settings(max_examples=3000 if thorough else 120)
    @given(st.just(HELLO) | anything, anything)
    @example(HELLO, RESIGN)
    @example(HELLO, answers({"table": 1, "move": "draw" + " 9" * 400_000}))
    @example(HELLO, b"\x12\x02\x0a\x00" * (MB // 4))
    @example(message(failure=pb.Failure(detail="\x1b" * 900_000)), RESIGN)
    def check(first, second):
        with within_limits(memory=150 * MB, cpu_seconds=5):
            outcome = match(tmp_path, "", game="klondike", launch=sending(first, second))
        fault = outcome.result.entrants[0].fault
        kinds.add(fault and fault.kind)
        if fault:
            assert len(fault.detail) <= 8000
            assert not any(ord(c) < 32 and c not in "\n\t" for c in fault.detail)

    check()
    assert kinds - {"memory"} == {None, "protocol", "illegal_move", "crash"}


@pytest.mark.parametrize(
    ("flood", "kind"),
    [
        ("one_endless_message", "protocol"),
        ("a_compressed_message", "protocol"),
        ("messages_out_of_turn", "protocol"),
        ("many_connections", "protocol"),
        ("another_protocol", "timeout"),
    ],
)
def test_a_flood_is_cut_off_before_it_fills_the_referee(tmp_path, monkeypatch, flood, kind):
    monkeypatch.setattr("cardpit.referee.remote.EXIT_SECONDS", 0)

    def launch(program, socket, limits):
        command = [sys.executable, "-S", Path(__file__).with_name("flooding_bot.py"), flood]
        return BotProcess(command, env={"CARDPIT_REFEREE": f"unix:{socket}"})

    with within_limits(memory=60 * MB, cpu_seconds=5):
        given = {"game": "klondike", "launch": launch, "limits": Limits(idle_seconds=1)}
        assert match(tmp_path, "", **given).result.entrants[0].fault.kind == kind


def test_the_cap_on_memory_is_real():
    with pytest.raises(AssertionError, match="too much memory"), within_limits(20 * MB, 60):
        assert b"x" * (64 * MB)
