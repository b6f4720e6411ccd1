"""Sheds high cards that are not drawing to a meld, and knocks as soon as it may."""

from collections.abc import Sequence

from cardpit_engine.cards import CARD, Card
from cardpit_engine.games.rummy.basic.hand_melds import HandMeldBot, meld_outs
from cardpit_engine.games.rummy.gin_rummy import BIG_GIN
from cardpit_engine.melds.search import without
from cardpit_engine.melds.solver import arrange, deadwood
from cardpit_engine.melds.style import Style


class Basic(HandMeldBot):
    def deadwood_cards(self, hand: list[Card], style: Style) -> Sequence[Card]:
        return arrange(hand, style).deadwood

    def wants_card(self, card: Card, hand: list[Card], style: Style) -> bool:
        return deadwood([*hand, card], style) <= deadwood(hand, style)

    def keep_value(
        self, card: Card, unmelded: Sequence[Card], hand: list[Card], style: Style
    ) -> float:
        # With few unmelded cards left, no new meld is needed: only low cards.
        drawing_value = 2 * meld_outs(card, unmelded, style) if len(unmelded) > 3 else 0
        return drawing_value - style.values[card]

    def choose_ending(self, endings: list[str], hand: list[Card], style: Style) -> str:
        if BIG_GIN() in endings:
            return BIG_GIN()
        return min(endings, key=lambda move: deadwood(without(hand, [CARD[move[-2:]]]), style))
