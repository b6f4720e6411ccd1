"""A knockout's pairings as a drawing: boxes in columns, joined by lines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from cardpit_arena.tournaments.reports import PairingReport, SideReport
from cardpit_arena.web.tournaments import geometry
from cardpit_engine.tournaments import TournamentFormat

MAX_ROWS_WITHOUT_SCROLLING = 12
MAX_COLUMNS_TO_SHRINK = 6
HEADING_HEIGHT, TITLE_HEIGHT = 30, 24


class Box(NamedTuple):
    """A pairing, with a text for each side to show until its entrant is known."""

    name: str
    pairing: PairingReport
    sides: list[tuple[SideReport, str]]


class PlacedBox(NamedTuple):
    corner: geometry.Corner
    line: str | None
    """The SVG path from it to the pairing that its winner goes to."""
    box: Box


@dataclass(frozen=True)
class Panel:
    """Rounds under one row of headings. A double elimination has one for each side."""

    title: str
    headings: list[tuple[int, str]]
    boxes: list[PlacedBox]
    width: int
    height: int

    @property
    def heading_height(self) -> int:
        return HEADING_HEIGHT + (TITLE_HEIGHT if self.title else 0)


@dataclass(frozen=True)
class Drawing:
    id: str
    title: str
    panels: list[Panel]

    @property
    def width(self) -> int:
        return max(panel.width for panel in self.panels)

    @property
    def tall(self) -> bool:
        return (
            sum(panel.height for panel in self.panels) > MAX_ROWS_WITHOUT_SCROLLING * geometry.ROW
        )

    @property
    def shrinks_to_fit(self) -> bool:
        return self.width <= MAX_COLUMNS_TO_SHRINK * geometry.COLUMN


@dataclass(frozen=True)
class BracketDrawer:
    format: TournamentFormat
    pairings: Sequence[PairingReport]
    """All of the tournament's, since a box may name one that is not drawn."""

    def panel(
        self, pairings: Sequence[PairingReport], title: str = "", final_from: int = 0
    ) -> Panel:
        """Lays the pairings out, a round to a column. A grand final is not left of `final_from`."""
        columns: dict[tuple[str, int], int] = {}
        for round_ in dict.fromkeys((one.section, one.round) for one in pairings):
            following = max(columns.values(), default=-1) + 1
            columns[round_] = max(following, final_from if round_[0] == "final" else 0)
        nodes = {
            one.key: geometry.BracketNode(
                columns[one.section, one.round],
                [side.source for side in one.sides if side.source and not side.loser],
            )
            for one in pairings
        }
        positions = geometry.lay_out(nodes)
        names = {
            one.key: self.format.pairing_name(one.section, one.round, one.position)
            for one in self.pairings
        }
        boxes = [
            PlacedBox(positions.corners[one.key], positions.lines.get(one.key), _box(one, names))
            for one in pairings
        ]
        headings = [
            (column * geometry.COLUMN, self._heading(*round_)) for round_, column in columns.items()
        ]
        return Panel(title, headings, boxes, positions.width, positions.height)

    def both_sides(
        self, winners: Sequence[PairingReport], losers: Sequence[PairingReport]
    ) -> list[Panel]:
        """The panels of a winners' side and, below it, a losers' side.

        The grand final stands to the right of the losers' side, whose last line goes up to it.
        """
        lower = self.panel(losers, "Losers' side")
        upper = self.panel(winners, "Winners' side", final_from=len(lower.headings))
        final = next(one.corner for one in upper.boxes if one.box.pairing.section == "final")
        from_below = final._replace(y=final.y - upper.height - lower.heading_height)
        *earlier, last = lower.boxes
        joined = last._replace(line=geometry.elbow(last.corner, from_below))
        return [upper, replace(lower, boxes=[*earlier, joined])]

    def _heading(self, section: str, number: int) -> str:
        last = max(one.round for one in self.pairings if one.section == section)
        return self.format.column_heading(section, number, last)


def _box(pairing: PairingReport, names: Mapping[str, str]) -> Box:
    sides = [
        (side, f"{'Loser' if side.loser else 'Winner'} of {names[side.source]}")
        if side.source
        else (side, "")
        for side in pairing.sides
    ]
    return Box(names[pairing.key], pairing, sides)
