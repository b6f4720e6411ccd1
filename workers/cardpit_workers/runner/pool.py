"""Keeps a worker's runners between matches, and ends them and their parent when work stops."""

import atexit
from collections import Counter
from threading import Condition, Thread
from time import monotonic

from cardpit_workers.runner.handles import ParentHandle, RunnerHandle, environment

IDLE_SECONDS = 20
MAX_AGE_SECONDS = 600  # so that a change to the host, such as a new Java, reaches every bot
MAX_KEPT_BYTES = 128 * 2**20  # several times what a runner needs for a ladder's match


class RunnerPool:
    """Any number of threads may use it. It starts nothing until a runner is asked for."""

    def __init__(self) -> None:
        self._changed = Condition()
        self._parent: ParentHandle | None = None  # the one that forks new runners
        self._runners: Counter[ParentHandle] = Counter()  # busy or idle, by parent
        self._idle: list[RunnerHandle] = []  # the longest idle first
        self._last_used = 0.0
        self._timer: Thread | None = None

    def take(self, *, fresh: bool = False) -> RunnerHandle:
        """The runner that was used last, or a new one. Pass it to `keep` or `discard` later."""
        with self._changed:
            parent = self._parent
            if not (parent and parent.is_alive() and parent.environment == environment()):
                parent = self._parent = ParentHandle()
                self._runners[parent] = 0
                self._last_used = monotonic()
                self._wake_timer()
            if not fresh and self._idle and self._idle[-1].parent is parent:
                return self._idle.pop()
            runner = RunnerHandle(parent)
            self._runners[parent] += 1
            return runner

    def keep(self, runner: RunnerHandle) -> None:
        """Keeps a runner for another match, unless it has grown or is old."""
        is_young = monotonic() - runner.created_at < MAX_AGE_SECONDS
        if is_young and runner.resident_bytes() <= MAX_KEPT_BYTES:
            with self._changed:
                if runner.parent is self._parent:
                    runner.idle_since = self._last_used = monotonic()
                    self._idle.append(runner)
                    return
        self.discard(runner)

    def discard(self, runner: RunnerHandle) -> None:
        self._last_used = monotonic()
        self._stop([runner])

    def close(self) -> None:
        """Ends the idle runners and the parent. Busy ones finish first, and are then not kept."""
        with self._changed:
            idle, self._idle, self._parent = self._idle, [], None
        self._stop(idle)

    def _stop(self, runners: list[RunnerHandle]) -> None:
        """Stops these runners, and then each former parent that has none left."""
        for runner in runners:
            runner.ask_to_stop()
        try:
            for runner in runners:
                runner.stop()
        finally:
            with self._changed:
                self._runners.subtract(runner.parent for runner in runners)
                childless = {parent for parent, count in self._runners.items() if not count}
                for parent in (unused := childless - {self._parent}):
                    del self._runners[parent]
            for parent in unused:
                parent.close()

    def _wake_timer(self) -> None:
        if not self._timer:
            self._timer = Thread(target=self._end_idle, name="Idle runners", daemon=True)
            self._timer.start()
        self._changed.notify()

    def _end_idle(self) -> None:
        while True:
            with self._changed:
                since = monotonic() - IDLE_SECONDS
                due = [r for r in self._idle if r.idle_since < since or r.parent != self._parent]
                self._idle = [runner for runner in self._idle if runner not in due]
                if self._parent and self._last_used < since and not self._runners[self._parent]:
                    self._parent = None
            self._stop(due)
            with self._changed:
                if not self._runners:
                    self._timer = None
                    return
                self._changed.wait(IDLE_SECONDS / 8)


runners = RunnerPool()
atexit.register(runners.close)
