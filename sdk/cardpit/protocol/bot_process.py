"""A Python bot's process: `python -m cardpit.protocol.bot_process FILE [CLASS]`."""

import gc
import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from time import perf_counter, process_time
from typing import NamedTuple

from cardpit.protocol import constants, decoding
from cardpit.protocol import shallow_pb2 as shallow
from cardpit.protocol.fields import doubles, headers
from cardpit.protocol.http2 import Stream, StreamClosed
from cardpit.protocol.loading import format_error, load_bot
from cardpit.v1 import bot_pb2 as pb
from cardpit_engine.bots import Bot, new_bot
from cardpit_engine.caching import Cache

MAX_TEXT_LENGTH = 8000
# Windows' CPU clock advances in steps of 15.6 ms, and would charge a whole batch to one table.
decision_timer = perf_counter if sys.platform == "win32" else process_time
# Reading that takes a system call. A decision that is this quick has had the CPU throughout.
QUICK_SECONDS = 1e-4

# Answers are joined from their fields, which takes half the time of building them as messages.
_ANSWERS = headers(pb.BotMessage.ANSWERS_FIELD_NUMBER)
_ANSWER = headers(pb.Answers.ANSWERS_FIELD_NUMBER)
_cpu_seconds = doubles(pb.Answer.CPU_SECONDS_FIELD_NUMBER)
_tables = Cache[int, bytes](lambda table: pb.Answer(table=table).SerializeToString())
_moves = Cache[str, bytes](lambda move: pb.Answer(move=_to_text(move)).SerializeToString())


class TableState(NamedTuple):
    """What the process keeps for one table in play."""

    bot: Bot
    place: decoding.Place
    buffer: decoding.TurnBuffer


class BatchHandler:
    """Answers batches by giving each turn to its table's own instance of the bot."""

    def __init__(self) -> None:
        self.tables: dict[int, TableState] = {}
        self.current_table = 0  # the one to report if the bot raises

    def answer(self, bot_class: type[Bot], welcome: pb.Welcome, batch: shallow.Batch) -> bytes:
        """Returns the `BotMessage` with the batch's answers."""
        for start in batch.starts:
            self.current_table = start.table
            place = welcome.game, welcome.seats, json.loads(welcome.options_json), start.seat
            bot, buffer = new_bot(bot_class, start.rng_seed), decoding.TurnBuffer(start.rng_seed)
            self.tables[start.table] = TableState(bot, place, buffer)
        turns = []
        for message in batch.turns:
            bot, place, buffer = self.tables[table := message.table]
            turns.append((table, bot, decoding.ReceivedTurn(message, place, buffer.add(message))))
        decided, started, cpu = [], perf_counter(), decision_timer()
        turns.reverse()  # so that each is freed in its turn, with all that the bot has unpacked
        while turns:
            table, bot, turn = turns.pop()
            self.current_table = table
            move = bot.act(turn)
            ended = perf_counter()
            seconds = ended - started
            if seconds > QUICK_SECONDS:
                seconds = decision_timer() - cpu
            started, cpu = ended, cpu + seconds
            decided.append((table, move if type(move) is str else _to_text(move), seconds))
        for end in batch.ends:
            self.current_table = end.table
            bot = self.tables.pop(end.table).bot
            if getattr(bot.end, "__func__", None) is not Bot.end:  # only if it is overridden
                bot.end(decoding.read_end(end))
        return _encode_answers(decided)


def main(entry: str, name: str | None = None) -> None:
    """Loads the bot, and answers the referee's batches until the stream ends."""
    gc.freeze()  # so that the bot is not charged for the collector's scans of our objects
    stream, target, handler = Stream(), os.environ[constants.TARGET_VARIABLE], BatchHandler()
    secret = os.environ.get(constants.SECRET_VARIABLE)
    metadata = {constants.SECRET_HEADER: secret} if secret else {}
    try:
        try:
            bot_class = load_bot(Path(entry), name)
        finally:  # only now, since nothing would answer the referee's frames while the bot loads
            stream.open(target, f"/{constants.SERVICE}/{constants.METHOD}", metadata)
        stream.send(pb.BotMessage(hello=pb.Hello(versions=[constants.VERSION])).SerializeToString())
        welcome = pb.RefereeMessage.FromString(stream.receive()).welcome
        while True:
            batch = shallow.RefereeMessage.FromString(stream.receive()).batch
            stream.send(handler.answer(bot_class, welcome, batch))
    except StreamClosed:
        pass
    except BaseException as error:  # so that sys.exit() in a bot gets a traceback too
        failure = _report_failure(error, handler.current_table)
        with suppress(StreamClosed):
            stream.send(failure.SerializeToString())
            # A batch may be on its way. Exiting at that could lose the failure, still unread.
            while True:
                stream.receive()
    os._exit(0)  # without waiting for the bot's threads, which would delay the next leg


def _encode_answers(decided: list[tuple[int, str, float]]) -> bytes:
    """The `BotMessage` with each table's move, and the seconds that it took."""
    parts: list[bytes] = []
    for table, move, seconds in decided:
        answer = _tables[table] + _moves[move] + _cpu_seconds(seconds)
        parts += _ANSWER[len(answer)], answer
    content = b"".join(parts)
    return _ANSWERS[len(content)] + content


def _report_failure(error: BaseException, table: int) -> pb.BotMessage:
    """Writes the traceback to the bot's log, and returns it as a message for the referee."""
    detail = _to_text(format_error(error))
    with suppress(OSError):
        os.write(2, f"{detail}\n".encode())
    failure = pb.Failure(table=table, detail=detail, out_of_memory=isinstance(error, MemoryError))
    return pb.BotMessage(failure=failure)


def _to_text(answer: object) -> str:
    """Returns any value as valid UTF-8 text, cut to its last `MAX_TEXT_LENGTH` characters."""
    text = answer if isinstance(answer, str) else repr(answer)
    return text[-MAX_TEXT_LENGTH:].encode(errors="replace").decode()


if __name__ == "__main__":
    main(*sys.argv[1:])
