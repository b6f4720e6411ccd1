"""How slowly bots play, judged by their latest matches."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Count, Max, Min, Q, QuerySet

from cardpit_arena.bots.models import Bot
from cardpit_arena.common.compiled import OneOf, compiled
from cardpit_arena.matches.budget import LEG_START_SECONDS, match_seconds
from cardpit_arena.matches.models import Entrant, Match

# How far back to look for a match like this one.
MAX_EARLIER = 200
PACE_MATCHES = 3
# What starting its bots may take on a busy host, whatever the number of deals.
START_SECONDS = 5
MAX_UNION = 400  # SQLite joins at most 500 queries

# The inner limit leaves one plan: to walk back along the version's index, and stop early.
LATEST_RESULTS = """
SELECT * FROM (
    SELECT %s, match_id FROM (
        SELECT match_id, scope, place FROM {table} WHERE version_id = %s
        ORDER BY match_id DESC LIMIT {earlier}
    ) AS played
    WHERE place IS NOT NULL AND {find}(scope, %s) > 0 ORDER BY match_id DESC LIMIT {count}
) AS latest"""


class Setup(NamedTuple):
    """The fields of a match that decide its length."""

    game: str
    seats: int
    options: Mapping[str, Any]
    deals: int
    table_seconds: float
    decision_seconds: float


class Entry(NamedTuple):
    """An uploaded version in one game."""

    version: int
    game: str
    owner: int


class Sample(NamedTuple):
    """One of a bot's finished matches."""

    quick_seconds: float
    seconds: float
    alone: bool
    """Whether it met only house bots."""


class _Earlier(NamedTuple):
    sample: Sample | None
    faulted: set[int]
    """Some of the versions that faulted: two, if there were as many."""


def read_paces(entries: Collection[Entry]) -> dict[Entry, float]:
    """Each one's `_pace` in its latest matches that no opponent's fault cut short."""
    paces = {}
    for count in PACE_MATCHES, MAX_EARLIER:  # the last few will nearly always do
        latest = _latest_results([entry for entry in entries if entry not in paces], count)
        earlier = _read_matches({pk for ids in latest.values() for pk in ids})
        for entry, ids in latest.items():
            own = [earlier[pk] for pk in dict.fromkeys(ids) if pk in earlier]
            whole = [one.sample for one in own if one.faulted <= {entry.version}]
            if len(whole) >= PACE_MATCHES or len(ids) < count or count == MAX_EARLIER:
                paces[entry] = _pace([sample for sample in whole[:PACE_MATCHES] if sample])
    return paces


def _latest_results(entries: Sequence[Entry], count: int) -> dict[Entry, list[int]]:
    """The match of each one's last `count` results in its game, latest first."""
    find = "instr" if connection.vendor == "sqlite" else "strpos"
    table = Entrant._meta.db_table
    select = LATEST_RESULTS.format(table=table, earlier=MAX_EARLIER, find=find, count=count)
    found = defaultdict(list)
    for start in range(0, len(entries), MAX_UNION):
        some = list(enumerate(entries[start : start + MAX_UNION], start))
        values = [value for n, one in some for value in (n, one.version, f"/{one.game}/")]
        with connection.cursor() as cursor:
            cursor.execute(" UNION ALL ".join([select] * len(some)), values)
            for number, match in cursor.fetchall():
                found[number].append(match)
    return {entry: sorted(found[number], reverse=True) for number, entry in enumerate(entries)}


def _read_matches(ids: Collection[int]) -> dict[int, _Earlier]:
    matches = {}
    for pk, began, ended, size, uploaded, low, high, *setup in (
        _timed().rows(ids=ids) if ids else ()
    ):
        sample = None
        if began and ended and (play := play_seconds(Setup._make(setup), size)) > 0:
            sample = Sample(play, (ended - began).total_seconds(), uploaded == 1)
        matches[pk] = _Earlier(sample, {low, high} - {None})
    return matches


@compiled
def _timed() -> QuerySet[Any, Any]:
    house = Q(entrants__bot__in=Bot.objects.exclude(house=""))
    faulted = Q(entrants__fault_kind__gt="")
    matches = Match.objects.filter(OneOf("pk", "ids")).values("pk")
    counted = matches.annotate(
        size=Count("entrants"),
        uploaded=Count("entrants__version", distinct=True, filter=~house),
        low=Min("entrants__version", filter=faulted),
        high=Max("entrants__version", filter=faulted),
    )
    fields = "pk", "started_at", "ended_at", "size", "uploaded", "low", "high"
    return counted.values_list(*fields, *Setup._fields)


def _pace(samples: list[Sample]) -> float:
    """How many times as long as quick bots a bot plays, or 0 if that is unknown.

    Its quickest recent match counts, since the others may have had a slow opponent or a busy host.
    """
    # A match against house bots alone shows its own pace, and a smaller one adds only noise.
    enough = max((play for play, _, alone in samples if alone), default=0)
    paces = ((seconds - START_SECONDS) / play for play, seconds, _ in samples if play >= enough)
    return max(min(paces, default=0), 0)


def play_seconds(setup: Setup, entrants: int) -> float:
    """What quick bots' decisions would take: the part of a match that a slow bot multiplies."""
    seconds = match_seconds(setup, entrants)
    return seconds.quick - seconds.exchanges - entrants * LEG_START_SECONDS
