"""Counts of the matches that hold slots, so that a choice costs the same for any number."""

from collections import Counter
from collections.abc import Callable, Iterable

from cardpit_arena.lifecycle.jobs import LADDER, Job

Test = Callable[[Job], bool]


class Count:
    """How many of the matches that are not staff's pass a test."""

    def __init__(self, test: Test, jobs: Iterable[Job]) -> None:
        self._test, self._by_account = test, Counter[str]()
        self.total = self._of_ladders = 0
        for job in jobs:
            self.add(job, 1)

    def add(self, job: Job, times: int) -> None:
        if not job.staff and self._test(job):
            self.total += times
            if job.kind == LADDER:
                self._of_ladders += times
            else:
                self._by_account[job.accounts[0]] += times

    def own(self, job: Job) -> int:
        """Those that are charged first to the same account as this job, which is no ladder's."""
        return self._by_account[job.accounts[0]]

    def related_to(self, job: Job) -> int:
        """The ladder's matches may be those of a user's slow bots, or the other way round."""
        return self.total if job.kind == LADDER else self.own(job) + self._of_ladders


class Occupancy:
    """Lengths are asked for only if needed. The tests must keep their answers meanwhile."""

    def __init__(
        self, jobs: Iterable[Job], in_staffs_share: Test, is_long: Test, may_be_long: Test
    ) -> None:
        self._in_staffs_share = in_staffs_share
        self._is_long, self._may_be_long = is_long, may_be_long
        self._jobs = Counter[Job]()
        self.any = Count(lambda _: True, ())
        self._by_length: dict[Test, Count] = {}
        self.by_account = Counter[str]()
        self.staff = self.in_staffs_share = 0
        for job in jobs:
            self.add(job)

    def add(self, job: Job, times: int = 1) -> None:
        self._jobs[job] += times
        self.staff += times * job.staff
        self.in_staffs_share += times * self._in_staffs_share(job)
        for account in job.accounts:
            self.by_account[account] += times
        for count in self.any, *self._by_length.values():
            count.add(job, times)

    def remove(self, job: Job) -> None:
        self.add(job, -1)

    @property
    def long(self) -> Count:
        return self._count(self._is_long)

    @property
    def maybe_long(self) -> Count:
        return self._count(self._may_be_long)

    def _count(self, test: Test) -> Count:
        if test not in self._by_length:
            self._by_length[test] = Count(test, self._jobs.elements())
        return self._by_length[test]
