"""Compares the low that it is heading for with the one that each opponent's upcards suggest."""

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.cards import KING, RANK_ACE_LOW, Card
from cardpit_engine.games.poker.basic.betting import choose_bet, hand_cards, opponents, zone_cards


class Basic(Bot):
    def act(self, turn: Turn) -> str:
        mine = expected_low(hand_cards(turn) + zone_cards(turn, f"upcards{turn.seat}", "board"))
        theirs = min(
            expected_low(zone_cards(turn, f"upcards{seat}", "board")) for seat in opponents(turn)
        )
        return choose_bet(turn, min(max(0.5 + 0.13 * (theirs - mine), 0.02), 0.97))


def expected_low(known: list[Card]) -> float:
    """Roughly the fifth lowest rank of the finished hand, if unknown cards fall evenly."""
    ranks, unknown = {RANK_ACE_LOW[card] for card in known}, 7 - len(known)
    draw_chance = 1 - (1 - 1 / KING) ** unknown
    wanted = 5.0
    for rank in range(1, KING + 1):
        found = 1 if rank in ranks else draw_chance
        if found >= wanted:
            return rank - 1 + wanted / found
        wanted -= found
    return KING + wanted
