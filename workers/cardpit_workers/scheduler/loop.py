"""The scheduler's loop. `dispatcher` decides what it sends."""

import logging
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from threading import Event
from time import monotonic

from cardpit_arena.catalog.services import record_installed
from cardpit_arena.common.database import close_db_connection
from cardpit_arena.common.logs import log_context
from cardpit_arena.common.outages import DATABASE_DOWN
from cardpit_arena.lifecycle import dispatch, retries, steps
from cardpit_workers.repeating import repeat, repeat_in_thread
from cardpit_workers.scheduler.dispatcher import Dispatcher
from cardpit_workers.scheduler.ladder_supply import LadderSupply
from cardpit_workers.scheduler.leadership import RENEW_SECONDS, Leadership
from cardpit_workers.scheduler.matchmaker import Matchmaker
from cardpit_workers.scheduler.periodic import PERIODIC_TASKS, PeriodicTask

log = logging.getLogger(__name__)

TICK_SECONDS = 0.1
MAX_FAILED_SENDS = 3  # in a row, before another scheduler is given a turn
GRACE_SECONDS = 3  # once the database is back, for workers to renew leases that ran out meanwhile


class Scheduler:
    """Requeues lost matches, advances tournaments and fills the slots, while it is the leader."""

    def __init__(
        self,
        send: Callable[[int], object],
        matchmaker: Matchmaker | None = None,
        clock: Callable[[], float] = monotonic,
    ) -> None:
        self._send, self._clock = send, clock
        self._ladder = LadderSupply(matchmaker or Matchmaker())
        self._dispatcher: Dispatcher | None = None
        self._grace_until = 0.0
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
        self._dispatcher = self._dispatcher or Dispatcher(self._dispatch, self._ladder, self._clock)
        self._dispatcher.tick()

    def _tick_if_leader(self) -> None:
        last_tick_ok, self._last_tick_ok = self._last_tick_ok, False
        try:
            if not self._leadership.renew():
                return
            with self._leadership.fence(renewing=True):
                if not last_tick_ok:
                    record_installed()
                    dispatch.mark_lost_unsent(timedelta(0))  # messages may have been lost since
                    self._dispatcher = None  # and another scheduler may have counted more use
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
            with self._leadership.fence():
                task.work()
        finally:
            close_db_connection()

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
