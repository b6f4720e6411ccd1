"""Belote's pack: how its cards rank, what they are worth, and the melds that they make."""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import combinations
from typing import NamedTuple

from cardpit_engine.cards import CARD, PACK, RANK, SUIT, SUITS, TEXT, Card
from cardpit_engine.games.tricks.ranking import CardRanking

SEVEN_TO_ACE = tuple(card for card in PACK if RANK[card] >= 7)

# Each rank's points, from the lowest rank to the highest.
TRUMP_POINTS = {"7": 0, "8": 0, "Q": 3, "K": 4, "T": 10, "A": 11, "9": 14, "J": 20}
PLAIN_POINTS = {"7": 0, "8": 0, "9": 0, "J": 2, "Q": 3, "K": 4, "T": 10, "A": 11}
FOUR_POINTS = {"Q": 100, "K": 100, "T": 100, "A": 100, "9": 150, "J": 200}
SEQUENCE_POINTS = {3: 20, 4: 50, 5: 100, 6: 100, 7: 100, 8: 100}  # by length


def _points_by_rank(card: Card, trumps: str | None) -> dict[str, int]:
    return TRUMP_POINTS if SUIT[card] == trumps else PLAIN_POINTS


def card_points(card: Card, trumps: str | None) -> int:
    return _points_by_rank(card, trumps)[TEXT[card][0]]


@cache
def belote_ranking(trumps: str | None) -> CardRanking:
    power = [0] * len(SUIT)
    for card in SEVEN_TO_ACE:
        power[card] = list(_points_by_rank(card, trumps)).index(TEXT[card][0])
    return CardRanking(trumps or "", SUIT, tuple(power))


class Meld(NamedTuple):
    """A sequence or four of a kind.

    Melds compare by `strength`, which is equal only for like sequences in plain suits.
    """

    strength: tuple[int, ...]
    points: int
    cards: tuple[Card, ...]


def best_scoring_melds(hand: Collection[Card], trumps: str | None) -> list[Meld]:
    """The melds, sharing no card, that score most; of equal choices, the one with the best meld."""
    found = [*_fours(hand), *_sequences(hand, trumps)]
    # Eight cards cannot hold three melds.
    pairs = [[a, b] for a, b in combinations(found, 2) if set(a.cards).isdisjoint(b.cards)]
    return max([*([meld] for meld in found), *pairs], key=_scoring_key, default=[])


def best_strength(melds: Collection[Meld]) -> tuple[int, ...]:
    return max((meld.strength for meld in melds), default=())


def _scoring_key(melds: list[Meld]) -> tuple[int, tuple[int, ...], int]:
    length = sum(len(meld.cards) for meld in melds)
    return sum(meld.points for meld in melds), best_strength(melds), length


def _fours(hand: Collection[Card]) -> Iterator[Meld]:
    for height, (rank, points) in enumerate(FOUR_POINTS.items()):
        four = tuple(CARD[rank + suit] for suit in SUITS)
        if all(card in hand for card in four):
            yield Meld((1, height), points, four)


def _sequences(hand: Collection[Card], trumps: str | None) -> Iterator[Meld]:
    for suit in SUITS:
        held = sorted(card for card in hand if SUIT[card] == suit)
        for low, high in combinations(range(len(held)), 2):
            run = tuple(held[low : high + 1])
            if len(run) >= 3 and RANK[run[-1]] - RANK[run[0]] == high - low:
                points = SEQUENCE_POINTS[len(run)]
                yield Meld((0, points, RANK[run[-1]], suit == trumps), points, run)
