"""Voids the results of a worker that turned out to be broken or compromised."""

from collections.abc import Collection
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from cardpit_arena.matches.models import Match
from cardpit_arena.ratings.services import void_match
from cardpit_arena.tournaments import progress
from cardpit_arena.tournaments.models import Fixture, Tournament


def worker_names() -> list[str]:
    """Every worker that has had a match."""
    names = Match.objects.exclude(worker="").values_list("worker", flat=True)
    return sorted(names.distinct())


def matches_worker_name(name: str, wanted: str) -> bool:
    """Whether `wanted` is this worker's name, or the HOST of its HOST:PID.

    A host matches all its workers, since each restart brings a new PID.
    """
    host, _, pid = name.rpartition(":")
    return wanted == name or (wanted == host and pid.isdecimal())


def played_by(
    workers: Collection[str], since: datetime | None, until: datetime | None
) -> QuerySet[Match]:
    """The matches that these workers had in play at any moment between the two times."""
    matches = Match.objects.filter(worker__in=workers)
    if since:
        matches = matches.exclude(ended_at__lt=since)
    return matches.filter(started_at__lt=until) if until else matches


def voidable(matches: QuerySet[Match]) -> QuerySet[Match]:
    """The finished matches, except trials: a verdict is final, and counts towards nothing."""
    return matches.filter(status=Match.Status.FINISHED).exclude(kind=Match.Kind.TRIAL)


@transaction.atomic
def void_result(match_id: int) -> None:
    """Voids a finished match, and repairs its tournament if it has one.

    Each match has its own transaction, which keeps locks in the order that workers take them.
    """
    if fixture := Fixture.objects.filter(pk=match_id).first():
        _void_fixture(progress.lock(fixture.tournament_id), fixture)
    else:
        void_match(match_id)
    reason = "The operator voided its worker's matches."
    Match.objects.filter(pk=match_id).update(last_failure=reason)


def _void_fixture(tournament: Tournament, fixture: Fixture) -> None:
    if not tournament.live_fixtures().filter(pk=fixture.pk).exists():
        return  # It was voided with an earlier match.
    text = f"Match {fixture.pk} was voided by the arena's operator, who distrusts its worker."
    progress.add_audit_line(tournament, None, "voided", text)
    progress.void_with_extra_deals(tournament, fixture)
    if tournament.status == Tournament.Status.CANCELLED:
        progress.save_revision(tournament)
    else:
        progress.advance(tournament)
