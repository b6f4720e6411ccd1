"""Calls with A-K-J-8-3 or better: the best strategy that ignores the dealer's up-card."""

from cardpit_engine.bots import Turn
from cardpit_engine.cards import Card, cards
from cardpit_engine.games.casino.ante import FOLD
from cardpit_engine.games.casino.basic.flat_betting import FlatBettor
from cardpit_engine.games.casino.caribbean_stud import CALL
from cardpit_engine.hands.high import strength

WEAKEST_CALL = strength(cards("Ac Kd Jh 8s 3c"))


class Basic(FlatBettor):
    def decide(self, hand: list[Card], turn: Turn) -> str:
        return CALL() if strength(hand) >= WEAKEST_CALL else FOLD()
