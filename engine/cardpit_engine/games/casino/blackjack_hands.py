"""What a blackjack hand is worth."""

from collections.abc import Sequence

from cardpit_engine.cards import RANK_ACE_LOW, Card

POINTS = tuple(min(rank, 10) for rank in RANK_ACE_LOW)


def total_and_soft(cards: Sequence[Card]) -> tuple[int, bool]:
    """A hand's total, and whether it is soft: counting an ace as 11."""
    points = [POINTS[card] for card in cards]
    hard = sum(points)
    return (hard + 10, True) if hard <= 11 and 1 in points else (hard, False)


def total(cards: Sequence[Card]) -> int:
    return total_and_soft(cards)[0]


def is_natural(cards: Sequence[Card]) -> bool:
    return len(cards) == 2 and total(cards) == 21


def outcome(mine: int, dealers: int) -> int:
    """1, 0 or -1 stakes for a total against the dealer's. A bust loses even if the dealer busts."""
    if mine > 21:
        return -1
    return 1 if dealers > 21 else (mine > dealers) - (mine < dealers)
