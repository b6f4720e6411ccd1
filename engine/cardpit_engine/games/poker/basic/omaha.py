"""Bets on the category of its best hand, counting it one lower on a paired board."""

from itertools import combinations
from statistics import fmean

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.cards import RANK, Card
from cardpit_engine.games.poker.basic.betting import choose_bet, hand_cards, zone_cards
from cardpit_engine.games.poker.basic.texas_holdem import preflop_chance
from cardpit_engine.games.poker.omaha import five_card_hands
from cardpit_engine.hands import high, low

# By category, from a high card up.
CHANCES = (0.15, 0.42, 0.68, 0.8, 0.85, 0.9, 0.95, 0.99, 0.99, 1.0)


class Basic(Bot):
    def act(self, turn: Turn) -> str:
        hand, board = hand_cards(turn), zone_cards(turn, "board")
        if not board:
            return choose_bet(turn, fmean([preflop_chance(*two) for two in combinations(hand, 2)]))
        fives = five_card_hands(hand, board)
        chance = high_chance(fives, board)
        if turn.options["hi_lo"] and max(map(low.strength, fives)) >= low.EIGHT_OR_BETTER:
            chance = 0.4 + 0.6 * chance
        return choose_bet(turn, chance)


def high_chance(fives: list[tuple[Card, ...]], board: list[Card]) -> float:
    made = high.category(max(map(high.strength, fives)))
    paired = len({RANK[card] for card in board}) < len(board)
    return CHANCES[made - 1 if paired and made < high.Category.FULL_HOUSE else made]
