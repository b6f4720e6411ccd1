"""How long a tournament will take: a range, from quick bots to the full clock."""

import os
from dataclasses import dataclass

from django.db.models import Q, Sum

from cardpit_arena.matches import blocks, indexes
from cardpit_arena.matches.budget import LEG_START_SECONDS, match_seconds
from cardpit_arena.matches.models import Match
from cardpit_arena.matches.planning import unindexed
from cardpit_arena.operations.models import Worker
from cardpit_arena.tournaments.models import Tournament
from cardpit_engine.tournaments import match_count

SAMPLE_SIZE = 20  # recent ladder matches that are timed


@dataclass(frozen=True)
class Estimate:
    matches: int
    seconds: int
    """With bots as quick as those on the game's ladder."""
    max_seconds: int
    """With bots that use all their clock."""


def estimate(tournament: Tournament, entrants: int) -> Estimate:
    """How many matches the tournament will take with this many entrants, and how long.

    It assumes that the tournament has the live workers to itself, and that no match is tied. The
    tournament may be unsaved, as `Plan.to_tournament` gives it.
    """
    format_ = tournament.get_format()
    count, legs = match_count(format_, entrants), format_.entrants_per_match
    quick, full, exchanges = match_seconds(tournament, legs)
    start = legs * LEG_START_SECONDS + exchanges
    quick = min(start + (quick - start) * _ladder_pace(tournament.game), full)
    # However many workers there are, the rounds come one after another.
    rounds, slots = min((entrants - 1).bit_length(), count), _slots()

    def total(seconds: float) -> int:
        return round(max(count * seconds / slots, rounds * (seconds + tournament.pause_seconds)))

    return Estimate(count, total(quick), total(full))


def _slots() -> int:
    slots = Worker.objects.live().aggregate(slots=Sum("slots"))["slots"]
    return int(slots or os.cpu_count() or 1)


def _ladder_pace(game: str) -> float:
    """How long the game's recent ladder matches took to play, as a multiple of what was expected.

    Other matches are left out, since their clocks and options are anybody's choice.
    """
    scopes = indexes.of_everyone().where(
        lambda one: one.is_public and one.game == game and one.kind == Match.Kind.LADDER
    )
    latest = Match.objects.filter(pk__in=scopes.ids(blocks.ALL[0], 10 * SAMPLE_SIZE))
    recent = latest.filter(
        unindexed(Q(kind=Match.Kind.LADDER, status=Match.Status.FINISHED, tables__gt=2))
    )
    taken = expected = 0.0
    for match in recent.order_by("-id")[:SAMPLE_SIZE]:
        if match.started_at and match.ended_at and match.tables:
            legs = match.tables / match.deals
            leg = match_seconds(match, 1)
            fixed = LEG_START_SECONDS + leg.exchanges  # which `estimate` does not multiply
            taken += (match.ended_at - match.started_at).total_seconds() - legs * fixed
            expected += legs * (leg.quick - fixed)
    return max(taken, 0) / expected if expected else 1.0
