"""TriPeaks: take three peaks down onto the waste, one rank up or down at a time."""

from collections.abc import Sequence

from cardpit_engine.games.solitaire.chains import ChainSolitaire, chain_waste
from cardpit_engine.games.solitaire.overlapping import Covers, OverlappingSolitaire
from cardpit_engine.games.solitaire.piles import PileKind, face_up
from cardpit_engine.options import option
from cardpit_engine.rules import Ladder
from cardpit_engine.zones import Zone

POSITION = PileKind(movable=face_up)  # a card is face up exactly when it is free

# The left-hand cover of each position above the base. The other is the next position.
LEFT_COVERS = (3, 5, 7, 9, 10, 12, 13, 15, 16, *range(18, 27))
COVERS: Covers = (*((left, left + 1) for left in LEFT_COVERS), *[()] * 10)


class TriPeaks(OverlappingSolitaire, ChainSolitaire):
    id = "tripeaks"
    name = "TriPeaks"
    summary = "Clear three peaks by playing cards one rank above or below the waste."
    ladder = Ladder(seats=1, deals=128)
    covers = COVERS

    wrap = option(True, "The king and the ace are neighbours.")

    def lay_out(self) -> None:
        super().lay_out()
        self.deal(self.waste)

    def piles(self) -> dict[PileKind, Sequence[Zone]]:
        return {POSITION: self.position, chain_waste(self.wrap): [self.waste]}

    def after_cards_leave(self, pile: Zone) -> None:
        self.turn_up_free_cards()
