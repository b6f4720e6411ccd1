"""One table as the environments play it: in steps, with forced moves made automatically."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from operator import sub
from random import Random
from typing import Any, Self

from cardpit.rl.observer import Encoding, Numbers, Observer
from cardpit_engine.chance import derive, new_seed
from cardpit_engine.errors import BadSetup
from cardpit_engine.game import Game

# Makes one move in a game, for a seat that is not learning.
Player = Callable[[Game], None]

MOST_TABLES_WITHOUT_A_STEP = 1000


class Episode:
    """A table that waits at a step of `seat`, until the game is over."""

    def __init__(
        self,
        encoding: Encoding,
        seed: str,
        players: Mapping[int, Player],
        observers: list[Observer],
    ) -> None:
        """The observers may have watched another table: the first deal clears their memory."""
        self._encoding, self._players, self._observers = encoding, players, observers
        table = encoding.rules(encoding.seats, encoding.options, seed)
        table.keep_facts = None
        table.start()
        self.game, self._table = Game(table), table
        self.seat, self.step = 0, encoding.steps.none
        self.over = False
        self._read = [0] * table.seats  # how much of the log each seat's observer has read
        self._scanned = self._deal_start = 0
        self._stepped: set[int] = set()
        self._rewarded = [0] * table.seats
        self.unrewarded: list[int] | None = None
        """The scores after the latest deal, until `rewards` has been called."""
        self._advance()

    def take(self, action: Any) -> None:
        """Takes an action for `seat`. Raises IllegalMove, and changes nothing, if it is illegal."""
        reached = self._encoding.steps.after(self.step, action)
        if isinstance(reached, str):
            self._stepped.add(self.seat)
            self.game.play(self.seat, reached)
            self._advance()
        else:
            self.step = reached

    def forfeit(self) -> None:
        """Plays the table to its end, with random moves for `seat`."""
        seat, choice = self.seat, Random(derive(self._table.seed, "forfeit")).choice

        def at_random(game: Game) -> None:
            game.play(seat, choice(game.moves(seat)))

        self._players = {**self._players, seat: at_random}
        self._advance()

    def rewards(self) -> list[int]:
        """Returns what the deals that have ended since the last call added to each seat's score."""
        before, scores = self._rewarded, self.unrewarded or self._rewarded
        self._rewarded, self.unrewarded = scores, None
        return [*map(sub, scores, before)]

    def observe(self, seat: int) -> Numbers:
        table, observer = self._table, self._observers[seat]
        facts = table.read_facts(table)
        start, self._read[seat] = self._read[seat], self._scanned
        observer.follow(table.log[start if start > self._deal_start else self._deal_start :], facts)
        if seat == self.seat:
            return observer.observe(facts, table.picked, self.step)
        return observer.observe(facts, (), self._encoding.steps.none)

    def _advance(self) -> None:
        """Plays on until a seat has a step to take."""
        game, table, steps = self.game, self._table, self._encoding.steps
        while True:
            for entry in table.log[self._scanned :]:
                if entry[0] == "outcome":
                    self.unrewarded = [*table.scores()]
                elif entry[0] == "deal":
                    self._deal_start = self._scanned
                self._scanned += 1
            if not table.asked:
                self.over, self.step, self.unrewarded = True, steps.none, [*table.scores()]
                return
            seat = game.to_act[0] if table.tick else table.asked[0]
            if seat in self._players:
                self._players[seat](game)
                continue
            moves = game.moves(seat)
            self.seat, self.step = seat, steps.first(seat, moves, table.ranges(seat))
            if len(moves) > 1 or seat not in self._stepped or not (move := self.step.only_move()):
                return
            game.play(seat, move)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Copies the game with its log, which the observers read and `Game.clone` leaves behind."""
        memo[id(self._table.log)] = [*self._table.log]
        memo[id(self.game)] = game = object.__new__(Game)
        vars(game).update(deepcopy(vars(self.game), memo))
        other = object.__new__(type(self))
        vars(other).update(deepcopy(vars(self), memo))
        return other


class Episodes:
    """Starts an environment's tables. A seed decides the next table and all those after it."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding, self._seed, self._count = encoding, new_seed(), 0
        self._observers = [Observer(encoding, seat) for seat in range(encoding.seats)]
        self.skipped: list[list[int]] = []
        """The scores of each table that ended without a step in the latest `start`."""

    def start(self, seed: int | None, players: Callable[[str], Mapping[int, Player]]) -> Episode:
        """Returns the next table that has a step to take. `players` gets the table's seed."""
        if seed is not None:
            self._seed, self._count = str(seed), 0
        self.skipped = []
        for _ in range(MOST_TABLES_WITHOUT_A_STEP):
            own = f"{self._seed}/{self._count}" if self._count else self._seed
            self._count += 1
            episode = Episode(self._encoding, own, players(own), self._observers)
            if not episode.over:
                return episode
            self.skipped.append([*episode.game.scores])
        raise BadSetup(
            f"{MOST_TABLES_WITHOUT_A_STEP} tables of {self._encoding.layout.title} in a row ended "
            "before the learner had a turn; choose other opponents, or a longer game"
        )
