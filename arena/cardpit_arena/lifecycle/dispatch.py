"""Which queued matches have been sent to the broker, and which are still to go."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from functools import reduce
from operator import or_
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Q
from django.utils import timezone

from cardpit_arena.bots.runtimes import runs_on
from cardpit_arena.matches.models import Entrant, Match
from cardpit_arena.operations.models import Worker

PRIORITY = (Match.Kind.TRIAL, Match.Kind.TOURNAMENT, Match.Kind.CHALLENGE, Match.Kind.LADDER)
RETRY = -1  # ahead of them all: it had its turn, and then lost its worker


class Unsent(NamedTuple):
    """A queued match that has not been sent. The lowest `priority` goes first."""

    match_id: int
    priority: int
    owner: int | None
    """Whoever asked for it, or else the owner of its first entrant."""


def any_queued() -> bool:
    return Match.objects.queued().exists()


def count_sent() -> int:
    """Counts the sent matches that no worker has claimed yet."""
    return Match.objects.queued().filter(sent_at__isnull=False).count()


def mark_lost_unsent(timeout: timedelta) -> None:
    """Marks unsent the matches sent more than `timeout` ago, whose messages may have been lost."""
    lost = Match.objects.queued().filter(sent_at__lt=timezone.now() - timeout)
    # One at a time: locking several at once could deadlock with a tournament that does.
    for pk in list(lost.values_list("pk", flat=True)):
        lost.filter(pk=pk).update(sent_at=None)


def unsent(workers: Sequence[Worker] = (), *, only_retries: bool = False) -> list[Unsent]:
    """The unsent matches that are due, oldest first.

    Given workers, it lists only those that one of them has the runtimes for.
    """
    rows = Match.objects.queued().filter(sent_at__isnull=True, entrants__position=0).order_by("pk")
    rows = rows.filter(playable_by_any(workers)).exclude(not_before__gt=timezone.now())
    if only_retries:
        rows = rows.filter(attempt__gt=0)
    fields = "pk", "kind", "attempt", "requested_by", "entrants__version__bot__owner"
    return [
        Unsent(pk, RETRY if attempt else PRIORITY.index(kind), requester or owner)
        for pk, kind, attempt, requester, owner in rows.values_list(*fields)
    ]


def ladder_backlog(workers: Sequence[Worker]) -> int:
    """Counts the queued ladder matches that are due and that one of these workers can play.

    Counting the unplayable ones too could stop the ladder for a day.
    """
    due = (
        Match.objects.queued()
        .filter(playable_by_any(workers))
        .exclude(not_before__gt=timezone.now())
    )
    return list(due.values_list("kind", flat=True)).count(Match.Kind.LADDER)


def decline(match_id: int, runtimes: Mapping[str, str]) -> bool:
    """Marks the match unsent if a worker with these runtimes cannot play it. True if it did."""
    unplayable = Match.objects.queued().filter(~playable_by(runtimes), pk=match_id)
    return unplayable.exists() and bool(unplayable.update(sent_at=None))


def playable_by_any(workers: Sequence[Worker]) -> Q:
    """A filter for the matches that one of these workers can play. With no workers, all pass."""
    runtime_sets = {frozenset(worker.runtimes.items()) for worker in workers}
    return reduce(or_, (playable_by(dict(runtimes)) for runtimes in runtime_sets), Q())


def playable_by(runtimes: Mapping[str, str]) -> Q:
    """A filter for the matches in which a worker with these runtimes can run every entrant."""
    unsupported = Entrant.objects.exclude(runs_on([runtimes], "version__"))
    return ~Q(Exists(unsupported.filter(match=OuterRef("pk"))))


def free_slots(workers: Iterable[Worker]) -> dict[Worker, int]:
    """The number of free slots of each worker that has any."""
    running = Match.objects.filter(status=Match.Status.RUNNING)
    busy = dict(running.values_list("worker").annotate(Count("pk")))
    return {
        worker: free for worker in workers if (free := worker.slots - busy.get(worker.name, 0)) > 0
    }
