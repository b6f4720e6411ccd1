"""How long a match should take, judged by its settings and by the matches before it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from django.db.models import (
    BigIntegerField,
    Case,
    Count,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    When,
)
from django.db.models.functions import Coalesce

from cardpit_arena.bots.models import BotVersion
from cardpit_arena.common.compiled import OneOf, compiled
from cardpit_arena.lifecycle.policy import LONG_SECONDS
from cardpit_arena.matches.budget import LEG_START_SECONDS, match_seconds
from cardpit_arena.matches.models import Entrant, Match

# How far back to look for a match like this one.
MAX_EARLIER = 200
PACE_MATCHES = 3
# What starting its bots may take on a busy host, whatever the number of deals.
START_SECONDS = 5
# A busy host can triple a match, so a bot is slow only if it leaves no doubt.
SLOW_SECONDS = 3 * LONG_SECONDS

Sort = tuple[str, int | None]  # a kind, and whoever asked for it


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


class Estimate(NamedTuple):
    seconds: float
    slow: frozenset[Entry] = frozenset()
    """The entrants that make it long."""

    @property
    def long(self) -> bool:
        return self.seconds > LONG_SECONDS


class _Known(NamedTuple):
    estimate: Estimate
    versions: frozenset[int] = frozenset()
    """The uploaded ones, whose paces the estimate rests on."""
    sort: Sort = ("", None)
    setup: Setup | None = None


class Lengths:
    """It remembers its answers, until `forget` is told of matches that have ended."""

    def __init__(self) -> None:
        self._known: dict[int, _Known] = {}
        self._doubts: defaultdict[Sort, dict[str, bool]] = defaultdict(dict)
        self._groups: list[Collection[int]] = []

    def estimate(self, match_id: int) -> Estimate:
        return self._get(match_id).estimate

    def in_doubt(self, match_id: int) -> bool:
        """Whether its user's earlier matches suggest that it is long, whatever its bots' paces."""
        _, _, sort, setup = self._get(match_id)
        if setup is None or sort[0] == Match.Kind.LADDER:
            return False
        doubts, key = self._doubts[sort], "" if sort[0] == Match.Kind.TRIAL else repr(setup)
        if key not in doubts:
            doubts[key] = _in_doubt(sort, setup)
        return doubts[key]

    def expect(self, *groups: Collection[int]) -> None:
        """Has a question about one match of a group load the whole group."""
        self._groups = list(groups)

    def load(self, match_ids: Iterable[int]) -> None:
        """Estimates these matches, in two queries however many they are."""
        if not (wanted := {pk for pk in match_ids if pk not in self._known}):
            return
        seats = defaultdict(list)
        for pk, *seat in _seats().rows(ids=wanted):
            seats[pk].append(seat)
        earlier = {pk for rows in seats.values() for row in rows for pk in row[-PACE_MATCHES:]}
        samples = _samples({pk for pk in earlier if pk})
        self._known |= dict.fromkeys(wanted, _Known(Estimate(0)))  # those that have been deleted
        for pk, rows in seats.items():
            _, _, kind, user, *fields = rows[0][:-PACE_MATCHES]
            setup = Setup._make(fields)
            paces = {
                Entry(version, setup.game, owner): _pace(
                    [samples[one] for one in rest[-PACE_MATCHES:] if one in samples]
                )
                for version, owner, *rest in rows
                if owner is not None
            }
            versions = frozenset(entry.version for entry in paces)
            self._known[pk] = _Known(
                _estimate(setup, len(rows), paces), versions, (kind, user), setup
            )

    def forget(
        self, ended: Collection[int], running: Collection[int], waiting: Collection[int]
    ) -> None:
        """Drops what the `ended` matches may have changed, and the matches that are not named.

        A running match keeps its estimate, since it shows its own length.
        """
        versions = set()
        for version, kind, user in _entrants().rows(ids=ended):
            versions.add(version)
            self._doubts.pop((kind, user), None)
        self._known = {
            pk: known
            for pk, known in self._known.items()
            if pk in running or (pk in waiting and known.versions.isdisjoint(versions))
        }
        for sort in self._doubts.keys() - {known.sort for known in self._known.values()}:
            del self._doubts[sort]

    def _get(self, match_id: int) -> _Known:
        if match_id not in self._known:
            self.load(next((group for group in self._groups if match_id in group), [match_id]))
        return self._known[match_id]


def _estimate(setup: Setup, size: int, paces: Mapping[Entry, float]) -> Estimate:
    play = _play_seconds(setup, size)
    seconds = {entry: START_SECONDS + pace * play for entry, pace in paces.items()}
    slow = frozenset(entry for entry in paces if seconds[entry] > SLOW_SECONDS)
    slowest = max(seconds.values(), default=0)
    quick = match_seconds(setup, size).quick
    return Estimate(max(quick, slowest if slow else min(slowest, LONG_SECONDS)), slow)


@compiled
def _entrants() -> QuerySet[Any, Any]:
    seats = Entrant.objects.filter(OneOf("match", "ids")).order_by()
    return seats.values_list("version", "match__kind", "match__requested_by")


@compiled
def _seats() -> QuerySet[Any, Any]:
    """Each entrant of some matches, and last the ids of the matches that show its pace.

    Those are its latest in the game that no opponent's fault cut short.
    """
    played = Entrant.objects.filter(version=OuterRef("version")).order_by("-match_id")
    oldest = Subquery(played.values("match")[MAX_EARLIER - 1 : MAX_EARLIER])
    seats = Entrant.objects.filter(OneOf("match", "ids")).alias(
        oldest=Coalesce(oldest, 0, output_field=BigIntegerField())
    )
    same = Q(version=OuterRef("version"))
    # A version's later copies in a match are passed over too, so that the match counts once.
    spoilers = Entrant.objects.filter(match=OuterRef("match")).filter(
        (~same & ~Q(fault_kind="")) | (same & Q(position__lt=OuterRef("position")))
    )
    # Subqueries and not joins, so that the one plan is to walk back along the version's index.
    game = Match.objects.filter(pk=OuterRef("match")).values("game")
    latest = played.alias(
        game=Subquery(game), spoilt=Subquery(spoilers.order_by().values("pk")[:1])
    ).filter(
        match__gte=OuterRef("oldest"),
        place__isnull=False,
        game=OuterRef("match__game"),
        spoilt=None,
    )
    earlier = [
        Case(When(version__bot__house="", then=Subquery(latest.values("match")[n : n + 1])))
        for n in range(PACE_MATCHES)
    ]
    fields = (f"match__{name}" for name in ("kind", "requested_by", *Setup._fields))
    return seats.order_by().values_list(
        "match", "version", "version__bot__owner", *fields, *earlier
    )


def _samples(match_ids: Collection[int]) -> dict[int, Sample]:
    samples = {}
    rows = _timed_matches().rows(ids=match_ids) if match_ids else ()
    for pk, started_at, ended_at, size, uploaded, *setup in rows:
        if started_at and ended_at and (play := _play_seconds(Setup._make(setup), size)) > 0:
            samples[pk] = Sample(play, (ended_at - started_at).total_seconds(), uploaded == 1)
    return samples


@compiled
def _timed_matches() -> QuerySet[Any, Any]:
    seats = Entrant.objects.filter(match=OuterRef("pk")).order_by().values("match")
    house = BotVersion.objects.filter(bot__owner=None)
    size = seats.annotate(n=Count("position")).values("n")
    uploaded = seats.exclude(version__in=house).annotate(n=Count("version", distinct=True))
    counts = Subquery(size), Subquery(uploaded.values("n"))
    matches = Match.objects.filter(OneOf("pk", "ids"))
    return matches.values_list("pk", "started_at", "ended_at", *counts, *Setup._fields)


def _pace(samples: list[Sample]) -> float:
    """How many times as long as quick bots a bot plays, or 0 if that is unknown.

    Its quickest recent match counts, since the others may have had a slow opponent or a busy host.
    """
    # A match against house bots alone shows its own pace, and a smaller one adds only noise.
    enough = max((play for play, _, alone in samples if alone), default=0)
    paces = ((seconds - START_SECONDS) / play for play, seconds, _ in samples if play >= enough)
    return max(min(paces, default=0), 0)


def _play_seconds(setup: Setup, entrants: int) -> float:
    """What quick bots' decisions would take: the part of a match that a slow bot multiplies."""
    seconds = match_seconds(setup, entrants)
    return seconds.quick - seconds.exchanges - entrants * LEG_START_SECONDS


def _in_doubt(sort: Sort, setup: Setup) -> bool:
    """A trial is if its owner's last was long. Any other is until one like it has been short."""
    kind, user = sort
    finished = Match.objects.filter(status=Match.Status.FINISHED, kind=kind, requested_by=user)
    earlier = Match.objects.filter(pk__in=finished.order_by("-pk").values("pk")[:MAX_EARLIER])
    if kind == Match.Kind.TRIAL:
        return (_latest_seconds(earlier) or 0) > LONG_SECONDS
    seconds = _latest_seconds(earlier.filter(**setup._asdict()))
    return seconds is None or seconds > LONG_SECONDS


def _latest_seconds(matches: QuerySet[Match]) -> float | None:
    """How long the last of these to end took. None if there is none."""
    times = matches.order_by("-ended_at").values_list("started_at", "ended_at").first()
    return (times[1] - times[0]).total_seconds() if times and times[0] and times[1] else None
