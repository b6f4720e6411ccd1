"""Keeps a few ladder matches in the queue, where they take their turn like any others.

The public ladders have one supply between them, and each contest has its own. So it is the queue's
policy that shares the slots between contests, by their time.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from django.db.models import QuerySet

from cardpit_arena.common.compiled import compiled
from cardpit_arena.contests.models import Contest
from cardpit_arena.lifecycle import dispatch
from cardpit_arena.lifecycle.jobs import LADDER, Job
from cardpit_arena.lifecycle.lengths import Lengths
from cardpit_arena.lifecycle.policy import Policy
from cardpit_arena.lifecycle.slots import Slots
from cardpit_arena.matches.models import Match
from cardpit_arena.ratings import closing
from cardpit_arena.ratings.ladders import Ladder
from cardpit_workers.scheduler.ladder_results import Key
from cardpit_workers.scheduler.ladder_state import SittingOut
from cardpit_workers.scheduler.matchmaker import Matchmaker

IDLE_SECONDS = 0.25  # before the matchmaker is asked again once it has no match, unless one ends
LADDER_BACKLOG = 4  # the most short ladder matches that may wait, and the most slow bots of a user
MAX_LONG_IN_CONTEST = 12  # the most long ones that may wait, where every bot may be slow
MAX_AT_ONCE = 64
# One more match waits for every so many busy slots, since several may end within one tick.
SLOTS_A_RESERVE, MAX_RESERVE = 8, 32


class LadderSupply:
    def __init__(self, matchmaker: Matchmaker) -> None:
        self._matchmaker, self._idle_until = matchmaker, 0.0
        self._busy_contests: set[int] = set()
        """Those that had every match that was last asked of them."""
        self._all_contests_at = 0.0

    def wake(self) -> None:
        """Has the resting ladders asked again at once, since a match has ended."""
        self._idle_until = self._all_contests_at = 0.0

    def top_up(self, demand: "Demand", now: float) -> list[Job]:
        """Queues a match for each slot that nobody else wants, and a few to wait. Returns them."""
        made = [*self._for_games(demand, now), *self._for_contests(demand, now)]
        return [Job(match.pk, LADDER, contest=match.contest_id) for match in made]

    def _for_games(self, demand: "Demand", now: float) -> list[Match]:
        if now < self._idle_until or not (wanted := demand.wanted(None)):
            return []
        made = self._matchmaker.matches(demand.sitting_out()).take(wanted)
        if len(made) < wanted:
            self._idle_until = now + IDLE_SECONDS
        return made

    def _for_contests(self, demand: "Demand", now: float) -> Iterator[Match]:
        if ask_all := now >= self._all_contests_at:
            self._all_contests_at = now + IDLE_SECONDS
        elif not self._busy_contests:
            return
        contests: list[Contest] = _not_final().instances()
        self._busy_contests &= {contest.pk for contest in contests}
        sharing = max(len(self._busy_contests), 1)
        asked = [one.pk for one in contests if ask_all or one.pk in self._busy_contests]
        wanted = {pk: count for pk in asked if (count := demand.wanted(pk, sharing))}
        if not wanted:
            return
        sitting_out = demand.sitting_out([Ladder.for_contest(one) for one in contests])
        supplies = self._matchmaker.contest_matches(contests, sitting_out)
        for pk, count in wanted.items():
            if len(made := supplies[pk].take(count)) == count:
                self._busy_contests.add(pk)
            else:
                self._busy_contests.discard(pk)
            yield from made


@compiled
def _not_final() -> QuerySet[Contest]:
    return Contest.objects.filter(pk__in=closing.not_final().values("pk")).order_by("pk")


class Demand:
    """How many more matches each supply needs. A supply is a contest's id, or None."""

    def __init__(
        self,
        policy: Policy,
        lengths: Lengths,
        slots: Slots,
        waiting: Sequence[Job],
        stalled: Collection[str],
        idle: int,
    ) -> None:
        """`idle` is the number of free slots that only the ladders want."""
        self._lengths, self._slots, self._stalled = lengths, slots, stalled
        self._ladder = [job for job in waiting if job.kind == LADDER]
        self._spare = max(idle, 0) if slots.workers else 0
        self._reserve = min(len(slots.running) // SLOTS_A_RESERVE, MAX_RESERVE)
        self._offers = dispatch.offers_of(slots.workers)
        self._long = defaultdict[int | None, set[int]](set)
        self._short = defaultdict[int | None, set[int]](set)
        lengths.load(job.match for job in self._ladder)
        for job in self._ladder:
            (self._long if policy.is_long(job) else self._short)[job.contest].add(job.match)

    def wanted(self, contest: int | None, sharing: int = 1) -> int:
        """`sharing` is how many supplies will divide the spare slots between them."""
        if not self._slots.workers and self._slots.sent:
            return 0
        long, short = self._long[contest], self._short[contest]
        wanted = min((self._spare + self._reserve) // sharing + 1, MAX_AT_ONCE)
        if contest is not None:
            # Those that no bot makes long are long by the set-up, as the next would be.
            wanted -= sum(not self._lengths.estimate(match).slow for match in long)
            wanted = min(wanted, MAX_LONG_IN_CONTEST - len(long))
        # One that is long, or that no free worker can play, must not keep others from being made.
        if wanted > 0 and short:
            wanted -= len(short & self._playable)
        if wanted <= 0 or len(self._offers) == 1:
            return max(wanted, 0)
        # Where workers differ, the free ones may be unable to play what is picked.
        room = LADDER_BACKLOG + self._reserve
        if contest is None or short:
            room -= dispatch.ladder_backlog(self._offers, long, contest)
        return max(min(wanted, room), 0)

    @cached_property
    def _playable(self) -> set[int]:
        offers = dispatch.offers_of(self._slots.free_workers) or self._offers
        return dispatch.playable([job.match for job in self._ladder], offers)

    def sitting_out(self, contests: Collection[Ladder] = ()) -> SittingOut:
        """The slow bots that already have a match waiting, in these contests or else in public."""
        keys = {ladder.contest_id: ladder.key for ladder in contests}
        slow = {
            (entry, keys.get(contest, entry.game))
            for contest in keys or [None]
            for match in self._long[contest]
            for entry in self._lengths.estimate(match).slow
        }
        owners = Counter(entry.owner for entry, _ in slow)
        versions: set[Key] = {(entry.version, ladder) for entry, ladder in slow}
        crowding = {owner for owner, count in owners.items() if count >= LADDER_BACKLOG}
        return SittingOut(crowding, versions, self._stalled)
