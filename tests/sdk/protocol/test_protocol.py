"""Bots that speak gRPC themselves, as one in another language would, correctly or not."""

import sys

import pytest

from cardpit.referee.processes import BotProcess
from tests.refereeing import match

GRPC_BOT = """
import os, queue, time, grpc
from cardpit.v1 import bot_pb2 as pb

outbox = queue.SimpleQueue()
channel = grpc.insecure_channel(os.environ["CARDPIT_REFEREE"])
play = channel.stream_stream("/cardpit.v1.Referee/Play", None, pb.RefereeMessage.FromString)
inbox = play(iter(outbox.get, None))

def message(**fields):
    return pb.BotMessage(**fields).SerializeToString()

def answers(pairs):
    return message(answers=pb.Answers(answers=[dict(table=t, move=m) for t, m in pairs]))

outbox.put({hello})
try:
    assert next(inbox).welcome.version == 1
    for received in inbox:
        good = [(turn.table, turn.moves[0].upper()) for turn in received.batch.turns]
        outbox.put({reply})
except (grpc.RpcError, StopIteration):
    pass
time.sleep(60)
"""
HELLO = "message(hello=pb.Hello(versions=[1, 7]))"


def launch(program, socket, limits):
    command = [sys.executable, str(program.folder / program.entry)]
    return BotProcess(command, env={"CARDPIT_REFEREE": f"unix:{socket}"})


def fault_of(folder, hello=HELLO, reply="answers(good)"):
    bot = GRPC_BOT.format(hello=hello, reply=reply)
    return match(folder, bot, game="klondike", deals=2, launch=launch).result.entrants[0].fault


def test_a_bot_needs_nothing_but_the_schema(tmp_path):
    assert fault_of(tmp_path, reply="answers(reversed(good))") is None


@pytest.mark.parametrize(
    ("given", "detail"),
    [
        ({"hello": "message(hello=pb.Hello(versions=[2]))"}, "this referee speaks 1"),
        ({"hello": "answers([])"}, "expected hello, but got answers"),
        ({"reply": "b''"}, "expected answers, but got nothing"),
        ({"reply": "b'\\xff\\xff'"}, "not a BotMessage"),
        ({"reply": "answers(good[:1])"}, "turns for tables [1, 2]"),
        ({"reply": "answers(good + good)"}, "the answers are for [1, 2, 1, 2]"),
        ({"reply": "answers([(0, 'draw'), (9, 'draw')])"}, "the answers are for [0, 9]"),
        ({"reply": "answers([(1, 'x' * 2**21)])"}, "over 1 MB"),
        ({"reply": "None"}, "ended its stream"),
    ],
)
def test_breaking_the_protocol_is_a_protocol_fault(tmp_path, given, detail):
    fault = fault_of(tmp_path, **given)
    assert fault.kind == "protocol"
    assert detail in fault.detail


def test_an_empty_move_is_illegal(tmp_path):
    assert fault_of(tmp_path, reply="answers([(1, ''), (2, '')])").kind == "illegal_move"


def test_a_reported_failure_is_plain_bounded_text_about_a_real_table(tmp_path):
    failure = "pb.Failure(table=4_000_000_000, detail='x' * 99999 + '\\x1b[2J\\0')"
    fault = fault_of(tmp_path, reply=f"message(failure={failure})")
    assert (fault.kind, fault.table, len(fault.detail)) == ("crash", None, 8000)
    assert fault.detail.isprintable()
