"""The workers' slots at one moment, and the matches that hold them."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from cardpit_arena.common.compiled import compiled
from cardpit_arena.lifecycle.backlog import JOB_FIELDS, to_job
from cardpit_arena.lifecycle.jobs import Job
from cardpit_arena.lifecycle.policy import LONG_SECONDS
from cardpit_arena.matches.models import Match
from cardpit_arena.operations.models import Worker


class Slots:
    def __init__(self, staff: Collection[int] = ()) -> None:
        self.workers: list[Worker] = _available().instances()
        self.running: list[Job] = []
        self.sent: list[Job] = []
        """In the broker, on their way to a free slot."""
        self.elapsed: dict[int, float] = {}
        """The seconds for which each running match has been played."""
        self._worker_of: dict[Job, str] = {}
        rows = _holding().rows()
        for pk, kind, user, awaited_by, contest, status, worker, started_at, now in sorted(rows):
            job = to_job(pk, kind, user, awaited_by, contest, staff)
            if status == Match.Status.QUEUED:
                self.sent.append(job)
            else:
                self.running.append(job)
                self._worker_of[job] = worker
                self.elapsed[pk] = (now - (started_at or now)).total_seconds()
        self.matches = {job.match for job in self.taken}
        self._overran = {
            job._replace(match=0) if job.user else job
            for job in self.running
            if self.elapsed[job.match] > LONG_SECONDS
        }
        busy = Counter(self._worker_of.values())
        self._unused = {one: max(one.slots - busy[one.name], 0) for one in self.workers}

    @property
    def taken(self) -> list[Job]:
        return self.running + self.sent

    @property
    def free(self) -> int:
        """How many more matches may be sent. Negative if too many have been.

        A plain `celery worker` is never listed, so with no worker one message is kept waiting.
        """
        return (sum(self._unused.values()) if self.workers else 1) - len(self.sent)

    @property
    def total(self) -> int:
        return len(self.taken) + self.free

    @property
    def free_workers(self) -> list[Worker]:
        return [worker for worker, unused in self._unused.items() if unused]

    @property
    def on_listed_workers(self) -> list[Job]:
        """The running matches whose workers will take another."""
        names = {worker.name for worker in self.workers}
        return [job for job in self.running if self._worker_of[job] in names]

    def worker_of(self, job: Job) -> Worker:
        """The worker of one of `on_listed_workers`."""
        return next(worker for worker in self.workers if worker.name == self._worker_of[job])

    def far_from_done(self) -> list[Job]:
        """The matches that have run for long, and at their pace will for long yet, oldest first."""
        running = self.on_listed_workers
        long = {job.match: job for job in running if self.elapsed[job.match] > LONG_SECONDS}
        if not long:
            return []
        rows = Match.objects.filter(pk__in=long).order_by("started_at", "pk")
        return [
            long[pk]
            for pk, done, total in rows.values_list("pk", "progress_done", "progress_total")
            if not done or self.elapsed[pk] * (total - done) / done > LONG_SECONDS
        ]

    def overran(self, job: Job) -> bool:
        """Whether this match, or another of its user's of the same kind, has proved to be long."""
        overran = self._overran
        return bool(overran) and (job in overran or job._replace(match=0) in overran)


@compiled
def _available() -> QuerySet[Worker]:
    return Worker.objects.available()


@compiled
def _holding() -> QuerySet[Any, Any]:
    """One query, so that a match that is claimed meanwhile is in one list or the other."""
    holding = Match.objects.filter(
        Q(status=Match.Status.RUNNING) | Q(status=Match.Status.QUEUED, sent_at__isnull=False)
    )
    return holding.values_list("pk", *JOB_FIELDS, "status", "worker", "started_at", Now())
