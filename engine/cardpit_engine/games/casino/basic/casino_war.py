"""Always goes to war, which costs less than surrender whatever a second tie pays."""

from cardpit_engine.bots import Turn
from cardpit_engine.cards import Card
from cardpit_engine.games.casino.basic.flat_betting import FlatBettor
from cardpit_engine.games.casino.casino_war import WAR


class Basic(FlatBettor):
    def decide(self, hand: list[Card], turn: Turn) -> str:
        return WAR()
