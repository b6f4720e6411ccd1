"""Plays its best two cards as the Hold'em bot would, and throws the third."""

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.cards import Card
from cardpit_engine.games.poker.basic.betting import choose_bet, hand_cards, zone_cards
from cardpit_engine.games.poker.basic.texas_holdem import win_chance
from cardpit_engine.games.poker.pineapple import DISCARD


class Basic(Bot):
    def act(self, turn: Turn) -> str:
        hand, board = hand_cards(turn), zone_cards(turn, "board")
        if len(hand) == 2:
            return choose_bet(turn, win_chance(hand, board))

        def chance_without(spare: Card) -> float:
            return win_chance([card for card in hand if card != spare], board)

        spare = max(hand, key=chance_without)
        if turn.facts["phase"] == "discard":
            return DISCARD(spare)
        # Its opponents had three cards to choose from too.
        return choose_bet(turn, chance_without(spare) - 0.05)
