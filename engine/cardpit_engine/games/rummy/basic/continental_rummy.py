"""Collects runs, keeping the unmelded cards that lie nearest to others of their suit."""

from collections.abc import Sequence

from cardpit_engine.cards import Card
from cardpit_engine.games.rummy.basic.hand_melds import HandMeldBot, run_outs
from cardpit_engine.melds.style import Style


class Basic(HandMeldBot):
    def keep_value(
        self, card: Card, unmelded: Sequence[Card], hand: list[Card], style: Style
    ) -> float:
        return 2 * run_outs(card, unmelded, style) + run_outs(card, hand, style)
