"""How long a match should take, judged by its settings and by the matches before it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from django.db.models import (
    QuerySet,
)

from cardpit_arena.common.compiled import OneOf, compiled
from cardpit_arena.lifecycle.paces import (
    MAX_EARLIER,
    START_SECONDS,
    Entry,
    Setup,
    play_seconds,
    read_paces,
)
from cardpit_arena.lifecycle.policy import LONG_SECONDS
from cardpit_arena.matches.budget import match_seconds
from cardpit_arena.matches.models import Entrant, Match

# A busy host can triple a match, so a bot is slow only if it leaves no doubt.
SLOW_SECONDS = 3 * LONG_SECONDS

Sort = tuple[str, int | None]  # a kind, and whoever asked for it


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

    def expect(self, group: Collection[int], *, only: bool = False) -> None:
        """Has a question about one of these matches load them all. `only` drops earlier groups."""
        self._groups = [group] if only else [*self._groups, group]

    def load(self, match_ids: Iterable[int]) -> None:
        """Estimates these matches, in three queries however many they are."""
        if not (wanted := {pk for pk in match_ids if pk not in self._known}):
            return
        seats = defaultdict(list)
        for pk, *seat in _seats().rows(ids=wanted):
            seats[pk].append(seat)
        setups = {pk: Setup._make(rows[0][4:]) for pk, rows in seats.items()}
        entries = {
            pk: {Entry(row[0], setups[pk].game, row[1]) for row in rows if row[1] is not None}
            for pk, rows in seats.items()
        }
        paces = read_paces(set[Entry]().union(*entries.values()))
        self._known |= dict.fromkeys(wanted, _Known(Estimate(0)))  # those that have been deleted
        for pk, rows in seats.items():
            estimate = _estimate(setups[pk], len(rows), {one: paces[one] for one in entries[pk]})
            versions = frozenset(one.version for one in entries[pk])
            self._known[pk] = _Known(estimate, versions, (rows[0][2], rows[0][3]), setups[pk])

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
    play = play_seconds(setup, size)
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
    fields = (f"match__{name}" for name in ("kind", "requested_by", *Setup._fields))
    seats = Entrant.objects.filter(OneOf("match", "ids")).order_by()
    return seats.values_list("match", "version", "bot__owner", *fields)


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
