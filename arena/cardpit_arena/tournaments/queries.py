"""Reading tournaments, and who may see and run them."""

import os
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet, Sum

from cardpit_arena.accounts.models import Viewer
from cardpit_arena.matches.models import Match
from cardpit_arena.matches.queries import matches
from cardpit_arena.operations.models import Worker
from cardpit_arena.tournaments.models import Tournament
from cardpit_engine.catalog import rules_for
from cardpit_engine.tournaments import match_count

START_SECONDS = 0.55  # for each leg's sandboxes, while every core is busy
USUAL_SECONDS = 3.0  # for a ladder match's play, until this arena has timed some
SAMPLE = 20


def visible_to(viewer: Viewer) -> QuerySet[Tournament]:
    """A private tournament is for its organiser, staff, and those who have given its code."""
    everything = Tournament.objects.all()
    if viewer.is_staff:
        return everything
    if not viewer.is_authenticated:
        return everything.filter(private=False)
    joined = Tournament.members.through.objects.filter(user=viewer.pk).values("tournament")
    return everything.filter(Q(private=False) | Q(organiser=viewer.pk) | Q(pk__in=joined))


def visible_matches(viewer: Viewer) -> QuerySet[Match]:
    """The matches that the viewer may open: all but those of others' private tournaments."""
    return matches().filter(Q(private=False) | Q(fixture__tournament__in=visible_to(viewer)))


def tournaments(viewer: Viewer) -> QuerySet[Tournament]:
    """Those that the viewer may see, newest first, with their organisers and `entry_count`."""
    counted = visible_to(viewer).annotate(entry_count=Count("entries"))
    return counted.select_related("organiser").order_by("-id")


def may_direct(viewer: Viewer, tournament: Tournament) -> bool:
    """Start, cancel, seed, void and disqualify; and read the join code."""
    return viewer.is_staff or (viewer.is_authenticated and tournament.organiser_id == viewer.pk)


@dataclass(frozen=True)
class Estimate:
    matches: int
    seconds: int


def estimate(tournament: Tournament, entrants: int) -> Estimate:
    """Assumes that it has today's workers to itself, and bots as quick as the recent ones.

    The tournament may be unsaved, as `Plan.checked` gives it.
    """
    format_ = tournament.rules
    count = match_count(format_, entrants)
    legs = format_.table_size if format_.kind == "heats" else 2
    each = legs * (START_SECONDS + tournament.deals * _seconds_a_table(tournament))
    # However many workers there are, the rounds come one after another.
    rounds = min((entrants - 1).bit_length(), count)
    busy = count * each / _slots()
    return Estimate(count, round(max(busy, rounds * (each + tournament.pause_seconds))))


def _slots() -> int:
    slots = Worker.objects.live().aggregate(slots=Sum("slots"))["slots"]
    return int(slots or os.cpu_count() or 1)


def _seconds_a_table(tournament: Tournament) -> float:
    latest = Match.objects.filter(game=tournament.game).order_by("-id").values("pk")[: 10 * SAMPLE]
    recent = Match.objects.filter(
        pk__in=latest, status=Match.Status.FINISHED, options=tournament.options, tables__gt=2
    )
    seconds = tables = 0.0
    for match in recent.order_by("-id")[:SAMPLE]:
        if match.started_at and match.ended_at and match.tables:
            legs = match.tables / match.deals
            seconds += (match.ended_at - match.started_at).total_seconds() - legs * START_SECONDS
            tables += match.tables
    if not tables:
        return USUAL_SECONDS / (2 * rules_for(tournament.game).ladder.deals)
    return max(seconds, 0) / tables
