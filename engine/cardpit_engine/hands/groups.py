"""Hands of one to five cards in which only fours, threes, pairs and high cards count.

That is how stud ranks the cards showing, Open-Face its front row, and razz, upside down, a hand.

>>> ranking([5, 12, 5])
Ranking(category=<Category.PAIR: 1>, ranks=(5, 5, 12))
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from cardpit_engine.hands.high import Category

# By the sizes of the groups that have more than one card, largest first.
_CATEGORIES = {
    (): Category.HIGH_CARD,
    (2,): Category.PAIR,
    (2, 2): Category.TWO_PAIR,
    (3,): Category.THREE_OF_A_KIND,
    (3, 2): Category.FULL_HOUSE,
    (4,): Category.FOUR_OF_A_KIND,
}


class Ranking(NamedTuple):
    """A hand's sort key: greater is higher. If one hand is a prefix of another, the longer wins."""

    category: Category
    ranks: tuple[int, ...]  # in the order that breaks ties


def ranking(ranks: Iterable[int]) -> Ranking:
    """Returns the sort key of a hand with these ranks."""
    return _ranking(tuple(sorted(ranks, reverse=True)))


@cache
def _ranking(downwards: tuple[int, ...]) -> Ranking:
    ranks = tuple(sorted(downwards, key=downwards.count, reverse=True))
    sizes = map(ranks.count, dict.fromkeys(ranks))
    return Ranking(_CATEGORIES[tuple(size for size in sizes if size > 1)], ranks)
