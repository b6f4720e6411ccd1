"""This process's time as a worker: who it is, what it is playing, and whether it takes more."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Condition, Event, Thread

from django.db import Error, connection

from cardpit_arena.operations import workers as roll
from cardpit_workers.repeating import in_background
from cardpit_workers.worker.health import Fitness

HEARTBEAT_SECONDS = 2
LOOK_SECONDS = 0.2
SIGN_OFF_SECONDS = 5


class Shift:
    def __init__(self) -> None:
        self.name = f"{socket.gethostname()}:{os.getpid()}"
        self.fitness = Fitness()
        self.draining = Event()
        """Once set, no match is started."""
        self.stopping = Event()
        """Once set, matches in play go back to the queue."""
        self._slots = self._busy = 0
        self._change = Condition()
        self._heartbeat: Thread | None = None

    def begin(self, slots: int) -> None:
        self._slots = slots
        with suppress(Error):  # the heartbeat will report it, and keep trying
            roll.sign_on(self.name)
            self._beat()
        connection.close()
        self._heartbeat = in_background("Heartbeat", self._beat, HEARTBEAT_SECONDS, self.stopping)

    @contextmanager
    def slot(self) -> Iterator[bool]:
        """Says whether to play. An unfit worker waits here, which keeps messages from coming."""
        while self.fitness.problem and not self.draining.wait(LOOK_SECONDS):
            pass
        with self._change:
            self._busy += 1
        try:
            yield not self.draining.is_set()
        finally:
            with self._change:
                self._busy -= 1
                self._change.notify_all()

    def is_idle(self, patience: float = 0) -> bool:
        with self._change:
            return self._change.wait_for(lambda: not self._busy, patience)

    def end(self, patience: float = 0) -> None:
        """Hands back whatever is still in play, and leaves the roll."""
        self.draining.set()
        self.stopping.set()
        self.is_idle(patience)
        if self._heartbeat:
            self._heartbeat.join(SIGN_OFF_SECONDS)
            self._heartbeat = None
            with suppress(Error):
                roll.sign_off(self.name)

    def _beat(self) -> None:
        draining, problem = self.draining.is_set(), self.fitness.problem or ""
        roll.report_for_work(
            self.name, self._slots, self.fitness.runtimes, draining=draining, problem=problem
        )


shift = Shift()
