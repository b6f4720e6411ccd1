"""Yukon: Klondike's columns with no stock, where any face-up card moves with all that covers it."""

from collections.abc import Sequence

from cardpit_engine.games.solitaire.base import RESIGN
from cardpit_engine.games.solitaire.building import MOVE
from cardpit_engine.games.solitaire.foundations import WithFoundations
from cardpit_engine.games.solitaire.klondike import COLUMN
from cardpit_engine.games.solitaire.piles import FOUNDATION, OPEN_FOUNDATION, PileKind
from cardpit_engine.options import option
from cardpit_engine.rules import Ladder
from cardpit_engine.zones import Zone

HEIGHTS = (1, 6, 7, 8, 9, 10, 11)


class Yukon(WithFoundations):
    id = "yukon"
    name = "Yukon"
    summary = "Dig out seven columns by moving groups of cards, in order or not."
    ladder = Ladder(seats=1, deals=64)
    verbs = (MOVE, RESIGN)
    columns = 7

    all_face_up = option(False, "All 52 cards show from the start.")
    take_back = option(False, "A foundation's top card may return to a column.")

    def lay_out(self) -> None:
        if self.all_face_up:
            self.deal_rows(self.column, down=[0] * 7, up=HEIGHTS)
        else:
            self.deal_rows(self.column, down=range(7), up=[1] + [5] * 6)

    def piles(self) -> dict[PileKind, Sequence[Zone]]:
        foundation = OPEN_FOUNDATION if self.take_back else FOUNDATION
        return {COLUMN: self.column, foundation: self.foundation}
