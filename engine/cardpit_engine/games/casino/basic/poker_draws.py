"""Tests for draws: unfinished poker hands."""

from collections.abc import Sequence

from cardpit_engine.cards import ACE, RANK, RANK_ACE_LOW, SUIT, TEN, Card


def suited(cards: Sequence[Card]) -> bool:
    return len({SUIT[card] for card in cards}) == 1


def one_rank(cards: Sequence[Card]) -> bool:
    return len({RANK[card] for card in cards}) == 1


def at_least(rank: int, cards: Sequence[Card]) -> int:
    """How many of the cards have this rank or a higher one."""
    return sum(RANK[card] >= rank for card in cards)


def to_a_straight_flush(cards: Sequence[Card]) -> bool:
    ace_high_and_low = ([ranks[card] for card in cards] for ranks in (RANK, RANK_ACE_LOW))
    return suited(cards) and any(max(run) - min(run) < 5 for run in ace_high_and_low)


def to_a_royal(cards: Sequence[Card]) -> bool:
    return suited(cards) and at_least(TEN, cards) == len(cards)


def open_ended(cards: Sequence[Card]) -> bool:
    """Four in a row that a card at either end makes a straight."""
    ranks = {RANK[card] for card in cards}
    return len(ranks) == 4 and max(ranks) - min(ranks) == 3 and ACE not in ranks
