"""A Python bot in the referee's own process, where a debugger can reach it."""

import json
from bdb import BdbQuit
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import process_time

from cardpit.protocol.loading import format_error, load_bot
from cardpit.referee.clock import Clock
from cardpit.referee.import_isolation import ImportIsolation
from cardpit.referee.players import Forfeit
from cardpit.referee.processes import Program
from cardpit.runtimes.limits import Limits
from cardpit_engine.bots import Bot, Result, Turn, new_bot
from cardpit_engine.matches.recorded_game import RecordedGame


class InProcessPlayer:
    """Calls the bot just as its own process would, in the same order, but enforces no limits.

    Its clock still runs down, since a bot may pace its thinking by `turn.clock`.
    """

    is_house_bot = False

    def __init__(self, program: Program, limits: Limits) -> None:
        self.clock = Clock(limits)
        self._program = program
        self._isolation = ImportIsolation(program.folder, program.entry)
        self._bot_class = Bot
        self._bots: dict[int, Bot] = {}
        self._starts: dict[int, str] = {}
        self._turns: dict[int, Turn] = {}
        self._ends: dict[int, Result] = {}
        self._sent = False
        self._table: int | None = None  # the one to report if the bot raises

    def wait_until_ready(self) -> None:
        with self._running_bot_code():
            self._bot_class = load_bot(Path(self._program.entry), self._program.bot_class)

    def start(self, table: int, seat: int, rng_seed: str) -> None:
        self._starts[table] = rng_seed

    def ask(self, table: int, game: RecordedGame, seat: int) -> None:
        turn = game.turn(seat, self.clock.grant_decision(table))
        # Match what decoding gives a bot in its own process: sorted zones, and facts from JSON.
        turn.zones = dict(sorted(turn.zones.items()))
        turn.facts = json.loads(json.dumps(turn.facts))
        self._turns[table] = turn

    def end(self, table: int, game: RecordedGame, seat: int) -> None:
        self._ends[table] = game.result(seat)

    def send(self, *, last: bool = False) -> None:
        self._sent = last or bool(self._turns)

    def collect(self) -> dict[int, str]:
        if not self._sent:
            return {}
        starts, turns, ends = self._starts, self._turns, self._ends
        self._starts, self._turns, self._ends, self._sent = {}, {}, {}, False
        moves, seconds = {}, {}
        with self._running_bot_code():
            for table, rng_seed in starts.items():
                self._table = table
                self._bots[table] = new_bot(self._bot_class, rng_seed)
            for table, turn in turns.items():
                self._table, started = table, process_time()
                move = self._bots[table].act(turn)
                moves[table] = move if isinstance(move, str) else repr(move)
                seconds[table] = process_time() - started
            for table, result in ends.items():
                self._table = table
                self._bots.pop(table).end(result)
        self.clock.charge(sum(seconds.values()), seconds)
        return moves

    def enforce_limits(self) -> None:
        pass

    def close(self) -> str:
        return ""

    @contextmanager
    def _running_bot_code(self) -> Iterator[None]:
        """Isolates the bot's imports, and turns whatever it raises into a Forfeit."""
        # Errors are formatted after the isolation ends: `traceback` imports what a bot may shadow.
        try:
            with self._isolation.activate():
                yield
        except BdbQuit:
            raise KeyboardInterrupt from None
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # so that sys.exit() in a bot gets a traceback too
            detail = format_error(error).encode(errors="replace").decode()
            if isinstance(error, MemoryError):
                raise Forfeit("memory", detail, self._table) from error
            raise Forfeit("crash", detail, self._table) from error
