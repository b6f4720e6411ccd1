"""Which queued matches have been sent to the broker, and which are still to go."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from functools import reduce
from operator import or_
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from cardpit_arena.bots.runtimes import playable_by
from cardpit_arena.lifecycle import retries
from cardpit_arena.matches.models import Match
from cardpit_arena.operations.models import Worker

PRIORITY = (Match.Kind.TRIAL, Match.Kind.TOURNAMENT, Match.Kind.CHALLENGE, Match.Kind.LADDER)
RESTART = -1  # ahead of them all: it had its turn, and then lost its worker
HOPELESS = timedelta(minutes=10)


class Unsent(NamedTuple):
    match_id: int
    priority: int
    owner: int | None
    """Whoever asked for it, or else the owner of its first entrant."""


def any_queued() -> bool:
    return _queued().exists()


def count_sent(resend_after: timedelta) -> int:
    """How many messages await a worker. Older ones may have been lost, and count as unsent."""
    sent = dict(_queued().filter(sent_at__isnull=False).values_list("pk", "sent_at"))
    cutoff = timezone.now() - resend_after
    lost = [pk for pk, at in sent.items() if at and at < cutoff]
    # One at a time: locking several at once could deadlock with a tournament that does.
    for pk in lost:
        _queued().filter(pk=pk, sent_at__lt=cutoff).update(sent_at=None)
    return len(sent) - len(lost)


def unsent(workers: Sequence[Worker] = (), *, only_restarts: bool = False) -> list[Unsent]:
    """Oldest first. Given workers, only those that one of them has the runtimes for."""
    rows = _queued().filter(sent_at__isnull=True, entrants__position=0).order_by("pk")
    rows = rows.filter(_playable_by_any(workers)).exclude(not_before__gt=timezone.now())
    if only_restarts:
        rows = rows.filter(attempt__gt=0)
    fields = "pk", "kind", "attempt", "requested_by", "entrants__version__bot__owner"
    return [
        Unsent(pk, RESTART if attempt else PRIORITY.index(kind), requester or owner)
        for pk, kind, attempt, requester, owner in rows.values_list(*fields)
    ]


def ladder_backlog(workers: Sequence[Worker]) -> int:
    """It leaves out matches that none of them can play, which could stop the ladder for a day."""
    due = _queued().filter(_playable_by_any(workers)).exclude(not_before__gt=timezone.now())
    return list(due.values_list("kind", flat=True)).count(Match.Kind.LADDER)


def mark_sent(match_id: int) -> bool:
    """False if another scheduler was quicker."""
    return bool(_queued().filter(pk=match_id, sent_at__isnull=True).update(sent_at=timezone.now()))


def decline(match_id: int, runtimes: Mapping[str, str]) -> bool:
    """True if a worker with these runtimes cannot play the match, which is then sent again."""
    beyond_it = _queued().filter(~playable_by(runtimes), pk=match_id)
    return beyond_it.exists() and bool(beyond_it.update(sent_at=None))


def give_up_on_unplayable() -> None:
    """A worker that is only down stays on the roll for a day, and its matches wait for it."""
    if not Worker.objects.live().exists():
        return
    unplayable = _queued().filter(
        ~_playable_by_any(list(Worker.objects.all())), created_at__lt=timezone.now() - HOPELESS
    )
    for match_id in list(unplayable.values_list("pk", flat=True)):
        with transaction.atomic():
            if match := _queued().filter(pk=match_id).select_for_update(no_key=True).first():
                reason = "No one worker has the runtimes of all its entrants."
                retries.give_up(match, reason, "No worker has the runtime for")


def _playable_by_any(workers: Sequence[Worker]) -> Q:
    kinds = {frozenset(worker.runtimes.items()) for worker in workers}
    return reduce(or_, (playable_by(dict(runtimes)) for runtimes in kinds), Q())


def _queued() -> QuerySet[Match]:
    return Match.objects.filter(status=Match.Status.QUEUED)
