"""Builds its pure run first, then melds the rest. It never drops."""

from collections.abc import Sequence

from cardpit_engine.cards import Card
from cardpit_engine.games.rummy.basic.hand_melds import HandMeldBot, run_outs
from cardpit_engine.melds.starts import pure_runs
from cardpit_engine.melds.style import Style


class Basic(HandMeldBot):
    def wants_card(self, card: Card, hand: list[Card], style: Style) -> bool:
        return card in style.wild or super().wants_card(card, hand, style)

    def keep_value(
        self, card: Card, unmelded: Sequence[Card], hand: list[Card], style: Style
    ) -> float:
        urgency = 0 if any(pure_runs(hand, style)) else 2
        usual = super().keep_value(card, unmelded, hand, style)
        return usual + urgency * run_outs(card, hand, style)
