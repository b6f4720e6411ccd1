"""A vocabulary of piles: what one gives up, what starts it, and what builds on it.

A free cell, for example, is `Pile(gives=top_card, starts=ANY_CARD)`: nothing builds on it.
"""

from collections.abc import Callable
from dataclasses import dataclass

from cardpit_engine.cards import PACK, RANK_ACE_LOW, RED, SUIT, Card
from cardpit_engine.zones import Zone

Cards = tuple[Card, ...]
Build = tuple[Cards, ...]  # for each card, those that may go on it
Gives = Callable[[Zone], int]  # the most cards that may leave a pile together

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
    """Building by these steps in rank, aces low. Steps of 12 and -12 join the king to the ace."""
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

# What a pile gives up


def nothing(pile: Zone) -> int:
    return 0


def top_card(pile: Zone) -> int:
    return 1 if pile else 0


def face_up(pile: Zone) -> int:
    """Any face-up card, with whatever covers it."""
    return len(pile) - pile.down


def run(order: Build) -> Gives:
    """The face-up cards at the top that follow one another in this order."""

    def length(pile: Zone) -> int:
        count, most = 1 if pile else 0, len(pile) - pile.down
        while count < most and pile[-count] in order[pile[-count - 1]]:
            count += 1
        return count

    return length


@dataclass(frozen=True, eq=False)
class Pile:
    """How one kind of pile behaves. By default it neither gives nor takes."""

    gives: Gives = nothing
    starts: Cards = ()
    builds: Build = NO_BUILDING
    takes_groups: bool = False
    alike: bool = False  # two with the same top card are one destination, as empty ones always are

    def wants(self, pile: Zone) -> Cards:
        return self.builds[pile[-1]] if pile else self.starts


WASTE = Pile(gives=top_card)
FOUNDATION = Pile(starts=ACES, builds=UP_IN_SUIT, alike=True)
OPEN_FOUNDATION = Pile(gives=top_card, starts=ACES, builds=UP_IN_SUIT, alike=True)
