"""Klondike: build down in alternate colours, to bring each suit home from ace to king."""

from collections.abc import Sequence

from cardpit_engine.games.solitaire.base import RESIGN
from cardpit_engine.games.solitaire.building import MOVE
from cardpit_engine.games.solitaire.foundations import WithFoundations
from cardpit_engine.games.solitaire.piles import (
    DOWN_IN_COLOURS,
    FOUNDATION,
    KINGS,
    OPEN_FOUNDATION,
    WASTE,
    PileKind,
    face_up,
)
from cardpit_engine.games.solitaire.waste import DRAW, RECYCLE, WithWaste
from cardpit_engine.options import option
from cardpit_engine.rules import Ladder
from cardpit_engine.zones import Zone

COLUMN = PileKind(
    movable=face_up, starts_with=KINGS, builds_with=DOWN_IN_COLOURS, takes_groups=True
)


class Klondike(WithFoundations, WithWaste):
    id = "klondike"
    name = "Klondike"
    summary = "Uncover seven columns and build each suit from ace to king."
    ladder = Ladder(seats=1, deals=64)
    verbs = (MOVE, DRAW, RECYCLE, RESIGN)
    columns = 7

    draw = option(1, "Cards turned by each `draw`.", (1, 3))
    passes = option("unlimited", "Trips allowed through the stock.", ("unlimited", 1, 3))
    take_back = option(True, "A foundation's top card may return to a column.")

    def lay_out(self) -> None:
        self.deal_rows(self.column, down=range(7), up=[1] * 7)

    def piles(self) -> dict[PileKind, Sequence[Zone]]:
        foundation = OPEN_FOUNDATION if self.take_back else FOUNDATION
        return {WASTE: [self.waste], COLUMN: self.column, foundation: self.foundation}
