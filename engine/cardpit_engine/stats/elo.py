"""Elo for matches of any size: each entrant is compared with each of its opponents."""

from collections.abc import Container, Hashable, Mapping, Sequence
from math import log
from statistics import fmean
from typing import TypeVar

INITIAL_RATING = 1000.0
K = 32
PER_LOG_ODDS = 400 / log(10)  # a lead of this many points multiplies the odds of winning by e

Player = TypeVar("Player", bound=Hashable)


def expected(ours: float, theirs: float) -> float:
    """The share of the points that a player rated `ours` should take from one rated `theirs`.

    >>> round(expected(1400, 1000), 3)
    0.909
    """
    return 1 / (1 + 10 ** ((theirs - ours) / 400))


def outcome(our_place: int, their_place: int) -> float:
    """1 for finishing ahead, ½ for sharing a place, 0 for finishing behind."""
    return 0.5 if our_place == their_place else float(our_place < their_place)


def rate(
    ratings: Mapping[Player, float],
    placings: Sequence[tuple[Player, int]],
    pinned: Container[Player] = (),
) -> dict[Player, float]:
    """Everyone's rating after a match, given each entrant as (player, place).

    A player may be several entrants. Its copies are not compared with each other, and it gains
    their mean. Pinned players stay where they are.

    >>> rate({"a": 1000, "b": 1000}, [("a", 1), ("b", 2)])
    {'a': 1016.0, 'b': 984.0}
    """

    def gain(player: Player) -> float:
        # Every copy has the same opponents, so the mean of their means is one flat mean.
        differences = [
            outcome(our_place, their_place) - expected(ratings[player], ratings[opponent])
            for copy, our_place in placings
            for opponent, their_place in placings
            if copy == player and opponent != player
        ]
        return K * fmean(differences) if differences and player not in pinned else 0.0

    return {player: ratings[player] + gain(player) for player in dict(placings)}
