"""Kinds of pile: which cards may leave one, which start it, and which build on it.

A free cell is `PileKind(movable=top_card, starts_with=ANY_CARD)`: nothing builds on it.
"""

from collections.abc import Callable
from dataclasses import dataclass

from cardpit_engine.cards import PACK, RANK_ACE_LOW, RED, SUIT, Card
from cardpit_engine.zones import Zone

Cards = tuple[Card, ...]
Build = tuple[Cards, ...]  # for each card, those that may go on it
MovableCount = Callable[[Zone], int]  # the most cards that may leave a pile together

# What starts an empty pile

ANY_CARD: Cards = PACK
ACES = tuple(card for card in PACK if RANK_ACE_LOW[card] == 1)
KINGS = tuple(card for card in PACK if RANK_ACE_LOW[card] == 13)

# What builds on a card


def any_suit(card: Card, top: Card) -> bool:
    return True


def same_suit(card: Card, top: Card) -> bool:
    return SUIT[card] == SUIT[top]


def other_colour(card: Card, top: Card) -> bool:
    return RED[card] != RED[top]


def build(*steps: int, suits: Callable[[Card, Card], bool] = any_suit) -> Build:
    """For each card, the cards that are one of `steps` in rank from it and match `suits`.

    Aces are low. Steps of 12 and -12 join the king to the ace.
    """
    return tuple(
        tuple(
            card
            for card in PACK
            if RANK_ACE_LOW[card] - RANK_ACE_LOW[top] in steps and suits(card, top)
        )
        for top in PACK
    )


NO_BUILDING: Build = ((),) * len(PACK)
UP_IN_SUIT = build(1, suits=same_suit)
DOWN_IN_SUIT = build(-1, suits=same_suit)
DOWN_IN_COLOURS = build(-1, suits=other_colour)

# How many cards may leave a pile


def nothing(pile: Zone) -> int:
    return 0


def top_card(pile: Zone) -> int:
    return 1 if pile else 0


def face_up(pile: Zone) -> int:
    """Lets any face-up card move, with whatever covers it."""
    return len(pile) - pile.down


def run(order: Build) -> MovableCount:
    """Lets the top face-up cards move, as far as they follow one another in this order."""

    def length(pile: Zone) -> int:
        count, most = 1 if pile else 0, len(pile) - pile.down
        while count < most and pile[-count] in order[pile[-count - 1]]:
            count += 1
        return count

    return length


@dataclass(frozen=True, eq=False)
class PileKind:
    """The rules of one kind of pile. By default no card may leave it or go on it."""

    movable: MovableCount = nothing
    starts_with: Cards = ()
    builds_with: Build = NO_BUILDING
    takes_groups: bool = False
    # Two piles with the same top card count as one destination, as empty ones always do.
    interchangeable: bool = False

    def accepts(self, pile: Zone) -> Cards:
        """The cards that may go on this pile now."""
        return self.builds_with[pile[-1]] if pile else self.starts_with


WASTE = PileKind(movable=top_card)
FOUNDATION = PileKind(starts_with=ACES, builds_with=UP_IN_SUIT, interchangeable=True)
OPEN_FOUNDATION = PileKind(
    movable=top_card, starts_with=ACES, builds_with=UP_IN_SUIT, interchangeable=True
)
