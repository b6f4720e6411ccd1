"""Poker hands as players name them, each with the cards that make it.

>>> from cardpit_engine.cards import cards
>>> mine, theirs = high_hand(cards("Kc Kd 9h 9s Ac 3d 2h")), high_hand(cards("Kh Ks 9c 9d Qc"))
>>> mine.name, mine.name_beside([theirs])
('two pair, kings and nines', 'two pair, kings and nines, ace kicker')
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain, combinations
from operator import eq, itemgetter
from typing import NamedTuple

from cardpit_engine.cards import ACE, KING, RANK, RANK_ACE_LOW, RANK_TEXT, SUIT, TEN, Card
from cardpit_engine.hands import badugi, high, low, three_card
from cardpit_engine.hands.groups import ranking
from cardpit_engine.hands.high import Category

_WORDS = (
    *("", "ace", "two", "three", "four", "five", "six", "seven"),
    *("eight", "nine", "ten", "jack", "queen", "king", "ace"),
)
_PLURALS = tuple("sixes" if word == "six" else f"{word}s" for word in _WORDS)
_INDEXES = RANK_TEXT | {1: "A", TEN: "10"}
_STRAIGHTS = (Category.STRAIGHT, Category.STRAIGHT_FLUSH)
_NOT_BY_GROUPS = (*_STRAIGHTS, Category.FLUSH, Category.ROYAL_FLUSH)


class NamedHand(NamedTuple):
    name: str
    """As it stands within a sentence: `a pair of kings`."""
    cards: tuple[Card, ...]
    kickers: tuple[int, ...] = ()
    """The ranks that break a tie between hands of this name, in order."""

    def name_beside(self, others: Iterable["NamedHand"]) -> str:
        """Its name, with as many kickers as it takes to tell it from the other hands."""
        needed = 0
        for other in others:
            if other.name == self.name:
                pairs = enumerate(zip(self.kickers, other.kickers, strict=True), 1)
                needed = max(needed, next((n for n, (a, b) in pairs if a != b), 0))
        if needed > 1:
            return f"{self.name}, {dashed(self.kickers[:needed])} kickers"
        return f"{self.name}, {_WORDS[self.kickers[0]]} kicker" if needed else self.name


def named(category: Category, ranks: Sequence[int], cards: Iterable[Card]) -> NamedHand:
    """Names a hand whose ranks are in the order that breaks ties."""
    others = next((rank for rank in ranks if rank != ranks[0]), 0)
    name, ranks_named = _name(category, ranks[0], others)
    return NamedHand(name, in_order(cards, ranks), tuple(ranks[ranks_named:]))


@cache
def _name(category: Category, first: int, second: int) -> tuple[str, int]:
    """The name of a hand with these two best ranks, and how many of its cards that accounts for."""
    top, tops = _WORDS[first], _PLURALS[first]
    topped = f"{_with_article(top)}-high"
    others = _PLURALS[second]
    return {
        Category.HIGH_CARD: (f"{top} high", 1),
        Category.PAIR: (f"a pair of {tops}", 2),
        Category.TWO_PAIR: (f"two pair, {tops} and {others}", 4),
        Category.THREE_OF_A_KIND: (f"three {tops}", 3),
        Category.STRAIGHT: (f"{topped} straight", 5),
        Category.FLUSH: (f"{topped} flush", 1),
        Category.FULL_HOUSE: (f"a full house, {tops} over {others}", 5),
        Category.FOUR_OF_A_KIND: (f"four {tops}", 4),
        Category.STRAIGHT_FLUSH: (f"{topped} straight flush", 5),
        Category.ROYAL_FLUSH: ("a royal flush", 5),
    }[category]


def high_hand(cards: Sequence[Card]) -> NamedHand:
    """The best five of five or more cards."""
    best = high.strength(cards)
    category = high.category(best)
    if category not in _NOT_BY_GROUPS:
        downwards = sorted(cards, reverse=True)
        ranks = itemgetter(*downwards)(RANK)
        if best_five := _best_five(tuple(map(eq, ranks, ranks[1:]))):
            five = best_five(ranks)
            name, ranks_named = _name(category, five[0], five[five.count(five[0])])
            return NamedHand(name, best_five(downwards), five[ranks_named:])
    if category is Category.FLUSH and len(cards) < 8:
        suits = [SUIT[card] for card in cards]
        suit = max(suits[:3], key=suits.count)
        five = tuple(sorted([card for card in cards if SUIT[card] == suit], reverse=True)[:5])
        ranks = itemgetter(*five)(RANK)
        return NamedHand(_name(category, ranks[0], ranks[1])[0], five, ranks[1:])
    if category is Category.STRAIGHT:
        top, first_of = high.straight_top(best), {RANK[card]: card for card in reversed(cards)}
        five = tuple([first_of[rank if rank > 1 else ACE] for rank in range(top, top - 5, -1)])
        return NamedHand(_name(category, top, top - 1)[0], five)
    five = next(five for five in combinations(cards, 5) if high.strength(five) == best)
    return _with_aces_high(category, five)


@lru_cache
def _best_five(ties: tuple[bool, ...]) -> "itemgetter[tuple[int, ...]] | None":
    """Takes the groups and then the kickers from cards that are sorted downwards.

    `ties` says whether each card has the rank of the next. None if the groups have over five cards.
    """
    groups = [[0]]
    for position, tied in enumerate(ties, 1):
        if not tied:
            groups.append([])
        groups[-1].append(position)
    if sum(len(group) for group in groups if len(group) > 1) > 5:
        return None
    return itemgetter(*[*chain(*sorted(groups, key=len, reverse=True))][:5])


def three_card_hand(cards: Sequence[Card]) -> NamedHand:
    return _with_aces_high(Category[three_card.category(three_card.strength(cards)).name], cards)


def grouped_hand(cards: Sequence[Card]) -> NamedHand:
    """A hand in which straights and flushes do not count."""
    return named(*ranking(RANK[card] for card in cards), cards)


def low_hand(cards: Sequence[Card]) -> NamedHand:
    """The lowest five of five to seven cards."""
    five = max(combinations(cards, 5), key=low.strength)
    category, ranks = ranking(RANK_ACE_LOW[card] for card in five)
    if category is Category.HIGH_CARD:
        return NamedHand(dashed(ranks), in_order(five, ranks))
    return named(category, ranks, five)


def badugi_hand(cards: Sequence[Card]) -> NamedHand:
    playing = badugi.playing(cards)
    ranks = sorted([RANK_ACE_LOW[card] for card in playing], reverse=True)
    kind = "badugi" if len(ranks) == 4 else f"{('one', 'two', 'three')[len(ranks) - 1]}-card hand"
    return NamedHand(f"a {kind}, {dashed(ranks)}", in_order(playing, ranks))


def card_name(card: Card) -> str:
    """A card by its rank alone: `an ace`."""
    return _with_article(_WORDS[RANK[card]])


def dashed(ranks: Iterable[int]) -> str:
    return "-".join([_INDEXES[rank] for rank in ranks])


def in_order(cards: Iterable[Card], ranks: Sequence[int]) -> tuple[Card, ...]:
    """The cards in the order of these ranks, in which an ace may be 1. A joker comes last."""
    places = {ACE if rank == 1 else rank: place for place, rank in enumerate(ranks)}
    return tuple(sorted(cards, key=lambda card: (places.get(RANK[card], len(ranks)), -card)))


@lru_cache(1024)
def as_label(name: str) -> str:
    """A hand's name as it stands alone.

    >>> as_label("an ace-high flush")
    'Ace-high flush'
    """
    name = name.removeprefix("a ").removeprefix("an ")
    return name[0].upper() + name[1:]


def _with_article(rank: str) -> str:
    return f"{'an' if rank in ('ace', 'eight') else 'a'} {rank}"


def _with_aces_high(category: Category, cards: Sequence[Card]) -> NamedHand:
    ranks = ranking(RANK[card] for card in cards).ranks
    if category in _STRAIGHTS and ranks[0] == ACE and ranks[1] != KING:
        ranks = (*ranks[1:], 1)
    return named(category, ranks, cards)
