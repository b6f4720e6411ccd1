"""A Python bot's process: `python -m cardpit.protocol.bot_process FILE [CLASS]`."""

import gc
import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from time import process_time
from typing import NamedTuple

from cardpit.protocol import constants, decoding
from cardpit.protocol.http2 import Stream, StreamClosed
from cardpit.protocol.loading import explain, load_bot
from cardpit.v1 import bot_pb2 as pb
from cardpit_engine.bots import Bot, new_bot
from cardpit_engine.options import Value

LONGEST_TEXT = 8000


class Seat(NamedTuple):
    bot: Bot
    number: int
    options: dict[str, Value]
    history: decoding.History


class Tables:
    """Takes batches apart, so that each instance of the bot sees one table, a turn at a time."""

    def __init__(self) -> None:
        self.seats: dict[int, Seat] = {}
        self.current = 0  # the table to name if the bot raises

    def answer(self, kind: type[Bot], welcome: pb.Welcome, batch: pb.Batch) -> pb.BotMessage:
        reply = pb.BotMessage(answers=pb.Answers())
        for start in batch.starts:
            self.current = start.table
            options = json.loads(welcome.options_json)
            bot, history = new_bot(kind, start.rng_seed), decoding.History(start.rng_seed)
            self.seats[start.table] = Seat(bot, start.seat, options, history)
        add, began = reply.answers.answers.add, process_time()
        for turn in batch.turns:
            self.current = table = turn.table
            bot, number, options, history = self.seats[table]
            move = bot.act(decoding.ReceivedTurn(turn, welcome, options, number, history.add(turn)))
            ended = process_time()
            add(table=table, move=_sendable(move), cpu_seconds=ended - began)
            began = ended
        for end in batch.ends:
            self.current = end.table
            bot = self.seats.pop(end.table).bot
            if getattr(bot.end, "__func__", None) is not Bot.end:
                bot.end(decoding.read_end(end))
        return reply


def main(entry: str, name: str | None = None) -> None:
    gc.freeze()  # so that the bot's clock never pays for going through our objects
    stream, target, tables = Stream(), os.environ[constants.TARGET_VARIABLE], Tables()
    try:
        try:
            kind = load_bot(Path(entry), name)
        finally:  # only now, since nothing would answer the referee's frames while the bot loads
            stream.open(target, f"/{constants.SERVICE}/{constants.METHOD}")
        stream.send(pb.BotMessage(hello=pb.Hello(versions=[constants.VERSION])).SerializeToString())
        welcome = pb.RefereeMessage.FromString(stream.receive()).welcome
        while True:
            batch = pb.RefereeMessage.FromString(stream.receive()).batch
            stream.send(tables.answer(kind, welcome, batch).SerializeToString())
    except StreamClosed:
        pass
    except BaseException as error:
        failure = _failure(error, tables.current)
        with suppress(StreamClosed):
            stream.send(failure.SerializeToString())
            stream.receive()
    os._exit(0)  # the bot's threads may not hold up the next leg


def _failure(error: BaseException, table: int) -> pb.BotMessage:
    """Of any kind: sys.exit() in a bot deserves its traceback too."""
    detail = _sendable(explain(error))
    with suppress(OSError):
        os.write(2, f"{detail}\n".encode())
    failure = pb.Failure(table=table, detail=detail, out_of_memory=isinstance(error, MemoryError))
    return pb.BotMessage(failure=failure)


def _sendable(answer: object) -> str:
    text = answer if isinstance(answer, str) else repr(answer)
    return text[-LONGEST_TEXT:].encode(errors="replace").decode()


if __name__ == "__main__":
    main(*sys.argv[1:])
