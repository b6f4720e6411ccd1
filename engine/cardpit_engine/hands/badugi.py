"""Badugi hands: as many cards as possible that share no rank or suit, and then the lowest.

>>> from cardpit_engine.cards import cards, text
>>> text(playing(cards("As 2s 3d 4c")))
'As 3d 4c'
"""

from collections.abc import Sequence
from enum import IntEnum
from itertools import combinations

from cardpit_engine.cards import KING, RANK_ACE_LOW, SUIT, Card


class Category(IntEnum):
    """How many cards play."""

    ONE_CARD = 1
    TWO_CARDS = 2
    THREE_CARDS = 3
    BADUGI = 4


# Each hand's ranks, downwards.
_WORST_FIRST = [ranks for size in Category for ranks in combinations(range(KING, 0, -1), size)]
_STRENGTHS = {frozenset(ranks): place for place, ranks in enumerate(_WORST_FIRST, 1)}
STRONGEST = len(_WORST_FIRST)


def strength(cards: Sequence[Card]) -> int:
    """From 1 for a lone king to 1092 for 4-3-2-A. Takes one to four cards, and none a joker."""
    return _look_up_strength(playing(cards))


def category(strength: int) -> Category:
    return Category(len(_WORST_FIRST[strength - 1]))


def playing(cards: Sequence[Card]) -> tuple[Card, ...]:
    """The cards that count: the best subset in which no two share a rank or a suit."""
    for size in range(len(cards), 0, -1):
        if valid := [some for some in combinations(cards, size) if _all_differ(some)]:
            return max(valid, key=_look_up_strength)
    return ()


def _all_differ(cards: Sequence[Card]) -> bool:
    suits = {SUIT[card] for card in cards}
    return len(cards) == len(suits) == len({RANK_ACE_LOW[card] for card in cards})


def _look_up_strength(cards: Sequence[Card]) -> int:
    return _STRENGTHS[frozenset([RANK_ACE_LOW[card] for card in cards])]
