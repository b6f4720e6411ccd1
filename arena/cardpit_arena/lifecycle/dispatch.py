"""Which queued matches have been sent to the broker, and which workers can play them."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta
from functools import reduce
from operator import or_
from typing import Any

from django.db import connection
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from cardpit_arena.bots.runtimes import runs_on
from cardpit_arena.catalog.models import PluginGame
from cardpit_arena.common.compiled import OneOf, Param, compiled
from cardpit_arena.matches.models import Entrant, Match
from cardpit_arena.operations.models import Worker

Offers = frozenset[tuple[frozenset[tuple[str, str]], frozenset[tuple[str, str]]]]
"""The versions of the runtimes and of the plug-ins that each kind of worker has."""


def mark_sent(match_ids: Sequence[int]) -> list[int]:
    """Notes that these matches are going to the broker, and returns those for which it is news."""
    now = timezone.now()
    if _set_sent_at(match_ids, now) == len(match_ids):
        return list(match_ids)
    marked = {pk for pk, time in _sent().rows() if time == now}
    return [pk for pk in match_ids if pk in marked]


def mark_lost_unsent(timeout: timedelta, surplus: int = 0) -> list[int]:
    """Marks unsent the matches sent more than `timeout` ago, whose messages may have been lost.

    So too the last `surplus` to be sent, whose messages would wait in the broker. Returns the
    ids of the first kind.
    """
    sent, time = _sent().rows(), timezone.now() - timeout
    if ids := [pk for n, (pk, sent_at) in enumerate(sent) if n < surplus or sent_at < time]:
        _set_sent_at(ids, None)
    return [pk for pk, sent_at in sent if sent_at < time]


def _set_sent_at(match_ids: Sequence[int], time: datetime | None) -> int:
    """Marks queued matches as sent, or as unsent, and returns how many were not so already.

    It skips a locked one: waiting for several could deadlock with a tournament that locks them.
    """
    table, ids = Match._meta.db_table, ", ".join(["%s"] * len(match_ids))
    state = "sent_at IS NULL" if time else "sent_at IS NOT NULL"
    skip = "FOR NO KEY UPDATE SKIP LOCKED" if connection.features.has_select_for_update else ""
    chosen = f"SELECT id FROM {table} WHERE id IN ({ids}) AND status = %s AND {state} {skip}"
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {table} SET sent_at = %s WHERE id IN ({chosen})",
            [connection.ops.adapt_datetimefield_value(time), *match_ids, Match.Status.QUEUED.value],
        )
        return int(cursor.rowcount)


@compiled
def _sent() -> QuerySet[Any, Any]:
    sent = Match.objects.queued().filter(sent_at__isnull=False)
    return sent.order_by("-sent_at", "-pk").values_list("pk", "sent_at")


def is_sent(match_id: int) -> bool:
    """False if the scheduler has taken the match back since it sent a message."""
    return any(_time_sent().column(match=match_id))


@compiled
def _time_sent() -> QuerySet[Any, Any]:
    return Match.objects.filter(pk=Param("match")).values_list("sent_at")


def offers_of(workers: Sequence[Worker]) -> Offers:
    return frozenset(
        (frozenset(one.runtimes.items()), frozenset(one.games.items())) for one in workers
    )


def playable(match_ids: Collection[int], offers: Offers) -> set[int]:
    """Those of the matches that some worker with one of these offers can play."""
    return set(_playable(offers).column(ids=match_ids))


@compiled
def _playable(offers: Offers) -> QuerySet[Any, Any]:
    return Match.objects.filter(playable_with(offers), OneOf("pk", "ids")).values_list("pk")


def ladder_backlog(offers: Offers, held_back: Collection[int], contest: int | None = None) -> int:
    """Counts the queued ladder matches that are due and can be played with one of these offers.

    They are one contest's, or the public ladders'. Counting the unplayable ones too, or those held
    back for being long, could stop the ladder.
    """
    rows = _due_on_ladders(offers).rows(now=timezone.now())
    return sum(its_contest == contest and pk not in held_back for pk, its_contest in rows)


@compiled
def _due_on_ladders(offers: Offers) -> QuerySet[Any, Any]:
    ladder = Match.objects.queued().filter(kind=Match.Kind.LADDER, requested_by=None)
    due = Q(not_before=None) | Q(not_before__lte=Param("now"))
    return ladder.filter(due, playable_with(offers)).values_list("pk", "contest")


def decline(match_id: int, runtimes: Mapping[str, str], games: Mapping[str, str]) -> bool:
    """Marks the match unsent if a worker with these cannot play it. True if it did."""
    offer = frozenset(runtimes.items()), frozenset(games.items())
    if playable([match_id], frozenset([offer])):
        return False
    return bool(Match.objects.queued().filter(pk=match_id).update(sent_at=None))


def playable_with(offers: Offers) -> Q:
    """A filter for the matches that can be played with one of these offers. With none, all pass."""
    filters = (playable_by(dict(runtimes)) & _has_game(dict(games)) for runtimes, games in offers)
    return reduce(or_, filters, Q())


def runnable_by_any(workers: Sequence[Worker]) -> Q:
    """A filter for the matches that one of these workers can play, if it has their plug-ins."""
    runtime_sets = {frozenset(worker.runtimes.items()) for worker in workers}
    return reduce(or_, (playable_by(dict(runtimes)) for runtimes in runtime_sets), Q())


def playable_by(runtimes: Mapping[str, str]) -> Q:
    """A filter for the matches in which a worker with these runtimes can run every entrant."""
    unsupported = Entrant.objects.exclude(runs_on([runtimes], "version__"))
    return ~Q(Exists(unsupported.filter(match=OuterRef("pk"))))


def _has_game(games: Mapping[str, str]) -> Q:
    """A filter for the matches of built-in games, and of plug-ins in these versions."""
    offered = reduce(or_, (Q(pk=game, build=build) for game, build in games.items()), Q(pk__in=[]))
    lacking = PluginGame.objects.exclude(offered & Q(installed=True))
    return ~Q(Exists(lacking.filter(pk=OuterRef("game"))))
