"""Solitaires that are won by bringing every card from the columns to the foundations."""

from typing import ClassVar

from cardpit_engine.games.solitaire.building import BuildingSolitaire
from cardpit_engine.zones import zones

WHOLE_SUIT = 13


class WithFoundations(BuildingSolitaire):
    columns: ClassVar[int]

    column = zones(
        lambda table: range(table.columns), "A column.", seen_by="everybody", layout="column"
    )
    foundation = zones(
        lambda table: range(len(table.pack()) // WHOLE_SUIT),
        "The cards of one suit that have gone home.",
        seen_by="everybody",
    )

    def is_won(self) -> bool:
        return self.scores() == [len(self.pack())]

    def scores(self) -> list[int]:
        return [sum(map(len, self.foundation))]
