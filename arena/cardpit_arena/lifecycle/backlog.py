"""The queue as the policy sees it: a job for each match, and the oldest of each sort that waits."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any

from django.db.models import Min, Q, QuerySet
from django.utils import timezone

from cardpit_arena.common.compiled import OneOf, Param, compiled
from cardpit_arena.lifecycle import dispatch
from cardpit_arena.lifecycle.jobs import LADDER, Job
from cardpit_arena.matches.models import Match
from cardpit_arena.tournaments.models import Fixture, Tournament
from cardpit_engine.catalog import built_in_pages

JOB_FIELDS = "kind", "requested_by", "awaited_by", "contest"
# Slots are kept clear of long matches for this long either side of a staff tournament's time.
START_MARGIN = timedelta(minutes=10)
READ_AHEAD = 66  # of one sort's matches at a time: what a tick may send, and two successors
MAX_LOST = 32  # that go first at a time


class StaffTournaments:
    """The unfinished tournaments that have staff's share: their own, and contests'."""

    def __init__(self, stalled: Collection[str] = ()) -> None:
        """No slot is kept for those of `stalled` games."""
        now, status = timezone.now(), Tournament.Status
        rows = [row for row in _staffs_unfinished().rows() if row[3] not in stalled]
        self.organisers = {organiser for organiser, is_staff, *_ in rows if is_staff}
        """The ids of the staff among their organisers."""
        self.expected = any(
            (state == status.RUNNING and (game in built_in_pages() or not _is_postponed(pk)))
            or (start is not None and abs(start - now) <= START_MARGIN)
            for *_, pk, game, state, start in rows
        )
        """Whether one is under way, or is about to start."""


@compiled
def _staffs_unfinished() -> QuerySet[Any, Any]:
    theirs = Tournament.objects.filter(
        Q(organiser__is_staff=True) | Q(contest__isnull=False),
        status__in=[Tournament.Status.OPEN, Tournament.Status.RUNNING],
    )
    return theirs.values_list(
        "organiser", "organiser__is_staff", "pk", "game", "status", "starts_at"
    )


def _is_postponed(tournament: int) -> bool:
    """Whether all its matches wait for much later, as they do while a plug-in's rules fail."""
    own = Fixture.objects.filter(tournament=tournament).values("match")
    matches, later = Match.objects.unfinished().filter(pk__in=own), timezone.now() + START_MARGIN
    return matches.exists() and not matches.exclude(not_before__gt=later).exists()


def to_job(
    match: int,
    kind: str,
    user: int | None,
    awaited_by: int | None,
    contest: int | None,
    staff: Collection[int],
) -> Job:
    """A match's job, from its id, its JOB_FIELDS and `StaffTournaments.organisers`."""
    organiser = user if kind == Match.Kind.TOURNAMENT else awaited_by
    staffs = organiser is not None and (contest is not None or organiser in staff)
    return Job(match, kind, user, awaited_by, staffs, contest=contest)


class Backlog:
    """The unsent matches that are due. However many there are, it loads only `heads`."""

    def __init__(self, staff: Collection[int] = (), stalled: Collection[str] = ()) -> None:
        """It leaves out the matches of `stalled` games, so that they change nobody's turn."""
        self._values = {"stalled": stalled, "now": timezone.now()}
        self._stalls = bool(stalled)
        self.heads: list[Job] = []
        """The oldest of each user's matches of each kind, and each of the ladders' few."""
        self._next: dict[Job, list[int]] = {}
        """By sort: the ids from its head onwards, as far as they have been read."""
        self._playable: dict[tuple[dispatch.Offers, int], bool] = {}
        self._staff, self._lost = staff, set[int]()
        groups = _oldest_of_each_sort(self._stalls).rows(**self._values)
        for kind, user, awaited_by, contest, oldest in groups:
            if kind != LADDER:
                self.heads.append(to_job(oldest, kind, user, awaited_by, contest, staff))
        if len(self.heads) < len(groups):
            for pk, attempt, user, contest in _of_ladders(self._stalls).rows(**self._values):
                self.heads.append(Job(pk, LADDER, user, resumed=attempt > 0, contest=contest))

    def add_lost(self) -> bool:
        """Makes a head of each match that an outage cut short, and says whether there is any.

        Call it first. It reads every queued row, and the ladders' matches do not need it.
        """
        if all(job.kind == LADDER for job in self.heads):
            return False
        rows = _lost(self._stalls).rows(**self._values)
        self._lost = {row[0] for row in rows}
        for job in [job for job in self.heads if job.match in self._lost]:
            self.take(job)
        for pk, kind, user, awaited_by, contest in rows:
            job = to_job(pk, kind, user, awaited_by, contest, self._staff)
            self.heads.append(job._replace(resumed=True))
        return bool(rows)

    @property
    def has_staffs(self) -> bool:
        return any(job.staff for job in self.heads)

    def heads_after(self, job: Job) -> list[Job]:
        """The heads, with the next of this one's sort in its place."""
        return self._replacing(job, self.ids_after(job))

    def take(self, job: Job) -> None:
        self.heads = self.heads_after(job)

    def skip_unplayable(self, job: Job, offers: dispatch.Offers) -> bool:
        """If a head needs more than these offers, moves on to one that does not, and says so."""
        if (offers, job.match) not in self._playable:
            ladders = [head.match for head in self.heads if head.kind == LADDER]
            ids = ladders if job.kind == LADDER else [job.match, *self.ids_after(job)]
            playable = dispatch.playable(ids, offers)
            self._playable |= {(offers, pk): pk in playable for pk in ids}
        if self._playable[offers, job.match]:
            return False
        self.heads = self._replacing(job, self._read_after(job, offers))
        return True

    def _replacing(self, job: Job, following: Sequence[int]) -> list[Job]:
        heads = [head for head in self.heads if head.match != job.match]
        return [*heads, job._replace(match=following[0])] if following else heads

    def ids_after(self, job: Job) -> list[int]:
        """The next unsent matches of the job's sort. A ladder's are all among the heads."""
        known = self._next.get(sort := job._replace(match=0), [])
        if job.match not in known or (job.match == known[-1] and len(known) > READ_AHEAD):
            known = self._next[sort] = [job.match, *self._read_after(job, frozenset())]
        return known[known.index(job.match) + 1 :]

    def _read_after(self, job: Job, offers: dispatch.Offers) -> list[int]:
        if job.kind == LADDER or job.resumed:
            return []
        sort = {"requested_by": job.user, "awaited_by": job.awaited_by, "contest": job.contest}
        given = frozenset(name for name, value in sort.items() if value is not None)
        query = _alike(self._stalls, job.kind, given, offers)
        ids = query.column(after=job.match, **sort, **self._values)
        return [pk for pk in ids if pk not in self._lost]


def _unsent(stalls: bool) -> QuerySet[Match]:
    """While no game `stalls`, it needs no field that the index `matches_by_user` lacks."""
    due = Q(not_before=None) | Q(not_before__lte=Param("now"))
    unsent = Match.objects.queued().filter(due, sent_at=None)
    return unsent.exclude(OneOf("game", "stalled")) if stalls else unsent


@compiled
def _oldest_of_each_sort(stalls: bool) -> QuerySet[Any, Any]:
    return _unsent(stalls).values_list(*JOB_FIELDS).annotate(Min("pk"))


@compiled
def _of_ladders(stalls: bool) -> QuerySet[Any, Any]:
    return (
        _unsent(stalls).filter(kind=LADDER).values_list("pk", "attempt", "requested_by", "contest")
    )


@compiled
def _lost(stalls: bool) -> QuerySet[Any, Any]:
    lost = _unsent(stalls).filter(outages__gt=0).exclude(kind=LADDER)
    # Not in the order of the ids alone, or PostgreSQL may look through the table for them.
    return lost.order_by("outages", "pk").values_list("pk", *JOB_FIELDS)[:MAX_LOST]


@compiled
def _alike(
    stalls: bool, kind: str, given: frozenset[str], offers: dispatch.Offers
) -> QuerySet[Any, Any]:
    sort = {name: Param(name) if name in given else None for name in JOB_FIELDS[1:]}
    alike = _unsent(stalls).filter(dispatch.playable_with(offers), kind=kind, **sort)
    return alike.filter(pk__gt=Param("after")).order_by("pk").values_list("pk")[:READ_AHEAD]
