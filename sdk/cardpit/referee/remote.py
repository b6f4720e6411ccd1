"""A bot in a process of its own: speaks the protocol to it, and enforces its limits."""

import signal
import sys
from collections.abc import Callable
from math import inf, isfinite
from pathlib import Path
from time import monotonic

import orjson
from google.protobuf.message import DecodeError

from cardpit.protocol import constants
from cardpit.protocol.encoding import Ask, encode_batch, encode_end, encode_start, encode_turns
from cardpit.protocol.http2 import StreamClosed
from cardpit.referee.channel import BotChannel
from cardpit.referee.clock import Clock
from cardpit.referee.players import Forfeit
from cardpit.referee.processes import Launcher, Program
from cardpit.referee.system.addresses import uses_loopback
from cardpit.runtimes.limits import Limits
from cardpit.runtimes.registry import REGISTRY
from cardpit.v1 import bot_pb2 as pb
from cardpit_engine.matches.recorded_game import RecordedGame
from cardpit_engine.matches.setups import Setup

POLL_SECONDS = 0.01
EXIT_SECONDS = 2.0  # from a broken stream to the exit that would explain it
FLUSH_SECONDS = 0.1  # for a bot to write its last output and exit
# Windows charges a whole step to whoever is running when its CPU clock moves.
CLOCK_STEP_SECONDS = 1 / 64 if sys.platform == "win32" else 0.0
# Memory is slow to measure, and a bot cannot fill much of it in this much CPU time.
MEMORY_CHECK_CPU_SECONDS = 0.002
MAX_WEIGHT = 1e6
MAX_HELD_BYTES = 2**20  # in the results that wait for a batch with turns


class RemotePlayer:
    """The Player for a bot that runs in its own process, and is reached over gRPC."""

    is_house_bot = False

    def __init__(
        self,
        program: Program,
        setup: Setup,
        socket: Path,
        launch: Launcher,
        limits: Limits,
        on_wait: Callable[[], None],
    ) -> None:
        """`on_wait` is called repeatedly while this bot keeps the referee waiting."""
        self.clock, self._limits, self._on_wait = Clock(limits), limits, on_wait
        self._limit_forfeit: Forfeit | None = None  # found while waiting for another bot
        welcome = pb.Welcome(
            version=constants.VERSION,
            game=setup.game,
            seats=setup.seats,
            options_json=orjson.dumps(dict(setup.options)).decode(),
        )
        self._unsent_welcome = [pb.RefereeMessage(welcome=welcome).SerializeToString()]
        self._begin_batch()
        self._asked: list[int] | None = None  # the tables of the batch that awaits its answers
        self._cpu_at_start: float | None = None
        self._cpu_in_play = self._idle_seconds = 0.0
        self._cpu_at_memory_check = self._served_at = -inf
        self._channel = BotChannel(None if uses_loopback() else socket)
        try:
            self._process = launch(program, self._channel.address, limits)
        except BaseException:
            self._channel.close()
            raise

    def wait_until_ready(self) -> None:
        versions = self._receive("hello").hello.versions
        if constants.VERSION not in versions:
            spoken = f"The bot speaks protocol versions {versions[:10]}"
            raise Forfeit("protocol", f"{spoken}, and this referee speaks {constants.VERSION}.")
        self._idle_seconds = 0.0

    # On the wire, tables count from 1.

    def start(self, table: int, seat: int, rng_seed: str) -> None:
        self._batch.append(encode_start(table + 1, seat, rng_seed))

    def ask(self, table: int, game: RecordedGame, seat: int) -> None:
        self._asks.append((table + 1, game, seat, self.clock.grant_decision(table)))
        self._batch_tables.append(table)

    def end(self, table: int, game: RecordedGame, seat: int) -> None:
        self._batch.append(result := encode_end(table + 1, game, seat))
        self._held_bytes += len(result)

    def send(self, *, last: bool = False) -> None:
        due = last or self._held_bytes > MAX_HELD_BYTES
        if self._batch_tables or (due and self._batch):
            self._asked = self._batch_tables
            if self._cpu_at_start is None:
                self._cpu_at_start = self._process.cpu_seconds()
            self._batch.append(encode_turns(self._asks))
            self._channel.send(*self._unsent_welcome, encode_batch(self._batch))
            self._unsent_welcome = []
            self._begin_batch()

    def collect(self) -> dict[int, str]:
        asked, self._asked = self._asked, None
        if asked is None and not self._limit_forfeit:
            self._serve_if_due()
            return {}
        asked = asked or []
        try:
            answers = self._receive("answers").answers.answers
        except Forfeit as forfeit:
            if forfeit.table is None and asked:
                forfeit.table = asked[0]
            raise
        moves, weights = {}, {}
        for answer in answers:
            table, seconds = answer.table - 1, answer.cpu_seconds
            moves[table] = answer.move
            weights[table] = seconds if 0.0 <= seconds <= MAX_WEIGHT else _weight(seconds)
        in_order = [*moves] == asked
        if len(answers) != len(asked) or not (in_order or moves.keys() == set(asked)):
            got = [answer.table for answer in answers[:40]]
            expected = [table + 1 for table in asked]
            detail = f"The batch had turns for tables {expected}, but the answers are for {got}."
            raise Forfeit("protocol", detail, asked[0] if asked else None)
        self.clock.charge(self._cpu_in_play - self.clock.used, weights)
        return moves if in_order else {table: moves[table] for table in asked}

    def enforce_limits(self) -> None:
        self._channel.serve()  # so that a bot is not kept waiting by another one
        if not self._limit_forfeit:
            try:
                self._check_usage()
            except Forfeit as forfeit:
                self._limit_forfeit = forfeit
                self._process.stop()

    def close(self) -> str:
        try:
            self._channel.end_stream()
            self._process.exit_status(FLUSH_SECONDS)
        finally:
            self._process.stop()
            self._channel.close()
        return str(self._process.output)

    def _begin_batch(self) -> None:
        self._batch: list[bytes] = []
        self._asks: list[Ask] = []
        self._batch_tables: list[int] = []
        self._held_bytes = 0

    def _serve_if_due(self) -> None:
        """Answers the pings of a bot that has no turn, however long the others play on."""
        if (now := monotonic()) - self._served_at >= POLL_SECONDS:
            self._served_at = now
            self._channel.serve()

    def _receive(self, kind: str) -> pb.BotMessage:
        raw = self._wait()
        self._check_usage(MEMORY_CHECK_CPU_SECONDS)
        try:
            message = pb.BotMessage.FromString(raw)
        except DecodeError:
            raise Forfeit("protocol", "The bot sent something that is not a BotMessage.") from None
        got = message.WhichOneof("kind")
        if got == "failure":
            failure = message.failure
            table = failure.table - 1 if failure.table else None
            detail = self._process.explain_crash(failure.detail)
            raise Forfeit("memory" if failure.out_of_memory else "crash", detail, table)
        if got != kind:
            raise Forfeit("protocol", f"The referee expected {kind}, but got {got or 'nothing'}.")
        return message

    def _wait(self) -> bytes:
        """Returns the bot's next message, or raises Forfeit if it dies or idles for too long.

        Idle time is sampled and not timed, so a busy or frozen host costs the bot nothing.
        """
        idle_before = self._idle_seconds
        while not self._limit_forfeit:
            try:
                if (raw := self._channel.receive(POLL_SECONDS)) is not None:
                    return raw
            except StreamClosed:
                self._check_alive(EXIT_SECONDS)
                detail = "The bot ended its stream, broke HTTP/2, or sent over 1 MB at once."
                raise Forfeit("protocol", detail) from None
            # What it sent before it exited may say why.
            if self._process.exit_status() is not None and not self._channel.has_work():
                self._check_alive()
            self._idle_seconds += POLL_SECONDS * self._idle_fraction()
            self._check_idle(self._idle_seconds - idle_before)
            self._on_wait()
        raise self._limit_forfeit

    def _idle_fraction(self) -> float:
        """A bot in play is not idle if it waits for the referee to read or write."""
        fraction, in_play = self._process.idle_fraction(), self._cpu_at_start is not None
        return 0.0 if fraction and in_play and self._channel.has_work() else fraction

    def _check_alive(self, timeout: float = 0) -> None:
        """Raises Forfeit if the process has exited, or does so within `timeout` seconds."""
        if (status := self._process.exit_status(timeout)) is None:
            return
        self._process.stop()
        printed = str(self._process.output)
        if _reports_full_heap(printed[-8000:]):
            limit = self._limits.memory // 2**20
            raise Forfeit("memory", f"The bot filled its heap, which is most of its {limit} MB.")
        last_output = printed[-2000:].strip()
        detail = f"The bot's process {_describe_exit(status)}."
        if last_output:
            detail += f" It last printed:\n{last_output}"
        raise Forfeit("crash", self._process.explain_crash(detail))

    def _check_usage(self, memory_after: float = 0) -> None:
        """Checks its CPU time, and its memory if it has run for so long since that was checked."""
        limits, cpu = self._limits, self._process.cpu_seconds()
        if not 0 <= cpu - self._cpu_at_memory_check < memory_after:
            self._cpu_at_memory_check = cpu
            if self._process.resident_bytes() > limits.memory:
                raise Forfeit("memory", f"The bot used more than its {limits.memory // 2**20} MB.")
        if self._cpu_at_start is None:
            if cpu > limits.start_seconds:
                detail = f"The bot used more than {limits.start_seconds:g} s of CPU time to start."
                raise Forfeit("timeout", detail)
            return
        self._cpu_in_play = cpu - self._cpu_at_start
        if self._cpu_in_play > self.clock.granted + CLOCK_STEP_SECONDS:
            raise Forfeit(
                "timeout",
                f"The bot used up its {self.clock.granted:.2f} s of CPU time: "
                f"{limits.table_seconds:g} s a table and {limits.decision_seconds:g} s a decision.",
            )

    def _check_idle(self, this_wait: float) -> None:
        allowed = self._limits.idle_seconds
        if this_wait > allowed:
            raise Forfeit("timeout", f"The bot neither answered nor ran for {allowed:g} s.")
        if self._idle_seconds > allowed + self.clock.granted:
            raise Forfeit("timeout", f"The bot slept for {self._idle_seconds:.1f} s in one leg.")


def _reports_full_heap(output: str) -> bool:
    # Any runtime's message counts, since an executable may have an interpreter built in.
    return any(text in output for one in REGISTRY.values() for text in one.out_of_memory_output)


def _weight(seconds: float) -> float:
    """Makes the CPU time that a bot reports for a decision safe to use as a weight."""
    return min(seconds, MAX_WEIGHT) if isfinite(seconds) and seconds > 0 else 0.0


def _describe_exit(status: int) -> str:
    if sys.platform == "win32":  # its crashes are known by their codes, such as 0xc0000005
        return f"exited with status {hex(status) if status > 255 else status}"
    # Popen reports a signal as a negative status, and a sandbox as 128 more than its number.
    number = -status if status < 0 else status - 128
    if number in tuple(signal.Signals):
        return f"was ended by {signal.Signals(number).name}"
    return f"exited with status {status}"
