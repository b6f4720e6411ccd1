"""Which suit each card belongs to and how high it ranks, once trumps are known."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from cardpit_engine.cards import ACE, CARD, JOKER, RANK, SUIT, Card

SAME_COLOUR = {"c": "s", "s": "c", "d": "h", "h": "d"}
LEFT_BOWER, RIGHT_BOWER, BEST_BOWER = ACE + 1, ACE + 2, ACE + 3


@dataclass(frozen=True, slots=True)
class CardRanking:
    """Each card's suit and power, indexed by card. Powers compare only within a suit.

    A joker that belongs to no suit has the suit "". That is also `trumps` when there are none,
    so such a joker wins its trick as the only trump.
    """

    trumps: str
    suit: tuple[str, ...]
    power: tuple[int, ...]

    def beats(self, card: Card, best: Card) -> bool:
        """Whether `card` takes over a trick that `best` is winning."""
        if self.suit[card] == self.suit[best]:
            return self.power[card] > self.power[best]
        return self.suit[card] == self.trumps

    def winner(self, trick: Sequence[Card]) -> Card:
        """The card that is winning a trick, given lead first."""
        suit, power, cards = self.suit, self.power, iter(trick)
        best = next(cards)
        for card in cards:  # `beats` is inlined, since this runs for every trick
            if suit[card] != suit[best]:
                if suit[card] == self.trumps:
                    best = card
            elif power[card] > power[best]:
                best = card
        return best


@cache
def aces_high(trumps: str | None = None, joker: str | None = None) -> CardRanking:
    """The ranking with every card in its printed suit. The joker tops the suit `joker`, if any."""
    return CardRanking(trumps or "", (*SUIT[:JOKER], joker or ""), (*RANK[:JOKER], BEST_BOWER))


@cache
def with_bowers(trumps: str | None, joker: str | None = None) -> CardRanking:
    """The ranking in which the joker, the right bower and the left bower head the trumps."""
    if not trumps:
        return aces_high(joker=joker)
    plain = aces_high(trumps, joker=trumps)
    suit, power = list(plain.suit), list(plain.power)
    right, left = CARD[f"J{trumps}"], CARD[f"J{SAME_COLOUR[trumps]}"]
    suit[left], power[left], power[right] = trumps, LEFT_BOWER, RIGHT_BOWER
    return CardRanking(trumps, tuple(suit), tuple(power))
