"""Random legal play on Cardpit's engine, through its public API alone."""

from collections.abc import Mapping
from itertools import count
from random import Random
from typing import Any

import cardpit
from benchmarks.speed.slices import Work

# As the peers play it: heads-up, and 100 big blinds deep in every hand.
HOLDEM = {"stack": 1000, "blinds": "5/10", "reset_stacks": True, "hands": 50}


def four_choices(moves: list[str]) -> list[str]:
    """Fold, check or call, and the two largest raises, which are mostly the pot and all-in."""
    plain = 2 if moves[0] == "fold" else 1
    return moves[:plain] + moves[plain:][-2:]


def random_play(
    game: str, seats: int, options: Mapping[str, Any], *, views: bool = False, fewer: bool = False
) -> Work:
    """A whole table at a time. With `views`, the seat's view is built for every decision."""
    choice, seeds = Random(0).choice, count()
    choose = (lambda moves: choice(four_choices(moves))) if fewer else choice

    def work() -> int:
        table, decisions = cardpit.new_game(game, seats, next(seeds), options), 0
        while to_act := table.to_act:
            seat = to_act[0]
            if views:
                table.view(seat)
            table.play(seat, choose(table.moves(seat)))
            decisions += 1
        return decisions

    return work


def mid_game_table(game: str, seats: int, options: Mapping[str, Any], seed: int) -> cardpit.Game:
    """A table after half of the moves that random play makes there."""
    table, rng, made = cardpit.new_game(game, seats, seed, options), Random(seed), []
    while to_act := table.to_act:
        made.append((to_act[0], rng.choice(table.moves(to_act[0]))))
        table.play(*made[-1])
    table = cardpit.new_game(game, seats, seed, options)
    for seat, move in made[: len(made) // 2]:
        table.play(seat, move)
    return table


def cloning(game: str, seats: int, options: Mapping[str, Any]) -> Work:
    tables = [mid_game_table(game, seats, options, seed) for seed in range(2)] * 100

    def work() -> int:
        for table in tables:
            table.clone()
        return len(tables)

    return work
