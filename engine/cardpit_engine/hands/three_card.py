"""Three-card poker hands, in which a straight beats a flush and three of a kind beats both.

>>> from cardpit_engine.cards import cards
>>> category(strength(cards("Ah 2d 3c")))
<Category.STRAIGHT: 3>
"""

from collections.abc import Sequence
from enum import IntEnum
from itertools import combinations_with_replacement

from cardpit_engine.cards import ACE, RANK, SUIT, Card


class Category(IntEnum):
    HIGH_CARD = 0
    PAIR = 1
    FLUSH = 2
    STRAIGHT = 3
    THREE_OF_A_KIND = 4
    STRAIGHT_FLUSH = 5


# All that matters about a hand: its ranks from low to high, and whether they are of one suit.
_Shape = tuple[int, int, int, bool]


def _sort_key(shape: _Shape) -> tuple[Category, tuple[int, ...]]:
    """The category, and then the ranks that break a tie."""
    low, middle, high, suited = shape
    if low == high:
        return Category.THREE_OF_A_KIND, (high,)
    if middle in (low, high):
        return Category.PAIR, (middle, high if middle == low else low)
    if (low, middle, high) == (2, 3, ACE):
        low, middle, high = 1, 2, 3
    if high - low == 2:
        return Category.STRAIGHT_FLUSH if suited else Category.STRAIGHT, (high,)
    return Category.FLUSH if suited else Category.HIGH_CARD, (high, middle, low)


_SHAPES = [
    (low, middle, high, suited)
    for low, middle, high in combinations_with_replacement(range(2, ACE + 1), 3)
    for suited in (False, True)
    if not suited or low < middle < high
]
_SHAPES.sort(key=_sort_key)
_STRENGTHS = {shape: place for place, shape in enumerate(_SHAPES, 1)}
_CATEGORIES = {place: _sort_key(shape)[0] for shape, place in _STRENGTHS.items()}
STRONGEST = len(_SHAPES)


def strength(cards: Sequence[Card]) -> int:
    """From 1 for 5-3-2 to 741 for A-K-Q of one suit. The cards are different, and none a joker."""
    low, middle, high = sorted(cards)
    return _STRENGTHS[RANK[low], RANK[middle], RANK[high], SUIT[low] == SUIT[middle] == SUIT[high]]


def category(strength: int) -> Category:
    return _CATEGORIES[strength]
