"""How many tricks a hand is likely to take."""

from collections.abc import Sequence

from cardpit_engine.cards import SUITS, Card
from cardpit_engine.games.tricks.basic.cardplay import cards_in_suit
from cardpit_engine.games.tricks.ranking import CardRanking

# The chance that a plain card takes a trick, by how many higher ones the others may hold.
PLAIN_CHANCE = (0.9, 0.55, 0.2)


def likely_tricks(
    hand: Sequence[Card], ranking: CardRanking, pack: Sequence[Card], seats: int
) -> float:
    """Estimates the hand's tricks from top cards, long trumps, and ruffs in short suits."""
    others = [card for card in pack if card not in hand]
    # The share of those cards that is in play, and not left in the stock.
    dealt = min(len(hand) * (seats - 1) / len(others), 1)
    total = 0.0
    for suit in SUITS:
        held, out = cards_in_suit(hand, suit, ranking), cards_in_suit(others, suit, ranking)
        rounds = dealt * len(out) / (seats - 1)  # until the others run out of the suit
        for index, card in enumerate(held):
            higher = sum(ranking.beats(other, card) for other in out)
            if suit == ranking.trumps:
                total += trump_chance(higher * dealt, index, len(held), rounds)
            elif higher < min(len(PLAIN_CHANCE), len(held) - index + 1 - dealt):
                unruffed = min(rounds / (index + higher + 1.2), 1) if ranking.trumps else 1
                total += PLAIN_CHANCE[higher] * unruffed
            elif not ranking.trumps and index > rounds + 1:
                total += 0.6
    return total


def trump_chance(higher: float, index: int, length: int, rounds: float) -> float:
    """The chance that a trump takes a trick. `index` is its place among the hand's trumps."""
    if not higher or index >= rounds + 0.5:
        return 1
    guarded = higher <= length - index - 1
    return max(0.8 if guarded else 0.3, 1 / (1 + higher))
