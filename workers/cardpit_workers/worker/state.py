"""The worker in this process: its name, its busy slots, and whether it takes more matches."""

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Condition, Event, Thread

from django.conf import settings
from django.db import Error, connection

from cardpit_arena.common.clock import database_clock
from cardpit_arena.operations import workers
from cardpit_arena.operations.resources import describe_shortfall
from cardpit_workers import presence
from cardpit_workers.repeating import repeat_in_thread
from cardpit_workers.worker import connections
from cardpit_workers.worker.health import WorkerHealth

log = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 2
POLL_SECONDS = 0.2
HEARTBEAT_JOIN_SECONDS = 5


class WorkerState:
    """What a worker's threads share. Its heartbeat reports this to the list of workers."""

    def __init__(self) -> None:
        self.name = f"{socket.gethostname()}:{os.getpid()}"
        self.health = WorkerHealth()
        self.draining = Event()
        """Once set, no match is started."""
        self.stopping = Event()
        """Once set, matches in play go back to the queue."""
        self._shortfall: str | None = None
        self._slots = self._busy = 0
        self._busy_changed = Condition()
        self._heartbeat: Thread | None = None
        self._scheduler_watch = presence.SchedulerWatch()

    @property
    def problem(self) -> str | None:
        """Why it takes no matches: it is broken, or gives bots less than the arena offers."""
        return self.health.problem or self._shortfall

    def start(self, slots: int) -> None:
        """Joins the list of workers, and starts the heartbeat."""
        self._slots = slots
        with suppress(Error):  # the heartbeat will report it, and keep trying
            workers.mark_started(self.name)
            self._send_heartbeat()
        connection.close()
        self._heartbeat = repeat_in_thread(
            "Heartbeat", self._send_heartbeat, HEARTBEAT_SECONDS, self.stopping
        )
        if settings.REDIS_URL:  # in a thread of its own, since Redis may hang
            repeat_in_thread("Announcing", self._announce, presence.ANNOUNCE_SECONDS, self.stopping)

    @contextmanager
    def slot(self) -> Iterator[bool]:
        """Occupies a slot, and yields whether to play.

        An unhealthy worker blocks here, so that Celery gives it no more messages.
        """
        while self.problem and not self.draining.wait(POLL_SECONDS):
            pass
        with self._busy_changed:
            self._busy += 1
        try:
            yield not self.draining.is_set()
        finally:
            with self._busy_changed:
                self._busy -= 1
                self._busy_changed.notify_all()

    def wait_until_idle(self, timeout: float = 0) -> bool:
        """False if a slot is still busy after `timeout` seconds."""
        with self._busy_changed:
            return self._busy_changed.wait_for(lambda: not self._busy, timeout)

    def stop(self, timeout: float = 0) -> None:
        """Returns the matches in play to the queue, and marks the worker as stopped."""
        self.draining.set()
        self.stopping.set()
        self.wait_until_idle(timeout)
        if self._heartbeat:
            self._heartbeat.join(HEARTBEAT_JOIN_SECONDS)
            self._heartbeat = None
            with suppress(Error):
                workers.mark_stopped(self.name)

    @connections.FOR_LEASES_AND_HEARTBEAT.use()
    def _send_heartbeat(self) -> None:
        self._save()  # first, since its own row counts towards what the arena offers
        database_clock.correct()
        if (shortfall := describe_shortfall(self.health.resources)) != self._shortfall:
            log.warning("%s", shortfall or "This worker now has all that the arena offers.")
            self._shortfall = shortfall
            self._save()

    @connections.FOR_LEASES_AND_HEARTBEAT.use()
    def _announce(self) -> None:
        presence.announce(self.name)
        self._scheduler_watch.check(presence.leading_scheduler())

    def _save(self) -> None:
        draining, problem = self.draining.is_set(), self.problem or ""
        workers.heartbeat(
            self.name,
            self._slots,
            self.health.runtimes,
            draining=draining,
            problem=problem,
            resources=self.health.resources,
            games=self.health.games,
        )


this_worker = WorkerState()
