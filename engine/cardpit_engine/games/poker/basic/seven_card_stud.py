"""Measures its whole hand against the best cards that an opponent shows."""

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.cards import RANK, Card
from cardpit_engine.games.poker.basic.betting import choose_bet, hand_cards, opponents, zone_cards
from cardpit_engine.hands import high
from cardpit_engine.hands.groups import ranking


class Basic(Bot):
    def act(self, turn: Turn) -> str:
        mine = hand_cards(turn) + zone_cards(turn, f"upcards{turn.seat}", "board")
        theirs = max(
            rough_strength(zone_cards(turn, f"upcards{seat}", "board")) for seat in opponents(turn)
        )
        # The more cards are out, the likelier it is that hidden ones have paired.
        lead = rough_strength(mine) - theirs - 0.12 * (len(mine) - 3)
        return choose_bet(turn, min(max(0.42 + 0.28 * lead, 0.02), 0.97))


def rough_strength(cards: list[Card]) -> float:
    """The hand's category, plus a fraction for how good it is of its kind."""
    ranks = [RANK[card] for card in cards]
    top = max(ranks, key=lambda rank: (ranks.count(rank), rank))
    kind = high.category(high.strength(cards)) if len(cards) >= 5 else ranking(ranks).category
    return kind + top / 20
