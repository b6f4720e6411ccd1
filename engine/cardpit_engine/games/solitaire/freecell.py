"""FreeCell: every card shows, and four cells give the room to sort them."""

from collections.abc import Sequence

from cardpit_engine.errors import BadSetup
from cardpit_engine.games.solitaire.base import RESIGN
from cardpit_engine.games.solitaire.building import MOVE
from cardpit_engine.games.solitaire.foundations import WithFoundations
from cardpit_engine.games.solitaire.freecell_deals import DEAL_NUMBERS, microsoft_deal
from cardpit_engine.games.solitaire.piles import (
    ANY_CARD,
    DOWN_IN_COLOURS,
    FOUNDATION,
    PileKind,
    run,
    top_card,
)
from cardpit_engine.options import option
from cardpit_engine.rules import Ladder
from cardpit_engine.zones import Zone, zones

CELL = PileKind(movable=top_card, starts_with=ANY_CARD)
COLUMN = PileKind(
    movable=run(DOWN_IN_COLOURS),
    starts_with=ANY_CARD,
    builds_with=DOWN_IN_COLOURS,
    takes_groups=True,
)


class FreeCell(WithFoundations):
    id = "freecell"
    name = "FreeCell"
    summary = "Sort eight open columns onto the foundations, with four cells to park cards in."
    ladder = Ladder(seats=1, deals=12)
    verbs = (MOVE, RESIGN)
    columns = 8

    cells = option(4, "The number of free cells.", range(5))
    group_moves = option(True, "A sequence may move as one, if there is room to do it singly.")
    deal_number: int | None = option(
        None, "Play this deal of the Microsoft series instead of a shuffle.", DEAL_NUMBERS
    )

    cell = zones(lambda table: range(table.cells), "At most one card.", seen_by="everybody")

    def check_options(self) -> None:
        if self.deal_number and self.stacked:
            raise BadSetup("freecell's deal_number fixes every card; leave out either it or cards")

    def start(self) -> None:
        if self.deal_number:
            self.stacked = microsoft_deal(self.deal_number)
        super().start()

    def lay_out(self) -> None:
        self.deal_rows(self.column, down=[0] * 8, up=[7] * 4 + [6] * 4)

    def piles(self) -> dict[PileKind, Sequence[Zone]]:
        return {COLUMN: self.column, CELL: self.cell, FOUNDATION: self.foundation}

    def max_group_size(self, kind: PileKind, target: Zone) -> int:
        if kind is not COLUMN or not self.group_moves:
            return 1
        free_cells = [cell for cell in self.cell if not cell]
        spare_columns = [column for column in self.column if not column and column is not target]
        return (len(free_cells) + 1) << len(spare_columns)  # each spare column doubles it
