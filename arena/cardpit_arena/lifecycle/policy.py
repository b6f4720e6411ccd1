"""Which match gets the next free slot. It knows no database and no clock.

Each match is charged to an account: a user, a member of staff's tournaments, a contest, or the
public ladders. Users go in order of the slot time that they have used, which fades. Staff's
tournaments, light users' trials and the public ladders each have a share of the slots, and a credit
that says if they are behind it.

A contest's tournaments count as staff's. What tournaments leave of that share goes to contests'
trials and ladders. A match that was lost in an outage goes before all of these.

Long matches may hold only some of the slots. One that holds more, because it began before the
others came, is interrupted and played again later.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from math import ceil

from cardpit_arena.lifecycle.jobs import LADDER, Job, user_account
from cardpit_arena.lifecycle.occupancy import Occupancy

HALF_LIFE_SECONDS = 600
FORGOTTEN_SECONDS = 0.01
LONG_SECONDS = 20
# A user is light below this much use. Each running match adds as much, for the time it has left.
LIGHT_SECONDS = 15
# Above this much use, a user's trials in a contest start only on that user's own turn.
HEAVY_SECONDS = 120

# Staff's share is over a half, so that half is left after lending slots to light users' trials.
STAFF_SHARE, LADDER_SHARE, LIGHT_SHARE = 0.6, 0.2, 0.05
TURN_SECONDS = 3  # a credit below about one match is no reason to pass a user
MAX_LADDER_CREDIT, MAX_LIGHT_CREDIT = 30, 5
MAX_CONTEST_CREDIT, MAX_CONTEST_DEBT = 30, 600
# How far staff must be ahead of their share before a long match may take the only slot.
STAFF_LEAD_SECONDS = 120

IsLong = Callable[[Job], bool]


@dataclass
class Shares:
    """What has been used, in seconds of one slot. A credit is positive while its group is owed."""

    usage: dict[str, float] = field(default_factory=dict)
    staff_credit: float = 0
    ladder_credit: float = 0
    light_credit: float = 0
    contest_credit: float = 0

    def fade(self, seconds: float) -> None:
        kept = 0.5 ** (seconds / HALF_LIFE_SECONDS)
        self.usage = {
            account: used * kept for account, used in self.usage.items() if used > FORGOTTEN_SECONDS
        }


@dataclass
class Policy:
    shares: Shares
    slots: int
    is_long: IsLong
    """Whether a match should take over LONG_SECONDS. It is asked only where that matters."""
    staff_expected: bool = False
    """Whether a tournament of staff's is under way or about to start, even with nothing queued."""
    in_doubt: IsLong = lambda _: False
    """Whether it might. That limits its user and spares staff, but never waits for the ladder."""

    def occupancy(self, running: Iterable[Job]) -> Occupancy:
        """The counts that `choose` needs, for a caller who asks it again and again."""
        return Occupancy(running, self._in_staffs_share, self.is_long, self.may_be_long)

    def choose(self, running: Sequence[Job] | Occupancy, waiting: Sequence[Job]) -> Job | None:
        """The match for a free slot, or None to keep the slot free.

        `waiting` needs only the oldest of any matches that differ in nothing but their ids.
        """
        taken = running if isinstance(running, Occupancy) else self.occupancy(running)
        held, used = taken.by_account, self.shares.usage
        turns = sorted(
            (used.get(account, 0) + LIGHT_SECONDS * held[account], job.order, account, job)
            for job in waiting
            for account in job.accounts
        )
        staff_turns = [job for _, _, account, job in turns if account.startswith("staff:")]
        staff = min(staff_turns, key=lambda job: job.awaited_by is None, default=None)
        users = [(load, job) for load, _, account, job in turns if account.startswith("user:")]
        ladder = [job for _, _, account, job in turns if account == LADDER]

        def first_allowed(jobs: Iterable[Job]) -> Job | None:
            return next((job for job in jobs if self._allows(job, taken, bool(staff))), None)

        # It has had its turn already. A long one may have been interrupted, and waits for another.
        lost = sorted((job for job in waiting if job.resumed), key=lambda job: job.match)
        if resumed := first_allowed(job for job in lost if job.staff or not self.is_long(job)):
            return resumed
        contest = first_allowed(self._contests_turns(taken, waiting)) if not staff else None
        if contest and taken.in_staffs_share < self.slots // 2:
            return contest
        light = first_allowed(
            job for load, job in users if load < LIGHT_SECONDS and job.kind == "trial"
        )
        staff_slots = taken.staff
        staff_served = 2 * staff_slots >= self.slots and self.shares.staff_credit < TURN_SECONDS
        if light and (staff_served or self.shares.light_credit >= 0):
            return light
        if staff and staff_slots < self.slots // 2:
            return staff
        if staff and self.shares.staff_credit >= 0:
            return staff
        if light:
            return light
        if contest and self.shares.contest_credit >= 0:
            return contest
        if (users or contest) and self.shares.ladder_credit > TURN_SECONDS:
            short = (job for job in ladder if not self.is_long(job))
            if job := next(short, None):
                return job
        # A slow bot must not use up the ladder's share, so long matches take turns as a user's do.
        in_turn = (
            job
            for _, _, account, job in turns
            if account.startswith("user:")
            or (account == LADDER and (users or contest) and self.is_long(job))
            # While tournaments have all of staff's share, a contest's ladder does so too.
            or (staff and account.startswith("contest:") and job.kind == LADDER)
        )
        return first_allowed(in_turn) or staff or contest or first_allowed(ladder)

    def _contests_turns(self, taken: Occupancy, waiting: Sequence[Job]) -> list[Job]:
        """The trials and ladder matches that may start in staff's share, the most due first.

        Contests go in order of their use, and so do the owners of one contest's trials. A user's
        trials get one slot of it at a time, and none once that user is heavy.
        """
        jobs = [job for job in waiting if self._in_staffs_share(job) and not job.staff]
        held = taken.by_account

        def load(account: str) -> float:
            return self.shares.usage.get(account, 0) + LIGHT_SECONDS * held[account]

        return sorted(
            (job for job in jobs if job.kind == LADDER or not held[job.accounts[0]]),
            key=lambda job: (
                load(job.accounts[-1]),
                job.kind == LADDER,
                load(job.accounts[0]),
                job.match,
            ),
        )

    def _in_staffs_share(self, job: Job) -> bool:
        if job.staff or job.contest is None:
            return job.staff
        if job.kind == "trial":
            return self.shares.usage.get(user_account(job.user), 0) < HEAVY_SECONDS
        return job.kind == LADDER

    def _allows(self, job: Job, taken: Occupancy, staff_waits: bool) -> bool:
        """False if the match is long, and long ones already hold all the slots that they may."""
        if job.staff:
            return True
        # Each count is checked before a length is asked for, since that may take a query.
        limit = max(self.slots - 1, 1)
        crowded = taken.any.related_to(job) >= limit
        if crowded and self.is_long(job) and taken.long.related_to(job) >= limit:
            return False
        limit = ceil(self.slots / 2)
        crowded = job.kind != LADDER and taken.any.own(job) >= limit
        if crowded and self.may_be_long(job) and taken.maybe_long.own(job) >= limit:
            return False
        if not (staff_waits or self.staff_expected or taken.staff):
            return True
        staff_ahead = self.shares.staff_credit <= -STAFF_LEAD_SECONDS
        limit = max(self._beyond_staffs_share if staff_waits else self.slots // 2, staff_ahead)
        return (
            taken.any.total < limit or not self.may_be_long(job) or taken.maybe_long.total < limit
        )

    def may_be_long(self, job: Job) -> bool:
        return self.is_long(job) or self.in_doubt(job)

    @property
    def _beyond_staffs_share(self) -> int:
        return self.slots - ceil(STAFF_SHARE * self.slots)

    def to_interrupt(self, far_from_done: Sequence[Job], waiting: Sequence[Job]) -> Job | None:
        """The match that must give up its slot while none is free, if any.

        `far_from_done` are the running matches that have proved long and will run for long yet,
        oldest first. The newest loses least, and only staff ever stop the oldest.
        """
        long = [job for job in far_from_done if not job.staff]
        staff_owed = self.shares.staff_credit >= TURN_SECONDS and any(job.staff for job in waiting)
        if staff_owed and len(long) > self._beyond_staffs_share:
            return long[-1]
        if len(long) >= max(self.slots, 2):
            users = {job.user for job in long}
            # Under a slow clock every trial is long, and each would only replace the last.
            alike = long[-1].contest if long[-1].kind == "trial" else None
            trials = (job for job in waiting if alike is None or job.contest != alike)
            if any(self._is_light_trial(job) and job.user not in users for job in trials):
                return long[-1]
            # `_allows` would have kept one slot free, had it known that these were long.
            if any(job.kind == LADDER for job in long) and not all(map(self.is_long, waiting)):
                return long[-1]
        return None

    def charge(self, running: Sequence[Job], waiting: Sequence[Job], seconds: float) -> None:
        """Counts `seconds` in which these matches ran and those waited.

        A credit changes only while others want the slots: one that would be idle costs nothing.
        """
        shares = self.shares
        for job in running:
            for account in job.accounts:
                shares.usage[account] = shares.usage.get(account, 0) + seconds
        users_wait = any(job.accounts != (LADDER,) and not job.staff for job in waiting)
        contested = users_wait or any(not job.staff for job in running)
        if contested and (self.staff_expected or any(job.staff for job in (*running, *waiting))):
            shares.staff_credit += seconds * self._staff_shortfall(running, waiting)
            lent = sum(map(self._is_light_trial, running))
            earned = seconds * (LIGHT_SHARE * self.slots - lent)
            shares.light_credit = min(shares.light_credit + earned, MAX_LIGHT_CREDIT)
        else:
            shares.staff_credit = shares.light_credit = 0
        if users_wait and any(job.accounts == (LADDER,) for job in (*running, *waiting)):
            ladder_slots = sum(
                job.accounts == (LADDER,) and not self.is_long(job) for job in running
            )
            earned = seconds * (LADDER_SHARE * self.slots - ladder_slots)
            shares.ladder_credit = min(shares.ladder_credit + earned, MAX_LADDER_CREDIT)
        else:
            shares.ladder_credit = 0
        self._charge_contests(running, waiting, seconds)

    def _charge_contests(
        self, running: Sequence[Job], waiting: Sequence[Job], seconds: float
    ) -> None:
        shares, jobs = self.shares, (*running, *waiting)
        sharing = {job for job in jobs if self._in_staffs_share(job)}
        if all(job.staff for job in sharing) or sharing.issuperset(jobs):
            shares.contest_credit = 0
        elif not any(job.staff for job in waiting):
            shortfall = STAFF_SHARE * self.slots - len(sharing.intersection(running))
            credit = shares.contest_credit + seconds * shortfall
            shares.contest_credit = max(-MAX_CONTEST_DEBT, min(credit, MAX_CONTEST_CREDIT))

    def _staff_shortfall(self, running: Sequence[Job], waiting: Sequence[Job]) -> float:
        """How many slots staff's tournaments are short of their share, or beyond it if negative.

        The trials that a tournament waits for never put its own matches in debt.
        """
        due, staff = STAFF_SHARE * self.slots, [job for job in running if job.staff]
        if len(staff) < due:
            return due - len(staff) if any(job.staff for job in waiting) else 0
        return min(0, due - sum(job.awaited_by is None for job in staff))

    def _is_light_trial(self, job: Job) -> bool:
        used = self.shares.usage.get(user_account(job.user), 0)
        return job.kind == "trial" and not job.staff and used < LIGHT_SECONDS
