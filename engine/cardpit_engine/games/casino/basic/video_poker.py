"""Bets the most, for the royal's bonus, and plays the Wizard of Odds' "simple strategy".

On the 9/6 paytable that returns 99.46%, where perfect play returns 99.54%.
"""

from collections.abc import Callable, Sequence
from itertools import combinations

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.cards import ACE, CARD, JACK, RANK, Card
from cardpit_engine.games.casino.basic.poker_draws import (
    at_least,
    one_rank,
    open_ended,
    suited,
    to_a_royal,
    to_a_straight_flush,
)
from cardpit_engine.games.casino.video_poker import HOLD
from cardpit_engine.hands.high import Category, category, strength


def all_high(cards: Sequence[Card]) -> bool:
    return at_least(JACK, cards) == len(cards)


# How many cards to hold and what they must be, best first. Cards come sorted by rank.
HOLDS: tuple[tuple[int, Callable[[Sequence[Card]], bool]], ...] = (
    (5, to_a_straight_flush),
    (4, to_a_royal),
    (5, lambda five: category(strength(five)) >= Category.STRAIGHT),
    (3, one_rank),
    (4, to_a_straight_flush),
    (4, lambda four: one_rank(four[:2]) and one_rank(four[2:])),
    (2, lambda two: one_rank(two) and all_high(two)),
    (3, to_a_royal),
    (4, suited),
    (2, one_rank),
    (4, open_ended),
    (2, lambda two: suited(two) and all_high(two)),
    (3, to_a_straight_flush),
    (2, all_high),
    (2, lambda two: to_a_royal(two) and RANK[two[1]] != ACE),
    (1, all_high),
)


class Basic(Bot):
    def act(self, turn: Turn) -> str:
        if turn.facts["phase"] == "bet":
            return turn.moves[-1]
        return HOLD(best_hold([CARD[face] for face in turn.hand]))


def best_hold(hand: Sequence[Card]) -> tuple[Card, ...]:
    """The lowest cards that fit the first line of HOLDS that any cards fit."""
    for size, fits in HOLDS:
        for held in filter(fits, combinations(sorted(hand), size)):
            return held
    return ()
