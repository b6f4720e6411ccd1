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
    match_id: int
    priority: int
    owner: int | None
    """Whoever asked for it, or else the owner of its first entrant."""


def any_queued() -> bool:
    return Match.objects.queued().exists()


def count_sent(resend_after: timedelta) -> int:
    """How many messages await a worker. Older ones may have been lost, and count as unsent."""
    sent = dict(Match.objects.queued().filter(sent_at__isnull=False).values_list("pk", "sent_at"))
    cutoff = timezone.now() - resend_after
    lost = [pk for pk, at in sent.items() if at and at < cutoff]
    # One at a time: locking several at once could deadlock with a tournament that does.
    for pk in lost:
        Match.objects.queued().filter(pk=pk, sent_at__lt=cutoff).update(sent_at=None)
    return len(sent) - len(lost)


def unsent(workers: Sequence[Worker] = (), *, only_retries: bool = False) -> list[Unsent]:
    """Oldest first. Given workers, only those that one of them has the runtimes for."""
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
    """It leaves out matches that none of them can play, which could stop the ladder for a day."""
    due = (
        Match.objects.queued()
        .filter(playable_by_any(workers))
        .exclude(not_before__gt=timezone.now())
    )
    return list(due.values_list("kind", flat=True)).count(Match.Kind.LADDER)


def decline(match_id: int, runtimes: Mapping[str, str]) -> bool:
    """True if a worker with these runtimes cannot play the match, which is then sent again."""
    beyond_it = Match.objects.queued().filter(~playable_by(runtimes), pk=match_id)
    return beyond_it.exists() and bool(beyond_it.update(sent_at=None))


def playable_by_any(workers: Sequence[Worker]) -> Q:
    kinds = {frozenset(worker.runtimes.items()) for worker in workers}
    return reduce(or_, (playable_by(dict(runtimes)) for runtimes in kinds), Q())


def playable_by(runtimes: Mapping[str, str]) -> Q:
    """A filter for the matches in which a worker with these runtimes can run every entrant."""
    unsupported = Entrant.objects.exclude(runs_on([runtimes], "version__"))
    return ~Q(Exists(unsupported.filter(match=OuterRef("pk"))))


def free_slots(workers: Iterable[Worker]) -> dict[Worker, int]:
    """For those that have any."""
    running = Match.objects.filter(status=Match.Status.RUNNING)
    busy = dict(running.values_list("worker").annotate(Count("pk")))
    return {one: free for one in workers if (free := one.slots - busy.get(one.name, 0)) > 0}
