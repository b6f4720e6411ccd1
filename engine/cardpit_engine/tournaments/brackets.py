"""A whole tournament: its stages, its pairings and its standings."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from math import inf

from cardpit_engine.errors import BadSetup
from cardpit_engine.tournaments.base import Format
from cardpit_engine.tournaments.heats import going_on, heats, snake
from cardpit_engine.tournaments.knockouts import double_elimination, single_elimination
from cardpit_engine.tournaments.leagues import round_robin, swiss
from cardpit_engine.tournaments.pairings import Desk, History, Pairing
from cardpit_engine.tournaments.tiebreaks import Tally, tallies

Merit = tuple[float, ...]  # greater is better


@dataclass(frozen=True)
class Standing:
    """Places count from 1, and may be shared. Until the end, all who are still in share first."""

    entrant: int
    place: int
    tally: Tally | None
    """Its line in the league's table, if there is one."""


@dataclass(frozen=True)
class Bracket:
    pairings: list[Pairing]
    """In playing order. Swiss rounds, heats and a knockout stage appear once they are drawn."""
    standings: list[Standing]
    draws: dict[str, list[int]]
    """Keep these for the next `History`."""

    @property
    def ready(self) -> list[Pairing]:
        """The pairings to play now. No entrant is in two of them."""
        return [pairing for pairing in self.pairings if pairing.status == "ready"]

    @property
    def finished(self) -> bool:
        return all(pairing.settled for pairing in self.pairings)


def bracket(format_: Format, entrants: int, history: History) -> Bracket:
    if entrants < 2:
        raise BadSetup(f"a tournament needs at least 2 entrants, not {entrants}")
    desk, field = Desk(history), range(entrants)
    if format_.kind in ("round_robin", "swiss"):
        table, merits = _league(desk, format_, field)
    else:
        reached = _elimination(desk, format_, field)
        table, merits = {}, {entrant: (reached.get(entrant, inf),) for entrant in field}
    merits |= dict.fromkeys(history.disqualified, (-inf,))
    return Bracket(desk.pairings, _standings(merits, table), desk.draws)


def match_count(format_: Format, entrants: int) -> int:
    """The matches needed if nobody leaves, nothing is tied and no final is reset."""
    if entrants < 2:
        return 0
    match format_.kind:
        case "single_elimination":
            return _knockout_matches(format_, entrants)
        case "double_elimination":
            return 2 * entrants - 2
        case "heats":
            tables = snake(range(entrants), format_.table_size)
            left = sum(going_on(len(table), format_.advance) for table in tables)
            later = match_count(format_, left) if len(tables) > 1 else 0
            return sum(len(table) > 1 for table in tables) + later
        case "swiss":
            league = entrants // 2 * format_.swiss_rounds(entrants)
        case _:
            league = entrants * (entrants - 1) // 2
    return league + _knockout_matches(format_, min(format_.knockout, entrants))


def _knockout_matches(format_: Format, entrants: int) -> int:
    return max(entrants - 1, 0) + (format_.third_place and entrants > 3)


def _elimination(desk: Desk, format_: Format, field: range) -> dict[int, float]:
    if format_.kind == "heats":
        return heats(desk, field, format_.table_size, format_.advance)
    if format_.kind == "double_elimination":
        return double_elimination(desk, field, format_.reset_final)
    return single_elimination(desk, field, format_.third_place)


def _league(desk: Desk, format_: Format, field: range) -> tuple[dict[int, Tally], dict[int, Merit]]:
    if format_.kind == "swiss":
        swiss(desk, field, format_.swiss_rounds(len(field)))
    else:
        round_robin(desk, field)
    table = tallies(field, desk.pairings)
    # Everyone in a round robin has met the same field, so Buchholz would only repeat the points.
    merits: dict[int, Merit] = {
        entrant: (0, *tally)
        if format_.kind == "swiss"
        else (0, tally.points, tally.sonneborn_berger)
        for entrant, tally in table.items()
    }
    if format_.knockout and all(pairing.settled for pairing in desk.pairings):
        ranked = sorted(field, key=merits.__getitem__, reverse=True)
        qualified = desk.draw("knockout", lambda: desk.present(ranked)[: format_.knockout])
        reached = single_elimination(desk, qualified, format_.third_place)
        merits |= {entrant: (1, reached.get(entrant, inf)) for entrant in qualified}
    return table, merits


def _standings(merits: Mapping[int, Merit], table: Mapping[int, Tally]) -> list[Standing]:
    rising = sorted(merits.values())
    standings = [
        Standing(entrant, len(rising) - bisect_right(rising, merit) + 1, table.get(entrant))
        for entrant, merit in merits.items()
    ]
    return sorted(standings, key=lambda standing: (standing.place, standing.entrant))
