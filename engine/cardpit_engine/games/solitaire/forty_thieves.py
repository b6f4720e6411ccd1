"""Forty Thieves: two packs, built down in suit one card at a time."""

from collections.abc import Sequence

from cardpit_engine.cards import PACK, Card
from cardpit_engine.games.solitaire.base import RESIGN, max_moves_option
from cardpit_engine.games.solitaire.building import MOVE
from cardpit_engine.games.solitaire.foundations import WithFoundations
from cardpit_engine.games.solitaire.piles import (
    ANY_CARD,
    DOWN_IN_SUIT,
    FOUNDATION,
    WASTE,
    PileKind,
    top_card,
)
from cardpit_engine.games.solitaire.waste import DRAW, RECYCLE, WithWaste
from cardpit_engine.options import option
from cardpit_engine.rules import Ladder
from cardpit_engine.zones import Zone

COLUMN = PileKind(movable=top_card, starts_with=ANY_CARD, builds_with=DOWN_IN_SUIT)
TWO_PACKS = PACK * 2


class FortyThieves(WithFoundations, WithWaste):
    id = "forty_thieves"
    name = "Forty Thieves"
    summary = "Bring two packs home from ten columns, moving one card at a time."
    ladder = Ladder(seats=1, deals=24)
    verbs = (MOVE, DRAW, RECYCLE, RESIGN)
    columns = 10

    max_moves = max_moves_option(2000)
    passes = option(1, "Trips allowed through the stock.", (1, 2))

    def pack(self) -> Sequence[Card]:
        return TWO_PACKS

    def lay_out(self) -> None:
        self.deal_rows(self.column, down=[0] * 10, up=[4] * 10)

    def piles(self) -> dict[PileKind, Sequence[Zone]]:
        return {WASTE: [self.waste], COLUMN: self.column, FOUNDATION: self.foundation}
