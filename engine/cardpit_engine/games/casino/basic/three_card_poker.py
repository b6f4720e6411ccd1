"""Plays Q-6-4 or better, which is the best strategy."""

from cardpit_engine.bots import Turn
from cardpit_engine.cards import Card, cards
from cardpit_engine.games.casino.ante import FOLD
from cardpit_engine.games.casino.basic.flat_betting import FlatBettor
from cardpit_engine.games.casino.three_card_poker import PLAY
from cardpit_engine.hands.three_card import strength

WEAKEST_PLAYED = strength(cards("Qc 6d 4h"))


class Basic(FlatBettor):
    def decide(self, hand: list[Card], turn: Turn) -> str:
        return PLAY() if strength(hand) >= WEAKEST_PLAYED else FOLD()
