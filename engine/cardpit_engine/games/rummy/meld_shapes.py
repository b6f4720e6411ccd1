"""A meld's shape: what each place in it stands for, and which cards would extend it."""

from functools import cache
from typing import NamedTuple

from cardpit_engine.cards import (
    ACE,
    CARD,
    JOKER,
    PACK,
    RANK,
    RANK_ACE_LOW,
    RANK_OF_TEXT,
    RANK_TEXT,
    SUIT,
    TEXT,
    Card,
)
from cardpit_engine.melds.style import MAX_RUN_LENGTH, Style

LOW_ACE = 1
LOW, HIGH, NO_END = "low", "high", ""  # where a card is laid off; a set has no ends

# By card. Kalooki has values of its own for aces and jokers.
VALUE = Style(ace_value=15, wild_value=15).values

Extension = tuple[Card, str]  # a card, and the end at which it fits


class Shape(NamedTuple):
    """A set's rank, or a run's lowest rank and its suit. It is written `7` or `5h`."""

    rank: int
    suit: str = ""

    @classmethod
    def run_from(cls, lowest: Card) -> "Shape":
        return cls(RANK_ACE_LOW[lowest], SUIT[lowest])

    @property
    def text(self) -> str:
        return TEXT[card_at(self, 0)] if self.suit else RANK_TEXT[self.rank]


@cache
def read_shape(text: str) -> Shape:
    return Shape.run_from(CARD[text]) if text in CARD else Shape(RANK_OF_TEXT[text])


@cache
def card_at(run: Shape, place: int) -> Card:
    """The natural card that belongs `place` cards above a run's lowest."""
    rank = run.rank + place
    return CARD[RANK_TEXT[ACE if rank == LOW_ACE else rank] + run.suit]


@cache
def extensions(shape: Shape, size: int) -> tuple[Extension, ...]:
    """The natural cards that would extend a meld of this shape and size."""
    if not shape.suit:
        return tuple((card, NO_END) for card in PACK if RANK[card] == shape.rank)
    places = {HIGH: size, LOW: -1} if size < MAX_RUN_LENGTH else {}
    return tuple(
        (card_at(shape, place), end)
        for end, place in places.items()
        if LOW_ACE <= shape.rank + place <= ACE
    )


class Meld(NamedTuple):
    """A meld on the table. A run's cards are in order, lowest first."""

    shape: Shape
    cards: tuple[Card, ...]

    def extensions(self) -> tuple[Extension, ...]:
        return extensions(self.shape, len(self.cards))

    def open_ends(self) -> list[str]:
        return list(dict.fromkeys([end for _, end in self.extensions()]))

    def jokers(self) -> dict[Card, int]:
        """The card that each joker in a run stands for, and its place."""
        if not self.shape.suit or JOKER not in self.cards:
            return {}
        places = [place for place, card in enumerate(self.cards) if card == JOKER]
        return {card_at(self.shape, place): place for place in places}

    def extended(self, card: Card, end: str) -> "Meld":
        if end == LOW:
            return Meld(Shape(self.shape.rank - 1, self.shape.suit), (card, *self.cards))
        return Meld(self.shape, (*self.cards, card))

    def with_joker_replaced(self, card: Card) -> "Meld":
        place = self.jokers()[card]
        return Meld(self.shape, (*self.cards[:place], card, *self.cards[place + 1 :]))
