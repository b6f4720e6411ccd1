"""A knockout's pairings as a drawing: boxes in columns, joined by lines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from cardpit_arena.tournaments.reports import ShownPairing, ShownSide
from cardpit_arena.web.tournaments import geometry, wording

MOST_ROWS_UNSCROLLED = 12
MOST_COLUMNS_SQUEEZED = 6
HEADING_HEIGHT, TITLE_HEIGHT = 30, 24


class Box(NamedTuple):
    """A pairing, with a text for each side to show until its entrant is known."""

    name: str
    pairing: ShownPairing
    sides: list[tuple[ShownSide, str]]


class Placed(NamedTuple):
    corner: geometry.Corner
    line: str | None
    """The one that leaves it."""
    box: Box


@dataclass(frozen=True)
class Band:
    """Rounds under one row of headings. A double elimination has one for each side."""

    title: str
    headings: list[tuple[int, str]]
    boxes: list[Placed]
    width: int
    height: int

    @property
    def heading_height(self) -> int:
        return HEADING_HEIGHT + (TITLE_HEIGHT if self.title else 0)


@dataclass(frozen=True)
class Drawing:
    id: str
    title: str
    bands: list[Band]

    @property
    def width(self) -> int:
        return max(band.width for band in self.bands)

    @property
    def tall(self) -> bool:
        return sum(band.height for band in self.bands) > MOST_ROWS_UNSCROLLED * geometry.ROW

    @property
    def snug(self) -> bool:
        return self.width <= MOST_COLUMNS_SQUEEZED * geometry.COLUMN


@dataclass(frozen=True)
class Pen:
    format: str
    pairings: Sequence[ShownPairing]
    """All of the tournament's, since a box may name one that is not drawn."""

    def band(self, pairings: Sequence[ShownPairing], title: str = "", final_from: int = 0) -> Band:
        """A grand final stands no further left than the column `final_from`."""
        columns: dict[tuple[str, int], int] = {}
        for round_ in dict.fromkeys((one.section, one.round) for one in pairings):
            following = max(columns.values(), default=-1) + 1
            columns[round_] = max(following, final_from if round_[0] == "final" else 0)
        nodes = {
            one.key: geometry.Node(
                columns[one.section, one.round],
                [side.source for side in one.sides if side.source and not side.loser],
            )
            for one in pairings
        }
        layout = geometry.lay_out(nodes)
        names = {one.key: wording.pairing_name(one, self.format) for one in self.pairings}
        boxes = [
            Placed(layout.corners[one.key], layout.lines.get(one.key), _box(one, names))
            for one in pairings
        ]
        headings = [
            (column * geometry.COLUMN, self._heading(*round_)) for round_, column in columns.items()
        ]
        return Band(title, headings, boxes, layout.width, layout.height)

    def both_sides(
        self, winners: Sequence[ShownPairing], losers: Sequence[ShownPairing]
    ) -> list[Band]:
        """The grand final stands clear of the losers' side, whose last line climbs up to it."""
        lower = self.band(losers, "Losers' side")
        upper = self.band(winners, "Winners' side", final_from=len(lower.headings))
        final = next(one.corner for one in upper.boxes if one.box.pairing.section == "final")
        from_below = final._replace(y=final.y - upper.height - lower.heading_height)
        *earlier, last = lower.boxes
        joined = last._replace(line=geometry.elbow(last.corner, from_below))
        return [upper, replace(lower, boxes=[*earlier, joined])]

    def _heading(self, section: str, number: int) -> str:
        last = max(one.round for one in self.pairings if one.section == section)
        return wording.round_name(section, number, last, self.format)


def _box(pairing: ShownPairing, names: Mapping[str, str]) -> Box:
    sides = [
        (side, f"{'Loser' if side.loser else 'Winner'} of {names[side.source]}")
        if side.source
        else (side, "")
        for side in pairing.sides
    ]
    return Box(names[pairing.key], pairing, sides)
