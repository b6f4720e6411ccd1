"""What some ladders' versions have played and are playing, and their ratings, kept in memory.

A refresh reads the unfinished matches, and the ratings of the versions in the ledgers' new lines.
It takes figures and never adds to them, so reading a line twice does no harm.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from django.db.models import F, Func, Q, QuerySet
from django.utils import timezone

from cardpit_arena.common.compiled import OneOf, Param, compiled
from cardpit_arena.matches.models import Entrant, Match
from cardpit_arena.ratings.ladders import Ladder
from cardpit_arena.ratings.models import Ledger, LedgerLine, Rating
from cardpit_workers.scheduler.opponents import Contender, HouseMatches

# Recent voids count as matches, or a game that the arena cannot run would be retried without pause.
MAX_RECENT_VOIDS, RECENT_VOID_AGE = 1000, timedelta(hours=1)
# Beyond these, reading a ladder's ratings whole is the cheaper way.
MAX_NEW_LINES, MAX_ADVANCED_LADDERS = 500, 64

Key = tuple[int | None, str]  # a version on a ladder, or None for the house bots' own matches
Figures = tuple[int, float | None, float | None]  # a rating's `matches`, `fitted` and `high`


class LedgerState(NamedTuple):
    length: int = 0
    house_matches: int = 0
    house_lead: int = 0
    fit: tuple[int | None, str | None] = (None, None)


@dataclass
class Changes:
    keys: set[Key] = field(default_factory=set)
    refitted: set[str] = field(default_factory=set)
    """The ladders on which any rating may have moved."""


class Results:
    def __init__(self, house: Collection[int]) -> None:
        self._house = set(house)
        self._pending, self._voided = Counter[Key](), Counter[Key]()
        self._voids_mark: object = None
        self.ledgers: dict[str, LedgerState] = {}
        self._ratings: dict[str, dict[int, Figures]] = {}

    def refresh(
        self, versions: Mapping[str, Collection[int]], closed: Collection[int], *, whole: bool
    ) -> Changes:
        """Catches up with the database. `whole` trusts nothing that was read before.

        `versions` are those to follow on each ladder, and may differ from last time only if
        `whole`. `closed` are the contests whose closing time has passed.
        """
        changes = Changes()
        # In this order, a match that ends meanwhile is counted twice rather than not at all.
        pending = self._count(_unfinished().rows())
        changes.keys |= _differing(self._pending, pending)
        self._pending, since = pending, timezone.now() - RECENT_VOID_AGE
        mark = _voids_mark().rows(since=since), closed
        if mark != self._voids_mark or (whole and closed):
            rows = _voids_since_close().rows(closed=closed) if closed else []
            voided = self._count(_voids_elsewhere().rows(since=since, closed=closed) + rows)
            changes.keys |= _differing(self._voided, voided)
            self._voided, self._voids_mark = voided, mark
        self._follow_ledgers(versions, changes, whole)
        return changes

    def update(self, one: Contender, ladder: str) -> Contender:
        """Gives the contender its present figures."""
        played, fitted, high = self._ratings.get(ladder, {}).get(one.version, (0, None, None))
        one.rating = fitted
        one.half_width = None if fitted is None or high is None else high - fitted
        one.under_way = self._pending[key := (one.version, ladder)]
        one.matches = played + one.under_way + self._voided[key]
        return one

    def house_matches(self, ladder: str) -> HouseMatches:
        ledger, pending = self.ledgers.get(ladder, LedgerState()), self._pending[None, ladder]
        matches = ledger.house_matches + pending + self._voided[None, ladder]
        return HouseMatches(matches, ledger.house_lead, pending)

    def _follow_ledgers(
        self, versions: Mapping[str, Collection[int]], changes: Changes, whole: bool
    ) -> None:
        ledgers = {
            key: LedgerState(length, matches, lead, (sequence, digest))
            for key, length, matches, lead, sequence, digest in _ledgers().rows(ladders=versions)
        }
        reread: list[str] = []
        spans: dict[str, tuple[int, int]] = {}
        for key, now in ledgers.items():
            if now != (was := self.ledgers.get(key)):
                changes.keys.add((None, key))
            if whole or not was or was.fit != now.fit:
                reread.append(key)
            elif 0 < now.length - was.length <= MAX_NEW_LINES and len(spans) < MAX_ADVANCED_LADDERS:
                spans[key] = was.length, now.length
            elif now.length != was.length:
                reread.append(key)
        if reread:
            self._read_whole({key: versions[key] for key in reread}, changes)
        if spans:
            self._read_advanced(spans, changes)
        self.ledgers, self._ratings = ledgers, {key: self._ratings[key] for key in ledgers}

    def _read_whole(self, versions: Mapping[str, Collection[int]], changes: Changes) -> None:
        read: dict[str, dict[int, Figures]] = {key: {} for key in versions}
        for row in _ratings().rows(ladders=read, versions=set[int]().union(*versions.values())):
            read[row[0]][row[1]] = row[2:]
        changes.refitted |= {key for key in read if read[key] != self._ratings.get(key)}
        self._ratings |= read

    def _read_advanced(self, spans: Mapping[str, tuple[int, int]], changes: Changes) -> None:
        values: dict[str, object] = {"ladders": spans}
        for n, (key, (after, through)) in enumerate(spans.items()):
            values |= {f"ladder{n}": key, f"after{n}": after, f"through{n}": through}
        for key, version, *figures in _ratings_in_lines(len(spans)).rows(**values):
            was = self._ratings[key].get(version, (0, None, None))
            self._ratings[key][version] = tuple(figures)
            changes.keys.add((version, key))
            if was[1:] != tuple(figures[1:]):
                changes.refitted.add(key)

    def _count(self, rows: Iterable[tuple[Any, ...]]) -> Counter[Key]:
        """How many of these matches each version is in."""
        seated: defaultdict[tuple[Any, ...], set[int]] = defaultdict(set)
        for row in rows:
            seated[row[:-1]].add(row[-1])
        keys: list[Key] = []
        for (_, *ladder), versions in seated.items():
            key = Ladder(*ladder).key
            keys += [(version, key) for version in versions]
            if versions == self._house:
                keys.append((None, key))
        return Counter(keys)


def _differing(old: Counter[Key], new: Counter[Key]) -> set[Key]:
    return {key for key, _ in old.items() ^ new.items()}


def _seats(matches: QuerySet[Match]) -> QuerySet[Any, Any]:
    """The entrants of those that are ladders' and have no result."""
    # Written as an exclusion: SQLite would otherwise start from the index of every ladder match.
    others = [kind for kind in Match.Kind if kind != Match.Kind.LADDER]
    rows = matches.exclude(Q(kind__in=others) | Q(sequence__gt=0)).order_by()
    return rows.values_list("pk", "game", "contest", "setup_number", "entrants__version")


@compiled
def _unfinished() -> QuerySet[Any, Any]:
    return _seats(Match.objects.unfinished())


def _recent_voids() -> QuerySet[Match]:
    latest = Match.objects.filter(status=Match.Status.VOID).order_by("-pk")[:MAX_RECENT_VOIDS]
    return Match.objects.filter(pk__in=latest, ended_at__gt=Param("since"))


@compiled
def _voids_mark() -> QuerySet[Any, Any]:
    return _recent_voids().values_list(Func("pk", function="COUNT"), Func("pk", function="SUM"))


@compiled
def _voids_elsewhere() -> QuerySet[Any, Any]:
    return _seats(_recent_voids().filter(Q(contest=None) | ~Q(OneOf("contest", "closed"))))


@compiled
def _voids_since_close() -> QuerySet[Any, Any]:
    """All of a closed contest's count, so that its settling ends."""
    voids = Match.objects.filter(OneOf("contest", "closed"), status=Match.Status.VOID)
    return _seats(voids.filter(ended_at__gt=F("contest__closes_at")))


@compiled
def _ledgers() -> QuerySet[Any, Any]:
    fields = "ladder", "length", "house_matches", "house_lead", "fit__sequence", "fit__field"
    return Ledger.objects.filter(OneOf("ladder", "ladders")).values_list(*fields)


def _figures() -> QuerySet[Any, Any]:
    ratings = Rating.objects.filter(OneOf("ladder", "ladders"))
    return ratings.values_list("ladder", "version", "matches", "fitted", "high")


@compiled
def _ratings() -> QuerySet[Any, Any]:
    return _figures().filter(OneOf("version", "versions"))


@compiled
def _ratings_in_lines(ladders: int) -> QuerySet[Any, Any]:
    spans = (
        Q(ladder=Param(f"ladder{n}"))
        & Q(sequence__gt=Param(f"after{n}"), sequence__lte=Param(f"through{n}"))
        for n in range(ladders)
    )
    lines = LedgerLine.objects.filter(reduce(or_, spans))
    entrants = Entrant.objects.filter(match__in=lines.values("match"))
    return _figures().filter(version__in=entrants.values("version"))
