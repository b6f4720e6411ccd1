"""Reads which versions have entered which ladders."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

from django.db.models import Exists, OuterRef, Q, QuerySet

from cardpit_arena.bots import queries as bots
from cardpit_arena.bots.runtimes import runs_on
from cardpit_arena.common.compiled import OneOf, compiled
from cardpit_arena.contests import queries as contest_queries
from cardpit_arena.contests.models import Contest
from cardpit_arena.operations.models import Worker
from cardpit_arena.ratings.ladders import Ladder

Versions = frozenset[tuple[str, str]]  # of runtimes, by name


class Seat(NamedTuple):
    """A version that has entered a ladder."""

    version: int
    bot: int
    owner: int | None
    runnable: bool


class Runtimes(NamedTuple):
    """What the workers have."""

    live: Versions
    listed: Versions | None
    """With those of workers that are down. None while all are, when every bot is waited for."""

    @classmethod
    def read(cls) -> Self:
        rows = _workers().rows()
        live = [runtimes for runtimes, is_live in rows if is_live]
        return cls(_versions(live), _versions(runtimes for runtimes, _ in rows) if live else None)


def read_seats(
    contests: Sequence[Contest] | None, runtimes: Runtimes, only: Collection[int] | None = None
) -> dict[str, list[Seat]]:
    """The seats on these contests' ladders, or else on the public ones, by the ladder's key.

    A contest's include the entries whose workers are down just now. One that no listed worker can
    run is left out, or the ladder would wait for it for ever. `only` names some versions.
    """
    seats = defaultdict(list)
    if contests is None:
        for game, version, bot, owner in _public(runtimes.live, only is not None).rows(only=only):
            seats[game].append(Seat(version, bot, owner, True))
    else:
        keys = {contest.pk: Ladder.for_contest(contest).key for contest in contests}
        for pk, *seat in _in_contests(runtimes, only is not None).rows(contests=keys, only=only):
            seats[keys[pk]].append(Seat._make(seat))
    return dict(seats)


@compiled
def _public(live: Versions, some: bool) -> QuerySet[Any, Any]:
    entries = bots.ladder_entries().filter(_runs_on(live, "bot__active_version__"))
    entries = entries.filter(OneOf("bot__active_version", "only")) if some else entries
    return entries.order_by("pk").values_list("game", "bot__active_version", "bot", "bot__owner")


@compiled
def _in_contests(runtimes: Runtimes, some: bool) -> QuerySet[Any, Any]:
    entries = contest_queries.ladder_entries().filter(OneOf("contest", "contests"))
    if runtimes.listed is not None:
        entries = entries.filter(_runs_on(runtimes.listed, "version__"))
    entries = entries.filter(OneOf("version", "only")) if some else entries
    entries = entries.annotate(runnable=_runs_on(runtimes.live, "version__")).order_by("pk")
    return entries.values_list("contest", "version", "bot", "bot__owner", "runnable")


@compiled
def _workers() -> QuerySet[Any, Any]:
    live = Exists(Worker.objects.live().filter(pk=OuterRef("pk")))
    return Worker.objects.values_list("runtimes", live)


def _runs_on(versions: Versions, path: str) -> Q:
    return runs_on([dict([pair]) for pair in versions], path)


def _versions(workers: Iterable[Mapping[str, str]]) -> Versions:
    return frozenset(pair for runtimes in workers for pair in runtimes.items())
