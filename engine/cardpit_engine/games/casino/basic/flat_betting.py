"""What the casino's `basic` bots share."""

from cardpit_engine.bots import Bot, Turn
from cardpit_engine.cards import CARD, Card


class FlatBettor(Bot):
    """Stakes the minimum and declines side bets, which are the first moves listed."""

    def act(self, turn: Turn) -> str:
        if turn.facts["phase"] in ("bet", "side_bet"):
            return turn.moves[0]
        return self.decide([CARD[face] for face in turn.hand], turn)

    def decide(self, hand: list[Card], turn: Turn) -> str:
        raise NotImplementedError
