"""The scheduler's loop. `dispatcher` decides what it sends."""

import logging
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from threading import Event
from time import monotonic
from typing import Any

from django.conf import settings
from django.db.models import QuerySet

from cardpit_arena.catalog.services import record_installed
from cardpit_arena.common.compiled import compiled
from cardpit_arena.common.database import close_db_connection
from cardpit_arena.common.logs import log_context
from cardpit_arena.common.outages import DATABASE_DOWN
from cardpit_arena.lifecycle import dispatch, retries, steps
from cardpit_arena.matches.models import Match
from cardpit_workers import presence
from cardpit_workers.repeating import repeat, repeat_in_thread
from cardpit_workers.scheduler.dispatcher import MAX_SENDS_PER_TICK, Dispatcher
from cardpit_workers.scheduler.ladder_supply import LadderSupply
from cardpit_workers.scheduler.leadership import RENEW_SECONDS, Leadership
from cardpit_workers.scheduler.matchmaker import Matchmaker
from cardpit_workers.scheduler.periodic import PERIODIC_TASKS, PeriodicTask

log = logging.getLogger(__name__)

TICK_SECONDS = 0.1
# While no match is unfinished, a tick only asks whether one is, but for a whole one this often.
IDLE_TICK_SECONDS = 1
ALERT_SECONDS = 2  # of whole ticks after the last match, in which its fit may call for another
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
        self._matchmaker = matchmaker or Matchmaker()
        self._ladder = LadderSupply(self._matchmaker)
        self._alert_until = self._idle_tick_at = 0.0
        self._dispatcher: Dispatcher | None = None
        self._grace_until = 0.0
        self._leadership, self._failed_sends = Leadership(), 0
        self._sent = 0  # matches, by the present tick
        self._last_tick_ok = False  # whether the last tick was this scheduler's, and went well

    def run(self, stop: Event, periodic: Sequence[PeriodicTask] = PERIODIC_TASKS) -> None:
        if settings.REDIS_URL:
            announce = partial(presence.announce, self._leadership.holder)
            repeat_in_thread("Announcing", announce, presence.ANNOUNCE_SECONDS, stop)
        for task in periodic:
            repeat_in_thread(
                task.name, partial(self._run_if_leader, task, stop), task.seconds, stop
            )
        try:
            repeat("Scheduling", partial(self._catch_up, stop), TICK_SECONDS, stop)
        finally:
            self._leadership.release()

    def tick(self) -> None:
        """One pass: requeues lost matches, advances tournaments, and fills the free slots."""
        if monotonic() >= self._grace_until:
            retries.requeue_expired()
        steps.advance_tournaments()
        self._dispatcher = self._dispatcher or Dispatcher(self._dispatch, self._ladder, self._clock)
        self._dispatcher.tick()

    def _catch_up(self, stop: Event) -> None:
        """Ticks, and again without a pause if that tick sent as many matches as one may."""
        while not stop.is_set():
            self._sent = 0
            self._tick_if_leader()
            if self._sent < MAX_SENDS_PER_TICK:
                return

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
                    self._matchmaker.forget()
                if self._has_work():
                    self.tick()
        except DATABASE_DOWN:
            self._grace_until = monotonic() + GRACE_SECONDS
            raise
        self._last_tick_ok = True

    def _has_work(self) -> bool:
        now = self._clock()
        if not self._dispatcher or self._dispatcher.busy or _any_unfinished().rows():
            self._alert_until = now + ALERT_SECONDS
        elif self._alert_until <= now < self._idle_tick_at:
            return False
        self._idle_tick_at = now + IDLE_TICK_SECONDS
        return True

    def _run_if_leader(self, task: PeriodicTask, stop: Event) -> None:
        while not self._leadership.is_leader:
            close_db_connection()
            if stop.wait(RENEW_SECONDS):
                return
        try:
            with self._leadership.fence():
                task.work()
        finally:
            if not task.keeps_connection:
                close_db_connection()

    def _dispatch(self, match_ids: Sequence[int]) -> None:
        for match_id in dispatch.mark_sent(match_ids):
            with log_context(match=match_id):
                self._send_or_step_down(match_id)
                self._sent += 1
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


@compiled
def _any_unfinished() -> QuerySet[Any, Any]:
    # In the order of an index on the status, or PostgreSQL may look through the table for one.
    return Match.objects.unfinished().order_by("status").values_list("status")[:1]
