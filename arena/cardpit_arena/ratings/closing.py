"""Whether a contest's ladder is open, settling after the close, or final."""

from datetime import datetime

from django.db import models, transaction
from django.db.models import Exists, Expression, Max, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from cardpit_arena.contests.models import Contest, Team
from cardpit_arena.matches.models import Match
from cardpit_arena.ratings import fitting, services
from cardpit_arena.ratings.ladders import Ladder, contest_key
from cardpit_arena.ratings.models import Ledger, Rating
from cardpit_arena.ratings.queries import ranked


class LadderState(models.TextChoices):
    OPEN = "open"  # some team may still change its entry
    SETTLING = "settling"
    FINAL = "final"


def with_state(contests: QuerySet[Contest]) -> QuerySet[Contest]:
    """Adds what `ladder_state` and `last_deadline` need, so that they make no query."""
    teams = Team.objects.filter(contest=OuterRef("pk")).order_by().values("contest")
    final = Ledger.objects.filter(ladder=OuterRef("ladder_key"), final_at__isnull=False)
    return contests.annotate(
        ladder_key=contest_key(),
        last_extension=Subquery(teams.annotate(last=Max("closes_at")).values("last")),
        marked_final=Exists(final),
    )


def ladder_state(contest: Contest) -> LadderState:
    contest = _annotated(contest)
    deadline = last_deadline(contest)
    if deadline is None or deadline > timezone.now():
        return LadderState.OPEN
    return LadderState.FINAL if vars(contest)["marked_final"] else LadderState.SETTLING


def last_deadline(contest: Contest) -> datetime | None:
    """When the last team's entry freezes. None if the contest has no closing time."""
    if contest.closes_at is None:
        return None
    extension: datetime | None = vars(_annotated(contest))["last_extension"]
    return max(contest.closes_at, extension or contest.closes_at)


def not_final() -> QuerySet[Contest]:
    """The contests whose ladders take matches, from `with_state`."""
    return with_state(Contest.objects.all()).filter(Q(marked_final=False))


def reopened(now: datetime | Expression) -> QuerySet[Contest]:
    """The contests that are open again, although their ladders are still marked as final."""
    later = Q(closes_at=None) | Q(closes_at__gt=now) | Q(last_extension__gt=now)
    return with_state(Contest.objects.all()).filter(later, Q(marked_final=True))


def reopen(contest: Contest) -> None:
    """Lets its ladder play again. It does nothing unless the ladder is final."""
    services.reopen(Ladder.for_contest(contest))


def lock_if_final(contest: Contest) -> None:
    """Takes the lock that `reopen` would, for a caller who has to lock a bot in between."""
    final = Ledger.objects.filter(ladder=Ladder.for_contest(contest).key, final_at__isnull=False)
    list(final.select_for_update())


@transaction.atomic
def make_final(contest: Contest, length: int) -> bool:
    """Freezes a ladder that was found to have settled when its ledger had this length.

    False if anything has changed since `contest` was read with `with_state`.
    """
    locked = Contest.objects.select_for_update(no_key=True).filter(pk=contest.pk).first()
    if locked is None or _terms(locked) != _terms(contest):
        return False
    ladder = Ladder.for_contest(contest)
    ledger = services.lock_ledger(ladder)
    if ledger.length != length or is_playing(contest) or not fitting.is_fitted(ladder, length):
        return False
    Rating.objects.filter(pk__in=list(ranked(ladder).values_list("pk", flat=True))).update(
        final=True
    )
    ledger.final_at = timezone.now()
    ledger.save(update_fields=["final_at"])
    return True


def is_playing(contest: Contest) -> bool:
    """Whether one of its trials or ladder matches has yet to end."""
    kinds = Match.Kind.TRIAL, Match.Kind.LADDER
    return Match.objects.unfinished().filter(contest=contest, kind__in=kinds).exists()


def _terms(contest: Contest) -> object:
    return contest.setup_number, contest.closes_at, last_deadline(contest)


def _annotated(contest: Contest) -> Contest:
    if "marked_final" in vars(contest):
        return contest
    return with_state(Contest.objects.all()).get(pk=contest.pk)
