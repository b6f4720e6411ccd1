"""Takes back the results of a worker that turned out to be broken, or in the wrong hands."""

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


def answers_to(name: str, wanted: str) -> bool:
    """A host stands for all its HOST:PID, since each restart brings a new one."""
    host, _, pid = name.rpartition(":")
    return wanted == name or (wanted == host and pid.isdecimal())


def played_by(
    workers: Collection[str], since: datetime | None, until: datetime | None
) -> QuerySet[Match]:
    """The matches that they had in play at any moment between the two times."""
    matches = Match.objects.filter(worker__in=workers)
    if since:
        matches = matches.exclude(ended_at__lt=since)
    return matches.filter(started_at__lt=until) if until else matches


def results_among(matches: QuerySet[Match]) -> QuerySet[Match]:
    """Not trials: a version's verdict is final, and counts towards nothing."""
    return matches.filter(status=Match.Status.FINISHED).exclude(kind=Match.Kind.TRIAL)


@transaction.atomic
def void_result(match_id: int) -> None:
    """One match to a transaction, which keeps locks in the order that workers take them."""
    if fixture := Fixture.objects.filter(pk=match_id).first():
        _void_fixture(progress.locked(fixture.tournament_id), fixture)
    else:
        void_match(match_id)
    reason = "The operator voided its worker's matches."
    Match.objects.filter(pk=match_id).update(last_failure=reason)


def _void_fixture(tournament: Tournament, fixture: Fixture) -> None:
    live = tournament.fixtures.filter(state__in=[Fixture.State.PENDING, Fixture.State.COUNTED])
    if not live.filter(pk=fixture.pk).exists():
        return  # it went with an earlier one
    text = f"Match {fixture.pk} was voided by the arena's operator, who distrusts its worker."
    progress.note(tournament, None, "voided", text)
    # Extra deal sets were played only because of this result.
    for each in live.filter(pairing=fixture.pairing, pk__gte=fixture.pk):
        progress.void(each)
    if tournament.status == Tournament.Status.CANCELLED:
        progress.changed(tournament)
    else:
        progress.advance(tournament)
