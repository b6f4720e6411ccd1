"""The house bot `search`: information-set Monte Carlo, the same in every game."""

from collections import Counter
from math import ceil
from random import Random
from time import thread_time

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.search.playouts import (
    Playout,
    draw_random_numbers,
    lead,
    lower_turn_cap,
    play_out,
)

# Work is counted in simulated moves and not in time, so that a match can be repeated.
WORK_PER_DECISION = 500
WORK_PER_SAMPLE = 10
WORK_PER_PLAYOUT = 8
MAX_CANDIDATES = 32

# The clock is only an upper limit. A sample is never interrupted, so some time is kept in reserve.
RESERVE_FRACTION = 1 / 4  # of the table's opening clock
MAX_DECISION_FRACTION = 1 / 4  # of the time left beyond the reserve

# Resigning gains nothing, yet looks as good as any move whose reward is beyond the horizon.
RESIGN = "resign"
MAX_DECISIONS_AT_ONE_SCORE = 100  # after which it resigns


class SearchBot(Bot):
    """Chooses each move by playouts on samples, knowing only the game's rules and scores."""

    def __init__(self) -> None:
        self._reserve: float | None = None
        self._decisions_at: Counter[float] = Counter()  # by score

    def act(self, turn: Turn) -> str:
        if self._reserve is None:
            self._reserve = turn.clock * RESERVE_FRACTION
        deadline = thread_time() + (turn.clock - self._reserve) * MAX_DECISION_FRACTION
        if RESIGN in turn.moves and self._is_stuck(turn):
            return RESIGN
        moves = [move for move in turn.moves if move != RESIGN] or turn.moves
        candidates = self.rng.sample(moves, min(len(moves), MAX_CANDIDATES))
        return MoveSelection(turn, candidates, self.rng).best_move(deadline)

    def _is_stuck(self, turn: Turn) -> bool:
        score = turn.sample().scores[turn.seat]
        self._decisions_at[score] += 1
        return self._decisions_at[score] > MAX_DECISIONS_AT_ONE_SCORE


class MoveSelection:
    """Picks one move by successive elimination.

    It plays out every candidate on one sample after another, and drops the worst as the budget of
    work is used up.
    """

    def __init__(self, turn: Turn, candidates: list[str], rng: Random) -> None:
        self._turn, self._candidates, self._rng = turn, candidates, rng
        self._totals = dict.fromkeys(candidates, 0.0)
        self._work = 0
        self._turns_ahead = 1

    def best_move(self, deadline: float) -> str:
        """Searches until one candidate is left or `thread_time` reaches the deadline."""
        while len(self._candidates) > 1 and thread_time() < deadline:
            self._evaluate_on_sample()
            self._candidates.sort(key=self._totals.__getitem__, reverse=True)
            # The list shrinks by the same factor for each equal share of the work.
            del self._candidates[ceil(len(self._totals) ** (1 - self._work / WORK_PER_DECISION)) :]
        return self._candidates[0]

    def _evaluate_on_sample(self) -> None:
        seat, sample = self._turn.seat, self._turn._sampler.table()
        lower_turn_cap(sample, self._turns_ahead)
        numbers = draw_random_numbers(self._rng, sample.seats)
        playouts = [Playout(sample, seat, move, numbers) for move in self._candidates]
        play_out(playouts, seat)
        leads = [lead(playout.table, seat) for playout in playouts]
        for move, value in zip(self._candidates, leads, strict=True):
            self._totals[move] += value
        self._work += WORK_PER_SAMPLE + sum([WORK_PER_PLAYOUT + one.work for one in playouts])
        if len(set(leads)) == 1:
            self._turns_ahead *= 2
