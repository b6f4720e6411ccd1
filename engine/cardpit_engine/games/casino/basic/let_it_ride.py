"""Lets a bet ride exactly when that gains on average, which is the published best strategy."""

from collections import Counter
from collections.abc import Sequence

from cardpit_engine.bots import Turn
from cardpit_engine.cards import CARD, HIDDEN, RANK, TEN, Card
from cardpit_engine.games.casino.basic.flat_betting import FlatBettor
from cardpit_engine.games.casino.basic.poker_draws import at_least, open_ended, suited
from cardpit_engine.games.casino.let_it_ride import PULL, RIDE


class Basic(FlatBettor):
    def decide(self, hand: list[Card], turn: Turn) -> str:
        shared = [CARD[face] for face in turn.zones["board"] if face != HIDDEN]
        return RIDE() if rides(hand + shared) else PULL()


def rides(seen: Sequence[Card]) -> bool:
    """Whether three or four cards are worth a bet."""
    if already_pays(seen):
        return True
    high_cards = at_least(TEN, seen)
    if len(seen) == 4:
        return suited(seen) or (open_ended(seen) and high_cards > 0)
    if not suited(seen):
        return False
    # Three to a straight flush need a high card for each gap. 2-3-4 makes too few straights.
    lowest, _, highest = sorted(RANK[card] for card in seen)
    gaps = highest - lowest - 2
    return gaps <= 2 and high_cards >= gaps and lowest > 2


def already_pays(seen: Sequence[Card]) -> bool:
    counts = Counter(RANK[card] for card in seen)
    two_pair_or_three = len(counts) <= len(seen) - 2
    return two_pair_or_three or any(count == 2 and rank >= TEN for rank, count in counts.items())
