"""The house bot `search`: information-set Monte Carlo, the same in every game."""

from collections import Counter
from math import ceil
from random import Random
from time import thread_time

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.search.playouts import Playout, lead, lower_turn_cap, play_out, roll_dice

# Work is counted in simulated moves and not in time, so that a match can be repeated.
WORK_A_DECISION = 500
WORK_A_SAMPLE = 10
WORK_A_PLAYOUT = 8
WIDEST_FIELD = 32

# The clock is only a brake. A sample once begun is finished, which the reserve pays for.
RESERVE = 1 / 4  # of the table's opening clock
SHARE = 1 / 4  # of the rest, at most, for one decision

# Resigning gains nothing, yet looks as good as any move whose reward is beyond the horizon.
RESIGN = "resign"
PATIENCE = 100  # decisions at one score before it gives up


class Search(Bot):
    def __init__(self) -> None:
        self._reserve: float | None = None
        self._decisions_at: Counter[float] = Counter()  # by score

    def act(self, turn: Turn) -> str:
        if self._reserve is None:
            self._reserve = turn.clock * RESERVE
        deadline = thread_time() + (turn.clock - self._reserve) * SHARE
        if RESIGN in turn.moves and self._is_stuck(turn):
            return RESIGN
        moves = [move for move in turn.moves if move != RESIGN] or turn.moves
        field = self.rng.sample(moves, min(len(moves), WIDEST_FIELD))
        return Contest(turn, field, self.rng).winner(deadline)

    def _is_stuck(self, turn: Turn) -> bool:
        score = turn.sample().scores[turn.seat]
        self._decisions_at[score] += 1
        return self._decisions_at[score] > PATIENCE


class Contest:
    """Tries every move on sample after sample, and drops the worst as the work runs out."""

    def __init__(self, turn: Turn, field: list[str], rng: Random) -> None:
        self._turn, self._field, self._rng = turn, field, rng
        self._totals = dict.fromkeys(field, 0.0)
        self._work = 0
        self._turns_ahead = 1

    def winner(self, deadline: float) -> str:
        while len(self._field) > 1 and thread_time() < deadline:
            self._try_on_a_sample()
            self._field.sort(key=self._totals.__getitem__, reverse=True)
            # The field shrinks by the same factor for each equal share of the work.
            del self._field[ceil(len(self._totals) ** (1 - self._work / WORK_A_DECISION)) :]
        return self._field[0]

    def _try_on_a_sample(self) -> None:
        seat, sample = self._turn.seat, self._turn._sampler.table()
        lower_turn_cap(sample, self._turns_ahead)
        dice = roll_dice(self._rng, sample.seats)
        playouts = [Playout(sample, seat, move, dice) for move in self._field]
        play_out(playouts, seat)
        leads = [lead(playout.table, seat) for playout in playouts]
        for move, value in zip(self._field, leads, strict=True):
            self._totals[move] += value
        self._work += WORK_A_SAMPLE + sum([WORK_A_PLAYOUT + one.work for one in playouts])
        if len(set(leads)) == 1:
            self._turns_ahead *= 2
