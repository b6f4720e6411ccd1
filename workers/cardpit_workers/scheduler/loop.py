"""Decides what is played next, and keeps the broker's queue short so that it can."""

import logging
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from itertools import count, islice
from threading import Event
from time import monotonic

from django.db import Error, connection

from cardpit_arena.common.logs import about
from cardpit_arena.common.outages import DATABASE_DOWN
from cardpit_arena.lifecycle import dispatch, steps
from cardpit_arena.operations import workers as roll
from cardpit_arena.operations.models import Worker
from cardpit_arena.tournaments import services as tournaments
from cardpit_workers.repeating import in_background, repeat
from cardpit_workers.scheduler.matchmaker import Ladder
from cardpit_workers.scheduler.periodic import CHORES, Chore

log = logging.getLogger(__name__)

TICK_SECONDS = 0.1
REST_SECONDS = 1  # between looks at a ladder that has settled
QUEUE_LENGTH = 2  # messages that no worker has claimed yet, unless more slots than that are free
MOST_A_TICK = 32  # so that a tick ends well within the scheduler's term
# A message that a free worker has not taken is lost. While all are busy, it is only waiting.
RESEND_TO_FREE, RESEND_TO_BUSY = timedelta(seconds=3), timedelta(seconds=60)
LADDER_BACKLOG = 4  # its matches that wait for the one kind of worker that can play them
FAILED_SENDS = 3  # in a row, before another scheduler is given a turn
TERM_SECONDS, RENEW_SECONDS = 5, 1
GRACE_SECONDS = 3  # once the database is back, for workers to renew leases that ran out meanwhile


class Term:
    """Of several schedulers one is on duty, and the others stand by."""

    def __init__(self) -> None:
        self._holder = secrets.token_hex(8)
        self._ends = self._next_try = 0.0

    @property
    def running(self) -> bool:
        return monotonic() < self._ends

    def extend(self) -> bool:
        if (now := monotonic()) >= self._next_try:
            held = roll.hold(roll.SCHEDULING, self._holder, timedelta(seconds=TERM_SECONDS))
            if held and not self.running:
                log.info("This scheduler is on duty.")
            self._ends, self._next_try = now + TERM_SECONDS * held, now + RENEW_SECONDS
        return self.running

    def resign(self) -> None:
        """It then sits out long enough for a standby to find the duty free."""
        self._ends, self._next_try = 0.0, monotonic() + 3 * RENEW_SECONDS
        with suppress(Error):
            roll.resign(roll.SCHEDULING, self._holder)
        connection.close()


class Scheduler:
    """Restarts, trials, tournaments, challenges and the ladder. In each, owners take turns."""

    def __init__(self, send: Callable[[int], object], ladder: Ladder | None = None) -> None:
        self._send, self._ladder = send, ladder or Ladder()
        self._turns = count()
        self._served: dict[int | None, int] = {}
        self._rest_until = self._grace_until = 0.0
        self._term, self._failed_sends = Term(), 0
        self._unbroken = False  # whether the last tick was this scheduler's, and went well

    def run(self, stop: Event, chores: Sequence[Chore] = CHORES) -> None:
        for chore in chores:
            in_background(chore.name, partial(self._do, chore, stop), chore.seconds, stop)
        try:
            repeat("Scheduling", self._serve, TICK_SECONDS, stop)
        finally:
            self._term.resign()

    def tick(self) -> None:
        if monotonic() >= self._grace_until:
            steps.requeue_expired()
        tournaments.attend_to_all()
        # The ladder only uses workers that have nothing else to do, and chooses at the last moment.
        idle = not self._fill_the_queue() and monotonic() >= self._rest_until
        if idle and not self._feed_from_the_ladder():
            self._rest_until = monotonic() + REST_SECONDS

    def _serve(self) -> None:
        unbroken, self._unbroken = self._unbroken, False
        try:
            if not self._term.extend():
                return
            if not unbroken:
                dispatch.count_sent(timedelta(0))  # whatever came between may have lost messages
            self.tick()
        except DATABASE_DOWN:
            self._grace_until = monotonic() + GRACE_SECONDS
            raise
        self._unbroken = True

    def _do(self, chore: Chore, stop: Event) -> None:
        while not self._term.running:
            if stop.wait(RENEW_SECONDS):
                return
        try:
            chore.work()
        finally:
            connection.close()

    def _feed_from_the_ladder(self) -> bool:
        """A match for each free slot, or one to wait for the next. False if it had none."""
        workers, fed = list(Worker.objects.available()), False
        if (room := LADDER_BACKLOG - dispatch.ladder_backlog(workers)) > 0:
            # Where workers differ, the free ones may be unable to play what is picked.
            alike = all(one.runtimes == workers[0].runtimes for one in workers)
            wanted = min(sum(roll.free_slots(workers).values()), MOST_A_TICK if alike else room)
            for match in islice(self._ladder.matches(), wanted or 1):
                self._dispatch(match.pk)
                fed = True
        return fed

    def _fill_the_queue(self) -> int:
        """Returns how many messages now wait in the broker."""
        if not dispatch.any_queued():
            return 0
        workers = list(Worker.objects.available())
        free = roll.free_slots(workers)
        room = max(min(sum(free.values()), MOST_A_TICK), QUEUE_LENGTH)
        in_the_broker = dispatch.count_sent(RESEND_TO_FREE if free else RESEND_TO_BUSY)
        waiting = dispatch.unsent(list(free) or workers, only_restarts=in_the_broker >= room)
        while waiting:
            first = min(waiting, key=lambda one: (one.priority, self._served.get(one.owner, -1)))
            if in_the_broker >= room and first.priority != dispatch.RESTART:
                break
            waiting.remove(first)
            self._served[first.owner] = next(self._turns)
            self._dispatch(first.match_id)
            in_the_broker += 1
        return in_the_broker

    def _dispatch(self, match_id: int) -> None:
        if dispatch.mark_sent(match_id):
            with about(match=match_id):
                self._send_or_step_down(match_id)
                log.info("The match was sent to the workers.")

    def _send_or_step_down(self, match_id: int) -> None:
        """Another scheduler may be able to reach the broker."""
        try:
            self._send(match_id)
        except Exception:
            self._failed_sends += 1
            if self._failed_sends % FAILED_SENDS == 0:
                self._term.resign()
            raise
        self._failed_sends = 0
