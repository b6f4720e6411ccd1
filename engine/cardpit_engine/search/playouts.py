"""Playouts: random play after a candidate move, for as long as it takes to compare the moves."""

from collections.abc import Sequence
from random import Random
from typing import Any

from cardpit_engine.rules import Rules

# When playouts are compared, in steps: moves or whole ticks. The last outlasts any deal of tricks.
CHECKPOINTS = (4, 8, 16, 32, 72)


class Playout:
    """One candidate move made on a clone of a sample, followed by random play.

    It calls the rules directly, since listed moves need no check. `random_numbers` choose the later
    moves, so playouts that share them differ mostly by their first move.
    """

    def __init__(
        self, sample: Rules, seat: int, move: str, random_numbers: Sequence[float]
    ) -> None:
        self.table, self.steps, self.work = sample.clone(), 0, 0
        self._deal, self._random_numbers = sample.deal_count, random_numbers
        self._step({seat: move})

    @property
    def ended(self) -> bool:
        """Whether the deal is over. Playing the next deal would only add noise."""
        return not self.table.asked or self.table.deal_count != self._deal

    def play_until(self, steps: int) -> None:
        while self.steps < steps and not self.ended:
            self._step({})

    def _step(self, given: dict[int, str]) -> None:
        """Plays one move or one tick. Seats without a `given` move play at random."""
        table, notation, answers = self.table, self.table.notation, {}
        for seat in table.asked:
            if not (move := given.get(seat)):
                moves = table.moves(seat)
                move = moves[int(self._random_numbers[self.steps + seat] * len(moves))]
            answers[seat] = move
        self.steps += 1
        self.work += len(answers)
        if table.tick:
            table.resolve({seat: notation.listed(move) for seat, move in answers.items()})
        else:
            text = answers[seat]
            _, handler, args = notation.steps[seat].get(text) or notation.step(seat, text)
            handler(table, seat, *args)


def draw_random_numbers(rng: Random, seats: int) -> list[float]:
    """Returns enough numbers from 0 to 1 for the longest playout."""
    return [rng.random() for _ in range(CHECKPOINTS[-1] + seats)]


def lead(table: Rules, seat: int) -> float:
    """The seat's score, less the mean of its opponents'."""
    scores = table.scores()
    opponents = scores[1 - seat % 2 :: 2] if table.teams else scores[:seat] + scores[seat + 1 :]
    return scores[seat] - (sum(opponents) / len(opponents) if opponents else 0)


def play_out(playouts: Sequence[Playout], seat: int) -> None:
    """Advances the playouts to the deal's end, or until their running scores differ."""
    for checkpoint in CHECKPOINTS:
        for playout in playouts:
            playout.play_until(checkpoint)
        if len({lead(one.table, seat) for one in playouts if not one.ended}) > 1:
            return


def lower_turn_cap(table: Rules, turns: int) -> None:
    """Lowers the game's `max_turns`, if it has one, so that the deal is scored within `turns`.

    Random play seldom finishes a deal of rummy, and until it ends the scores say nothing.
    """
    if "max_turns" in table.options:
        limited: Any = table
        limit = limited.turns + turns
        limited.max_turns = min(limit, limited.max_turns or limit)
