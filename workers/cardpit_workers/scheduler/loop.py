"""The scheduler's loop. It keeps the broker's queue short, so that it can choose late."""

import logging
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from itertools import count, islice
from threading import Event
from time import monotonic

from cardpit_arena.common.database import close_db_connection
from cardpit_arena.common.logs import log_context
from cardpit_arena.common.outages import DATABASE_DOWN
from cardpit_arena.lifecycle import dispatch, retries, steps
from cardpit_arena.operations.models import Worker
from cardpit_workers.repeating import repeat, repeat_in_thread
from cardpit_workers.scheduler.leadership import RENEW_SECONDS, Leadership
from cardpit_workers.scheduler.matchmaker import Matchmaker
from cardpit_workers.scheduler.periodic import PERIODIC_TASKS, PeriodicTask

log = logging.getLogger(__name__)

TICK_SECONDS = 0.1
LADDER_IDLE_SECONDS = 1  # before the matchmaker is asked again, once it has no match
QUEUE_LENGTH = 2  # messages that no worker has claimed yet, unless more slots than that are free
MAX_SENDS_PER_TICK = 32  # so that a tick ends well within the leader lease
# A message that a free worker has not taken is lost. While all are busy, it is only waiting.
RESEND_TO_FREE, RESEND_TO_BUSY = timedelta(seconds=3), timedelta(seconds=60)
LADDER_BACKLOG = 4  # the most ladder matches that may wait for a suitable worker
MAX_FAILED_SENDS = 3  # in a row, before another scheduler is given a turn
GRACE_SECONDS = 3  # once the database is back, for workers to renew leases that ran out meanwhile


class Scheduler:
    """Sends retries first, then trials, tournaments' matches, challenges, and the ladder's.

    Within each kind, owners take turns.
    """

    def __init__(self, send: Callable[[int], object], matchmaker: Matchmaker | None = None) -> None:
        self._send, self._matchmaker = send, matchmaker or Matchmaker()
        self._turns = count()
        self._last_turn: dict[int | None, int] = {}
        self._ladder_idle_until = self._grace_until = 0.0
        self._leadership, self._failed_sends = Leadership(), 0
        self._last_tick_ok = False  # whether the last tick was this scheduler's, and went well

    def run(self, stop: Event, periodic: Sequence[PeriodicTask] = PERIODIC_TASKS) -> None:
        for task in periodic:
            repeat_in_thread(
                task.name, partial(self._run_if_leader, task, stop), task.seconds, stop
            )
        try:
            repeat("Scheduling", self._tick_if_leader, TICK_SECONDS, stop)
        finally:
            self._leadership.release()

    def tick(self) -> None:
        """One pass: requeues lost matches, advances tournaments, and fills the free slots."""
        if monotonic() >= self._grace_until:
            retries.requeue_expired()
        steps.advance_tournaments()
        # The ladder only uses workers that have nothing else to do, and chooses at the last moment.
        idle = not self._send_queued_matches() and monotonic() >= self._ladder_idle_until
        if idle and not self._send_ladder_matches():
            self._ladder_idle_until = monotonic() + LADDER_IDLE_SECONDS

    def _tick_if_leader(self) -> None:
        last_tick_ok, self._last_tick_ok = self._last_tick_ok, False
        try:
            if not self._leadership.renew():
                return
            if not last_tick_ok:
                dispatch.mark_lost_unsent(timedelta(0))  # messages may have been lost since
            self.tick()
        except DATABASE_DOWN:
            self._grace_until = monotonic() + GRACE_SECONDS
            raise
        self._last_tick_ok = True

    def _run_if_leader(self, task: PeriodicTask, stop: Event) -> None:
        while not self._leadership.is_leader:
            if stop.wait(RENEW_SECONDS):
                return
        try:
            task.work()
        finally:
            close_db_connection()

    def _send_ladder_matches(self) -> bool:
        """Sends a ladder match for each free slot, and at least one. False if there was none."""
        workers, sent = list(Worker.objects.available()), False
        if (capacity := LADDER_BACKLOG - dispatch.ladder_backlog(workers)) > 0:
            # Where workers differ, the free ones may be unable to play what is picked.
            same_runtimes = all(one.runtimes == workers[0].runtimes for one in workers)
            wanted = min(
                sum(dispatch.free_slots(workers).values()),
                MAX_SENDS_PER_TICK if same_runtimes else capacity,
            )
            for match in islice(self._matchmaker.matches(), wanted or 1):
                self._dispatch(match.pk)
                sent = True
        return sent

    def _send_queued_matches(self) -> int:
        """Sends queued matches in order of priority. Returns how many now wait in the broker."""
        if not dispatch.any_queued():
            return 0
        workers = list(Worker.objects.available())
        free = dispatch.free_slots(workers)
        capacity = max(min(sum(free.values()), MAX_SENDS_PER_TICK), QUEUE_LENGTH)
        dispatch.mark_lost_unsent(RESEND_TO_FREE if free else RESEND_TO_BUSY)
        in_broker = dispatch.count_sent()
        waiting = dispatch.unsent(list(free) or workers, only_retries=in_broker >= capacity)
        while waiting:
            first = min(waiting, key=lambda one: (one.priority, self._last_turn.get(one.owner, -1)))
            if in_broker >= capacity and first.priority != dispatch.RETRY:
                break
            waiting.remove(first)
            self._last_turn[first.owner] = next(self._turns)
            self._dispatch(first.match_id)
            in_broker += 1
        return in_broker

    def _dispatch(self, match_id: int) -> None:
        if steps.mark_sent(match_id):
            with log_context(match=match_id):
                self._send_or_step_down(match_id)
                log.info("The match was sent to the workers.")

    def _send_or_step_down(self, match_id: int) -> None:
        """After repeated failures it gives up the lease: a standby may reach the broker."""
        try:
            self._send(match_id)
        except Exception:
            self._failed_sends += 1
            if self._failed_sends % MAX_FAILED_SENDS == 0:
                self._leadership.release()
            raise
        self._failed_sends = 0
