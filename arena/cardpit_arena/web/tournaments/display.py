"""A tournament's pairings, arranged for watching: as brackets, as rounds or as a crosstable."""

from dataclasses import dataclass
from itertools import groupby
from math import inf
from typing import NamedTuple

from cardpit_arena.tournaments.models import Entry
from cardpit_arena.tournaments.reports import Place, Report, ShownPairing, ShownSide
from cardpit_arena.web.tournaments import wording
from cardpit_arena.web.tournaments.drawings import Box, Drawing, Pen


class Cell(NamedTuple):
    """A round robin's pairing, as one of its entrants sees it."""

    pairing: ShownPairing
    side: ShownSide
    opponent: Entry | None

    @property
    def mark(self) -> str:
        if self.pairing.status != "decided":
            return {"running": "●", "queued": "○"}.get(self.pairing.status, "")
        if self.pairing.reason == "draw":
            return "½"
        cause = "w" if self.pairing.reason == "walkover" else "f" * (None in self.side.scores)
        return f"{self.side.won:d}{cause}"


@dataclass(frozen=True)
class Board:
    format: str
    report: Report
    from_round: int = 1
    """Of a knockout. Leaving out its first rounds brings the later ones close together."""
    swiss_round: int | None = None
    """By default, the latest."""

    def drawings(self) -> list[Drawing]:
        pen, first = Pen(self.format, self.report.pairings), self.first_round
        winners = self._section("winners", first) + self._section("final")
        drawings = []
        # Those beaten in the winners' round n drop into the losers' round 2n - 2.
        if losers := self._section("losers", 2 * first - 2):
            drawings.append(Drawing("winners", "Knockout", pen.both_sides(winners, losers)))
        elif winners:
            drawings.append(Drawing("winners", "Knockout", [pen.band(winners)]))
        if third := self._section("third_place"):
            drawings.append(Drawing("third", "Third place", [pen.band(third)]))
        return drawings

    @property
    def knocking_out(self) -> bool:
        """Then all who are still in share first place."""
        return any(one.section != "league" for one in self.report.pairings)

    @property
    def first_round(self) -> int:
        return self.from_round if self.from_round in dict(self.zooms()) else 1

    def zooms(self) -> list[tuple[int, str]]:
        """The rounds that a large knockout can be shown from."""
        last = self._last_round("winners")
        later = [(number, f"Last {2 ** (last - number + 1)}") for number in range(2, last - 1)]
        return [(1, "Everyone"), *later] if later else []

    def rounds(self) -> list[tuple[int, list[Box]]]:
        """Every round of heats, latest first, or the chosen round of a Swiss."""
        pairings = self._section("heats")
        if self.format == "swiss":
            numbers = self.swiss_rounds()
            chosen = self.swiss_round if self.swiss_round in numbers else len(numbers)
            pairings = [one for one in self._section("league") if one.round == chosen]
        by_round = groupby(pairings, key=lambda one: one.round)
        return [(number, [*map(self._table, tables)]) for number, tables in by_round][::-1]

    def swiss_rounds(self) -> range:
        return range(1, self._last_round("league") + 1 if self.format == "swiss" else 1)

    def crosstable(self) -> list[tuple[Place, list[Cell | None]]]:
        """By seed, so that no row moves while it is watched. Nobody meets itself."""
        if self.format != "round_robin":
            return []
        cells = {
            (side.entry, other.entry): Cell(pairing, side, other.entry)
            for pairing in self._section("league")
            for side, other in zip(pairing.sides, reversed(pairing.sides), strict=True)
        }
        places = sorted(self.report.standings, key=lambda place: place.entry.seed or 0)
        return [(row, [cells.get((row.entry, each.entry)) for each in places]) for row in places]

    def _section(self, section: str, first_round: int = 1) -> list[ShownPairing]:
        pairings = self.report.pairings
        return [one for one in pairings if one.section == section and one.round >= first_round]

    def _last_round(self, section: str) -> int:
        return max((one.round for one in self._section(section)), default=0)

    def _table(self, pairing: ShownPairing) -> Box:
        sides = sorted(pairing.sides, key=_merit, reverse=True)
        return Box(wording.pairing_name(pairing, self.format), pairing, [(s, "") for s in sides])


def _merit(side: ShownSide) -> tuple[bool, list[float]]:
    return side.won, [-inf if score is None else score for score in side.scores]
