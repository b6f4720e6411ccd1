"""High poker hands: the best five of five to seven cards.

>>> from cardpit_engine.cards import cards
>>> category(strength(cards("Ah Ad Kc Ks Kd 2c 2d")))
<Category.FULL_HOUSE: 6>
"""

from bisect import bisect_left
from collections.abc import Sequence
from enum import IntEnum
from itertools import accumulate

from phevaluator.evaluator import evaluate_cards
from phevaluator.evaluator_omaha import evaluate_omaha_cards

from cardpit_engine.cards import Card


class Category(IntEnum):
    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8
    ROYAL_FLUSH = 9


# Each category's greatest strength, from the number of different hands in it.
_MAX_STRENGTHS = tuple(accumulate((1277, 2860, 858, 858, 10, 1277, 156, 156, 9, 1)))
STRONGEST = _MAX_STRENGTHS[-1]


def strength(cards: Sequence[Card]) -> int:
    """From 1 for 7-5-4-3-2 to 7462 for a royal flush. The cards are different, and none a joker."""
    # phevaluator numbers the cards as we do, but counts from the best hand down.
    place: int = evaluate_cards(*cards)
    return STRONGEST + 1 - place


def omaha_strength(hand: Sequence[Card], board: Sequence[Card]) -> int:
    """The best of exactly two of four private cards with three of the board's five."""
    place: int = evaluate_omaha_cards(*board, *hand)
    return STRONGEST + 1 - place


def category(strength: int) -> Category:
    return Category(bisect_left(_MAX_STRENGTHS, strength))
