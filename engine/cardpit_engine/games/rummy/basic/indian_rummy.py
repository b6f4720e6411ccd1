"""Builds its pure run first, then melds the rest. It never drops."""

from collections.abc import Sequence

from cardpit_engine.cards import Card
from cardpit_engine.games.rummy.basic.hand_melds import Melder, run_promise
from cardpit_engine.melds.starts import pure_runs
from cardpit_engine.melds.style import Style


class Basic(Melder):
    def wants(self, card: Card, hand: list[Card], style: Style) -> bool:
        return card in style.wild or super().wants(card, hand, style)

    def worth(self, card: Card, loose: Sequence[Card], hand: list[Card], style: Style) -> float:
        urgency = 0 if any(pure_runs(hand, style)) else 2
        return super().worth(card, loose, hand, style) + urgency * run_promise(card, hand, style)
