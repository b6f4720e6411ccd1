"""Derives a tournament's pairings and standings from its format and its history."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from math import inf

from cardpit_engine.errors import BadSetup
from cardpit_engine.tournaments.base import TournamentFormat
from cardpit_engine.tournaments.pairings import BracketBuilder, History, Pairing
from cardpit_engine.tournaments.tiebreaks import LeagueScore


@dataclass(frozen=True)
class Standing:
    """An entrant's place, from 1. Until a knockout ends, all who are still in share first."""

    entrant: int
    place: int
    league_score: LeagueScore | None
    """None if the format has no league."""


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


def bracket(format_: TournamentFormat, entrants: int, history: History) -> Bracket:
    """The pairings and standings that follow from the history. The disqualified come last."""
    if entrants < 2:
        raise BadSetup(f"a tournament needs at least 2 entrants, not {entrants}")
    builder = BracketBuilder(history)
    ranking = format_.pair_and_rank(builder, range(entrants))
    keys = {**ranking.keys, **dict.fromkeys(history.disqualified, (-inf,))}
    return Bracket(builder.pairings, _standings(keys, ranking.league_scores), builder.draws)


def match_count(format_: TournamentFormat, entrants: int) -> int:
    """The matches needed if nobody leaves, nothing is tied and no final is reset."""
    return format_.match_count(entrants) if entrants >= 2 else 0


def _standings(
    keys: Mapping[int, tuple[float, ...]], scores: Mapping[int, LeagueScore]
) -> list[Standing]:
    ascending = sorted(keys.values())
    standings = [
        Standing(entrant, len(ascending) - bisect_right(ascending, key) + 1, scores.get(entrant))
        for entrant, key in keys.items()
    ]
    return sorted(standings, key=lambda standing: (standing.place, standing.entrant))
