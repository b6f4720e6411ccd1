"""Sets its cards the house way."""

from cardpit_engine.bots import Turn
from cardpit_engine.cards import Card
from cardpit_engine.games.casino.basic.flat_betting import FlatBettor
from cardpit_engine.games.casino.house_way import house_way
from cardpit_engine.games.casino.pai_gow_poker import SET


class Basic(FlatBettor):
    def decide(self, hand: list[Card], turn: Turn) -> str:
        return SET(house_way(hand, bool(turn.options["wheel_second"])))
