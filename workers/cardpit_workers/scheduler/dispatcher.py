"""Gives each slot its next match, as `lifecycle.policy` chooses.

Only a free slot is sent a message, so none waits in the broker ahead of a later, better claim. A
busy slot is given a successor instead. It is chosen again whenever the queue changes, and the
worker starts it as soon as its match ends.
"""

import logging
from collections.abc import Callable, Sequence
from datetime import timedelta
from time import monotonic

from cardpit_arena.catalog.models import PluginGame
from cardpit_arena.common.logs import log_context
from cardpit_arena.lifecycle import dispatch, retries, shares
from cardpit_arena.lifecycle.backlog import Backlog, StaffTournaments
from cardpit_arena.lifecycle.jobs import LADDER, Job
from cardpit_arena.lifecycle.lengths import Lengths
from cardpit_arena.lifecycle.policy import Policy
from cardpit_arena.lifecycle.slots import Slots
from cardpit_arena.matches.models import Match
from cardpit_arena.operations.stalled_games import stalled_games
from cardpit_workers.scheduler.ladder_supply import Demand, LadderSupply
from cardpit_workers.scheduler.successors import plan_successors

log = logging.getLogger(__name__)

MAX_SENDS_PER_TICK = 64  # so that a tick ends well within the leader lease
# A message that a free worker has not taken is lost. With no worker listed, it may only be waiting.
RESEND_TO_FREE, RESEND_TO_UNLISTED = timedelta(seconds=3), timedelta(seconds=60)
SAVE_SECONDS = 2
REPLAN_SECONDS = 1  # how soon successors follow the use that is counted, if nothing else changes
LOOK_FOR_LOST_SECONDS = 1
MAX_URGENT = 4  # among one match's successors, since its worker tries each in turn
MAX_CHARGE_SECONDS = 5  # a longer gap between ticks was an outage


class Dispatcher:
    """The leading scheduler's own. Make a new one whenever another may have led meanwhile."""

    def __init__(
        self,
        send: Callable[[Sequence[int]], None],
        ladder: LadderSupply,
        clock: Callable[[], float] = monotonic,
    ) -> None:
        self._send, self._ladder, self._clock = send, ladder, clock
        self._shares = shares.load()
        self._has_plugins = PluginGame.objects.exists()  # which spares most arenas a query a tick
        self._counted_at, self._save_at = clock(), 0.0
        self._lengths = Lengths()
        self._interrupted: set[int] = set()
        """The matches that proved long, until they are played again to the end."""
        self._playing: list[Job] = []
        self._seen: set[int] = set()
        """The matches that ran, or were sent or first in line, at the last tick."""
        self._successors: dict[int, list[int]] | None = None
        self._planned_for: object = None
        self._look_for_lost_at = 0.0
        self._urgent: dict[int, bool] = {}
        """The sent matches that any slot may take, and whether each lost an attempt.

        The others lost a message. A worker that is dead, or cut from the broker, may still be
        listed with free slots, and the match sent for those would wait while all others pass it.
        """

    def tick(self) -> None:
        """Counts the time used, fills the free slots, and chooses the busy ones' successors."""
        stalled = list(stalled_games()) if self._has_plugins else []
        staff = StaffTournaments(stalled)
        # In this order, a match that starts meanwhile is seen twice rather than not at all.
        backlog, slots = Backlog(staff.organisers, stalled), Slots(staff.organisers)
        ended = [job for job in self._playing if job.match not in slots.matches]
        self._add_lost(backlog, ended)
        for job in [job for job in backlog.heads if job.match in slots.matches]:
            backlog.take(job)
        self._playing = slots.running
        self._follow_endings(slots, backlog)
        if ended and self._interrupted:
            unfinished = Match.objects.unfinished().filter(pk__in=self._interrupted)
            self._interrupted = set(unfinished.values_list("pk", flat=True))
        policy = Policy(
            self._shares,
            slots.total,
            lambda job: slots.overran(job) or self._is_long(job),
            staff.expected,
            lambda job: self._lengths.in_doubt(job.match),
        )
        self._charge(policy, slots, backlog)
        self._recall(slots)
        # A tournament may not have seen its last results yet, so their slots are kept for one tick.
        kept = 0 if backlog.has_staffs else sum(job.staff for job in ended)
        only_ladders = all(job.kind == LADDER for job in backlog.heads)
        self._top_up(policy, slots, backlog, stalled, idle=slots.free if only_ladders else 0)
        sent = self._fill(policy, slots, backlog, kept)
        if not only_ladders and sent < MAX_SENDS_PER_TICK and slots.free > kept:
            # The others have had all that they want, or all that they may.
            self._top_up(policy, slots, backlog, stalled, idle=slots.free - kept)
            self._fill(policy, slots, backlog, kept)
        self._plan_successors(policy, slots, backlog)
        self._make_room(policy, slots, backlog)
        self._seen = {job.match for job in (*slots.taken, *backlog.heads)}

    @property
    def busy(self) -> bool:
        """Whether any match ran or was due at the last tick."""
        return bool(self._seen)

    def _add_lost(self, backlog: Backlog, ended: Sequence[Job]) -> None:
        """Looks at every tick only while there is a sign of a lost match."""
        now, waiting = self._clock(), {job.match for job in backlog.heads}
        if now >= self._look_for_lost_at or any(job.match in waiting for job in ended):
            self._look_for_lost_at = now if backlog.add_lost() else now + LOOK_FOR_LOST_SECONDS

    def _follow_endings(self, slots: Slots, backlog: Backlog) -> None:
        """A match's end says how long the waiting ones take, and may give a ladder work to do."""
        waiting = {job.match for job in backlog.heads}
        if gone := self._seen - slots.matches - waiting:
            self._lengths.forget(gone, slots.matches, waiting)
            self._ladder.wake()
        self._lengths.expect(slots.matches, only=True)

    def _is_long(self, job: Job) -> bool:
        if job.match in self._interrupted:
            return True
        return job.kind != Match.Kind.TRIAL and self._lengths.estimate(job.match).long

    def _charge(self, policy: Policy, slots: Slots, backlog: Backlog) -> None:
        """Counts by the tick, so that an attempt costs its time however it ends."""
        now = self._clock()
        seconds, self._counted_at = now - self._counted_at, now
        self._shares.fade(seconds)
        policy.charge(slots.running, backlog.heads, min(seconds, MAX_CHARGE_SECONDS))
        if slots.running and now >= self._save_at:
            shares.save(self._shares)
            self._save_at = now + SAVE_SECONDS

    def _recall(self, slots: Slots) -> None:
        """Takes back the messages that are lost, or whose slots have been filled otherwise."""
        if slots.sent:
            timeout = RESEND_TO_FREE if slots.workers else RESEND_TO_UNLISTED
            for match in dispatch.mark_lost_unsent(timeout, surplus=-slots.free):
                self._urgent.setdefault(match, False)

    def _top_up(
        self, policy: Policy, slots: Slots, backlog: Backlog, stalled: Sequence[str], idle: int
    ) -> None:
        demand = Demand(policy, self._lengths, slots, backlog.heads, stalled, idle)
        backlog.heads += self._ladder.top_up(demand, self._clock())
        self._lengths.expect({job.match for job in backlog.heads if job.kind == LADDER})

    def _fill(self, policy: Policy, slots: Slots, backlog: Backlog, kept: int) -> int:
        """Sends a match to each free slot but `kept` of them, and returns how many it sent."""
        if (wanted := min(slots.free - kept, MAX_SENDS_PER_TICK)) <= 0 or not backlog.heads:
            return 0
        chosen: list[Job] = []
        taken, offers = policy.occupancy(slots.taken), dispatch.offers_of(slots.free_workers)
        while len(chosen) < wanted and (job := policy.choose(taken, backlog.heads)):
            if not backlog.skip_unplayable(job, offers):
                self._lengths.expect([job.match, *backlog.ids_after(job)][: wanted - len(chosen)])
                chosen.append(job)
                taken.add(job)
                backlog.take(job)
        if chosen:
            slots.sent += chosen
            self._urgent |= {job.match: True for job in chosen if job.resumed}
            self._send([job.match for job in chosen])
        return len(chosen)

    def _make_room(self, policy: Policy, slots: Slots, backlog: Backlog) -> None:
        """Interrupts at most one match, and only for one that its worker could start instead."""
        if slots.free > 0 or slots.sent or not backlog.heads:
            return
        # One that is being played again counts as the oldest, or it might never get to its end.
        long = sorted(slots.far_from_done(), key=lambda job: job.match not in self._interrupted)
        if job := policy.to_interrupt(long, backlog.heads):
            others = [one for one in slots.running if one != job]
            first = policy.choose(others, [*backlog.heads, job])
            offers = dispatch.offers_of([slots.worker_of(job)])
            if first and first != job and dispatch.playable([first.match], offers):
                retries.interrupt(job.match)
                self._interrupted.add(job.match)
                with log_context(match=job.match):
                    log.info("The match was interrupted to make room. It will be played again.")

    def _plan_successors(self, policy: Policy, slots: Slots, backlog: Backlog) -> None:
        situation = slots.running, slots.sent, backlog.heads, self._clock() // REPLAN_SECONDS
        sent = {job.match for job in slots.sent}
        self._urgent = {match: lost for match, lost in self._urgent.items() if match in sent}
        urgent = sorted(self._urgent, key=lambda match: (not self._urgent[match], match))
        if (situation, urgent) == self._planned_for:
            return
        self._planned_for = situation, urgent
        successors = plan_successors(policy, slots, backlog)
        lost = {job.match for job in backlog.heads if job.resumed}
        lost.update(filter(self._urgent.get, urgent))
        for job in slots.on_listed_workers if urgent else ():
            merged = [*urgent[:MAX_URGENT], *successors.get(job.match, ())]
            successors[job.match] = sorted(merged, key=lambda match: match not in lost)
        if successors != self._successors:
            shares.save_successors(successors)
            self._successors = successors
