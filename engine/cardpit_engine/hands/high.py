"""High poker hands: the best five of five or more cards.

>>> from cardpit_engine.cards import cards
>>> category(strength(cards("Ah Ad Kc Ks Kd 2c 2d")))
<Category.FULL_HOUSE: 6>
"""

from bisect import bisect_left
from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from itertools import accumulate, chain, combinations
from math import comb
from operator import itemgetter

from cardpit_engine.cards import PACK, RANK, SUIT, SUITS, Card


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
_CATEGORIES = tuple(Category)

# Here ranks run from 0 for a two to 12 for an ace. A card's key has a 1 in its suit's field of four
# bits and in its rank's field of three, so the sum of a hand's keys counts its suits and its ranks.
_SUIT_BITS, _RANK_BITS, _RANKS = 16, 3, 13
_RANK_KEYS = tuple(1 << _RANK_BITS * (RANK[card] - 2) for card in PACK)
_KEYS = tuple(_RANK_KEYS[card] << _SUIT_BITS | 1 << 4 * SUITS.index(SUIT[card]) for card in PACK)
_EACH_SUIT = 0x1111
_EACH_RANK = sum(set(_RANK_KEYS))
_ACE_SHIFT = _RANK_BITS * (_RANKS - 1)


def strength(cards: Sequence[Card]) -> int:
    """From 1 for 7-5-4-3-2 to 7462 for a royal flush. The cards are different, and none a joker."""
    key = 3 * _EACH_SUIT  # so that five of a suit reach 8, the top bit of its field
    for card in cards:
        key += _KEYS[card]
    if flush := key & 8 * _EACH_SUIT:
        if len(cards) > 7:  # only so many can hold a second flush, a full house or four as well
            return max(map(strength, combinations(cards, 5)))
        suit = SUITS[flush.bit_length() // 4 - 1]
        return _suited(sum([_RANK_KEYS[card] for card in cards if SUIT[card] == suit]))
    return _unsuited(key >> _SUIT_BITS)


def omaha_strength(hand: Sequence[Card], board: Sequence[Card]) -> int:
    """The best of exactly two of four private cards with three of the board's three to five."""
    with_each_two = itemgetter(*_parts(_rank_key(hand), 2))
    best: int = max(chain.from_iterable(map(with_each_two, _board_tables(_rank_key(board)))))
    suits = [SUIT[card] for card in board]
    suit = max(suits[:3], key=suits.count)
    if suits.count(suit) < 3:
        return best
    twos = _parts(_rank_key([card for card in hand if SUIT[card] == suit]), 2)
    threes = _parts(_rank_key([card for card in board if SUIT[card] == suit]), 3)
    return max([best, *[_suited(two + three) for two in twos for three in threes]])


def category(strength: int) -> Category:
    return _CATEGORIES[bisect_left(_MAX_STRENGTHS, strength)]


def straight_top(strength: int) -> int:
    """The highest rank in the straight that has this strength."""
    return strength - _MAX_STRENGTHS[Category.THREE_OF_A_KIND] + 4


def _rank_key(cards: Sequence[Card]) -> int:
    return sum([_RANK_KEYS[card] for card in cards])


@cache
def _parts(key: int, size: int) -> tuple[int, ...]:
    """The keys of all the ways to take `size` of these ranks."""
    units = [unit for unit in _RANK_KEYS[::4] for _ in range(key // unit & 7)]
    return tuple(map(sum, combinations(units, size)))


class _WithThree(dict[int, int]):
    """The strengths that three ranks make with any two more, filled in as they are looked up."""

    def __init__(self, three: int) -> None:
        self._three = three

    def __missing__(self, two: int) -> int:
        return self.setdefault(two, _unsuited(self._three + two))


_with_three = cache(_WithThree)


@cache
def _board_tables(board: int) -> list[_WithThree]:
    return [_with_three(three) for three in set(_parts(board, 3))]


@cache
def _suited(key: int) -> int:
    """The strength of five or more cards of one suit."""
    if straight := _straight(key):
        return _MAX_STRENGTHS[Category.FOUR_OF_A_KIND] + straight
    return _MAX_STRENGTHS[Category.STRAIGHT] + _high_cards(key)


@cache
def _unsuited(key: int) -> int:
    """The strength of five to seven cards with these ranks and no flush."""
    held = (key | key >> 1 | key >> 2) & _EACH_RANK
    pairs = key >> 1 & _EACH_RANK  # threes too
    threes = key & pairs
    if fours := key >> 2 & _EACH_RANK:
        return _MAX_STRENGTHS[Category.FULL_HOUSE] + _with_kickers(fours, 1, held, 1)
    if threes and pairs.bit_count() > 1:
        return _MAX_STRENGTHS[Category.FLUSH] + _with_kickers(threes, 1, pairs, 1)
    if straight := _straight(held):
        return _MAX_STRENGTHS[Category.THREE_OF_A_KIND] + straight
    if threes:
        return _MAX_STRENGTHS[Category.TWO_PAIR] + _with_kickers(threes, 1, held, 2)
    if pairs.bit_count() > 1:
        return _MAX_STRENGTHS[Category.PAIR] + _with_kickers(pairs, 2, held, 1)
    if pairs:
        return _MAX_STRENGTHS[Category.HIGH_CARD] + _with_kickers(pairs, 1, held, 3)
    return _high_cards(held)


# The functions below take sets of ranks: keys that count no rank twice.


@cache
def _straight(ranks: int) -> int:
    """The best straight, from 1 for five high to 10 for ace high, or 0 for none."""
    run = ranks << _RANK_BITS | ranks >> _ACE_SHIFT  # with the ace below the two as well
    for _ in range(4):
        run &= run >> _RANK_BITS
    return (run.bit_length() + _RANK_BITS - 1) // _RANK_BITS


@cache
def _high_cards(ranks: int) -> int:
    """The place of the highest five, from 1, among all fives that are not straights."""
    index, _ = _highest(ranks, 5)
    return index + 1 - bisect_left(_STRAIGHT_INDEXES, index)


def _with_kickers(groups: int, group_count: int, others: int, kicker_count: int) -> int:
    """The place, from 1, of the highest groups with the highest of the other ranks."""
    index, taken = _highest_groups(groups, group_count)
    kickers, _ = _highest(others, kicker_count, taken)
    return index * comb(_RANKS - group_count, kicker_count) + kickers + 1


def _highest(ranks: int, count: int, without: int = 0) -> tuple[int, int]:
    """Takes the highest `count` ranks, as if those of `without` were not in the pack.

    Returns how many such sets are lower, by the combinatorial number system, and the set.
    """
    ranks &= ~without
    index = taken = 0
    for left in range(count, 0, -1):
        shift = (ranks ^ taken).bit_length() - 1
        taken |= 1 << shift
        index += comb(shift // _RANK_BITS - (without & (1 << shift) - 1).bit_count(), left)
    return index, taken


_highest_groups = cache(_highest)  # of which there are a few hundred
_STRAIGHTS = [sum(_RANK_KEYS[4 * rank] for rank in range(low, low + 5)) for low in range(-1, 9)]
_STRAIGHT_INDEXES = sorted(_highest(straight, 5)[0] for straight in _STRAIGHTS)
