"""Omaha: Hold'em with four private cards, of which a hand uses exactly two."""

from collections.abc import Sequence
from itertools import combinations, product

from cardpit_engine.cards import Card
from cardpit_engine.games.poker.base import strongest
from cardpit_engine.games.poker.betting import POT_LIMIT, betting_option
from cardpit_engine.games.poker.pots import Pot, split_chips
from cardpit_engine.games.poker.texas_holdem import TexasHoldem
from cardpit_engine.hands import high, low
from cardpit_engine.options import option
from cardpit_engine.rules import Ladder


class Omaha(TexasHoldem):
    id = "omaha"
    name = "Omaha"
    summary = "Bet on exactly two of your four private cards with three of five shared ones."
    ladder = Ladder(seats=2, deals=32, options={"hands": 40, "reset_stacks": True})
    hole_cards = 4

    betting = betting_option(POT_LIMIT)
    hi_lo = option(False, "The best low of eight or better takes half of each pot.")

    def strength(self, seat: int) -> int:
        return high.omaha_strength(self.hand[seat], self.board)

    def low_strength(self, seat: int) -> int:
        return max(map(low.strength, five_card_hands(self.hand[seat], self.board)))

    def award(self, pot: Pot) -> None:
        lowest = strongest(pot.contenders, self.low_strength) if self.hi_lo else []
        if lowest and self.low_strength(lowest[0]) >= low.EIGHT_OR_BETTER:
            high_half, low_half = split_chips(pot.chips, 2)
            super().award(Pot(high_half, pot.contenders))
            self.split_pot(low_half, lowest)
        else:
            super().award(pot)


def five_card_hands(hand: Sequence[Card], board: Sequence[Card]) -> list[tuple[Card, ...]]:
    """Every hand made of exactly two private cards and three from the board."""
    return [two + three for two, three in product(combinations(hand, 2), combinations(board, 3))]
