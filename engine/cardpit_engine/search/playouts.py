"""Random play onward from one move, as far as it takes to tell that move from the others."""

from collections.abc import Sequence
from random import Random
from typing import Any

from cardpit_engine.rules import Rules

# In steps, which are moves or whole ticks. The last is longer than any deal of tricks.
CHECKPOINTS = (4, 8, 16, 32, 72)


class Playout:
    """One move tried on one sample. It drives the rules directly, since every move is listed.

    `dice` decide the later moves. Playouts that share them differ mostly by their first move.
    """

    def __init__(self, sample: Rules, seat: int, move: str, dice: Sequence[float]) -> None:
        self.table, self.steps, self.work = sample.clone(), 0, 0
        self._deal, self._dice = sample.deal_count, dice
        self._step({seat: move})

    @property
    def ended(self) -> bool:
        """The next deal would add noise, and nothing that this move can change."""
        return not self.table.asked or self.table.deal_count != self._deal

    def play_until(self, steps: int) -> None:
        while self.steps < steps and not self.ended:
            self._step({})

    def _step(self, given: dict[int, str]) -> None:
        table, notation, answers = self.table, self.table.notation, {}
        for seat in table.asked:
            if not (move := given.get(seat)):
                moves = table.moves(seat)
                move = moves[int(self._dice[self.steps + seat] * len(moves))]
            answers[seat] = move
        self.steps += 1
        self.work += len(answers)
        if table.tick:
            table.resolve({seat: notation.listed(move) for seat, move in answers.items()})
        else:
            text = answers[seat]
            _, handler, args = notation.steps[seat].get(text) or notation.step(seat, text)
            handler(table, seat, *args)


def roll_dice(rng: Random, seats: int) -> list[float]:
    return [rng.random() for _ in range(CHECKPOINTS[-1] + seats)]


def lead(table: Rules, seat: int) -> float:
    """The seat's score, less the mean of its opponents'."""
    scores = table.scores()
    rivals = scores[1 - seat % 2 :: 2] if table.teams else scores[:seat] + scores[seat + 1 :]
    return scores[seat] - (sum(rivals) / len(rivals) if rivals else 0)


def play_out(playouts: Sequence[Playout], seat: int) -> None:
    """Play them to the deal's end, or only until running scores tell them apart."""
    for checkpoint in CHECKPOINTS:
        for playout in playouts:
            playout.play_until(checkpoint)
        if len({lead(one.table, seat) for one in playouts if not one.ended}) > 1:
            return


def lower_turn_cap(table: Rules, turns: int) -> None:
    """Bring forward a limit on turns, if there is one, so that the rules score the deal early.

    Random play seldom finishes a deal of rummy, and until it ends the scores say nothing.
    """
    if "max_turns" in table.options:
        limited: Any = table
        limit = limited.turns + turns
        limited.max_turns = min(limit, limited.max_turns or limit)
