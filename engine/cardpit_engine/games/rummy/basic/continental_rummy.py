"""Collects runs, keeping the loose cards that lie nearest to others of their suit."""

from collections.abc import Sequence

from cardpit_engine.cards import Card
from cardpit_engine.games.rummy.basic.hand_melds import Melder, run_promise
from cardpit_engine.melds.style import Style


class Basic(Melder):
    def worth(self, card: Card, loose: Sequence[Card], hand: list[Card], style: Style) -> float:
        return 2 * run_promise(card, loose, style) + run_promise(card, hand, style)
