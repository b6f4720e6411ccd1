"""A league's table: points, and the two tiebreaks that chess uses."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cardpit_engine.tournaments.pairings import Pairing


class LeagueScore(NamedTuple):
    points: float
    """1 for a win, a walkover or a bye, and ½ for a draw."""
    buchholz: float
    """The sum of the opponents' points."""
    sonneborn_berger: float
    """The same sum, each opponent weighted by the points taken from it."""


def points_from(pairing: Pairing, entrant: int) -> float:
    return 0.5 if pairing.reason == "draw" else float(entrant in pairing.winners)


def league_scores(entrants: Sequence[int], pairings: Iterable[Pairing]) -> dict[int, LeagueScore]:
    """Each entrant's points and tiebreaks.

    In the tiebreaks, a bye counts as a win over an opponent with one's own points.
    """
    games: dict[int, list[tuple[int, float]]] = {entrant: [] for entrant in entrants}
    for pairing in pairings:
        for entrant, opponent in zip(pairing.order, reversed(pairing.order), strict=True):
            games[entrant].append((opponent, points_from(pairing, entrant)))
    points = {entrant: sum([taken for _, taken in games[entrant]], 0.0) for entrant in entrants}
    return {
        entrant: LeagueScore(
            points[entrant],
            sum([points[opponent] for opponent, _ in games[entrant]], 0.0),
            sum([points[opponent] * taken for opponent, taken in games[entrant]], 0.0),
        )
        for entrant in entrants
    }
