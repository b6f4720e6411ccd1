"""The interface through which the referee drives a seat, and its implementation for house bots."""

from time import thread_time
from typing import Protocol

from cardpit.referee.clock import Clock
from cardpit.runtimes.limits import Limits
from cardpit_engine.bots import Bot, Turn, new_bot
from cardpit_engine.matches.recorded_game import RecordedGame
from cardpit_engine.matches.results import FaultKind


class Forfeit(Exception):
    """A bot has lost the match. `table` is the one that it was playing, if that is known."""

    def __init__(self, kind: FaultKind, detail: str, table: int | None = None) -> None:
        super().__init__(detail)
        self.kind, self.detail, self.table = kind, detail, table


class Player(Protocol):
    """One seat at each table of a leg. `start`, `ask` and `end` add to the next batch."""

    clock: Clock
    is_house_bot: bool
    """Whether it is a house bot, whose moves need no round trip."""

    def wait_until_ready(self) -> None:
        """Waits until the bot is ready. Raises Forfeit."""

    def start(self, table: int, seat: int, rng_seed: str) -> None: ...

    def ask(self, table: int, game: RecordedGame, seat: int) -> None:
        """Grants the seat a decision's time, and gives it its turn."""

    def end(self, table: int, game: RecordedGame, seat: int) -> None:
        """Gives the seat its result."""

    def send(self, *, last: bool = False) -> None:
        """Sends the batch without waiting. One with no turns may be held, unless it is the last."""

    def collect(self) -> dict[int, str]:
        """Waits for the moves, and returns them by table. Raises Forfeit."""

    def enforce_limits(self) -> None:
        """Stops the bot if it is over its limits. The next wait for it raises Forfeit."""

    def close(self) -> str:
        """Stops the bot, and returns what it printed."""


class HousePlayer:
    """A house bot. It runs in the referee's process, and gets the same turns as any other."""

    is_house_bot = True

    def __init__(self, bot_class: type[Bot], limits: Limits) -> None:
        self.clock = Clock(limits)
        self._bot_class = bot_class
        self._bots: dict[int, Bot] = {}
        self._turns: dict[int, Turn] = {}

    def wait_until_ready(self) -> None:
        pass

    def start(self, table: int, seat: int, rng_seed: str) -> None:
        self._bots[table] = new_bot(self._bot_class, rng_seed)

    def ask(self, table: int, game: RecordedGame, seat: int) -> None:
        self._turns[table] = game.turn(seat, self.clock.grant_decision(table))

    def end(self, table: int, game: RecordedGame, seat: int) -> None:
        self._bots.pop(table).end(game.result(seat))

    def send(self, *, last: bool = False) -> None:
        pass

    def collect(self) -> dict[int, str]:
        turns, self._turns, started = self._turns, {}, thread_time()
        moves = {table: self._bots[table].act(turn) for table, turn in turns.items()}
        self.clock.charge(thread_time() - started, dict.fromkeys(moves, 0.0))
        return moves

    def enforce_limits(self) -> None:
        pass

    def close(self) -> str:
        return ""
