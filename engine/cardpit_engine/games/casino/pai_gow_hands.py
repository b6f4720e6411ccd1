"""What a Pai Gow hand of five cards or of two is worth, and the ways to split seven."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations, compress
from operator import gt
from typing import NamedTuple

from cardpit_engine.cards import ACE, JOKER, RANK, RANK_TEXT, SUIT, SUITS, Card
from cardpit_engine.hands.high import Category

FIVE_ACES = max(Category) + 1
# What the joker may complete. A royal flush is simply the best straight flush here.
RUNS_AND_FLUSHES = (Category.STRAIGHT, Category.FLUSH, Category.STRAIGHT_FLUSH)

_WHEEL = (ACE, 5, 4, 3, 2)
_BY_GROUP_SIZES = {
    (5,): FIVE_ACES,
    (4,): Category.FOUR_OF_A_KIND,
    (3, 2): Category.FULL_HOUSE,
    (3,): Category.THREE_OF_A_KIND,
    (2, 2): Category.TWO_PAIR,
    (2,): Category.PAIR,
}


class HandValue(NamedTuple):
    """A hand's strength. Greater is better.

    Five cards beat two that match their leading ranks, because their tuple is longer.
    """

    category: int
    ranks: tuple[int, ...]


@dataclass(order=True, slots=True)
class Split:
    """One way to set seven cards. Splits compare by their low hand, and then by their high."""

    low: HandValue
    high: HandValue
    low_cards: tuple[Card, ...]


def hand_value(cards: Sequence[Card], wheel_second: bool) -> HandValue:
    suited = len(cards) == 5 and len({SUIT[card] for card in cards if card != JOKER}) == 1
    return _value_of_ranks(tuple([RANK[card] for card in sorted(cards)]), suited, wheel_second)


def splits(seven: Sequence[Card], wheel_second: bool) -> Iterator[Split]:
    """Every legal way to set seven cards: those whose five outrank the other two."""
    cards, unsuited = sorted(seven), _unsuited(wheel_second)
    ranks, suits = [RANK[card] for card in cards], [SUIT[card] for card in cards]
    pairs = [*combinations(cards, 2)]
    lows = [*map(unsuited, combinations(ranks, 2))]
    # Reversed, the combinations of five are what each combination of two leaves behind.
    highs = [*map(unsuited, combinations(ranks, 5))][::-1]
    longest = max(SUITS, key=suits.count)
    others = {card for card in cards if SUIT[card] not in (longest, SUIT[JOKER])}
    for at, pair in enumerate(pairs if len(others) <= 2 else ()):
        if others.issubset(pair):
            highs[at] = hand_value([card for card in cards if card not in pair], wheel_second)
    return compress(map(Split, lows, highs, pairs), map(gt, highs, lows))


@cache
def _unsuited(wheel_second: bool) -> Callable[[tuple[int, ...]], HandValue]:
    """A cached function from the ranks of a hand that is not a flush to its value."""
    return cache(partial(_value_of_ranks, suited=False, wheel_second=wheel_second))


def _value_of_ranks(ranks: tuple[int, ...], suited: bool, wheel_second: bool) -> HandValue:
    """The value of a hand with these ranks, which ascend except that the joker's is last."""
    if ranks[-1] == RANK[JOKER]:
        return _with_joker(ranks[:-1], suited, wheel_second)
    return _natural(ranks, suited, wheel_second)


@cache
def _with_joker(ranks: tuple[int, ...], suited: bool, wheel_second: bool) -> HandValue:
    """The value of these ranks and the joker, which completes a straight or flush or is an ace."""
    missing = [rank for rank in RANK_TEXT if rank not in ranks]
    tries = [_natural((*ranks, rank), suited, wheel_second) for rank in missing]
    completed = [each for each in tries if each.category in RUNS_AND_FLUSHES]
    return max(completed) if completed else _natural((*ranks, ACE), False, wheel_second)


@cache
def _natural(ranks: tuple[int, ...], suited: bool, wheel_second: bool) -> HandValue:
    """The value of a hand without the joker."""
    order = tuple(sorted(sorted(ranks, reverse=True), key=ranks.count, reverse=True))
    if groups := tuple([size for size in map(ranks.count, dict.fromkeys(order)) if size > 1]):
        return HandValue(_BY_GROUP_SIZES[groups], order)
    # With its ace left in front, the wheel falls just between the two highest straights.
    if order == _WHEEL and not wheel_second:
        order = (5, 4, 3, 2, 1)
    if order == _WHEEL or (len(order) == 5 and order[0] - order[-1] == 4):
        return HandValue(Category.STRAIGHT_FLUSH if suited else Category.STRAIGHT, order)
    return HandValue(Category.FLUSH if suited else Category.HIGH_CARD, order)
