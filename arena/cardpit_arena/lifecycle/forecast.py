"""Each waiting match's place in the queue, and when it should start.

It runs the scheduler's policy on what is queued now, so a later arrival can move a match back.
A process keeps its last forecast for a moment, so that a crowd that polls costs what one user does.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from math import ceil
from statistics import fmean, median
from threading import Lock
from typing import NamedTuple

from django.db.models import Count, Max, Sum
from django.utils import timezone

from cardpit_arena.bots.models import BotVersion
from cardpit_arena.lifecycle import shares
from cardpit_arena.lifecycle.backlog import JOB_FIELDS, StaffTournaments, to_job
from cardpit_arena.lifecycle.jobs import LADDER, Job
from cardpit_arena.lifecycle.lengths import Lengths
from cardpit_arena.lifecycle.policy import LONG_SECONDS, Policy
from cardpit_arena.lifecycle.simulation import Simulation
from cardpit_arena.lifecycle.slots import Slots
from cardpit_arena.matches.models import Match
from cardpit_arena.operations.stalled_games import stalled_games

KEEP_FOR = timedelta(seconds=2)
MAX_BUSY = 0.05  # the part of its time that a process may spend on forecasts of a long queue
MAX_AGE = timedelta(seconds=30)  # however costly they are
# A queue this short is forecast again as soon as it changes.
SHORT_QUEUE = 50
RECENT_MATCHES = 300
MAX_ESTIMATED = 40  # matches judged by their own bots, which takes a few queries each
TRIAL_SECONDS = 1.5  # until one has been timed

Sort = tuple[str, int | None]  # a kind, and whoever asked for it


class Wait(NamedTuple):
    """The seconds are None while no worker takes matches."""

    place: int
    """From 1, for the next to start."""
    starts_in: int | None
    ends_in: int | None
    stalled: str = ""
    """Why it cannot be played for now, if its game's plug-in is missing."""


@dataclass
class Forecast:
    made_at: datetime
    fingerprint: object
    cost: timedelta = timedelta(0)
    matches: dict[int, Wait] = field(default_factory=dict)
    """By id, in order."""
    versions: dict[int, Wait] = field(default_factory=dict)
    """By id: the place and start of its first queued trial, and the end of its last."""
    last_of_sort: dict[Sort, Wait] = field(default_factory=dict)
    last_first_trial: Wait = field(default_factory=lambda: Wait(0, None, None))
    """The latest of the users' first trials, which a newcomer's would follow."""
    stalled_games: dict[str, str] = field(default_factory=dict)

    def of_match(self, match: Match) -> Wait | None:
        if match.status != Match.Status.QUEUED:
            return None
        if why := self.stalled_games.get(match.game):
            return Wait(len(self.matches) + 1, None, None, why)
        return self.matches.get(match.pk) or self._next((match.kind, match.requested_by_id), 1)

    def of_version(self, version: BotVersion) -> Wait | None:
        if version.status == BotVersion.Status.REJECTED:
            return None
        if version.pk in self.versions or (
            len(self.matches) <= SHORT_QUEUE and not self.stalled_games
        ):
            return self.versions.get(version.pk)
        trials = Match.objects.queued().filter(
            kind=Match.Kind.TRIAL, entrants__position=0, entrants__version=version
        )
        rows = list(trials.values_list("requested_by", "game"))
        if users := [user for user, game in rows if game not in self.stalled_games]:
            return self._next((Match.Kind.TRIAL, users[0]), len(users))
        return self.of_match(Match(game=rows[0][1])) if rows else None

    def _next(self, sort: Sort, count: int) -> Wait:
        """A rough wait for matches that were queued after this forecast was made."""
        place, start, end, _ = self.last_of_sort.get(sort, self.last_first_trial)
        if start is None or end is None:
            return Wait(place + 1, None, None)
        return Wait(place + 1, end, end + count * max(end - start, 1))


_latest: Forecast | None = None
_making = Lock()


def current(since: datetime | None = None) -> Forecast:
    """The latest forecast. `since` asks for one made after then, if there is time for it."""
    long = _latest if _latest and len(_latest.matches) > SHORT_QUEUE else None
    if long and not _is_due(long, since):
        return long
    if long and _making.locked():  # by a request that is making the next
        return long
    with _making:
        return _renew()


def _is_due(kept: Forecast, since: datetime | None) -> bool:
    age = timezone.now() - kept.made_at
    if not timedelta(0) <= age < MAX_AGE:
        return True
    outdated = age >= KEEP_FOR or (since is not None and since > kept.made_at)
    return outdated and kept.cost < age * MAX_BUSY


def _renew() -> Forecast:
    global _latest
    now = timezone.now()
    kept = _latest if _latest and timedelta(0) <= now - _latest.made_at < KEEP_FOR else None
    fingerprint = Match.objects.queued().aggregate(Count("pk"), Sum("pk"), Max("created_at"))
    if kept and kept.fingerprint == fingerprint:
        return kept
    made = Forecast(now, fingerprint)
    if fingerprint["pk__count"]:
        _fill(made)
    made.cost, _latest = timezone.now() - now, made
    return made


def forget() -> None:
    """Drops the last forecast, after a change that its maker should see at once."""
    global _latest
    _latest = None


def _fill(made: Forecast) -> None:
    made.stalled_games = stalled_games()
    tournaments, now = StaffTournaments(stalled := list(made.stalled_games)), timezone.now()
    staff = tournaments.organisers
    listed = Match.objects.queued().filter(entrants__position=0).exclude(game__in=stalled)
    fields = *JOB_FIELDS, "attempt", "outages", "not_before", "entrants__version"
    rows = sorted(listed.values_list("pk", *fields))
    slots = Slots(staff)
    queued: dict[Job, float] = {}
    for pk, kind, user, by, contest, attempts, outages, due, _ in rows:
        if pk not in slots.elapsed:
            job = to_job(pk, kind, user, by, contest, staff)
            if attempts if kind == LADDER else outages:  # as in `Backlog`
                job = job._replace(resumed=True)
            queued[job] = (due - now).total_seconds() if due else 0
    on_trial = {pk: version for pk, kind, *_, version in rows if kind == Match.Kind.TRIAL}
    lengths = _Lengths(slots, queued)
    seconds = {job.match: lengths.of(job) for job in queued} | lengths.left
    policy = Policy(
        shares.load(),
        max(sum(worker.slots for worker in slots.workers), 1),
        lambda job: slots.overran(job) or lengths.is_long(job),
        tournaments.expected,
        lengths.in_doubt,
    )
    simulation = Simulation(policy, seconds)
    simulation.running = {job: seconds[job.match] for job in slots.on_listed_workers}
    for job, due in queued.items():
        simulation.add([job], due)
    if slots.workers:
        made.last_first_trial = Wait(0, 0, 0)
    for place, (job, start) in enumerate(simulation.all_starts(), start=1):
        times = (ceil(start), ceil(start + seconds[job.match])) if slots.workers else (None, None)
        made.matches[job.match] = wait = Wait(place, *times)
        if version := on_trial.get(job.match):
            first = made.versions.get(version, wait)
            made.versions[version] = Wait(first.place, first.starts_in, wait.ends_in)
            if (job.kind, job.user) not in made.last_of_sort:
                made.last_first_trial = wait
        made.last_of_sort[job.kind, job.user] = wait


class _Lengths:
    """How long matches should take.

    The oldest are judged as the scheduler judges them. The rest, with trials and staff's matches,
    should take as long as the same user's others of the same kind.
    """

    def __init__(self, slots: Slots, queued: Iterable[Job]) -> None:
        self._lengths = Lengths()
        self._first_of_sort: dict[Sort, int] = {}
        jobs = [job for job in (*slots.running, *queued) if not job.staff]
        jobs.sort(key=lambda job: (job.kind != LADDER, job.match not in slots.elapsed))
        judged = [job for job in jobs if job.kind != Match.Kind.TRIAL][:MAX_ESTIMATED]
        self._lengths.load(job.match for job in judged)
        self._own = {job: self._lengths.estimate(job.match).seconds for job in judged}
        samples: defaultdict[Sort, list[float]] = defaultdict(list)
        finished = Match.objects.filter(status=Match.Status.FINISHED).order_by("-pk")
        recent = finished.values_list("kind", "requested_by", "started_at", "ended_at")
        for kind, user, started_at, ended_at in recent[:RECENT_MATCHES]:
            if started_at and ended_at:
                samples[kind, user].append(max((ended_at - started_at).total_seconds(), 0))
        self._usual = {sort: fmean(seconds) for sort, seconds in samples.items()}
        self._usual |= {(job.kind, job.user): seconds for job, seconds in self._own.items()}
        trials = [seconds for (kind, _), seconds in self._usual.items() if kind == Match.Kind.TRIAL]
        self._trial = median(trials or [TRIAL_SECONDS])
        self._overran: dict[Sort, float] = {}
        self.left: dict[int, float] = {}
        """The seconds that each running match has left."""
        running = Match.objects.filter(pk__in=list(slots.elapsed), progress_done__gt=0)
        rows = running.values_list("pk", "progress_done", "progress_total")
        to_do = {pk: total / done - 1 for pk, done, total in rows}
        for job in slots.running:
            elapsed = slots.elapsed[job.match]
            # A leg's tables end together, so with none done there is at least as much to come.
            unknown = max(self.of(job) - elapsed, elapsed)
            left = elapsed * to_do[job.match] if job.match in to_do else unknown
            self.left[job.match] = max(left, 0)
            if job.kind != LADDER and elapsed > LONG_SECONDS:
                self._overran[job.kind, job.user] = elapsed + left

    def of(self, job: Job) -> float:
        if (sort := (job.kind, job.user)) not in self._usual:
            trial = job.kind == Match.Kind.TRIAL
            self._usual[sort] = self._trial if trial else self._lengths.estimate(job.match).seconds
        return max(self._own.get(job, self._usual[sort]), self._overran.get(sort, 0))

    def is_long(self, job: Job) -> bool:
        return job.kind != Match.Kind.TRIAL and self.of(job) > LONG_SECONDS

    def in_doubt(self, job: Job) -> bool:
        """Only the first of a sort is, since the others will be judged by how long it took."""
        if job.kind == Match.Kind.TRIAL:
            return self.of(job) > LONG_SECONDS
        first = self._first_of_sort.setdefault((job.kind, job.user), job.match)
        return first == job.match and self._lengths.in_doubt(first)
